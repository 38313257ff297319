"""A neuron's work: a weighted sum, an activation, and at the end the reading of an action.

All of it uses only +, × and ÷, which every processor rounds alike, for arrays and in compiled code.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import numpy as np

from swiftroll.engine.actions import Actions, Axis, Declared, Part, parts_of
from swiftroll.engine.arrays import Floats
from swiftroll.engine.compiler.jit import part

Activation = Literal["tanh", "hardtanh", "sigmoid", "relu"]
Readout = Literal["argmax", "thirds", "keys"]


def weighted_sums(weights: Floats, values: Floats) -> Floats:
    """The batched matrix pass: every player's own matrix times its values on every course.

    (players, neurons, inputs) and (inputs, players, courses) give (neurons, players, courses).
    BLAS would add the terms in an order of its own, and a run would not repeat on another machine.
    """
    # With the players innermost, numpy runs one long loop where it would run many short ones.
    by_input = np.ascontiguousarray(weights.T)[:, :, None], values.swapaxes(1, 2).copy()
    with np.errstate(over="ignore", invalid="ignore"):
        sums = sum(weight * value for weight, value in zip(*by_input, strict=True))
    return np.swapaxes(sums, 1, 2)


def with_bias(values: Floats) -> Floats:
    """One more input that is always 1, which turns a neuron's bias into one more weight."""
    return np.concatenate([values, np.ones_like(values[:1])])


def with_memory(observations: Floats, memory: Floats | None, size: int) -> Floats:
    """A recurrent network reads its memory like more inputs. With none given, it is blank."""
    if memory is None:
        memory = np.zeros((size, *observations.shape[1:]), np.float32)
    return np.concatenate([observations, memory]) if size else observations


@part
def hardtanh(x: Any) -> Any:
    return np.minimum(np.maximum(x, np.float32(-1)), np.float32(1))


@part
def relu(x: Any) -> Any:
    return np.maximum(x, np.float32(0))


@part
def tanh(x: Any) -> Any:
    """A ratio of polynomials, fitted to within 4e-7 of the real one."""
    x = np.minimum(np.maximum(x, np.float32(-9)), np.float32(9))
    s = x * x
    top = np.float32(2.06613663e-05) + s * np.float32(1.34199658e-08)
    top = np.float32(1) + s * (np.float32(0.133839856) + s * (np.float32(0.00349900237) + s * top))
    under = np.float32(0.000329104867) + s * np.float32(7.80478825e-07)
    under = np.float32(1) + s * (
        np.float32(0.46717307) + s * (np.float32(0.0258902303) + s * under)
    )
    return hardtanh(x * top / under)


@part
def sigmoid(x: Any) -> Any:
    return tanh(x * np.float32(0.5)) * np.float32(0.5) + np.float32(0.5)


ACTIVATE: dict[str, Callable[[Floats], Floats]] = {
    "tanh": tanh,
    "hardtanh": hardtanh,
    "sigmoid": sigmoid,
    "relu": relu,
}

# The sums at which a sigmoid gives 0.33 and 0.66. Comparing with them saves computing it.
LOW_THIRD = np.float32(math.log(0.33 / 0.67))
HIGH_THIRD = np.float32(math.log(0.66 / 0.34))


def output_count(readout: str, actions: Declared) -> int:
    """How many output neurons it takes to choose an action."""
    if parts := parts_of(actions):
        if readout != "argmax":
            raise ValueError(f"{readout} needs a list of actions, and this game's have parts")
        return sum(map(outputs_for, parts))
    count = len(actions)
    if readout == "thirds" and count != 3:
        raise ValueError(f"thirds needs a game with 3 actions, and this one has {count}")
    if readout == "keys" and count not in (2, 4, 8, 16):
        raise ValueError(f"keys needs 2, 4, 8 or 16 actions, and this game has {count}")
    return {"argmax": count, "thirds": 1, "keys": count.bit_length() - 1}[readout]


def outputs_for(one: Part) -> int:
    return 1 if isinstance(one, Axis) else len(one.options)


def read_action(readout: str, sums: Floats, parts: Sequence[Part] = ()) -> Actions:
    """The output neurons' sums, (outputs, players, courses), as actions."""
    if parts:
        columns = [
            along_axis(own[0], one.low, one.high)
            if isinstance(one, Axis)
            else np.take(one.values, own.argmax(axis=0))
            for one, own in _by_part(parts, sums)
        ]
        return np.array(columns, float)
    if readout == "thirds":
        return np.asarray(1 * (sums[0] >= LOW_THIRD) + (sums[0] > HIGH_THIRD))
    if readout == "keys":
        return np.asarray(sum((total > 0) << key for key, total in enumerate(sums)))
    return np.asarray(sums.argmax(axis=0))


@part
def along_axis(total: Any, low: float, high: float) -> Any:
    """tanh squeezes a sum into -1 to 1, which is then stretched from `low` to `high`."""
    share = (np.float64(tanh(total)) + 1) / 2
    return np.minimum(low + share * (high - low), high)


def output_levels(sums: Floats, parts: Sequence[Part]) -> Floats:
    """How brightly to draw each output: from -1 to 1 for an axis, and from 0 to 1 otherwise."""
    levels = [
        (tanh if isinstance(one, Axis) else sigmoid)(own) for one, own in _by_part(parts, sums)
    ]
    return np.concatenate(levels) if parts else np.asarray(sigmoid(sums))


def _by_part(parts: Sequence[Part], sums: Floats) -> Iterator[tuple[Part, Floats]]:
    first = 0
    for one in parts:
        yield one, sums[first : first + outputs_for(one)]
        first += outputs_for(one)
