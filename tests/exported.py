"""Champions of every kind to export, and each format's way of playing them."""

from itertools import product
from types import SimpleNamespace

import numpy as np

from swiftroll import Axis, Choice, Input, PlainGame
from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.network import Architecture, Networks, NetworkSettings
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.policies.graph import NO_LINKS, Graph, Graphs, GraphShape, Links
from swiftroll.engine.policies.grid import Grid, Menu
from swiftroll.engine.policies.table import Tables
from swiftroll.engine.runs.champion import Champion

AWKWARD = "a\"\"\"'''\\\n`${globalThis.ran = 1}`*/ \u2028</script>\0é {0}"
INPUTS = 5
ACTIVATIONS = ("tanh", "hardtanh", "sigmoid", "relu")
ACTIONS = {
    "argmax": tuple("abcde"),
    "thirds": tuple("abc"),
    "keys": tuple("abcd"),
    "one axis": (Axis(AWKWARD, -2, 2),),
    "axes": (Axis("steer"), Axis("gas", 0.1, 0.7)),
    "choices": (Choice("move", ("left", "stay", "right")), Choice("gun", ("hold", AWKWARD))),
    "mixed": (Choice("gun", ("hold", "fire")), Axis("aim", -3, 100), Choice("x", tuple("abc"))),
}
OBSERVATIONS = np.random.default_rng(0).normal(0, 1.5, (120, INPUTS)).astype(np.float32)


def champion_of(policy, actions):
    """Its game is only asked for its inputs and actions."""
    kind = type(
        "Still",
        (PlainGame,),
        {
            "actions": ACTIONS[actions],
            "inputs": [Input(f"input {index}") for index in range(INPUTS)],
            "start": lambda self: None,
            "observe": lambda self: [0.0] * INPUTS,
            "step": lambda self, action: None,
        },
    )
    setup = GameSetup("still", kind, kind.Rules(), 10, compile=False)
    return Champion(setup, policy, (0, 0, 0), AWKWARD, 3, 1.5)


def _settings(actions, activation, recurrent, hidden=()):
    readout = actions if actions in ("thirds", "keys") else "argmax"
    return NetworkSettings(
        hidden=hidden, activation=activation, readout=readout, recurrent=recurrent
    )


def network(actions, hidden, activation="tanh", recurrent=False, seed=1):
    settings = _settings(actions, activation, recurrent, hidden)
    shape = Architecture.of(settings, INPUTS, ACTIONS[actions])
    weights = np.random.default_rng(seed).normal(0, 1, (1, shape.weight_count))
    return champion_of(Networks(shape, weights), actions)


def graph(actions, hidden, activation="tanh", recurrent=False, seed=2):
    rng = np.random.default_rng(seed)
    shape = GraphShape.of(_settings(actions, activation, recurrent), INPUTS, ACTIONS[actions])
    neurons = hidden + shape.outputs
    sources, targets = np.triu_indices(INPUTS + neurons, 1)
    kept = (sources < INPUTS + hidden) & (targets >= INPUTS) & (rng.random(len(sources)) < 0.6)
    back = INPUTS + np.argwhere(rng.random((neurons, neurons)) < 0.5).T
    biases, weights, loop_weights = (
        rng.standard_normal(count, np.float32) for count in (neurons, kept.sum(), back.shape[1])
    )
    loops = Links(*back, loop_weights) if recurrent else NO_LINKS
    wired = Graph(shape, biases, sources[kept], targets[kept], weights, loops)
    return champion_of(Graphs([wired]), actions)


def table(actions, one_hot=False):
    """Its few different values make many ties."""
    if one_hot:
        grid = Grid([2, 3, 1, 1, 4], [-1, 0, 0, 0, -1], [1] * INPUTS, [range(1, 4)])
    else:
        grid = Grid([2, 7, 3, 1, 2], [-1] * INPUTS, [1, 0.7, 1, 1, 1])
    menu = Menu(ActionSpace.of(ACTIONS[actions]), 4)
    values = np.random.default_rng(3).integers(3, size=(menu.size, 1, grid.states))
    return champion_of(Tables(grid, menu, values.astype(np.float32), np.zeros(1, int)), actions)


def every_net():
    """Each shape with each kind of action, with and without memory. The activations take turns."""
    shapes = (network, (8,)), (network, (20, 6)), (network, ()), (graph, 11), (graph, 0)
    cases = enumerate(product((False, True), shapes, ACTIONS))
    return {
        f"{make.__name__} {hidden} {actions}{' recurrent' * recurrent}": make(
            actions, hidden, ACTIVATIONS[number % len(ACTIVATIONS)], recurrent
        )
        for number, (recurrent, (make, hidden), actions) in cases
    }


def every_table():
    return {
        f"table {actions}{' one-hot' * one_hot}": table(actions, one_hot)
        for actions, one_hot in product(ACTIONS, (False, True))
    }


def observations_for(champion):
    seen = OBSERVATIONS.copy()
    for run in champion.policy.grid.one_hot if isinstance(champion.policy, Tables) else ():
        seen[:, run] = np.eye(len(run))[seen[:, run].argmax(axis=1)]
    return seen


def engine_play(champion, observations, course=0):
    """The actions, output sums and memories of one play through these observations."""
    policy, actions, sums, memories = champion.policy, [], [], []
    memory = policy.blank_memory(1)
    for frame, observation in enumerate(observations):
        seen = observation[:, None, None]
        if isinstance(policy, Graphs):
            sums.append(policy.forward(seen, memory)[-policy.shape.outputs :, 0, 0])
        elif isinstance(policy, Networks):
            sums.append(policy.forward(seen, memory)[-1][:, 0, 0])
        turn = SimpleNamespace(frame=frame, seeds=[course], deciding=None)
        action, memory = policy.decide(seen, memory, turn)
        actions.append(action[..., 0, 0])
        memories.append(memory[:, 0, 0])
    return np.array(actions), np.array(sums), np.array(memories)


def imported(source):
    names = {}
    exec(compile(source, "exported", "exec"), names)
    return SimpleNamespace(**names)


def session_of(model):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


class OnnxPlayer:
    """A model with the Python module's `act` and `reset`."""

    def __init__(self, model):
        self.session = session_of(model)
        self.reset()

    def reset(self):
        given = self.session.get_inputs()[1:]
        self.memory = {one.name: np.zeros((1, one.shape[1]), np.float32) for one in given}

    def act(self, observation, course=0, frame=0):
        feed = {"observation": [np.asarray(observation).tolist()]} | self.memory
        action, _, *memory = self.session.run(None, feed)
        self.memory = dict(zip(self.memory, memory, strict=True))
        return action[0]
