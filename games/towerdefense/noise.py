"""Random numbers that are a function of a key, and so the same alone or in any batch."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Floats

Keys = NDArray[np.uint64]

# The constants of the SplitMix64 generator.
_STRIDE = 0x9E3779B97F4A7C15
_ROUNDS = (
    (np.uint64(30), np.uint64(0xBF58476D1CE4E5B9)),
    (np.uint64(27), np.uint64(0x94D049BB133111EB)),
)


def keys_of(seeds: Iterable[int], count: int) -> Keys:
    """`count` unrelated keys for each seed: (seeds, count)."""
    roots = scramble(np.array([int(seed) % 2**64 for seed in seeds], np.uint64), 1)
    return scramble(np.add.outer(roots, np.arange(count, dtype=np.uint64)), 1)


def scramble(keys: Keys, draw: int) -> Keys:
    """New keys: the `draw`-th number in each key's own sequence."""
    mixed = keys + np.uint64(draw * _STRIDE % 2**64)
    for shift, factor in _ROUNDS:
        mixed ^= mixed >> shift
        mixed *= factor
    return mixed


def uniform(keys: Keys, draw: int) -> Floats:
    """The same, as numbers from 0 to 1."""
    return scramble(keys, draw) * 2.0**-64
