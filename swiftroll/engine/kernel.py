"""Batched matrix products that round the same way whatever the number of courses.

BLAS picks its summation order by matrix width, so a champion alone on one course could round
differently from the same champion on 200, and then play differently. The product with 16 columns
is taken as the standard. Any other width is used only if it is seen to give the same bits on this
machine; otherwise the courses are cut into tiles of 16.
"""

from functools import cache

import numpy as np

from swiftroll.engine.arrays import Floats

TILE = 16


def multiply(weights: Floats, values: Floats, out: Floats, width: int) -> None:
    """(players, out, in) by (in, players, columns) into (out, players, columns)."""
    np.matmul(weights[:, None], tiled(values, width), tiled(out, width))


def tiled(values: Floats, width: int) -> Floats:
    """A (players, tiles, neurons, width) view of contiguous (neurons, players, columns)."""
    neurons, players, columns = values.shape
    return values.reshape(neurons, players, columns // width, width).transpose(1, 2, 0, 3)


@cache
def plan(shapes: tuple[tuple[int, int], ...], courses: int) -> tuple[int, int]:
    """The (columns, tile width) to use for weight matrices of these (out, in) shapes."""
    for multiple in (1, 2, 8, TILE):
        columns = _round_up(courses, multiple)
        if all(_matches_standard(shape, columns) for shape in shapes):
            return columns, columns
    return _round_up(courses, TILE), TILE


@cache
def _matches_standard(shape: tuple[int, int], columns: int) -> bool:
    rng = np.random.default_rng(0)
    outputs, inputs = shape
    # Enough samples of every position that another summation order cannot agree by luck.
    players = 32 if outputs * inputs * columns < 100_000 else 8
    weights = rng.standard_normal((players, outputs, inputs), np.float32)
    values = rng.standard_normal((inputs, players, _round_up(columns, TILE)), np.float32)
    standard = np.empty((outputs, *values.shape[1:]), np.float32)
    trial = np.empty((outputs, players, columns), np.float32)
    multiply(weights, values, standard, TILE)
    multiply(weights, values[:, :, :columns].copy(), trial, columns)
    return np.array_equal(trial, standard[:, :, :columns])


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple
