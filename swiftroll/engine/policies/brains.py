"""Policies in compiled code: the fast path beside `Networks.act` and `Graphs.act`.

A block is a few plays side by side, each in a lane. `load` puts a player in a lane, and `act`
chooses for every lane. Each sum adds its terms in the order that the numpy pass does.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

import numpy as np

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.compiler.jit import dispatch, part
from swiftroll.engine.plain.seats import DECIDING, FINISHED
from swiftroll.engine.policies.neurons import (
    HIGH_THIRD,
    LOW_THIRD,
    Activation,
    Readout,
    hardtanh,
    relu,
    sigmoid,
    tanh,
)

LANES = 16
MAX_SIDE_BY_SIDE = 10_000
"""With more weights than this, a block of networks no longer fits the processor's cache."""
TANH, HARDTANH, SIGMOID, RELU = range(4)
ARGMAX, THIRDS, KEYS = range(3)


class Block(NamedTuple):
    """Who is in each lane, and room for the policy's work."""

    players: Ints
    courses: Ints
    frames: Ints
    """Each lane's frame, less the block's clock."""
    scratch: Floats
    """It starts with the observations: a row of lanes for each input."""


class Stage(NamedTuple):
    """One matrix. A network's values lie in rows, and all that no stage writes are ones."""

    first_read: int
    reads: int
    first_written: int
    writes: int
    activates: int
    """How many of the rows written go through the activation."""


class SideBySide(NamedTuple):
    """Small networks: one instruction works on the same weight of many plays."""

    weights: Floats
    stages: Ints
    inputs: int
    outputs: int
    rows: int
    activation: int
    readout: int

    @property
    def scratch_size(self) -> int:
        return int(LANES * (self.rows - self.inputs + self.weights.shape[1]))


class OneByOne(NamedTuple):
    """Large networks, or ones that seldom decide: one instruction works on many neurons."""

    weights: Floats
    """Each matrix is turned over, so that a row holds one input's weights."""
    stages: Ints
    inputs: int
    outputs: int
    rows: int
    activation: int
    readout: int

    @property
    def scratch_size(self) -> int:
        return self.rows


def layered_brains(
    matrices: Sequence[Floats],
    stages: Sequence[Stage],
    outputs: int,
    activation: str,
    readout: str,
    *,
    side_by_side: bool,
) -> SideBySide | OneByOne:
    """`matrices` are (players, writes, reads). The outputs are the last rows."""
    side_by_side &= sum(matrix[0].size for matrix in matrices) <= MAX_SIDE_BY_SIDE
    laid = [matrix if side_by_side else matrix.swapaxes(1, 2) for matrix in matrices]
    return (SideBySide if side_by_side else OneByOne)(
        np.ascontiguousarray(np.hstack([matrix.reshape(len(matrix), -1) for matrix in laid])),
        np.array(stages, np.int64),
        stages[0].reads - 1,
        outputs,
        stages[-1].first_written + stages[-1].writes,
        get_args(Activation).index(activation),
        get_args(Readout).index(readout),
    )


def new_scratch(brains: Any, observations: int, blocks: int) -> Floats:
    """(blocks, size) ones, each row starting on a cache line."""
    size = -(-(observations + brains.scratch_size) // 16) * 16
    room = np.ones(blocks * size + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: blocks * size].reshape(blocks, size)


@dispatch
def load(brains: Any, block: Block, lane: int) -> None:
    """Get ready for the player that has just been put in this lane."""


@dispatch
def act(brains: Any, block: Block, clock: int, status: Ints, actions: Ints) -> None:
    """Fill `actions`, at least for the lanes that are deciding."""


def weighted_sums(scratch: Floats, rows: tuple[int, int, int, int, int]) -> None:
    """One matrix times its values, for LANES plays at once.

    `rows` is the first sum and their number, the same for the values, and the first weight.
    """
    raise NotImplementedError  # `compiler.vectors` gives it its body, in compiled code.


@part
def is_deciding(status: int) -> bool:
    return status & (DECIDING | FINISHED) == DECIDING


@part
def _activate(activation: int, values: Floats) -> None:
    if activation == HARDTANH:
        for at in range(len(values)):
            values[at] = hardtanh(values[at])
    elif activation == RELU:
        for at in range(len(values)):
            values[at] = relu(values[at])
    elif activation == TANH:
        for at in range(len(values)):
            values[at] = tanh(values[at])
    else:
        for at in range(len(values)):
            values[at] = sigmoid(values[at])


@part
def _read_actions(readout: int, sums: Floats, actions: Ints) -> None:
    """`sums` holds each output for all of these lanes in turn."""
    lanes = len(actions)
    if readout == THIRDS:
        for lane in range(lanes):
            actions[lane] = (sums[lane] >= LOW_THIRD) + (sums[lane] > HIGH_THIRD)
        return
    for lane in range(lanes):
        actions[lane] = readout == KEYS and sums[lane] > 0
    for output in range(1, len(sums) // lanes):
        row = sums[output * lanes :]
        if readout == KEYS:
            for lane in range(lanes):
                actions[lane] |= (row[lane] > 0) << output
        else:
            # The first row keeps the best so far. As in numpy, the first NaN wins.
            for lane in range(lanes):
                better = (sums[lane] == sums[lane]) & ~(row[lane] <= sums[lane])
                actions[lane] = output if better else actions[lane]
                sums[lane] = row[lane] if better else sums[lane]


@load.register(SideBySide)
def _load_weights(brains: Any, block: Block, lane: int) -> None:
    weights, places = (
        brains.weights[block.players[lane]],
        block.scratch[brains.rows * LANES + lane :],
    )
    for at in range(len(weights)):
        places[at * LANES] = weights[at]


@act.register(SideBySide)
def _side_by_side(brains: Any, block: Block, clock: int, status: Ints, actions: Ints) -> None:
    values, weights = block.scratch, brains.rows
    for stage in range(len(brains.stages)):
        first_read, reads, first, writes, activates = _stage(brains.stages, stage)
        weighted_sums(values, (first, writes, first_read, reads, weights))
        weights += writes * reads
        _activate(brains.activation, values[first * LANES : (first + activates) * LANES])
    sums = values[(brains.rows - brains.outputs) * LANES : brains.rows * LANES]
    _read_actions(brains.readout, sums, actions)


@act.register(OneByOne)
def _one_by_one(brains: Any, block: Block, clock: int, status: Ints, actions: Ints) -> None:
    values = block.scratch[brains.inputs * len(actions) :]
    for lane in range(len(actions)):
        if not is_deciding(status[lane]):
            continue
        weights = brains.weights[block.players[lane]]
        for at in range(brains.inputs):
            values[at] = block.scratch[at * len(actions) + lane]
        for stage in range(len(brains.stages)):
            first_read, reads, first, writes, activates = _stage(brains.stages, stage)
            sums = values[first : first + writes]
            for neuron in range(writes):
                sums[neuron] = 0
            for row in range(first_read, first_read + reads):
                value = values[row]
                for neuron in range(writes):
                    sums[neuron] += weights[neuron] * value
                weights = weights[writes:]
            _activate(brains.activation, sums[:activates])
        outputs = values[brains.rows - brains.outputs : brains.rows]
        _read_actions(brains.readout, outputs, actions[lane : lane + 1])


@part
def _stage(stages: Ints, at: int) -> tuple[int, int, int, int, int]:
    return stages[at, 0], stages[at, 1], stages[at, 2], stages[at, 3], stages[at, 4]
