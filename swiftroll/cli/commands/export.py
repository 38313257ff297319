import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from swiftroll.cli import options
from swiftroll.errors import UserError

if TYPE_CHECKING:
    from swiftroll.engine.runs.champion import Champion


class Format(StrEnum):
    PY = "py"
    JS = "js"
    ONNX = "onnx"


def command(
    champion: options.ChampionName,
    language: Annotated[
        Format | None,
        Option(
            "--format",
            case_sensitive=False,
            help="py: a module that needs only numpy. js: a script that plays the real game in a "
            "browser. onnx: a network as an ONNX model. Default: as --out ends, or else py.",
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
    from swiftroll.store import files, outputs

    player = load(champion, *loads or ())
    if language is None:
        by_suffix = {f".{one}": one for one in Format}
        language = by_suffix.get(out.suffix.lower() if out else "", Format.PY)
    program = _exported(player, language)
    if out is None:
        if language is not Format.ONNX:
            print(program.decode(), end="")
        elif sys.stdout.isatty():
            raise UserError("An ONNX model is not text. Name a file for it with --out FILE.onnx.")
        else:
            # Latin-1 passes each byte on as it is, and the text stream explains a full disk.
            sys.stdout.reconfigure(encoding="latin-1", newline="")  # type: ignore[union-attr]
            print(program.decode("latin-1"), end="")
        return
    source = expand_home(champion).resolve()
    if out.resolve() in (source, source / "champion.json", *registry.loaded_files()):
        raise UserError(f"--out would overwrite {out}, which the champion is read from.")
    outputs.require_free(out, outputs.EXPORT, overwrite=overwrite)
    files.write(out.resolve(), program)
    print(f"Wrote {out}")


def _exported(champion: Champion, language: Format) -> bytes:
    from swiftroll.export import browser, python

    if language is Format.PY:
        return python.module(champion).encode()
    if language is Format.JS:
        return browser.script(champion).encode()
    try:
        from swiftroll.export import onnx_model
    except ModuleNotFoundError as error:
        if error.name != "onnx":
            raise
        raise UserError("ONNX export needs the onnx extra: pip install onnx") from None
    return onnx_model.model(champion)
