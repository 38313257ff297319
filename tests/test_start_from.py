"""A run that starts from a champion builds on it, and is as exact as any other."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sample_games import Dock
from support import config_of, small, small_config, trained

from swiftroll import UserError
from swiftroll.config.resolve import entries_of
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policies.graph import Graphs
from swiftroll.engine.policies.unlayering import graph_of
from swiftroll.store import champions, record
from swiftroll.store.opening import open_run
from swiftroll.trainers.neat.genome import from_graph, to_graph

LONG = {"max_frames": 3000, "population": 30, "courses": 3}


@cache
def champion_by(trainer):
    settings = {"neat__add_neuron": 1, "network__activation": "relu", "qlearning__bins": 3}
    return trained(small_config("dino", trainer=trainer, **settings), 3).champion


def started(champion, generations=2, game="dino", out="run", **settings):
    overrides = entries_of(small(game, **settings), "--set")
    with open_run(game, overrides, Path(out), start_from=champion)[0] as saved:
        saved.run.run_to(generations)
    return saved.run


@pytest.mark.parametrize("trainer", ["ga", "cmaes", "neat", "random"])
def test_the_first_generation_has_what_the_champion_learned_under_other_rules(trainer):
    settings = LONG | {
        "trainer": trainer,
        "rules__start_speed": 0.9 * champions.load("rapidroll").setup.rules.start_speed,
    }
    heir = started(champions.load("rapidroll"), 1, "rapidroll", **settings)
    control = started(None, 1, "rapidroll", "control", **settings)
    assert heir.history[0].best > 1.5 * control.history[0].best
    assert heir.champion.score > 1.5 * control.champion.score
    assert heir.champion.setup.rules == control.champion.setup.rules


def test_the_champion_holds_the_title_until_it_is_beaten():
    wild = {"trainer": "cmaes", "cmaes__step_size": 10}
    run = started(champions.load("rapidroll"), 2, "rapidroll", **LONG, **wild)
    assert run.champion.generation == 0 and run.champion.score > run.history[1].unseen
    assert run.champion.score <= 3000
    assert champions.load("run").score == run.champion.score


@pytest.mark.parametrize("trainer", ["ga", "cmaes", "neat", "qlearning"])
def test_it_takes_the_champions_shape_and_replays_with_no_checkpoint(trainer):
    champion = champion_by(trainer)
    run = started(champion, 3)
    assert run.config.general.trainer == {"cmaes": "ga"}.get(trainer, trainer)
    first = run.config.trainer_type(
        run.config.trainer_settings, run.config.task, np.random.default_rng(0)
    )
    first.start_from(champion.policy)
    elite = first.propose().select(np.array([0]))
    elite = elite.frozen() if trainer == "qlearning" else elite
    assert Episode(champion.setup, elite, [5]).finish() == champion.evaluate(1, 5)
    shutil.rmtree("run/checkpoints")
    assert record.peek(Path("run"))["game"] == "dino"
    for folder, options in (("run", {}), ("run", {"out": Path("fork"), "from_generation": 0})):
        with open_run(folder, **options)[0] as saved:
            saved.run.run_to(3)
        assert (saved.run.history, saved.notices) == (run.history, [])


@pytest.mark.parametrize("hidden", [[], [4, 3]])
def test_a_layered_network_with_memory_plays_the_same_as_a_genome(hidden):
    config = config_of(Dock, population=12, network__hidden=hidden, network__recurrent=True)
    champion = trained(config, 1).champion
    graph = graph_of(champion.policy)
    twin = Graphs([to_graph(from_graph(graph), graph.shape)])
    scores = Episode(config.setup, twin, range(4)).finish()[0]
    assert scores == pytest.approx(champion.evaluate(4), rel=1e-4)


@pytest.mark.parametrize(
    ("by", "settings", "cause"),
    [
        ("neat", {"trainer": "ga"}, "ga trains layered networks, and its policy is a graph"),
        ("ga", {"trainer": "qlearning"}, "fills tables"),
        ("qlearning", {"trainer": "neat"}, "its policy is a table"),
        ("ga", {"network__hidden": 3}, r"network\.hidden"),
        ("qlearning", {"qlearning__bins": 4, "trainer": "qlearning"}, "its bins"),
        ("ga", {"game": "rapidroll"}, "its inputs are"),
    ],
)
def test_a_champion_that_does_not_fit_is_refused_before_anything_is_written(by, settings, cause):
    with pytest.raises(UserError, match=cause):
        started(champion_by(by), **settings)
    assert not Path("run").exists()


def test_its_senses_come_along_unless_others_are_asked_for():
    champion = trained(small_config(rules__senses="even"), 1).champion
    assert started(champion, 1, "rapidroll").config.values["rules.senses"] == "even"
    other = started(champion, 1, "rapidroll", "other", rules__senses="classic")
    assert other.config.values["rules.senses"] == "classic"


def test_a_run_that_has_begun_cannot_start_from_a_champion():
    started(None, 1)
    with pytest.raises(UserError, match="is a run already"):
        open_run("run", start_from=champion_by("ga"))
