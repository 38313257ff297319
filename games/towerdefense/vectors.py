"""Plane vectors, with x and y along the first axis and the tower at the origin.

They are not complex numbers, whose products numpy may round differently from batch to batch.
"""

import numpy as np

from swiftroll.engine.arrays import Floats


def length(vectors: Floats) -> Floats:
    squares = vectors * vectors
    lengths: Floats = np.sqrt(squares[0] + squares[1])
    return lengths


def pointing(angles: Floats) -> Floats:
    """Unit vectors at these angles, in radians."""
    return np.array([np.cos(angles), np.sin(angles)])


def turned(vectors: Floats, by: Floats) -> Floats:
    """Rotated through the angles of the unit vectors `by`."""
    x: Floats = vectors[0] * by
    y = vectors[1] * by
    x[0] -= y[1]
    x[1] += y[0]
    return x
