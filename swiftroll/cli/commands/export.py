from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from swiftroll.cli import options
from swiftroll.errors import UserError


class Format(StrEnum):
    PY = "py"
    JS = "js"


def command(
    champion: options.ChampionName,
    language: Annotated[
        Format | None,
        Option(
            "--format",
            case_sensitive=False,
            help="py: a module that needs only numpy. js: a script that plays the real game in a "
            "browser. Default: js if --out ends in .js, and py otherwise.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", readable=False, help="Write it here, and not to standard output."),
    ] = None,
    overwrite: options.Overwrite = False,
    loads: options.Loads = None,
) -> None:
    """Turn a champion into a program that plays without swiftroll."""
    from swiftroll import registry
    from swiftroll.api import load
    from swiftroll.config.home import expand_home
    from swiftroll.export import browser, python
    from swiftroll.store import files, outputs

    player = load(champion, *loads or ())
    if language is None:
        language = Format.JS if out and out.suffix.lower() == ".js" else Format.PY
    program = browser.script(player) if language is Format.JS else python.module(player)
    if out is None:
        print(program, end="")
        return
    source = expand_home(champion).resolve()
    if out.resolve() in (source, source / "champion.json", *registry.loaded_files()):
        raise UserError(f"--out would overwrite {out}, which the champion is read from.")
    outputs.require_free(out, outputs.EXPORT, overwrite=overwrite)
    files.write(out.resolve(), program.encode())
    print(f"Wrote {out}")
