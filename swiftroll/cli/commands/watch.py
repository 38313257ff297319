from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from swiftroll.cli import options
from swiftroll.cli.window import show_window
from swiftroll.errors import UserError


def command(
    champion: options.ChampionName,
    seed: Annotated[int, Option(metavar="N", help="The course, numbered as in `eval`.")] = 0,
    record: Annotated[
        Path | None,
        Option(
            metavar="FILE.gif",
            readable=False,
            help="Write the first 15 s as a GIF, and open no window.",
        ),
    ] = None,
    overwrite: options.Overwrite = False,
    loads: options.Loads = None,
) -> None:
    """Watch a champion play a course."""
    from swiftroll.api import load
    from swiftroll.engine.playing.courses import public_courses
    from swiftroll.store import files, outputs
    from swiftroll.ui.display import require_pygame

    player = load(champion, *loads or ())
    course = public_courses(seed, 1)[0]
    if record is None:
        show_window(lambda bench: bench.watch(player, course))
        return
    if record.suffix.lower() != ".gif":
        raise UserError(f"--record writes a GIF, so its file must end in .gif, unlike {record}.")
    outputs.require_free(record, outputs.RECORDING, overwrite=overwrite)
    require_pygame()
    from swiftroll.ui.activities.watching import report
    from swiftroll.ui.capture.gif import record_champion

    with TemporaryDirectory() as scratch:
        clip = Path(scratch, "clip.gif")
        played = record_champion(player, course, clip)
        files.write(record.resolve(), outputs.signed_gif(clip.read_bytes()))
    print(f"{report(played)}\nSaved {record}")
