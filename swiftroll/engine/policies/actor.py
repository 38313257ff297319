"""Compiled brains for a game that is stepped a frame at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.compiler.jit import compiled
from swiftroll.engine.plain.seats import DECIDING
from swiftroll.engine.policies.brains import LANES, Block, act, load, new_scratch


class Actor:
    """Keeps every play loaded in a lane of its own."""

    def __init__(self, brains: Any, inputs: int, players: int, seeds: Sequence[int]) -> None:
        self._brains = brains
        blocks = -(-players * len(seeds) // LANES)
        # The last block's spare lanes repeat the first plays.
        lanes = np.arange(blocks * LANES).reshape(blocks, LANES) % (players * len(seeds))
        self._who = np.array([lanes // len(seeds), np.take(seeds, lanes % len(seeds)), 0 * lanes])
        self._scratch = new_scratch(brains, inputs * LANES, blocks)
        self._status = np.zeros(LANES, np.uint8)
        self._loaded = False

    def act(self, observations: Floats, deciding: Bools, frame: int) -> Ints:
        """As `Policy.act`. Those who are not `deciding` may get any action."""
        actions = np.zeros(self._who[0].size, np.int64)
        given = np.ascontiguousarray(observations).reshape(len(observations), -1)
        state = self._brains, self._who, self._scratch, self._status, self._loaded
        _act_blocks(*state, given, deciding.ravel(), frame, actions)
        self._loaded = True
        return actions[: deciding.size].reshape(deciding.shape)


@compiled
def _act_blocks(
    brains: Any,
    who: Ints,
    scratch: Floats,
    status: Ints,
    loaded: bool,
    observations: Floats,
    deciding: Bools,
    frame: int,
    actions: Ints,
) -> None:
    for at in range(len(scratch)):
        block, first = Block(who[0, at], who[1, at], who[2, at], scratch[at]), at * LANES
        wanted, anyone = deciding[first : first + LANES], False
        for lane in range(0 if loaded else LANES):
            load(brains, block, lane)
        for lane in range(LANES):
            status[lane] = DECIDING if lane < len(wanted) and wanted[lane] else 0
            anyone |= status[lane] > 0
        if anyone:
            for row in range(len(observations)):
                source, target = observations[row, first:], block.scratch[row * LANES :]
                for lane in range(len(wanted)):
                    target[lane] = source[lane]
            act(brains, block, frame, status, actions[first : first + LANES])
