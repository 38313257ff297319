import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Option

from swiftroll.cli import options
from swiftroll.cli.window import show_window
from swiftroll.errors import UserError

if TYPE_CHECKING:
    from swiftroll.ui.workbench import Workbench


def command(
    champions: options.ChampionNames,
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
    """Watch a champion play a course, or several race on it."""
    from swiftroll.api import load
    from swiftroll.engine.playing.courses import public_courses
    from swiftroll.store import files, outputs
    from swiftroll.ui.display import require_pygame

    course = public_courses(seed, 1)[0]
    if len(champions) > 1:
        if record:
            raise UserError("--record films one champion. In the window, V records a race.")
        _race(champions, course, loads or [])
        return
    player = load(champions[0], *loads or ())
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


def _race(champions: list[str], course: int, loads: list[Path]) -> None:
    from swiftroll import registry
    from swiftroll.api.entrants import enter

    registry.load_files(loads)
    entrants, problems = enter(champions)
    for problem in problems:
        print(f"swiftroll: left out: {problem}", file=sys.stderr)

    def prepare(bench: Workbench) -> None:
        bench.watch(entrants[0].champion, course)
        bench.line_up({one.name: one.champion for one in entrants})
        if problems:
            bench.messages.complain(f"Left out: {' '.join(problems)}")

    show_window(prepare)
