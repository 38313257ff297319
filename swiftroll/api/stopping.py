"""When a run ends. Only the clock and an interrupt can end it at a generation that varies."""

import math
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np

from swiftroll.api.arguments import require_whole_number
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.runs.run import Run
from swiftroll.errors import UserError

DEFAULT_GENERATIONS = 50
Reason = Literal["generations", "seconds", "target", "patience", "on_generation", "interrupt"]
OnGeneration = Callable[[Generation], object]


@dataclass(frozen=True)
class Limits:
    """Whichever is met first ends the run."""

    generations: int | None = None
    seconds: float | None = None
    target: float | None = None
    patience: int | None = None

    def __post_init__(self) -> None:
        require_whole_number("generations", self.generations, 0)
        require_whole_number("patience", self.patience, 1)
        seconds, target = self.seconds, self.target
        if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
            raise UserError(f"seconds must be a number above 0, not {seconds!r:.40}.")
        if target is not None and not (isinstance(target, Real) and math.isfinite(target)):
            raise UserError(f"The target must be a finite score, not {target!r:.40}.")

    def last_generation(self, recorded: int) -> float:
        """A run is never left short of its own record."""
        if self.generations is not None:
            return max(self.generations, recorded)
        return recorded + DEFAULT_GENERATIONS if self == Limits() else math.inf


class StopRule:
    """Looks at each generation once, as it enters the history. Ask it after every step of the run.

    The next generation may be under way by then, and is dropped, so workers change nothing.
    """

    def __init__(self, run: Run, limits: Limits, on_generation: OnGeneration | None) -> None:
        self.reason: Reason | None = None
        self._run, self._limits, self._on_generation = run, limits, on_generation
        # A resumed run may be there already, unless it has new settings to try.
        self._judged = len(run.record) if run.pending else 0

    def is_met(self) -> bool:
        run, done = self._run, len(self._run.history)
        if done > self._judged and done >= len(run.record) and not run.validating:
            self._judged, self.reason = done, self._judge()
        return self.reason is not None

    def _judge(self) -> Reason | None:
        run, target, patience = self._run, self._limits.target, self._limits.patience
        assert run.champion
        is_new = len(run.history) > len(run.record)
        answer = self._on_generation(run.history[-1]) if self._on_generation and is_new else None
        if target is not None and run.champion.score >= target:
            return "target"
        # The champion's score is the row's, unless the game's code has changed since.
        if patience and run.champion.score == run.history[-1].champion:  # noqa: SIM102
            if generations_without_gain(run.history) >= patience:
                return "patience"
        # Only True: `file.write` and `plt.plot` return things that merely count as true.
        return "on_generation" if isinstance(answer, bool | np.bool_) and answer else None


def generations_without_gain(history: Sequence[Generation]) -> int:
    """Since the champion's score last moved, or the settings last changed."""
    start = len(history) - 1
    while start > 0 and not history[start].edit:
        if history[start].champion != history[start - 1].champion:
            break
        start -= 1
    return len(history) - 1 - start


@contextmanager
def deferring_interrupt() -> Iterator[Callable[[], bool]]:
    """Turn a first KeyboardInterrupt into a question, so that it never lands inside a save.

    A second is raised as usual, and ends an endless loop. A program's own handler is left alone.
    """
    caught: list[int] = []

    def note(number: int, frame: object) -> None:
        caught.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if ours := usual and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, note)
    try:
        yield lambda: bool(caught)
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
