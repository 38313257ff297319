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


def _scaled(name: str, values: Floats | Ints) -> Floats:
    low, high = SPANS[name]
    scaled: Floats = np.clip((values - low) * (2 / (high - low)) - 1, -1, 1)
    return scaled


_BY_KIND = np.array(
    [
        _scaled("obstacle y", np.array([kind.y for kind in KINDS])),
        _scaled("obstacle width", np.array([kind.width for kind in KINDS])),
        _scaled("obstacle height", np.array([kind.species.height for kind in KINDS])),
    ],
    np.float32,
)


def encode(speeds: Floats, kinds: Ints, x: Floats) -> Floats:
    """(frames, 1) speeds and (frames, courses) obstacles, to (inputs, frames, courses)."""
    senses = np.empty((len(SPANS), *kinds.shape), np.float32)
    senses[0] = _scaled("speed", speeds)
    senses[1] = _scaled("distance", x - DINO_X)
    _BY_KIND.take(kinds, axis=1, out=senses[2:], mode="clip")
    return senses
