import json
import pickle

import numpy as np
import pytest

from swiftroll.engine.game import Input
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.policies.graph import Graphs
from swiftroll.engine.trainer import Task
from swiftroll.errors import SettingError
from swiftroll.store.files import to_json
from swiftroll.trainers.neat import Neat
from swiftroll.trainers.neat.genome import BIAS, hidden_neurons
from swiftroll.trainers.neat.options import NeatOptions
from swiftroll.trainers.neat.species import Species, offspring_counts

CURVES = {"tanh": np.tanh, "sigmoid": lambda x: 1 / (1 + np.exp(-x)), "relu": lambda x: max(x, 0)}


def sums_of(policy, observations):
    return policy.forward(observations)[-policy.shape.outputs :]


def make(inputs=5, actions=3, population=40, seed=0, network=None, **options):
    task = Task(
        [Input(str(index)) for index in range(inputs)],
        [str(index) for index in range(actions)],
        population,
        NetworkSettings(**network or {}),
    )
    return Neat(NeatOptions(**options), task, np.random.default_rng(seed))


def grown(activation="tanh", generations=30):
    """A population of many shapes and depths."""
    neat = make(network={"activation": activation}, add_neuron=0.6, add_link=0.9, max_neurons=30)
    for _ in range(generations):
        neat.propose()
        neat.learn(neat.rng.random(40))
    return neat, neat.propose()


def senses_for(players, courses, inputs=5):
    return np.random.default_rng(1).uniform(-1, 1, (inputs, players, courses)).astype(np.float32)


def node_by_node(genome, frame, observations):
    values = {BIAS: 1.0} | dict(enumerate(observations.tolist()))

    def total(node):
        return sum(weight * value(a) for (a, b), weight in genome.items() if b == node)

    def value(node):
        if node not in values:
            values[node] = CURVES[frame.activation](total(node))
        return values[node]

    return [total(frame.inputs + output) for output in range(frame.outputs)]


@pytest.mark.parametrize("activation", CURVES)
def test_batched_outputs_equal_a_node_by_node_evaluation(activation):
    neat, policy = grown(activation)
    assert len({graph.hidden for graph in policy.graphs}) > 3
    observations = senses_for(40, 2)
    sums = sums_of(policy, observations)
    for player, genome in enumerate(neat.genomes):
        for course in range(2):
            plain = node_by_node(genome, neat.shape, observations[:, player, course])
            assert sums[:, player, course] == pytest.approx(plain, rel=1e-4, abs=1e-4)


def test_a_player_has_the_same_bits_alone_and_in_any_batch():
    policy = Graphs([*grown(generations=2)[1].graphs[:8], *grown()[1].graphs[:16]])
    observations = senses_for(24, 37)
    whole = sums_of(policy, observations).copy()
    for rows in [*np.arange(24)[:, None], np.array([3, 3, 20]), np.arange(8)]:
        for courses in (1, 2, 5, 16, 37):
            chosen = policy.select(rows)
            for twin in (chosen, pickle.loads(pickle.dumps(chosen))):
                sums = sums_of(twin, observations[:, rows, :courses])
                assert np.array_equal(sums, whole[:, rows, :courses])


def solves_xor(seed, generations=150, **options):
    neat = make(2, 2, 150, seed, {"readout": "keys"}, **options)
    cases = np.array([[0, 0, 1, 1], [0, 1, 0, 1]], np.float32)
    wanted = cases[0] != cases[1]
    for _ in range(generations):
        sums = sums_of(neat.propose(), cases[:, None].repeat(150, axis=1))[0]
        if ((sums > 0) == wanted).all(axis=1).any():
            return True
        neat.learn(-((0.5 + 0.5 * np.tanh(sums / 2) - wanted) ** 2).sum(axis=1))
    return False


def test_xor_is_solved_and_only_by_growing():
    assert sum(solves_xor(seed) for seed in range(10)) >= 9
    assert not solves_xor(0, generations=60, add_neuron=0)


def test_a_graph_survives_json_and_explains_itself():
    _, policy = grown()
    observations = senses_for(1, 3)
    copy = Graphs.from_data(json.loads(to_json(policy.to_data())), 5, "abc")
    assert np.array_equal(
        sums_of(copy, observations), sums_of(policy.select(np.array([0])), observations)
    )
    diagram = policy.explain(0, observations[:, 0, 0], None)
    assert (diagram.columns[diagram.sources] < diagram.columns[diagram.targets]).all()
    assert np.array_equal(diagram.values[:5], observations[:, 0, 0])
    outputs = CURVES["sigmoid"](sums_of(copy, observations)[:, 0, 0])
    assert diagram.values[-3:] == pytest.approx(outputs, abs=1e-6)


@pytest.mark.parametrize(
    "damage",
    [
        {"hidden": -1},
        {"hidden": 10**9},
        {"biases": [0.0]},
        {"sources": [0.5, 1]},
        {"sources": [0, 99]},
        {"sources": [0, 2]},
        {"targets": [0, 3]},
        {"sources": [0, 3], "targets": [2, 4]},
        {"sources": [0, 0], "targets": [2, 2]},
        {"weights": [1, float("nan")]},
        {"loops": {"sources": [0], "targets": [2], "weights": [1]}},
        {"recurrent": False},
    ],
    ids=str,
)
def test_a_graph_that_does_not_fit_is_refused(damage):
    data = {"hidden": 1, "activation": "tanh", "readout": "argmax", "biases": [0, 0, 0]}
    data |= {"sources": [0, 1], "targets": [3, 2], "weights": [1, 1]}
    data |= {"recurrent": True, "loops": {"sources": [4], "targets": [2], "weights": [1]}}
    assert len(Graphs.from_data(data, 2, "ab")) == 1
    with pytest.raises(ValueError, match=r"must|twice|finite|loops"):
        Graphs.from_data(data | damage, 2, "ab")


@pytest.mark.parametrize("score", [0, -3.5])
@pytest.mark.parametrize("population", [2, 3, 31])
def test_equal_scores_and_a_changing_population_breed(score, population):
    neat = make(population=population, patience=2, add_neuron=1, max_neurons=3)
    for size in [population] * 8 + [50, population]:
        neat.task = make(population=size).task
        assert len(neat.propose()) == len(neat.colours()) == len(neat.veterans()) == size
        assert max(len(hidden_neurons(genome, neat.shape)) for genome in neat.genomes) <= 3
        neat.learn(np.full(size, score, float))


def test_a_population_of_one_is_refused():
    with pytest.raises(SettingError, match="population is 1"):
        Neat.check(NeatOptions(), make(population=1).task)


def test_places_follow_mean_scores_and_stale_species_die():
    scores = np.array([9.0, 6, 6, 6, 5, 0])
    species = [
        Species(1, [0], 9, 99),
        Species(2, [1, 2, 3], 6, 99),
        Species(3, [4], 5, 15),
        Species(4, [5], 0, 0),
    ]
    assert offspring_counts(species, scores, 15, 101) == [61, 40, 0, 0]
    assert offspring_counts(species, scores, 16, 101) == [46, 30, 25, 0]


def test_the_window_is_told_the_truth_about_species_and_parents():
    neat, _ = grown(generations=10)
    before, scores = neat.genomes, neat.rng.random(40)
    neat.learn(scores)
    neat.propose()
    assert neat.genomes[0] == before[scores.argmax()]
    assert len(neat.families()) > 1
    assert all(family.size == (neat.numbers == family.number).sum() for family in neat.families())
    for player, genome in enumerate(neat.genomes):
        ancestry = neat.ancestry(player)
        assert (ancestry is None) == neat.veterans()[player]
        for gene, (link, weight) in enumerate(genome.items() if ancestry else ()):
            parent = before[ancestry.parents[int(ancestry.from_second[gene])]]
            assert (parent.get(link) != weight) == ancestry.mutated[gene]


def test_a_restored_trainer_breeds_the_same_generations():
    neat, _ = grown(generations=10)
    neat.learn(neat.rng.random(40))
    twin = Neat(neat.settings, neat.task, np.random.default_rng())
    twin.restore(neat.state())
    twin.rng.bit_generator.state = neat.rng.bit_generator.state
    for trainer in (neat, twin):
        for _ in range(5):
            trainer.propose()
            trainer.learn(trainer.rng.random(40))
    assert to_json(twin.state()) == to_json(neat.state())
