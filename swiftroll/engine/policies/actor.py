"""Compiled brains for a game that is stepped a frame at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from swiftroll.engine.actions import Actions, ActionSpace
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.compiler.jit import compiled, part
from swiftroll.engine.plain.seats import DECIDING
from swiftroll.engine.policies.brains import LANES, Block, act, load, new_scratch


class Actor:
    """Keeps every play loaded in a lane of its own."""

    def __init__(self, brains: Any, space: ActionSpace, players: int, seeds: Sequence[int]) -> None:
        self._brains, self._space = brains, space
        blocks = -(-players * len(seeds) // LANES)
        # The last block's spare lanes repeat the first plays.
        lanes = np.arange(blocks * LANES).reshape(blocks, LANES) % (players * len(seeds))
        self._who = np.array([lanes // len(seeds), np.take(seeds, lanes % len(seeds)), 0 * lanes])
        self._scratch: Floats | None = None
        self._status = np.zeros(LANES, np.uint8)

    def decide(
        self, observations: Floats, memory: Floats, deciding: Bools, frame: int
    ) -> tuple[Actions, Floats]:
        """As `Policy.decide`. Those who are not `deciding` may get any action."""
        given = np.concatenate([observations, memory])
        blocks, parts, loaded = self._who.shape[1], len(self._space.parts), True
        if self._scratch is None:
            self._scratch, loaded = new_scratch(self._brains, len(given) * LANES, blocks), False
        actions = np.zeros((blocks, parts, LANES))
        state = self._brains, self._who, self._scratch, self._status, loaded
        flat = np.ascontiguousarray(given).reshape(len(given), -1)
        _act_blocks(*state, flat, len(observations), deciding.ravel(), frame, actions)
        columns = actions.swapaxes(0, 1).reshape(parts, -1)[:, : deciding.size]
        chosen = self._space.from_columns(columns.reshape(parts, *deciding.shape))
        return chosen, flat[len(observations) :].reshape(memory.shape)


@compiled
def _act_blocks(
    brains: Any,
    who: Ints,
    scratch: Floats,
    status: Ints,
    loaded: bool,
    given: Floats,
    inputs: int,
    deciding: Bools,
    frame: int,
    actions: Floats,
) -> None:
    """The rows of `given` are the inputs and then the memory, which is renewed in place."""
    for at in range(len(scratch)):
        block, first = Block(who[0, at], who[1, at], who[2, at], scratch[at]), at * LANES
        wanted, anyone = deciding[first : first + LANES], False
        for lane in range(0 if loaded else LANES):
            load(brains, block, lane)
        for lane in range(LANES):
            status[lane] = DECIDING if lane < len(wanted) and wanted[lane] else 0
            anyone |= status[lane] > 0
        if anyone:
            for row in range(len(given)):
                _copy(given[row, first:], block.scratch[row * LANES :], len(wanted))
            act(brains, block, frame, status, actions[at])
            for row in range(inputs, len(given)):
                _copy(block.scratch[row * LANES :], given[row, first:], len(wanted))


@part
def _copy(source: Floats, target: Floats, count: int) -> None:
    for at in range(count):
        target[at] = source[at]
