"""All that follows from the speed alone, and so is the same on every course."""

import math
from functools import lru_cache

import numpy as np

from .body import Moves, jump_styles
from .obstacles import Hits

LAP = 1024
"""The world is worked out this many frames at a time."""
DRIFTS = (0.0, 0.8, -0.8)
"""What an obstacle may add to the speed. Only pterodactyls drift."""


class Pace:
    """The speed after each frame until it stops rising, and the tables that go with it."""

    def __init__(self, start: float, acceleration: float, top: float) -> None:
        steps = math.ceil(max(top - start, 0) / acceleration) + 1
        # A running sum rounds as the game's own repeated addition does.
        speeds = np.append(start, np.full(steps, acceleration)).cumsum()
        self.speeds = speeds[: np.searchsorted(speeds, top) + 1]
        self.styles = jump_styles(self.speeds)
        _, firsts = np.unique(self.styles, return_index=True)
        self.moves = Moves(self.speeds[firsts].tolist())
        self.hits = Hits(self.moves.y, self.moves.ducking)


class Lap:
    """Entry i of each list and array belongs to frame `first + i`."""

    def __init__(self, pace: Pace, first: int) -> None:
        frames = np.arange(first, first + LAP)
        during = pace.speeds.take(frames - 1, mode="clip")
        self.speeds: list[float] = during.tolist()
        self.speeds_after = pace.speeds.take(frames, mode="clip")
        by_style = list(pace.moves.after)
        self.after = [by_style[style] for style in pace.styles.take(frames - 1, mode="clip")]
        self.travel = np.floor(np.add.outer(DRIFTS, during)).astype(int).cumsum(axis=1)
        """(drifts, frames): how far an obstacle has moved in this lap."""
        self.travel_lists: list[list[int]] = self.travel.tolist()


pace_of = lru_cache(maxsize=4)(Pace)
lap_of = lru_cache(maxsize=64)(Lap)
