"""The five inputs: the speed, and the next obstacle. Each is scaled and clipped to ±1."""

import numpy as np

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.game import Input

from .obstacles import DINO_X, KINDS

SPANS = {
    "speed": (6, 13),
    "distance": (-75, 325),
    "obstacle y": (105, 50),
    "obstacle width": (17, 75),
    "obstacle height": (35, 50),
}
"""What reads as -1 and as 1. Distance is from the dino's left edge to the obstacle's."""
INPUTS = tuple(Input(name) for name in SPANS)
NOWHERE = 10_000
"""With no obstacle ahead, a dino senses the first kind at this x."""


def _scaled(name: str, values: Floats | Ints) -> Floats:
    low, high = SPANS[name]
    scaled: Floats = np.clip((values - low) * (2 / (high - low)) - 1, -1, 1)
    return scaled


_BY_KIND = np.zeros((len(KINDS), len(SPANS)), np.float32)
_BY_KIND[:, 2] = _scaled("obstacle y", np.array([kind.y for kind in KINDS]))
_BY_KIND[:, 3] = _scaled("obstacle width", np.array([kind.width for kind in KINDS]))
_BY_KIND[:, 4] = _scaled("obstacle height", np.array([kind.species.height for kind in KINDS]))


def encode(speeds: Floats, kinds: Ints, x: Floats) -> Floats:
    """Three (frames,) arrays to (frames, inputs)."""
    senses: Floats = _BY_KIND.take(kinds, axis=0)
    senses[:, 0] = _scaled("speed", speeds)
    senses[:, 1] = _scaled("distance", x - DINO_X)
    return senses
