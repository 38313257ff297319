"""The batched forward pass: right, and the same to the bit in any batch and in compiled code."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.network import Architecture, Networks
from swiftroll.engine.policies import brains
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policies.neurons import read_action, tanh

CURVES = {
    "tanh": np.tanh,
    "hardtanh": lambda x: x.clip(-1, 1),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "relu": lambda x: np.maximum(x, 0),
}
SHAPES = st.builds(
    Architecture,
    st.sampled_from([(9, 10, 10, 1), (5, 8, 2), (9, 64, 64, 1)])
    | st.lists(st.integers(1, 40), min_size=2, max_size=4).map(tuple),
    st.sampled_from(sorted(CURVES)),
    st.just("argmax"),
)


def batch(shape, players, courses):
    rng = np.random.default_rng(0)
    weights = rng.standard_normal((players, shape.weight_count), np.float32) / 2
    return weights, rng.standard_normal((shape.sizes[0], players, courses), np.float32)


def sums_of(shape, weights, observations):
    return Networks(shape, weights).forward(observations)[-1]


@given(SHAPES, st.integers(1, 40))
def test_the_batch_equals_one_network_at_a_time(shape, courses):
    weights, observations = batch(shape, 3, courses)
    sums = sums_of(shape, weights, observations)
    for player in range(3):
        values = observations[:, player].astype(float)
        for layer in shape.layers(weights):
            plain = layer[player, :, :-1] @ values + layer[player, :, -1:]
            values = CURVES[shape.activation](plain)
        assert sums[:, player] == pytest.approx(plain, rel=1e-3, abs=1e-3)


SOME = st.lists(st.integers(0, 20), min_size=1, max_size=21)


@given(SHAPES, SOME, SOME)
def test_no_bit_depends_on_the_other_players_or_courses(shape, rows, courses):
    weights, observations = batch(shape, 21, 21)
    whole = sums_of(shape, weights, observations)
    for players, chosen in ((rows, courses), (rows[:1], courses[:1])):
        part = sums_of(shape, weights[players], observations[:, players][:, :, chosen])
        assert part.tobytes() == whole[:, players][:, :, chosen].tobytes()


@pytest.mark.parametrize("side_by_side", [True, False])
@given(SHAPES, st.sampled_from(["argmax", "keys", "thirds"]))
def test_compiled_code_has_the_same_bits_and_actions(side_by_side, shape, readout):
    sizes = (*shape.sizes[:-1], {"argmax": shape.sizes[-1], "keys": 3, "thirds": 1}[readout])
    shape = Architecture(sizes, shape.activation, readout)
    weights, observations = batch(shape, brains.LANES, 1)
    policy = Networks(shape, weights)
    compiled = policy.brains(side_by_side=side_by_side)
    actor = Actor(compiled, ActionSpace.of(["any", "list"]), len(policy), [0])
    actions, _ = actor.decide(observations, observations[:0], np.ones((len(policy), 1), bool), 0)
    assert np.array_equal(actions, policy.act(observations, None))
    # The last hidden layer is left in the scratch: for every lane, or for the last one.
    hidden, rows = policy.forward(observations)[-2][:, :, 0], compiled.rows - sizes[-1] - 1
    if side_by_side:
        left = actor._scratch[0, : rows * len(policy)].reshape(rows, -1)
    else:
        left, hidden = actor._scratch[0, sizes[0] * len(policy) :][:rows], hidden[:, -1]
    assert left[-len(hidden) :].tobytes() == hidden.tobytes()


def test_tanh_is_close_to_the_real_one():
    x = np.linspace(-30, 30, 600_001, dtype=np.float32)
    assert abs(tanh(x) - np.tanh(x.astype(float))).max() < 4e-7


def test_one_sigmoid_output_is_cut_into_thirds():
    outputs = np.array([0.01, 0.329, 0.331, 0.659, 0.661, 0.99])
    sums = np.log(outputs / (1 - outputs)).astype(np.float32)
    assert read_action("thirds", sums[None, None]).tolist() == [[0, 0, 1, 1, 2, 2]]


def test_keys_are_the_bits_of_the_action():
    sums = np.array([[-1, 1, -1, 1], [-1, -1, 1, 1]], np.float32)
    assert read_action("keys", sums[:, None]).tolist() == [[0, 1, 2, 3]]
