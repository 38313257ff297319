"""Train, load and evaluate from a script or a notebook."""

import math
import time
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from swiftroll import registry
from swiftroll.config.home import expand_home
from swiftroll.config.reader import Entry
from swiftroll.config.resolve import entries_of
from swiftroll.config.source import trainer_entry
from swiftroll.config.watch import Watcher
from swiftroll.config.writer import describe
from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.blas import one_thread
from swiftroll.engine.playing.workers import Workers, cores
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.history import Generation
from swiftroll.errors import UserError
from swiftroll.store import champions
from swiftroll.store.files import explaining_refusals
from swiftroll.store.opening import open_run, source_of
from swiftroll.store.saved_run import CONFIG, SavedRun

DEFAULT_GENERATIONS = 50


@dataclass(frozen=True)
class Result:
    folder: Path
    champion: Champion
    history: list[Generation]


def train(
    what: str | Path,
    *,
    generations: int | None = None,
    seconds: float | None = None,
    trainer: str | None = None,
    seed: int | None = None,
    settings: Mapping[str, object] | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
) -> Result:
    """Do what `swiftroll train` does. `settings` holds what `--set` would, by dotted key."""
    with explaining_refusals():
        overrides = overrides_of(trainer, seed) + entries_of(settings or {}, "settings")
        saved, _ = open_run(what, overrides, Path(out) if out else None)
    with saved:
        carry_on(saved, target_of(saved, generations, seconds), seconds, workers)
    for notice in saved.notices:
        warnings.warn(notice, stacklevel=2)
    champion = saved.champion
    if champion is None:
        raise UserError("No generation finished, so there is no champion. Train for longer.")
    return Result(saved.path, champion, saved.archive.record.rows)


def load(champion: str | Path, *files: str | Path) -> Champion:
    """From a run folder, a champion file or a game's name. `files` are your own games' files."""
    with explaining_refusals():
        registry.load_files(map(expand_home, files))
        return champions.load(expand_home(champion))


def evaluate(champion: Champion | str | Path, courses: int = 100, seed: int = 0) -> Floats:
    """The champion's score on each of `courses` courses, numbered from `seed`."""
    return (champion if isinstance(champion, Champion) else load(champion)).evaluate(courses, seed)


def overrides_of(trainer: str | None, seed: int | None) -> list[Entry]:
    entries = [trainer_entry(trainer)] if trainer else []
    return entries + ([Entry("seed", seed, "--seed")] if seed is not None else [])


def target_of(saved: SavedRun, generations: int | None, seconds: float | None) -> float:
    """The number of generations to reach. A run is never left short of its own record."""
    done = len(saved.run.record)
    if generations is not None:
        return max(generations, done)
    return done + DEFAULT_GENERATIONS if seconds is None else math.inf


def carry_on(
    saved: SavedRun,
    target: float,
    seconds: float | None,
    workers: int | None,
    interrupted: Callable[[], bool] = lambda: False,
) -> None:
    """Train to the target or the time limit, taking in edits of the run's config.yaml.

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
            and len(run.history) < target
            and not run.config.setup.is_compiled
        ):
            pool = stack.enter_context(Workers(workers - 1, registry.reloader()))
        run.cores = Cores(count, pool)
        saved.run.run_to(target, stop)
