"""Lines of descent, for trainers whose players have parents."""

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Ints
from swiftroll.engine.trainer import Family

SHOWN = 12
TAKEOVER = 0.8


def largest_families(numbers: Ints, colours: NDArray[np.uint8]) -> list[Family]:
    """Group players by family number. Each family wears its first member's colour."""
    found, first, sizes = np.unique(numbers, return_index=True, return_counts=True)
    largest = np.sort(np.argsort(-sizes, kind="stable")[:SHOWN])
    return [
        Family(int(found[i]), int(sizes[i]), tuple(colours[first[i]].tolist())) for i in largest
    ]


def descend(lines: Ints, parents: Ints) -> Ints:
    """The children's lines. When one line has taken over, each of its parents founds a new one."""
    inherited = lines[parents]
    found, sizes = np.unique(inherited, return_counts=True)
    if sizes.max() > TAKEOVER * len(parents):
        dominant = inherited == found[sizes.argmax()]
        founders = np.unique(parents[dominant], return_inverse=True)[1]
        inherited[dominant] = lines.max() + 1 + founders
    return inherited
