"""What the Breeding and Q-update views show is what the trainer really did."""

from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import small_config, trained

from swiftroll.engine.runs.run import Run
from swiftroll.engine.teaching import Diary
from swiftroll.ui.panels.update import formula, number


def bred(game, **settings):
    """A trainer with a new generation, and the genomes and fitness of the one before."""
    run = trained(small_config(game, **settings), 3)
    before = run.trainer.genomes.copy(), run.trainer.fitness.copy()
    run.begin()
    return run.trainer, *before


@pytest.mark.parametrize("selection", ["kept", "tournament"])
def test_the_ga_shows_each_childs_real_parents_genes_and_mutations(selection):
    trainer, old, fitness = bred("rapidroll", population=620, ga__selection=selection)
    story = trainer.last_breeding()
    assert np.array_equal(story.fitness, fitness)
    assert np.array_equal(trainer.genomes[: len(story.kept)], old[story.kept])
    assert [*range(len(story.kept)), *story.children] == list(range(620))
    for player in [*story.children[:30], *story.children[-30:]]:
        birth = story.birth(player)
        first, second = old[birth.parents[0]], old[birth.parents[-1]]
        assert np.array_equal(birth.crossed, np.where(birth.from_second, second, first))
        assert np.array_equal(birth.child, trainer.genomes[player])
        assert birth.mutated.tolist() == np.flatnonzero(trainer.ancestry(player).mutated).tolist()
        for parent, candidates in zip(birth.parents, birth.candidates, strict=True):
            assert parent in candidates
            assert selection == "kept" or fitness[parent] == fitness[candidates].max()


def test_neat_shows_the_neurons_and_links_that_were_added():
    trainer, old, _ = bred("rapidroll", trainer="neat", population=40)
    story, grown = trainer.last_breeding(), 0
    assert [old[player] for player in story.kept] == [trainer.genomes[at] for at in trainer.elite]
    for player in story.children:
        birth = story.birth(player)
        links, columns = birth.growth
        for genes, genome in (
            (birth.child, trainer.genomes[player]),
            (birth.genomes[0], old[birth.parents[0]]),
        ):
            assert {link: w for link, w in zip(links, genes, strict=True) if w == w} == genome
        assert all(columns[a] < columns[b] for a, b in trainer.genomes[player] if a in columns)
        grown += np.isnan(birth.crossed).any()
    assert grown > 10


@pytest.mark.parametrize("covariance", ["full", "diagonal"])
def test_the_cloud_is_the_real_samples_and_the_real_gaussians(covariance):
    run = trained(small_config("dino", trainer="cmaes", cmaes__covariance=covariance), 2)
    before, played = run.trainer.gaussian, run.begin().policy
    run.run_to(3)
    run.begin()
    cloud = run.trainer.last_breeding()
    assert np.array_equal(cloud.samples, played.weights[:, cloud.weights])
    assert cloud.fitness.max() == run.history[-1].best
    for blob, gaussian in zip(cloud.trail[-2:], (before, run.trainer.gaussian), strict=True):
        assert np.array_equal(blob.mean, gaussian.mean[cloud.weights])
        assert np.sqrt(blob.covariance.diagonal()) == pytest.approx(gaussian.spread[cloud.weights])


def updates(config, frames):
    """Each update of the first play, with the whole table before and after its frame."""
    run = Run(config)
    episode = run.begin().episode
    diary = run.trainer.diary = Diary(0, 0)
    while episode.living and episode.frame < frames:
        before, shown = run.trainer.q[:, 0].copy(), diary.latest
        episode.step()
        if diary.latest is not shown:
            yield diary.latest, run.trainer.grid, before, run.trainer.q[:, 0]


@pytest.mark.parametrize("game", ["cliff", "rapidroll", "towerdefense"])
def test_an_update_shows_the_cell_that_changed_and_numbers_that_add_up(game):
    seen = 0
    for update, grid, before, after in updates(small_config(game, trainer="qlearning"), 700):
        cell = update.choice.action, grid.state(update.choice.observation)
        assert (update.values[cell[0]], update.new_value) == (before[cell], after[cell])
        future = 0 if update.died else update.discount * update.next_values.max()
        assert update.targets[0] == pytest.approx(update.reward + future, rel=1e-5)
        alpha = update.learning_rate
        expected = (1 - alpha) * before[cell] + alpha * fmean(update.targets)
        assert update.new_value == pytest.approx(expected, rel=1e-5)
        assert formula(update)[0][1] == number(after[cell])
        seen += 1
    assert seen > 1


@given(st.integers(0, 1000), st.sampled_from([0.0, 0.4, 1.0]))
def test_a_move_that_did_not_explore_was_the_best_known(seed, epsilon):
    settings = {"qlearning.exploration": epsilon, "qlearning.exploration_floor": epsilon}
    config = small_config("cliff", seed=seed, population=1, **settings)
    shown = [update for update, *_ in updates(config, 30)]
    assert {update.choice.epsilon for update in shown} == {epsilon}
    assert {update.choice.explored for update in shown} == {epsilon > 0, epsilon == 1}
    for one in shown:
        assert one.choice.explored or one.values[one.choice.action] == one.values.max()


@pytest.mark.parametrize("trainer", ["ga", "neat", "cmaes", "qlearning"])
def test_looking_changes_nothing(window, trainer):
    ui = window("cliff", trainer=trainer)
    ui.key("e")
    ui.until(lambda: ui.bench.view().update or ui.bench.view().breeding.story)
    for key in ("right", "down", ".", "n", ".", "escape"):
        ui.key(key)
    ui.train(3)
    assert ui.run.history[:3] == trained(small_config("cliff", trainer=trainer), 3).history


def test_training_waits_for_the_breeding_view(window):
    ui = window()
    ui.click("Breeding")
    ui.until(lambda: ui.bench.view().breeding.story)
    frame = ui.playback.episode.frame
    ui.frames(5)
    ui.click("3. Choose")
    assert ui.playback.episode.frame == frame
    assert f"Player {ui.bench.view().breeding.birth.parents[0] + 1}, out of these 10" in ui.text
