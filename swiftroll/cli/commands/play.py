from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from swiftroll.cli import options
from swiftroll.cli.window import show_window

if TYPE_CHECKING:
    from swiftroll.ui.workbench import Workbench


def command(
    what: Annotated[str | None, Argument(metavar="[WHAT]", help=options.WHAT)] = None,
    manual: Annotated[bool, Option("--manual", help="Start by playing yourself.")] = False,
    trainer: options.TrainerName = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    out: options.Out = None,
    start_from: options.StartFrom = None,
    loads: options.Loads = None,
    verbose: options.Verbose = False,
) -> None:
    """Open the window and watch a population learn."""
    from swiftroll import registry
    from swiftroll.api import load
    from swiftroll.store.opening import open_run

    overrides = options.overrides(trainer, seed, sets, loads)

    def prepare(bench: Workbench) -> None:
        ancestor = None if start_from is None else load(start_from)
        game = what or (ancestor.setup.full_name if ancestor else registry.playable_games()[0])
        saved, source = open_run(game, overrides, out, window=True, start_from=ancestor)
        print(f"Settings from {source.label}\nSaving to {saved.path}", flush=True)
        bench.adopt(saved, source)
        print(saved.run.config.setup.how_it_runs, flush=True)
        if manual and not bench.activity.person_playing:
            bench.toggle_manual()

    show_window(prepare, print if verbose else None)
