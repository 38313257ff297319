"""A champion as a Python module. It repeats the engine's float32 arithmetic step for step."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from swiftroll.engine.actions import Axis
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.engine.policies.neurons import ACTIVATE, HIGH_THIRD, LOW_THIRD, along_axis
from swiftroll.engine.runs.champion import Champion
from swiftroll.export import task
from swiftroll.export.parts import Net, Table, about, facts, numbers, parts_of, rows

_HEAD = '''\
"""A champion exported from swiftroll. It needs only numpy.

`act(observation)` {usage}
`reset()` makes it forget. Call it before each game: it does no harm where there is no memory.
"""

import numpy as np

ABOUT = {about!a}
RULES = {rules!a}
INPUTS = {inputs!a}
ACTIONS = {actions!a}
'''

_GAME_USAGE = "takes one number for each of INPUTS, and returns an index into ACTIONS."
_PARTS_USAGE = "takes one number for each of INPUTS, and returns one for each of ACTIONS."
_GAME_INPUTS = """

def inputs(observation):
    return np.asarray(observation, np.float32).reshape(len(INPUTS))


"""

_TASK_USAGE = "takes the task's own observation, and returns the action to give its `step`."

_NET = '''\
# A row for each neuron. {layout}
MATRICES = [
{matrices}]
# How many of each matrix's rows go through the activation. The last one's others are the outputs.
HIDDEN = {hidden}
# What it carries from one decision to the next. The first matrix reads it after the inputs.
MEMORY = np.zeros({memory_size}, np.float32)


{functions}

def weighted_sums(matrix, values):
    """Added one by one, since `matrix @ values` would round differently from swiftroll."""
    return sum(weights * value for weights, value in zip(matrix.T, values))


def forward(observation, memory):
    """The output neurons' sums, and the next memory."""
    one, written = np.ones(1, np.float32), []
    values = np.concatenate([inputs(observation), memory, one], dtype=np.float32)
    for matrix, hidden in zip(MATRICES, HIDDEN):
        sums = weighted_sums(matrix, values)
        written.append(np.concatenate([{activation}(sums[:hidden]), sums[hidden:]]))
        values = np.concatenate({carry})
    return sums[hidden:], hardtanh(np.concatenate(written)[: len(memory)])


def outputs(observation):
    """The sums that `act` would choose by. The memory stays as it is."""
    return forward(observation, MEMORY)[0]


def act(observation, course=0, frame=0, memory=MEMORY):
    """It changes `memory`. To play several games at once, give each its own `blank_memory()`."""
    sums, memory[:] = forward(observation, memory)
    action = {read}
    return {action}
'''
_READ = {
    "argmax": "int(sums.argmax())",
    "thirds": (
        f"int(sums[0] >= np.float32({LOW_THIRD:.9g})) + int(sums[0] > np.float32({HIGH_THIRD:.9g}))"
    ),
    "keys": "sum(1 << key for key, total in enumerate(sums) if total > 0)",
}

_TABLE = '''\
# Each input takes the nearest of its evenly spaced marks, which are numbered from 0 to LAST.
# The first lies at LOW, and there are SCALE to a unit. Each moves the state on by its STRIDE.
LOW = np.array({low}, np.float32)
SCALE = np.array({scale}, np.float32)
LAST = np.array({last}, np.float32)
STRIDE = np.array({stride}, np.float32)
# A row for each mix of marks, with the value of each action.
VALUES = np.array({values}, np.float32)
{menu}# A table remembers nothing.
MEMORY = np.zeros(0, np.float32)


def scramble(key, draw):
    """A step of the SplitMix64 generator."""
    key = (key + draw * 0x9E3779B97F4A7C15) % 2**64
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    return (key ^ key >> 27) * 0x94D049BB133111EB % 2**64


def act(observation, course=0, frame=0, memory=MEMORY):
    """A tie is drawn by lot from the course's number and the frames played, as in swiftroll."""
    marks = np.rint((inputs(observation) - LOW) * SCALE).clip(0, LAST)
    values = VALUES[int((marks * STRIDE).sum())]
    root = scramble(int(course), 1)
    action = max(
        np.flatnonzero(values == values.max()).tolist(),
        key=lambda action: scramble(scramble(scramble(root + action, 1), 0), int(frame)),
    )
    return {action}
'''

_FORGETTING = """

def blank_memory():
    return np.zeros_like(MEMORY)


def reset():
    MEMORY[:] = 0
"""


def module(champion: Champion) -> str:
    parts, game = parts_of(champion), champion.setup.sample
    if isinstance(game, WrapsTask):
        usage, inputs, action = _TASK_USAGE, task.source(game.translation()), "task_action({})"
    else:
        usage = _PARTS_USAGE if champion.setup.action_space.has_parts else _GAME_USAGE
        inputs, action = _GAME_INPUTS, "{}"
    head = _HEAD.format(usage=usage, about=about(champion), **facts(champion))
    body = _net(parts, action) if isinstance(parts, Net) else _table(parts, action)
    return head + inputs + body + _FORGETTING


def _net(net: Net, action: str) -> str:
    if net.reads_all:
        layout = "It reads the inputs, a one, and every row of the matrices before."
        carry = "[values, written[-1]]"
    else:
        layout = "It holds a weight for each value of the layer before, then the bias."
        carry = "[written[-1], one]"
    matrices = [f"    np.array({rows(matrix, '    ')}, np.float32),\n" for matrix in net.matrices]
    needed: list[Callable[..., Any]] = [ACTIVATE["hardtanh"], ACTIVATE[net.activation]]
    if any(isinstance(part, Axis) for part in net.parts):
        needed.append(along_axis)
    return _NET.format(
        layout=layout,
        matrices="".join(matrices),
        hidden=net.hidden,
        memory_size=net.memory_size,
        functions="\n\n".join(dict.fromkeys(text for one in needed for text in _sources(one))),
        activation=net.activation,
        carry=carry,
        read=_read_parts(net) if net.parts else _READ[net.readout],
        action=action.format("action"),
    )


def _read_parts(net: Net) -> str:
    parts = [
        f"along_axis(sums[{start}], {part.low!r}, {part.high!r})"
        if isinstance(part, Axis)
        else f"{part.values}[sums[{start}:{stop}].argmax()]"
        for part, (start, stop) in net.outputs_by_part()
    ]
    return "np.array([\n" + "".join(f"        {part},\n" for part in parts) + "    ], np.float64)"


def _sources(function: Callable[..., Any]) -> list[str]:
    """The engine's own function, after those that it calls, without decorator or types."""
    called = [ACTIVATE[name] for name in function.__code__.co_names if name in ACTIVATE]
    source = re.sub(r"^@.*\n|(:| ->) (Any|float)\b", "", inspect.getsource(function))
    return [*(text for one in called for text in _sources(one)), source]


def _table(table: Table, action: str) -> str:
    low, scale, last, stride = map(numbers, table.axes.tolist())
    # These are float64, so they need more digits than `numbers` writes.
    lines = "".join(f"    {parts},\n" for parts in table.menu)
    return _TABLE.format(
        low=low,
        scale=scale,
        last=last,
        stride=stride,
        values=rows(table.values),
        menu=f"# The parts of each action.\nMENU = [\n{lines}]\n" if table.menu else "",
        action=action.format("np.array(MENU[action])" if table.menu else "action"),
    )
