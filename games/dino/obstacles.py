"""The kinds of obstacle, and a table of where each one hits a dino."""

from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Bools, Ints

Box = tuple[int, int, int, int]
"""x, y, width, height."""

DINO_X, DINO_WIDTH, DINO_HEIGHT = 50, 44, 47
UPRIGHT_BOXES = (
    (22, 0, 17, 16), (1, 18, 30, 9), (10, 35, 14, 8), (1, 24, 29, 5), (5, 30, 21, 4), (9, 34, 15, 4)
)  # fmt: skip
DUCKING_BOXES = ((1, 18, 55, 25),)


class Species(NamedTuple):
    name: str
    width: int
    height: int
    levels: tuple[int, ...]
    """The y at which it may appear."""
    from_speed: float
    groups_from_speed: float
    base_gap: int
    boxes: tuple[Box, ...]


SMALL_CACTUS = Species(
    "small cactus", 17, 35, (105,), 0, 0, 120, ((0, 7, 5, 27), (4, 0, 6, 34), (10, 4, 7, 14))
)
LARGE_CACTUS = Species(
    "large cactus", 25, 50, (90,), 0, 7, 120, ((0, 12, 7, 38), (8, 0, 7, 49), (13, 10, 10, 38))
)
PTERODACTYL = Species(
    "pterodactyl", 46, 40, (100, 75, 50), 8.5, np.inf, 150,
    ((15, 15, 16, 5), (18, 21, 24, 6), (2, 14, 4, 3), (6, 10, 4, 7), (10, 8, 6, 9)),
)  # fmt: skip
SPECIES = (SMALL_CACTUS, LARGE_CACTUS, PTERODACTYL)


class Kind(NamedTuple):
    """A species, in a group of `size`, at one height."""

    species: Species
    size: int
    y: int

    @property
    def width(self) -> int:
        return self.species.width * self.size

    @property
    def boxes(self) -> tuple[Box, ...]:
        if self.size == 1:
            return self.species.boxes
        first, middle, last = self.species.boxes
        return (
            first,
            (middle[0], middle[1], self.width - first[2] - last[2], middle[3]),
            (self.width - last[2], *last[1:]),
        )


KINDS = tuple(
    Kind(species, size, y)
    for species in SPECIES
    for size in ((1,) if species is PTERODACTYL else (1, 2, 3))
    for y in species.levels
)
NEAREST_X = DINO_X - max(kind.width for kind in KINDS)
FARTHEST_X = DINO_X + DINO_WIDTH
"""No obstacle touches a dino from these places, or from beyond them."""


def collides(kind: Kind, x: Ints, dino_y: Ints, ducking: bool) -> Bools:
    """Whether an obstacle at `x` hits a dino at `dino_y`. The two are broadcast together."""

    def overlap(own: Box, other: Box) -> Bools:
        # Both outer boxes start one pixel in, which cancels out.
        left, top = x + other[0] - DINO_X - own[0], kind.y + other[1] - dino_y - own[1]
        return ((-other[2] < left) & (left < own[2])) & ((-other[3] < top) & (top < own[3]))

    outer = overlap(
        (0, 0, DINO_WIDTH - 2, DINO_HEIGHT - 2), (0, 0, kind.width - 2, kind.species.height - 2)
    )
    own_boxes = DUCKING_BOXES if ducking else UPRIGHT_BOXES
    inner: Bools = np.any([overlap(own, other) for own in own_boxes for other in kind.boxes], 0)
    return outer & inner


class Hits:
    """`table[threat + state]` says who is hit. A threat of 0 hits nobody."""

    def __init__(self, y: Ints, ducking: Bools) -> None:
        """`y` and `ducking` are by state."""
        xs, ys = np.arange(NEAREST_X, FARTHEST_X + 1), np.arange(y.min(), y.max() + 1)
        by_pose = np.block(
            [[collides(kind, xs[:, None], ys, duck) for duck in (False, True)] for kind in KINDS]
        )
        # Most places hit the same poses as some other place does, and can share its row.
        rows: dict[bytes, int] = {}
        numbers = [rows.setdefault(row.tobytes(), len(rows)) for row in by_pose]
        distinct = np.frombuffer(b"".join(rows), bool).reshape(len(rows), -1)
        self.table = distinct.take(y - ys[0] + len(ys) * ducking, axis=1).ravel()
        self._threats = np.array(numbers, np.intp) * len(y)

    def threats(self, kinds: Ints, x: Ints) -> Ints:
        """For obstacles of these kinds at these places."""
        places = FARTHEST_X - NEAREST_X + 1
        cells: Ints = kinds * places + (x.clip(NEAREST_X, FARTHEST_X) - NEAREST_X)
        return self._threats.take(cells)
