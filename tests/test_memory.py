"""Recurrent networks: they remember, and nothing that the engine does disturbs their memory."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sample_games import ArrayDock, Cue, Dock, Relay
from support import config_of, same_state, trained

from swiftroll.engine.playing import rollout
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.runs.run import Run
from swiftroll.store.files import to_json

EVOLVERS = ["ga", "cmaes", "neat"]


@pytest.mark.parametrize("trainer", EVOLVERS)
def test_a_cue_is_remembered_for_six_frames_and_only_with_memory(trainer):
    def score(recurrent):
        settings = {"population": 60, "courses": 16, "network__recurrent": recurrent}
        return trained(config_of(Cue, trainer, **settings), 30).champion.evaluate(400).mean()

    assert score(True) == 1
    assert 0.42 < score(False) < 0.58


def grown(kind, trainer, **settings):
    if trainer == "neat":
        settings |= {"neat__add_neuron": 0.6, "neat__add_loop": 1}
    config = config_of(kind, trainer, population=25, network__recurrent=True, **settings)
    return config, trained(config, 5).trainer.propose()


@pytest.mark.parametrize(
    ("trainer", "settings"),
    [
        ("ga", {"network__hidden": [5, 3]}),
        ("ga", {"network__hidden": [], "network__activation": "relu"}),
        ("neat", {}),
    ],
)
@pytest.mark.parametrize("kind", [Dock, ArrayDock, Relay])
def test_every_way_of_playing_has_the_same_memory(kind, trainer, settings, monkeypatch):
    monkeypatch.setattr(rollout, "WORTH_A_THREAD", 1)
    config, policy = grown(kind, trainer, **settings)
    watched, mixed = (Episode(config.setup, policy, [3, 4], threads=2) for _ in range(2))
    while mixed.living:
        mixed.advance(9, seconds=9)
        if mixed.living:
            mixed.step(mixed.choose())
            mixed = mixed.copy()
        while watched.frame < mixed.frame:
            watched.step()
        size = min(len(watched.memory), len(mixed.memory))
        kept = [episode.memory[:size, episode.alive].tobytes() for episode in (watched, mixed)]
        assert kept[0] == kept[1]
    python = Episode(replace(config.setup, compile=False), policy, [3, 4])
    for other in (mixed, python):
        assert other.finish().tobytes() == watched.scores.tobytes()
        assert other.fitness.tobytes() == watched.fitness.tobytes()


@pytest.mark.parametrize("trainer", ["ga", "neat"])
def test_a_player_scores_the_same_alone_and_once_saved(trainer):
    config, policy = grown(Dock, trainer)
    together = Episode(config.setup, policy, [0, 1]).finish()
    for player in (0, 7, 24):
        data = json.loads(to_json(policy.select(np.array([player])).to_data()))
        alone = type(policy).from_data(data, 1, Dock.actions)
        assert (
            Episode(config.setup, alone, [0, 1]).finish()[0].tolist() == together[player].tolist()
        )


def test_whoever_is_replaced_starts_with_a_blank_memory():
    config, policy = grown(Relay, "ga")
    episode, blanked = Episode(config.setup, policy, [0]), 0
    for _ in range(40):
        episode.step()
        replaced = episode.game.outcome().replaced & episode.alive
        blanked += replaced.sum()
        assert not episode.memory[:, replaced].any()
    assert blanked and episode.memory.any()


@pytest.mark.parametrize("trainer", EVOLVERS)
def test_a_run_with_memory_resumes_exactly(trainer):
    config = config_of(Dock, trainer, population=20, network__recurrent=True)
    whole, half = trained(config, 6), trained(config, 3)
    resumed = Run(config, start=half.snapshot, record=half.history)
    resumed.run_to(6)
    assert resumed.history == whole.history
    assert same_state(resumed.snapshot.trainer, whole.snapshot.trainer)


@pytest.mark.parametrize("trainer", ["ga", "neat"])
def test_the_diagram_holds_the_loops_and_heeds_the_memory(trainer):
    config, policy = grown(Dock, trainer)
    episode = Episode(config.setup, policy, [0])
    episode.advance(3)
    row, seen = len(episode.players) - 1, episode.observations[:, -1, 0]
    diagram = episode.policy.explain(row, seen, None, episode.memory[:, row, 0])
    assert diagram.delayed.any() and (diagram.columns[diagram.sources[diagram.delayed]] > 0).all()
    assert diagram.values[-4] == pytest.approx(episode.choose()[0, row, 0])
    assert not np.array_equal(diagram.values, episode.policy.explain(row, seen, None).values)
