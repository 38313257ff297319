"""Steps a saved run with no window, for `swiftroll train` and for Python alike."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from swiftroll import registry
from swiftroll.api.progress import Bar
from swiftroll.api.stopping import Limits, OnGeneration, Reason, StopRule
from swiftroll.config.watch import Watcher
from swiftroll.config.writer import describe
from swiftroll.engine.figures import figure
from swiftroll.engine.playing.blas import one_thread
from swiftroll.engine.playing.shares import close_idle
from swiftroll.engine.playing.workers import Workers, cores
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.history import Generation
from swiftroll.errors import UserError
from swiftroll.store.archive import CONFIG
from swiftroll.store.opening import source_of
from swiftroll.store.saved_run import SavedRun


def train_until(
    saved: SavedRun,
    limits: Limits,
    workers: int | None,
    bar: Bar,
    interrupted: Callable[[], bool],
    on_generation: OnGeneration | None = None,
    tell: Callable[[str], None] | None = None,
) -> Reason:
    """Train and save. Returns why it stopped. `tell` takes the run's notices as they come."""
    history, rule = saved.run.history, StopRule(saved.run, limits, on_generation)
    last, started = limits.last_generation(len(saved.run.record)), time.monotonic()

    def show(*, finished: bool = False) -> None:
        while tell and saved.notices:
            tell(saved.notices.pop(0))
        parts = [len(history) / last] if 0 < last < math.inf else []
        parts += [(time.monotonic() - started) / limits.seconds] if limits.seconds else []
        fraction = 1 if finished else max(parts, default=None)
        bar.update(fraction, _status(history[-1]) if history else "starting")

    def stop() -> bool:
        if bar.is_due:
            show()
        return rule.is_met() or interrupted()

    carry_on(saved, last, limits.seconds, workers, stop)
    rule.is_met()  # The loop does not ask after its last generation.
    saved.save()
    ran_out: Reason = "interrupt" if interrupted() else "seconds"
    reason = rule.reason or ("generations" if len(history) >= last else ran_out)
    show(finished=reason != "interrupt")
    return reason


def _status(row: Generation) -> str:
    best, median, champion = map(figure, (row.best, row.median, row.champion))
    return f"generation {row.generation}: best {best}, median {median}, champion {champion}"


def out_of_reach(saved: SavedRun, limits: Limits) -> str:
    """A warning if the target is above the best score possible, and else nothing."""
    if limits.target is None:
        return ""
    config = saved.run.upcoming
    ceilings = [one.exam.ceiling for one in (config, *config.planned(len(saved.run.record) + 1))]
    ceiling = max(math.inf if one is None else one for one in ceilings)
    if limits.target <= ceiling:
        return ""
    return (
        f"The target of {figure(limits.target)} is out of reach: under these settings, the best "
        f"score possible is {figure(ceiling)}."
    )


def carry_on(
    saved: SavedRun,
    generations: float,
    seconds: float | None,
    workers: int | None,
    interrupted: Callable[[], bool] = lambda: False,
) -> None:
    """Train to that generation or the time limit, taking in edits of the run's config.yaml.

    `workers` is threads for a compiled game, and else processes, counting this one. None is a
    thread for each core, and no other process.
    """
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    watcher = Watcher(source_of(saved), window=False)

    def apply(changes: dict[str, Any]) -> None:
        if applied := saved.run.edit(saved.by_hand(changes)):
            saved.notices.append(f"From the next generation: {describe(applied)}")

    def stop() -> bool:
        try:
            watcher.poll(apply)
        except UserError as error:
            saved.notices.append(f"The edit of {saved.path / CONFIG} is refused: {error}")
        return interrupted() or time.monotonic() >= deadline

    with one_thread(), ExitStack() as stack:
        run, count, pool = saved.run, workers or cores(), None
        if (
            workers
            and workers > 1
            and len(run.history) < generations
            and not run.config.setup.is_compiled
        ):
            setup = run.config.setup
            prepare = registry.reloader(*setup.definitions)
            pool = stack.enter_context(
                Workers(workers - 1, prepare, [setup.kind, setup.kind.Rules])
            )
        run.cores = Cores(count, pool)
        stack.callback(close_idle, run.config.setup, pool)
        saved.run.run_to(generations, stop)
