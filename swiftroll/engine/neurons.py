"""The two ends of a neuron's work: activation, and reading outputs as an action."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from swiftroll.engine.arrays import Floats, Ints

Activation = Literal["tanh", "hardtanh", "sigmoid", "relu"]
Readout = Literal["argmax", "thirds", "keys"]


def _sigmoid(values: Floats) -> None:
    # By way of tanh, which cannot overflow.
    values *= 0.5
    np.tanh(values, out=values)
    values *= 0.5
    values += 0.5


# As arrays, which numpy need not convert in every frame.
_LEAST, _ZERO, _MOST = (np.array(value, np.float32) for value in (-1, 0, 1))
ACTIVATE: dict[str, Callable[[Floats], object]] = {
    "tanh": lambda values: np.tanh(values, values),
    "hardtanh": lambda values: values.clip(_LEAST, _MOST, values),
    "sigmoid": _sigmoid,
    "relu": lambda values: np.maximum(values, _ZERO, out=values),
}
"""Each works in place."""

# The sums at which a sigmoid gives 0.33 and 0.66. Comparing with them saves computing it.
LOW_THIRD = np.array(math.log(0.33 / 0.67), np.float32)
HIGH_THIRD = np.array(math.log(0.66 / 0.34), np.float32)


def output_count(readout: str, actions: int) -> int:
    """How many output neurons it takes to choose among `actions`."""
    if readout == "thirds" and actions != 3:
        raise ValueError(f"thirds needs a game with 3 actions, and this one has {actions}")
    if readout == "keys" and actions not in (2, 4, 8, 16):
        raise ValueError(f"keys needs 2, 4, 8 or 16 actions, and this game has {actions}")
    return {"argmax": actions, "thirds": 1, "keys": actions.bit_length() - 1}[readout]


def read_action(readout: str, sums: Floats) -> Ints:
    """The output neurons' sums, (outputs, players, courses), as (players, courses) actions."""
    if readout == "thirds":
        only = sums[0]
        actions: Ints = (only >= LOW_THIRD).view(np.int8) + (only > HIGH_THIRD).view(np.int8)
    elif readout == "keys":
        down = (sums > _ZERO).view(np.int8)
        actions = down[-1]
        for key in range(len(down) - 2, -1, -1):
            actions = actions + actions + down[key]
    else:
        actions = sums.argmax(axis=0)
    return actions
