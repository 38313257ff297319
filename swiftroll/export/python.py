"""A champion as a Python module. It repeats the engine's float32 arithmetic step for step."""

import inspect
import re

from swiftroll.engine.playing.wrapped import Translation, WrapsTask
from swiftroll.engine.policies.neurons import ACTIVATE, HIGH_THIRD, LOW_THIRD
from swiftroll.engine.runs.champion import Champion
from swiftroll.export.parts import Net, Table, about, numbers, parts_of, rows

_HEAD = '''\
"""A champion exported from swiftroll. It needs only numpy.

`act(observation)` {usage}
"""

import numpy as np

ABOUT = {about!a}
RULES = {rules!a}
INPUTS = {inputs!a}
ACTIONS = {actions!a}
'''

_GAME_USAGE = "takes one number for each of INPUTS, and returns an index into ACTIONS."
_GAME_INPUTS = """

def inputs(observation):
    return np.asarray(observation, np.float32).reshape(len(INPUTS))


"""

_TASK_USAGE = "takes the task's own observation, and returns the action to give its `step`."
_TASK_INPUTS = '''\
FIRST_ACTION = {first_action}
OBSERVED_LOW = np.array({low})
OBSERVED_HIGH = np.array({high})


def inputs(observation):
    """The champion learned on observations that were scaled to run from -1 to 1."""
    observed = np.asarray(observation, np.float64).reshape(len(INPUTS))
    return (2 * (observed - OBSERVED_LOW) / (OBSERVED_HIGH - OBSERVED_LOW) - 1).astype(np.float32)


'''

_NET = '''\
# A row for each neuron. {layout}
MATRICES = [
{matrices}]


{activation}

def weighted_sums(matrix, values):
    """Added one by one, since `matrix @ values` would round differently from swiftroll."""
    return sum(weights * value for weights, value in zip(matrix.T, values))


def outputs(observation):
    """The output neurons' sums."""
    one = np.ones(1, np.float32)
    values = np.concatenate([inputs(observation), one])
    for matrix in MATRICES[:-1]:
        sums = weighted_sums(matrix, values)
        values = np.concatenate({carry})
    return weighted_sums(MATRICES[-1], values)[{outputs}:]


def act(observation, course=0, frame=0):
    """A network's action depends on the observation alone."""
    sums = outputs(observation)
    return {offset}{read}
'''
_READ = {
    "argmax": "int(sums.argmax())",
    "thirds": (
        f"int(sums[0] >= np.float32({LOW_THIRD:.9g})) + int(sums[0] > np.float32({HIGH_THIRD:.9g}))"
    ),
    "keys": "sum(1 << key for key, total in enumerate(sums) if total > 0)",
}

_TABLE = '''\
# Each input takes the nearest of its BINS evenly spaced marks from LOW to HIGH.
BINS = {bins}
LOW = np.array({low}, np.float32)
HIGH = np.array({high}, np.float32)
# A row for each mix of marks, with the value of each action.
VALUES = np.array({values}, np.float32)


def scramble(key, draw):
    """A step of the SplitMix64 generator."""
    key = (key + draw * 0x9E3779B97F4A7C15) % 2**64
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    return (key ^ key >> 27) * 0x94D049BB133111EB % 2**64


def act(observation, course=0, frame=0):
    """A tie is drawn by lot from the course's number and the frames played, as in swiftroll."""
    last = np.array(BINS, np.float32) - 1
    marks = (inputs(observation) - LOW) * (last / (HIGH - LOW))
    state = 0
    for count, mark in zip(BINS, np.rint(marks).clip(0, last)):
        state = state * count + int(mark)
    values = VALUES[state]
    root = scramble(int(course), 1)
    return {offset}max(
        np.flatnonzero(values == values.max()).tolist(),
        key=lambda action: scramble(scramble(scramble(root + action, 1), 0), int(frame)),
    )
'''


def module(champion: Champion) -> str:
    parts, game = parts_of(champion), champion.setup.sample
    if isinstance(game, WrapsTask):
        usage, inputs, offset = _TASK_USAGE, _task_inputs(game.translation()), "FIRST_ACTION + "
    else:
        usage, inputs, offset = _GAME_USAGE, _GAME_INPUTS, ""
    head = _HEAD.format(
        usage=usage,
        about=about(champion),
        rules=champion.setup.rules.model_dump(mode="json"),
        inputs=[sense.name for sense in game.inputs],
        actions=champion.setup.action_space.names,
    )
    body = _net(parts, offset) if isinstance(parts, Net) else _table(parts, offset)
    return head + inputs + body


def _task_inputs(translation: Translation) -> str:
    # These are float64, so they need more digits than `numbers` writes.
    low, high, first_action = translation
    return _TASK_INPUTS.format(low=low.tolist(), high=high.tolist(), first_action=first_action)


def _net(net: Net, offset: str) -> str:
    if net.stage is None:
        layout = "It holds a weight for each value of the layer before, then the bias."
        carry = f"[{net.activation}(sums), one]"
    else:
        layout = "It reads the inputs, a one, and every row of the matrices before."
        carry = f"[values, {net.activation}(sums[:{net.stage}]), sums[{net.stage}:]]"
    matrices = [f"    np.array({rows(matrix, '    ')}, np.float32),\n" for matrix in net.matrices]
    return _NET.format(
        layout=layout,
        matrices="".join(matrices),
        activation=_source_of(net.activation),
        carry=carry,
        outputs=net.stage or "",
        offset=offset,
        read=_READ[net.readout],
    )


def _source_of(activation: str) -> str:
    """The engine's own function, after those that it calls, without decorator or types."""
    function = ACTIVATE[activation]
    called = [_source_of(name) for name in function.__code__.co_names if name in ACTIVATE]
    source = inspect.getsource(function)
    return "\n\n".join([*called, re.sub(r"^@.*\n|(:| ->) Any\b", "", source)])


def _table(table: Table, offset: str) -> str:
    grid = table.grid
    return _TABLE.format(
        bins=list(grid.bins),
        low=numbers(grid.low.tolist()),
        high=numbers(grid.high.tolist()),
        values=rows(table.values),
        offset=offset,
    )
