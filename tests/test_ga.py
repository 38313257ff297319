"""The genetic algorithm's breeding, part by part, and that it learns."""

import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import default_config

from swiftroll.engine.runs.run import Run
from swiftroll.trainers.ga import GAOptions, next_generation

SCORES = np.random.default_rng(0).permutation(250).astype(float)
RANKING = np.argsort(-SCORES)


def bred(scores=SCORES, game="rapidroll", **settings):
    """The first generation's genomes, and the trainer once it has bred the second."""
    ga = Run(default_config(game, **settings)).trainer
    ga.propose()
    before = ga.genomes.copy()
    ga.learn(scores)
    ga.propose()
    return before, ga


def test_the_nine_best_and_the_worst_each_give_25():
    before, ga = bred()
    parents = [*RANKING[:9], RANKING[-1]]
    assert ga.genomes.shape == (250, 3 + 10 * 10 + 10 * 11 + 11)
    assert np.array_equal(ga.genomes[ga.veterans()], before[parents])
    assert np.bincount(ga.breeding.parents[:, 0], minlength=250)[parents].tolist() == [24] * 10
    assert set(ga.breeding.parents[:, 1]) == set(parents)
    assert (ga.breeding.parents[:, 0] != ga.breeding.parents[:, 1]).all()


@pytest.mark.parametrize("crossover", ["uniform", "one_point"])
def test_every_gene_comes_from_where_the_ancestry_says(crossover):
    before, ga = bred(ga__crossover=crossover)
    stories = [ga.ancestry(player) for player in range(10, 250)]
    for child, story in zip(ga.genomes[10:], stories, strict=True):
        first, second = before[story.parents[0]], before[story.parents[-1]]
        change = child - np.where(story.from_second, second, first)
        assert np.array_equal(change != 0, story.mutated)
        assert abs(change).max() <= 3.0001
    assert np.mean([len(story.parents) == 2 for story in stories]) == pytest.approx(0.75, abs=0.08)
    assert np.mean([story.mutated.any() for story in stories]) == pytest.approx(0.75, abs=0.08)
    cuts = max(np.count_nonzero(np.diff(story.from_second)) for story in stories)
    assert (cuts == 1) == (crossover == "one_point")


def test_colour_is_inherited_unless_it_mutates():
    assert len(np.unique(bred(game="dino", ga__genes_mutated=1)[1].colours(), axis=0)) > 200
    _, ga = bred(ga__crossover="none", ga__mutation_chance=0)
    assert len(np.unique(ga.colours(), axis=0)) == 10


def test_dinos_parents_win_tournaments_and_are_cloned():
    before, ga = bred(game="dino", ga__mutation_chance=0)
    assert np.array_equal(ga.genomes, before[[RANKING[0], *ga.breeding.parents[:, 0]]])
    # The best of 8 stands, on average, 8/9 of the way up.
    assert SCORES[ga.breeding.parents[:, 0]].mean() / 250 == pytest.approx(8 / 9, abs=0.02)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("add", lambda new, old: new - old),
        ("replace", lambda new, old: new),
        ("multiply", lambda new, old: new / old),
    ],
)
def test_each_mutation_uses_a_value_from_the_whole_range(kind, value):
    before, ga = bred(game="dino", ga__mutations=[kind], ga__mutation_range=2)
    drawn = value(
        ga.genomes[1:][ga.breeding.mutated], before[ga.breeding.parents[:, 0]][ga.breeding.mutated]
    )
    assert np.percentile(drawn, [0, 25, 50, 75, 100]) == pytest.approx([-2, -1, 0, 1, 2], abs=0.2)


@given(st.integers(11, 60), st.sampled_from([0, -5, 7]), st.sampled_from(["kept", "tournament"]))
def test_any_population_breeds_from_equal_scores(population, score, selection):
    scores = np.full(population, float(score))
    _, ga = bred(scores, population=population, ga__selection=selection)
    assert len(ga.genomes) == population
    assert np.isfinite(ga.genomes).all()


@pytest.mark.parametrize(
    ("options", "checksum"),
    [
        (GAOptions(), 2366615587),
        (
            GAOptions(selection="tournament", crossover="one_point", mutations=("add", "multiply")),
            1071885235,
        ),
    ],
)
def test_breeding_leaves_the_parents_alone_and_draws_as_stored_runs_did(options, checksum):
    rng = np.random.default_rng(1)
    genomes, fitness = rng.random((700, 14), np.float32), rng.random(700)
    genomes.flags.writeable = fitness.flags.writeable = False
    children, _ = next_generation(genomes, fitness, 700, options, rng)
    assert zlib.crc32(children.tobytes()) == checksum


def test_rapid_roll_is_learned_and_not_by_luck_alone():
    def champion(trainer):
        run = Run(default_config(trainer=trainer, max_frames=4000, unseen_courses=16))
        run.run_to(7)
        return run.champion.evaluate(30).mean()

    assert champion("ga") > max(3000, 1.3 * champion("random"))
