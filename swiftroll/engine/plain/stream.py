"""A course's random numbers: numpy's PCG64, as two whole numbers that are quick to copy."""

from functools import lru_cache

import numpy as np

MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


class Stream:
    """Gives what `numpy.random.default_rng(course).random()` gives."""

    def __init__(self, course: int) -> None:
        self.state, self.increment = _seeded(course)

    def next(self) -> float:
        self.state = (self.state * MULTIPLIER + self.increment) % 2**128
        folded, turn = (self.state >> 64 ^ self.state) % 2**64, self.state >> 122
        bits = (folded >> turn | folded << 64 - turn) % 2**64
        return (bits >> 11) * 2.0**-53


@lru_cache(maxsize=1024)
def _seeded(course: int) -> tuple[int, int]:
    state = np.random.PCG64(course).state["state"]
    return state["state"], state["inc"]
