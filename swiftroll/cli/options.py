"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from swiftroll.config.reader import Entry

WHAT = "A game, a preset, a YAML file, a game's .py file, or a run folder to resume."
ChampionName = Annotated[
    str,
    Argument(
        metavar="CHAMPION",
        help="A run folder, a champion file, or a game's name for the champion that ships.",
    ),
]
ChampionNames = Annotated[
    list[str],
    Argument(
        metavar="CHAMPION...",
        help="Run folders, champion files, or a game's name for the champion that ships.",
    ),
]
TrainerName = Annotated[
    str | None, Option("--trainer", metavar="NAME", help="A trainer's name or .py file.")
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="The run's seed.")]
Sets = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeatable.")
]
Out = Annotated[
    Path | None,
    Option(
        "--out",
        metavar="DIR",
        readable=False,
        help="The run's folder. Default: a new one under ./runs.",
    ),
]
Loads = Annotated[
    list[Path] | None,
    Option(
        "--load",
        metavar="FILE.py",
        readable=False,
        help="Your own game or trainer, which a run needs.",
    ),
]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace the file, even if this command did not write it.")
]
StartFrom = Annotated[
    str | None,
    Option(
        "--start-from",
        metavar="CHAMPION",
        help="Begin a new run from this champion, and not from nothing.",
    ),
]
NoProgress = Annotated[bool, Option("--no-progress", help="Show no progress bar.")]
Verbose = Annotated[bool, Option("--verbose", help="Print each of the trainer's updates.")]


def overrides(
    trainer: str | None, seed: int | None, sets: list[str] | None, loads: list[Path] | None
) -> list[Entry]:
    """Load the named files, and gather the settings given on the command line."""
    from swiftroll import registry
    from swiftroll.api.arguments import overrides_of
    from swiftroll.config.reader import parse_assignments

    registry.load_files(loads or ())
    return overrides_of(trainer, seed) + parse_assignments(sets or [])
