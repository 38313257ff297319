"""Policies in compiled code: the fast path beside `Networks.act` and `Graphs.act`.

A block is a few plays side by side, each in a lane. `load` puts a player in a lane, and `act`
chooses for every lane. Each sum adds its terms in the order that the numpy pass does.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, get_args

import numpy as np

from swiftroll.engine.actions import Axis, Part, option_value
from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.compiler.jit import dispatch, part
from swiftroll.engine.plain.seats import DECIDING, FINISHED
from swiftroll.engine.policies.neurons import (
    HIGH_THIRD,
    LOW_THIRD,
    Activation,
    Readout,
    along_axis,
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
    """It starts with the observations and then the memory: a row of lanes for each number."""


class Stage(NamedTuple):
    """One matrix. A network's values lie in rows, and all that no stage writes are ones."""

    first_read: int
    reads: int
    first_written: int
    writes: int
    activates: int
    """How many of the rows written go through the activation."""


class Layered(NamedTuple):
    """A population of networks, as a row of weights for each and the stages that they share."""

    weights: Floats
    stages: Ints
    inputs: int
    """The last of these are the memory."""
    memory: int
    outputs: int
    rows: int
    activation: int
    readout: int
    parts: Floats
    """A row for each: its number of options, which is 0 for an axis, and its low and high."""
    is_listed: bool
    """The game has a list of actions, and no parts."""


class SideBySide(Layered):
    """Small networks: one instruction works on the same weight of many plays."""

    @property
    def scratch_size(self) -> int:
        return int(LANES * (self.rows - self.inputs + self.weights.shape[1]))


class OneByOne(Layered):
    """Large networks, or ones that seldom decide: one instruction works on many neurons.

    Each matrix is turned over, so that a row holds one input's weights.
    """

    @property
    def scratch_size(self) -> int:
        return self.rows


class Form(Protocol):
    @property
    def activation(self) -> str: ...

    @property
    def readout(self) -> str: ...

    @property
    def parts(self) -> Sequence[Part]: ...


def layered_brains(
    matrices: Sequence[Floats],
    stages: Sequence[Stage],
    outputs: int,
    memory: int,
    form: Form,
    *,
    side_by_side: bool,
) -> SideBySide | OneByOne:
    """`matrices` are (players, writes, reads).

    The outputs are the last rows, and the first rows that are written become the memory.
    """
    side_by_side &= sum(matrix[0].size for matrix in matrices) <= MAX_SIDE_BY_SIDE
    laid = [matrix if side_by_side else matrix.swapaxes(1, 2) for matrix in matrices]
    parts = [
        (0 if isinstance(one, Axis) else len(one.options), one.low, one.high) for one in form.parts
    ]
    return (SideBySide if side_by_side else OneByOne)(
        np.ascontiguousarray(np.hstack([matrix.reshape(len(matrix), -1) for matrix in laid])),
        np.array(stages, np.int64),
        stages[0].reads - 1,
        memory,
        outputs,
        stages[-1].first_written + stages[-1].writes,
        get_args(Activation).index(form.activation),
        get_args(Readout).index(form.readout),
        np.array(parts or [(outputs, 0, outputs - 1)], float),
        not parts,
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
def act(brains: Any, block: Block, clock: int, status: Ints, actions: Floats) -> None:
    """For the lanes that are deciding, fill (parts, lanes) `actions` and renew the memory."""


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
def _read_actions(brains: Any, sums: Floats, actions: Floats, first: int, lanes: int) -> None:
    """`sums` holds each output in turn, for this many lanes from the `first`."""
    for at in range(len(brains.parts)):
        options, chosen = int(brains.parts[at, 0]), actions[at][first : first + lanes]
        low, high = brains.parts[at, 1], brains.parts[at, 2]
        if options:
            _read_choice(brains.readout, sums, options, chosen)
            for lane in range(0 if brains.is_listed else lanes):
                chosen[lane] = option_value(chosen[lane], options, low, high)
        else:
            for lane in range(lanes):
                chosen[lane] = along_axis(sums[lane], low, high)
        sums = sums[max(options, 1) * lanes :]


@part
def _read_choice(readout: int, sums: Floats, outputs: int, chosen: Floats) -> None:
    lanes = len(chosen)
    if readout == THIRDS:
        for lane in range(lanes):
            chosen[lane] = (sums[lane] >= LOW_THIRD) + (sums[lane] > HIGH_THIRD)
        return
    for lane in range(lanes):
        chosen[lane] = 1.0 if readout == KEYS and sums[lane] > 0 else 0.0
    for output in range(1, outputs):
        row = sums[output * lanes :]
        if readout == KEYS:
            for lane in range(lanes):
                chosen[lane] += float(1 << output) if row[lane] > 0 else 0.0
        else:
            # The first row keeps the best so far. As in numpy, the first NaN wins.
            for lane in range(lanes):
                better = (sums[lane] == sums[lane]) & ~(row[lane] <= sums[lane])
                chosen[lane] = float(output) if better else chosen[lane]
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
def _side_by_side(brains: Any, block: Block, clock: int, status: Ints, actions: Floats) -> None:
    values, weights = block.scratch, brains.rows
    for stage in range(len(brains.stages)):
        first_read, reads, first, writes, activates = _stage(brains.stages, stage)
        weighted_sums(values, (first, writes, first_read, reads, weights))
        weights += writes * reads
        _activate(brains.activation, values[first * LANES : (first + activates) * LANES])
    for at in range(brains.memory):
        kept = values[(brains.inputs - brains.memory + at) * LANES :]
        new = values[(brains.inputs + 1 + at) * LANES :]
        for lane in range(LANES):
            kept[lane] = hardtanh(new[lane]) if is_deciding(status[lane]) else kept[lane]
    sums = values[(brains.rows - brains.outputs) * LANES : brains.rows * LANES]
    if brains.is_listed:  # As in most games, which is worth a short cut.
        _read_choice(brains.readout, sums, brains.outputs, actions[0])
    else:
        _read_actions(brains, sums, actions, 0, LANES)


@act.register(OneByOne)
def _one_by_one(brains: Any, block: Block, clock: int, status: Ints, actions: Floats) -> None:
    lanes = len(status)
    values = block.scratch[brains.inputs * lanes :]
    for lane in range(lanes):
        if not is_deciding(status[lane]):
            continue
        weights = brains.weights[block.players[lane]]
        for at in range(brains.inputs):
            values[at] = block.scratch[at * lanes + lane]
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
        for at in range(brains.memory):
            row = brains.inputs - brains.memory + at
            block.scratch[row * lanes + lane] = hardtanh(values[brains.inputs + 1 + at])
        outputs = values[brains.rows - brains.outputs : brains.rows]
        _read_actions(brains, outputs, actions, lane, 1)


@part
def _stage(stages: Ints, at: int) -> tuple[int, int, int, int, int]:
    return stages[at, 0], stages[at, 1], stages[at, 2], stages[at, 3], stages[at, 4]
