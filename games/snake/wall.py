"""Where the boards hang, and whose board each place shows."""

from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Bools, Ints

COLUMNS, ROWS = 9, 8
PITCH, GAP, MARGIN = 80, 6, 10
WIDTH, HEIGHT = COLUMNS * PITCH - GAP + 2 * MARGIN, ROWS * PITCH - GAP + 2 * MARGIN
MIDDLE_COLUMNS, MIDDLE_ROWS = range(2, 7), range(1, 7)
"""The places that the large board takes."""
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
    if not (column in MIDDLE_COLUMNS and row in MIDDLE_ROWS)
]
LEADER = Place(MARGIN + 2 * PITCH + 10, MARGIN + PITCH + 54, 5 * PITCH - GAP - 20)
ALONE = Place((WIDTH - 530) / 2, 66, 530)
PAIR = Place(24, 106, 460), Place(516, 106, 194)


def seating(numbers: Ints, alive: Bools, frames: Ints) -> dict[int, int]:
    """The row that each small place shows. The arrays have an entry for each row.

    Players queue for the places by their numbers, so a living snake never moves to another. A
    place passes to the next in its queue soon after a death, and the last to die stays there.
    """
    shown = alive | (frames > frames.max() - LINGER)
    # Later rows overwrite earlier ones: the dead in the order of their deaths, then the front.
    order = np.lexsort((-numbers, np.where(shown, np.inf, frames)))
    return dict(zip((numbers[order] % len(SMALL)).tolist(), order.tolist(), strict=True))
