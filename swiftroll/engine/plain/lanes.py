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
    actions: NDArray[np.int64]
    rewards: NDArray[np.float64]
    status: NDArray[np.uint8]
    scores: NDArray[np.float64]
    """Final for those who are finished."""


def each_changed(lanes: Lanes, change: Callable[[Any], Any]) -> Lanes:
    return Lanes._make(map(change, lanes))


def empty_lanes(inputs: int, count: int) -> Lanes:
    actions, status = np.zeros(count, np.int64), np.zeros(count, np.uint8)
    observations = np.zeros((inputs, count), np.float32)
    return Lanes(observations, actions, np.zeros(count), status, np.zeros(count))
