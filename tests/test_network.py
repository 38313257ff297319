"""The batched forward pass: right, and the same to the bit wherever that is promised."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from swiftroll.engine.network import Architecture, ForwardPass
from swiftroll.engine.policies.neurons import read_action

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


def activations(shape, weights, observations, standard):
    """Every neuron's value: (neurons, players, courses)."""
    forward = ForwardPass(shape, weights, observations.shape[2], standard)
    forward(observations)
    return np.concatenate(forward.values)[:, :, : observations.shape[2]]


@given(SHAPES, st.integers(1, 40), st.booleans())
def test_the_batch_equals_one_network_at_a_time(shape, courses, standard):
    weights, observations = batch(shape, 3, courses)
    sums = ForwardPass(shape, weights, courses, standard)(observations)
    for player in range(3):
        values = observations[:, player].astype(float)
        for layer in shape.layers(weights):
            plain = layer[player, :, :-1] @ values + layer[player, :, -1:]
            values = CURVES[shape.activation](plain)
        assert sums[:, player] == pytest.approx(plain, rel=1e-3, abs=1e-3)


@given(SHAPES, st.lists(st.integers(0, 69), min_size=1, max_size=70))
def test_a_champion_has_the_same_bits_on_any_choice_of_courses(shape, chosen):
    weights, observations = batch(shape, 3, 70)
    whole = activations(shape, weights, observations, standard=True)
    alone = activations(shape, weights[1:2], observations[:, 1:2, chosen], standard=True)
    assert np.array_equal(alone, whole[:, 1:2, chosen])


@pytest.mark.parametrize("courses", [1, 2, 3, 8, 12, 33])
@given(SHAPES, st.lists(st.integers(0, 20), min_size=1, max_size=21))
def test_in_training_no_bit_depends_on_the_other_players(courses, shape, rows):
    weights, observations = batch(shape, 21, courses)
    whole = activations(shape, weights, observations, standard=False)
    for chosen in (rows, rows[:1]):
        part = activations(shape, weights[chosen], observations[:, chosen], standard=False)
        assert np.array_equal(part, whole[:, chosen])


def test_one_sigmoid_output_is_cut_into_thirds():
    outputs = np.array([0.01, 0.329, 0.331, 0.659, 0.661, 0.99])
    sums = np.log(outputs / (1 - outputs)).astype(np.float32)
    assert read_action("thirds", sums[None, None]).tolist() == [[0, 0, 1, 1, 2, 2]]


def test_keys_are_the_bits_of_the_action():
    sums = np.array([[-1, 1, -1, 1], [-1, -1, 1, 1]], np.float32)
    assert read_action("keys", sums[:, None]).tolist() == [[0, 1, 2, 3]]
