"""Which courses are played. Training, choosing the champion and `eval` never share one."""

from collections.abc import Sequence

import numpy as np

from swiftroll.errors import UserError

PUBLIC_COURSES = 2**32
"""`eval`, `watch` and Gymnasium number their courses from 0 up to this."""
STALLS = 10
_TRAINING, _UNSEEN, _TRAINER, _FOUNDERS = 1, 2, 3, 4


def _seeds(purpose: int, count: int, *key: int) -> list[int]:
    draws = np.random.SeedSequence([purpose, *key]).generate_state(count, np.uint64)
    # The purpose takes the top bits, which keeps the sets apart and every seed within a double.
    return [purpose << 50 | draw >> 14 for draw in draws.tolist()]


def training_courses(seed: int, generation: int, count: int) -> list[int]:
    return _seeds(_TRAINING, count, seed, generation)


def unseen_courses(seed: int, count: int) -> list[int]:
    """The courses that choose a run's champion."""
    return _seeds(_UNSEEN, count, seed)


def strength(bests: Sequence[float], ceiling: float | None) -> float:
    """How far learning has come, from 0 to 1, by the best score of each generation so far.

    With no ceiling to measure by, it counts the generations that set no new record. Those show
    that luck has begun to outweigh the gains, on any scale of scores.
    """
    if ceiling is not None and ceiling > 0:
        return min(max([0, *bests]) / ceiling, 1)
    records = len(set(np.maximum.accumulate(bests).tolist())) if bests else 0
    return min((len(bests) - records) / STALLS, 1)


def public_courses(first: int, count: int) -> range:
    if first < 0 or first + count > PUBLIC_COURSES:
        raise UserError(f"Courses are numbered from 0 to {PUBLIC_COURSES - 1:,}.")
    return range(first, first + count)


def founders_rng(seed: int) -> np.random.Generator:
    """For the first opponents of a two-sided game."""
    return np.random.default_rng([_FOUNDERS, seed])


def trainer_rng(seed: int) -> np.random.Generator:
    return np.random.default_rng([_TRAINER, seed])
