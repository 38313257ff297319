"""Where the boards hang, and whose board each place shows."""

from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Bools, Ints

COLUMNS, ROWS = 9, 8
PITCH, GAP, MARGIN = 80, 6, 10
WIDTH, HEIGHT = COLUMNS * PITCH - GAP + 2 * MARGIN, ROWS * PITCH - GAP + 2 * MARGIN
LEADER_COLUMNS, LEADER_ROWS = 6, 7
"""What the large board takes, from the top left."""
LINGER = 7
"""Moves for which a dead snake keeps its place from a living one."""


class Place(NamedTuple):
    """A square on the stage."""

    x: float
    y: float
    side: float


SMALL = [
    Place(MARGIN + column * PITCH, MARGIN + row * PITCH, PITCH - GAP)
    for row in range(ROWS)
    for column in range(COLUMNS)
    if column >= LEADER_COLUMNS or row >= LEADER_ROWS
]
LEADER = Place(MARGIN + 7, MARGIN + 52, LEADER_COLUMNS * PITCH - 20)
ALONE = Place((WIDTH - 530) / 2, 66, 530)
PAIR = Place(24, 106, 460), Place(516, 106, 194)


def seating(alive: Bools, frames: Ints) -> list[int]:
    """The player that each small place shows. `frames` is how long each has played.

    Every place has a queue of its own, so a living snake never moves to another. It passes to the
    next in its queue soon after a death, and the last to die stays there.
    """
    claims = np.where(alive | (frames > frames.max() - LINGER), np.inf, frames)
    places = len(SMALL)
    return [
        first + places * int(claims[first::places].argmax())
        for first in range(min(places, len(alive)))
    ]
