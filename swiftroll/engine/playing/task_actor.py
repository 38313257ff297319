"""The fast path for a wrapped task: one compiled call a frame scales, decides and gathers.

A frame of `Episode.step` costs as much as ten of CartPole's steps, however few plays are left.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.compiler.jit import compiled
from swiftroll.engine.plain.seats import DECIDING
from swiftroll.engine.playing.wrapped import Translation
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policies.brains import LANES, Block, act, load, new_scratch


class TaskActor(Actor):
    """A play's cell is its place in the flattened (players, courses), and also its lane."""

    def __init__(
        self,
        brains: Any,
        space: ActionSpace,
        memory: Floats,
        seeds: Sequence[int],
        task: Translation,
    ) -> None:
        """`memory` gives only the shape."""
        size, players, _ = self._memory_shape = memory.shape
        super().__init__(brains, space, players, seeds)
        inputs, blocks = len(task.low), self._who.shape[1]
        self._lanes = new_scratch(brains, (inputs + size) * LANES, blocks)
        self._limits = np.array([task.low, task.high - task.low])
        self._actions = np.zeros((len(space.parts), LANES))
        self._loaded = False
        block, lane = np.divmod(np.arange(players * len(seeds)), LANES)
        self._memory_at = block, lane + LANES * np.arange(inputs, inputs + size)[:, None]

    @property
    def memory(self) -> Floats:
        """It stays in the lanes from frame to frame."""
        return np.reshape(self._lanes[self._memory_at], self._memory_shape)

    @memory.setter
    def memory(self, memory: Floats) -> None:
        self._lanes[self._memory_at] = memory.reshape(self._memory_at[1].shape)

    def choose(self, flattened: Floats, cells: Ints, frame: int) -> Floats | None:
        """(parts, plays) for these rising cells, or None if an observation is not finite."""
        chosen = np.empty((len(self._actions), len(cells)))
        state = self._brains, self._who, self._lanes, self._status, self._actions, self._loaded
        fine = _choose(*state, self._limits, flattened, cells, frame, chosen)
        self._loaded = True
        return chosen if fine else None


@compiled
def _choose(
    brains: Any,
    who: Ints,
    scratch: Floats,
    status: Ints,
    actions: Floats,
    loaded: bool,
    limits: Floats,
    flattened: Floats,
    cells: Ints,
    frame: int,
    chosen: Floats,
) -> bool:
    for at in range(0 if loaded else len(scratch)):
        for lane in range(LANES):
            load(brains, Block(who[0, at], who[1, at], who[2, at], scratch[at]), lane)
    # Everything is checked first, so that a refusal leaves every memory as it was.
    for play in range(len(cells)):
        at, lane = cells[play] // LANES, cells[play] % LANES
        for row in range(limits.shape[1]):
            value = np.float32(2 * (flattened[play, row] - limits[0, row]) / limits[1, row] - 1)
            if not math.isfinite(value):
                return False
            scratch[at, row * LANES + lane] = value
    play = 0
    while play < len(cells):
        at, first = cells[play] // LANES, play
        for lane in range(LANES):
            status[lane] = 0
        while play < len(cells) and cells[play] // LANES == at:
            status[cells[play] % LANES] = DECIDING
            play += 1
        act(brains, Block(who[0, at], who[1, at], who[2, at], scratch[at]), frame, status, actions)
        for part in range(len(chosen)):
            for one in range(first, play):
                chosen[part, one] = actions[part, cells[one] % LANES]
    return True
