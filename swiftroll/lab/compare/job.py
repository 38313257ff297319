"""One arm trained from one seed. A job is plain data, so any process anywhere can do it."""

import math
import pickle
import tempfile
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from swiftroll import registry
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.engine.arrays import Data
from swiftroll.engine.playing.blas import one_thread
from swiftroll.engine.policy import Storable
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.runs.run import Run
from swiftroll.errors import UserError
from swiftroll.store import champions

POINTS = 10
"""A learning curve is measured after each of this many equal parts of the budget."""
_loading = threading.Lock()


@dataclass(frozen=True)
class Job:
    name: str
    label: str
    settings: Data
    steps: int
    courses: int
    folder: str = ""
    """Where its champion and history go, inside the comparison's folder."""


@dataclass(frozen=True)
class Result:
    curve: list[float | None]
    """The champion's mean on the test courses. None until a generation has finished."""
    score: float
    generations: int
    steps: int
    history: list[Generation] = field(default_factory=list)
    folder: str = ""
    """The job's. Format version 1 kept no champion or history, and so has none."""
    champion: bytes | None = None
    """Its file's content, on the way from a worker. A policy that is not `Storable` has none."""


class Interrupted(Exception):
    """The job was given up, and nothing of it is kept."""


def perform(job: Job, stop: Callable[[], bool] = lambda: False) -> Result:
    try:
        with one_thread():
            run = Run(resolve(entries_of(job.settings, job.label)))
            return _measure(job, run, _train(job, run, stop), stop)
    except Interrupted, UserError:
        raise
    except Exception as error:
        # The traceback does not survive the way back from another process.
        if blamed := registry.blame(error):
            raise UserError(blamed) from error
        raise


def perform_remotely(job: Job, code: Mapping[str, bytes], own: bytes) -> Result:
    """On a cluster's worker, which has none of the user's files, and may run jobs in threads."""
    from distributed import get_worker
    from threadpoolctl import threadpool_limits

    with _loading:
        # For good: a trainer that lifts its own limit must not lift another thread's.
        threadpool_limits(1)
        registry.load_files(_written(name, text)[0] for name, text in code.items())
        pickle.loads(own)()
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    # Once the client has gone, however it went, Dask marks the task but cannot stop its thread.
    return perform(job, stop=lambda: task.state == "cancelled")


@cache
def _written(name: str, text: bytes) -> tuple[Path, object]:
    """The file, and the folder's handle, which removes it when the worker ends."""
    folder = tempfile.TemporaryDirectory(prefix="swiftroll-")
    path = Path(folder.name) / name
    path.write_bytes(text)
    return path, folder


def _train(job: Job, run: Run, stop: Callable[[], bool]) -> list[tuple[int, Champion]]:
    """The steps so far and the champion, after each generation that fits in the budget."""
    progress: list[tuple[int, Champion]] = []
    spent = 0
    while True:
        episode, generation = run.begin().episode, run.generation
        while episode.living and spent + episode.steps <= job.steps:
            _heed(stop)
            run.play()
        spent += episode.steps
        if spent > job.steps:
            return progress
        run.run_to(generation, stop)
        _heed(stop)
        assert run.champion
        progress.append((spent, run.champion))


def _measure(
    job: Job, run: Run, progress: list[tuple[int, Champion]], stop: Callable[[], bool]
) -> Result:
    if not progress:
        raise UserError(
            f"{job.label} does not finish one generation in {job.steps:,} steps. Raise --steps."
        )
    scores: dict[int, float] = {}
    curve: list[float | None] = []
    for point in range(1, POINTS + 1):
        reached = [champion for spent, champion in progress if spent * POINTS <= job.steps * point]
        if reached and id(reached[-1]) not in scores:
            _heed(stop)
            scores[id(reached[-1])] = math.fsum(reached[-1].evaluate(job.courses)) / job.courses
        curve.append(scores[id(reached[-1])] if reached else None)
    spent, champion = progress[-1]
    history = [replace(row, families=[]) for row in run.history]
    content = champions.content_of(champion) if isinstance(champion.policy, Storable) else None
    return Result(curve, scores[id(champion)], len(progress), spent, history, job.folder, content)


def _heed(stop: Callable[[], bool]) -> None:
    if stop():
        raise Interrupted
