"""A genome is three colour genes, then a network's weights and biases, layer by layer."""

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Floats

COLOUR_GENES = 3


def colours_of(genes: Floats) -> NDArray[np.uint8]:
    """(players, 3) colour genes as RGB. Every value wraps to a bright colour."""
    hue = genes[:, :1] % 1
    saturation = 0.65 + 0.12 * np.sin(3 * genes[:, 1:2])
    brightness = 0.92 + 0.08 * np.sin(3 * genes[:, 2:3])
    pure = np.clip(np.abs((hue * 6 + np.array([0, 4, 2])) % 6 - 3) - 1, 0, 1)
    colours: NDArray[np.uint8] = (255 * brightness * (1 - saturation * (1 - pure))).astype(np.uint8)
    return colours


def distinct_colours(numbers: NDArray[np.integer]) -> NDArray[np.uint8]:
    """A colour for each number, with neighbours far apart."""
    return colours_of(numbers[:, None] * np.array([0.618034, 0.7, 1.1]) + 0.55)
