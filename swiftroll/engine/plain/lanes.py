"""The arrays through which worlds and the engine talk. A lane is one player on one course."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

OBSERVE, STEP, SCORE = range(3)
"""What worlds can be asked to do. Those whose players are all finished do nothing."""


class Lanes(NamedTuple):
    """Lane p × courses + c is player p on course c."""

    observations: NDArray[np.float32]
    """(inputs, lanes)"""
    actions: NDArray[np.float64]
    """(parts, lanes). An index into a list of actions is one part."""
    rewards: NDArray[np.float64]
    status: NDArray[np.uint8]
    scores: NDArray[np.float64]
    """Final for those who are finished."""
    fitness: NDArray[np.float64]
    """Likewise, if the game has one."""


def each_changed(lanes: Lanes, change: Callable[[Any], Any]) -> Lanes:
    return Lanes._make(map(change, lanes))


def empty_lanes(inputs: int, parts: int, count: int) -> Lanes:
    observations, actions = np.zeros((inputs, count), np.float32), np.zeros((parts, count))
    rewards, scores, fitness = np.zeros((3, count))
    return Lanes(observations, actions, rewards, np.zeros(count, np.uint8), scores, fitness)
