import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from swiftroll.cli import options
from swiftroll.errors import UserError

if TYPE_CHECKING:
    from swiftroll.store.saved_run import SavedRun

MAX_DEFAULT_WORKERS = 8


def command(
    what: Annotated[str, Argument(metavar="WHAT", help=options.WHAT)],
    generations: Annotated[
        int | None,
        Option(min=1, metavar="N", help="The total to reach. With no limit given: 50 more."),
    ] = None,
    seconds: Annotated[float | None, Option(metavar="S", help="Stop after this long.")] = None,
    trainer: options.TrainerName = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    out: options.Out = None,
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
) -> None:
    """Train without a window. Ctrl-C stops, and keeps every whole generation."""
    from swiftroll.api import target_of
    from swiftroll.cli.progress import catching_interrupts
    from swiftroll.config.writer import describe
    from swiftroll.engine.figures import figure
    from swiftroll.engine.playing.workers import cores
    from swiftroll.store import pasting
    from swiftroll.store.opening import open_run

    if seconds is not None and not 0 < seconds < math.inf:
        raise UserError("--seconds must be a number above 0.")
    overrides = options.overrides(trainer, seed, sets, loads)
    with catching_interrupts() as interrupted:
        saved, source = open_run(what, overrides, out, from_generation=from_generation)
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
            _train(saved, target_of(saved, generations, seconds), seconds, count, interrupted)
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


def _train(
    saved: "SavedRun",
    target: float,
    seconds: float | None,
    workers: int,
    interrupted: Callable[[], bool],
) -> None:
    from swiftroll.api import carry_on
    from swiftroll.cli.progress import progress_bar
    from swiftroll.engine.figures import figure

    history, started, shown = saved.run.history, time.monotonic(), -math.inf

    def show() -> None:
        nonlocal shown
        shown = time.monotonic()
        while saved.notices:
            bar.console.print(saved.notices.pop(0))
        done = max(len(history) / target, (shown - started) / (seconds or math.inf))
        bar.update(task, completed=done)
        for row in history[-1:]:
            best, median, champion = map(figure, (row.best, row.median, row.champion))
            text = f"best {best}, median {median}, champion {champion}"
            bar.update(task, description=f"generation {row.generation}: {text}")

    def show_or_stop() -> bool:
        if time.monotonic() - shown > 0.2:
            show()
        return interrupted()

    with progress_bar() as bar:
        task = bar.add_task("starting", total=1)
        carry_on(saved, target, seconds, workers, show_or_stop)
        saved.save()
        show()
