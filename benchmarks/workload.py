"""The work that every contender in the speed benchmark is given, and how it is judged."""

import json
import time
from collections.abc import Callable, Iterator

from benchmarks.common import ROOT

POPULATION = 250
LAYERS = (9, 10, 10, 1)
MAX_FRAMES = 10_000
GOAL, GOAL_COURSES = 9000, 200
WORTH_JUDGING = 8500
"""A champion is held against the goal once its own test gives it this much."""
STRATEGIES = ("SimpleGA", "Sep_CMA_ES")
"""The two of evosax that it is given."""
ALL_ALIVE = 200
"""Frames in which no ball can be out yet, however it is steered."""
SCALES = {
    "relative": (
        (375, 1120, 0, 0, 0, -80, 0, 0, 5),
        (180, 150, 50, 1800, 4000, 1000, 4000, 4000, 300),
    ),
    "even": (
        (375, 667, 0, 0, 0, 27, -352.5, -852.5, 29),
        (375, 667, 650, 650, 650, 1285, 1405.5, 1405.5, 24),
    ),
}
"""What each input reads as 0, and the change that reads as 1. The peers check them against ours."""


def reference_runs() -> Iterator[tuple[int, list[int], int]]:
    """Each run's course, its action in every frame, and the frame in which it ends."""
    text = (ROOT / "tests" / "data" / "rapidroll-runs.json").read_text(encoding="utf-8")
    for run in json.loads(text)["runs"]:
        actions = [action for action, held in run["actions"] for _ in range(held)]
        yield run["seed"], actions, run["frames"]


def steps_per_second(play: Callable[[], int], seconds: float = 3) -> float:
    """The rate of the fastest call of `play`, which returns its living players' steps.

    The first call is not timed, which leaves out compiling.
    """
    play()
    rates: list[float] = []
    deadline = time.perf_counter() + seconds
    while len(rates) < 3 or time.perf_counter() < deadline:
        started = time.perf_counter()
        steps = play()
        rates.append(steps / (time.perf_counter() - started))
    return max(rates)
