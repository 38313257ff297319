"""Other processes to play episodes on. Results never depend on how many there are."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec, Self, TypeVar

from swiftroll.engine.arrays import Floats
from swiftroll.engine.episode import Episode
from swiftroll.engine.game import GameSetup
from swiftroll.engine.policy import Policy

P = ParamSpec("P")
T = TypeVar("T")


def play_out(
    setup: GameSetup, policy: Policy, seeds: Sequence[int], training: bool = False
) -> tuple[Floats, int]:
    """A whole episode's scores, and the steps that it took."""
    episode = Episode(setup, policy, seeds, training=training)
    return episode.finish(), episode.steps


class Workers:
    """A pool of `count` processes that end with their parent, however it ends."""

    def __init__(self, count: int, prepare: Callable[[], object]) -> None:
        """`prepare` runs first in each worker, to import what the jobs will need."""
        self.count = count
        context = multiprocessing.get_context("spawn")
        self._far_end, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(count, context, _start, (self._far_end, prepare))
        self._started = [self.submit(os.getpid) for _ in range(count)]

    @property
    def ready(self) -> bool:
        """Until they have started, work is done sooner at home."""
        return all(future.done() for future in self._started)

    def submit(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._pool.submit(job, *args, **kwargs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._lifeline.close()
        self._pool.shutdown(cancel_futures=True)


def _start(lifeline: Any, prepare: Callable[[], object]) -> None:
    def exit_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    # Ctrl-C reaches every process of the terminal. The parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_cut, daemon=True).start()
    prepare()
