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

    def __init__(self, brains: Any, players: int, seeds: Sequence[int]) -> None:
        self._brains = brains
        self._shape = players, len(seeds)
        blocks = -(-players * len(seeds) // LANES)
        # The last block's spare lanes repeat the first plays.
        lanes = np.arange(blocks * LANES).reshape(blocks, LANES) % (players * len(seeds))
        self._who = np.array([lanes // len(seeds), np.take(seeds, lanes % len(seeds)), 0 * lanes])
        self._scratch = new_scratch(brains, blocks)
        self._loaded = False

    def act(self, observations: Floats, deciding: Bools, frame: int) -> Ints:
        """As `Policy.act`. Those who are not `deciding` may get any action."""
        actions = np.zeros(self._who[0].size, np.int64)
        given = observations.reshape(len(observations), -1)
        _act_blocks(
            self._brains,
            self._who,
            self._scratch,
            self._loaded,
            given,
            deciding.ravel(),
            frame,
            actions,
        )
        self._loaded = True
        return actions[: deciding.size].reshape(self._shape)


@compiled
def _act_blocks(
    brains: Any,
    who: Ints,
    scratch: Floats,
    loaded: bool,
    observations: Floats,
    deciding: Bools,
    frame: int,
    actions: Ints,
) -> None:
    near, status = np.zeros((len(observations), LANES), np.float32), np.zeros(LANES, np.uint8)
    for at in range(len(scratch)):
        block, first = Block(who[0, at], who[1, at], who[2, at], scratch[at]), at * LANES
        count, anyone = min(LANES, len(deciding) - first), False
        for lane in range(LANES):
            status[lane] = DECIDING if lane < count and deciding[first + lane] else 0
            block.frames[lane], anyone = frame, anyone or status[lane] > 0
            if not loaded:
                load(brains, block, lane)
        if anyone:
            for row in range(len(near)):
                source = observations[row, first:]
                for lane in range(count):
                    near[row, lane] = source[lane]
            act(brains, block, near, status, actions[first : first + LANES])
