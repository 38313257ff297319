from pathlib import Path
from typing import Annotated

from typer import Option

from swiftroll.cli import options
from swiftroll.cli.window import window
from swiftroll.errors import UserError


def command(
    champion: options.ChampionName,
    seed: Annotated[int, Option(metavar="N", help="The course, numbered as in `eval`.")] = 0,
    record: Annotated[
        Path | None,
        Option(metavar="FILE.gif", help="Write the first 15 s as a GIF, and open no window."),
    ] = None,
    loads: options.Loads = None,
) -> None:
    """Watch a champion play a course."""
    from swiftroll.api import load
    from swiftroll.engine.courses import public_courses
    from swiftroll.ui.display import require_pygame

    player = load(champion, *loads or ())
    course = public_courses(seed, 1)[0]
    if record is None:
        with window() as bench:
            bench.watch(player, course)
        return
    if record.suffix.lower() != ".gif":
        raise UserError(f"--record writes a GIF, so its file must end in .gif, unlike {record}.")
    if not record.parent.is_dir():
        raise UserError(f"There is no folder {record.parent} to write {record.name} in.")
    require_pygame()
    from swiftroll.ui.activities.watching import report
    from swiftroll.ui.gif import record_champion

    print(f"{report(record_champion(player, course, record))}\nSaved {record}")
