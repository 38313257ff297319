"""How families show: the colour genes at the front of a genome, and lines of descent."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Floats, Ints

COLOUR_GENES = 3
SHOWN = 12
TAKEOVER = 0.8


class Family(NamedTuple):
    """A line of descent or a species, and how many players it has in one generation."""

    number: int
    size: int
    colour: tuple[int, int, int]


def gene_colours(genes: Floats) -> NDArray[np.uint8]:
    """(players, 3) colour genes as RGB. Every value wraps to a bright colour."""
    hue = genes[:, :1] % 1
    saturation = 0.65 + 0.12 * np.sin(3 * genes[:, 1:2])
    brightness = 0.92 + 0.08 * np.sin(3 * genes[:, 2:3])
    pure = np.clip(np.abs((hue * 6 + np.array([0, 4, 2])) % 6 - 3) - 1, 0, 1)
    colours: NDArray[np.uint8] = (255 * brightness * (1 - saturation * (1 - pure))).astype(np.uint8)
    return colours


def distinct_colours(numbers: NDArray[np.integer]) -> NDArray[np.uint8]:
    """A colour for each number, with neighbours far apart."""
    return gene_colours(numbers[:, None] * np.array([0.618034, 0.7, 1.1]) + 0.55)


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
