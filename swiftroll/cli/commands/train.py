import math
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from swiftroll.cli import options
from swiftroll.errors import UserError

if TYPE_CHECKING:
    from swiftroll.api.stopping import Limits, Reason

MAX_DEFAULT_WORKERS = 8


def command(
    what: Annotated[str, Argument(metavar="WHAT", help=options.WHAT)],
    generations: Annotated[
        int | None,
        Option(min=1, metavar="N", help="The total to reach. With no limit given: 50 more."),
    ] = None,
    seconds: Annotated[float | None, Option(metavar="S", help="Stop after this long.")] = None,
    target: Annotated[
        float | None, Option(metavar="SCORE", help="Stop once the champion scores this much.")
    ] = None,
    patience: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Stop after N generations without a better champion."),
    ] = None,
    trainer: options.TrainerName = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    out: options.Out = None,
    start_from: options.StartFrom = None,
    from_generation: Annotated[
        int | None,
        Option(min=0, metavar="N", help="Branch off a new run that keeps the first N generations."),
    ] = None,
    workers: Annotated[
        int | None,
        Option(min=1, max=61, metavar="N", help="Cores to use. Results do not depend on it."),
    ] = None,
    loads: options.Loads = None,
    verbose: options.Verbose = False,
    no_progress: options.NoProgress = False,
) -> None:
    """Train without a window. Ctrl-C stops, and keeps every whole generation."""
    from swiftroll.api import load
    from swiftroll.api.loop import out_of_reach, train_until
    from swiftroll.api.progress import progress_bar
    from swiftroll.api.stopping import Limits
    from swiftroll.cli.progress import catching_interrupts
    from swiftroll.config.writer import describe
    from swiftroll.engine.figures import figure
    from swiftroll.engine.playing.workers import cores
    from swiftroll.store import pasting
    from swiftroll.store.opening import open_run

    if seconds is not None and not 0 < seconds < math.inf:
        raise UserError("--seconds must be a number above 0.")
    limits = Limits(generations, seconds, target, patience)
    overrides = options.overrides(trainer, seed, sets, loads)
    ancestor = None if start_from is None else load(start_from)
    with catching_interrupts() as interrupted:
        saved, source = open_run(
            what, overrides, out, from_generation=from_generation, start_from=ancestor
        )
        with saved:
            run = saved.run
            print(f"{run.config.setup.title}, {run.trainer.title}, from {source.label}")
            if run.record:
                print(f"Carrying on after generation {len(run.record)}")
            if run.pending:
                print(f"From now on: {describe(run.pending)}")
            print(run.config.setup.how_it_runs)
            print(f"Saving to {saved.path}", flush=True)
            run.trainer.log = print if verbose else None
            count = workers or min(cores(), MAX_DEFAULT_WORKERS)
            with progress_bar(not no_progress) as bar:
                if warning := out_of_reach(saved, limits):
                    bar.say(warning)
                reason = train_until(saved, limits, count, bar, interrupted, tell=bar.say)
            if not (bar.visible or no_progress):
                bar.say(bar.text)  # A log gets the last line alone.
    print(_why(reason, limits))
    done = len(saved.archive.record.rows)
    if saved.catching_up:
        print(f"Stopped while replaying the record, at generation {len(run.history)} of {done}.")
    if champion := saved.champion:
        print(
            f"Trained to generation {done}. The champion, from generation "
            f"{champion.generation}, scores {figure(champion.score)} on unseen courses.\n"
            f"Watch it: {pasting.command('watch', saved.path)}"
        )
    elif not done:
        print("Stopped before the first generation finished, so there is no champion.")


def _why(reason: Reason, limits: Limits) -> str:
    from swiftroll.engine.figures import figure

    target = figure(limits.target or 0)
    if reason == "target":
        return f"Stopped, since the champion has reached the target of {target}."
    words = {
        "generations": "at the limit of generations",
        "seconds": "at the time limit",
        "patience": f"after {limits.patience} generations without gain",
        "interrupt": "as asked",
    }
    missed = "" if limits.target is None else f", short of the target of {target}"
    return f"Stopped {words[reason]}{missed}."
