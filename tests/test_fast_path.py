"""Watched or not, compiled or not, on any threads and any processor, a run is the same."""

import hashlib
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support import GAMES, default_config, same_state, small_config

from swiftroll.engine.playing import rollout
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import frozen
from swiftroll.engine.runs.run import Run

RECORDED = {"rapidroll": "fa6d5ea91ebdb13f", "dino": "ee7fd5512ccb110e"}


@pytest.mark.parametrize("trainer", ["ga", "neat", "qlearning"])
@pytest.mark.parametrize("game", GAMES)
def test_many_frames_in_one_call_equal_one_at_a_time(game, trainer, monkeypatch):
    monkeypatch.setattr(rollout, "WORTH_A_THREAD", 1)
    config = small_config(game, trainer=trainer, population=25, neat__add_neuron=1, max_frames=800)
    assert config.setup.is_compiled
    run = Run(config)
    run.run_to(3)
    policy, seeds = frozen(run.trainer.propose()), [3, 4]
    watched = Episode(config.setup, policy, seeds)
    mixed = Episode(config.setup, policy, seeds, threads=3)
    while mixed.living:
        mixed.advance(97, seconds=9)
        if mixed.living:
            mixed.step()
        while watched.frame < mixed.frame:
            watched.step()
        seen = [episode.observations[:, episode.alive].tobytes() for episode in (watched, mixed)]
        assert seen[0] == seen[1]
    python = Episode(replace(config.setup, compile=False), policy, seeds)
    for other in (mixed, python):
        assert other.finish().tobytes() == watched.scores.tobytes()
        assert (other.steps, other.frame) == (watched.steps, watched.frame)


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("game", GAMES)
def test_learning_in_one_call_equals_learning_a_frame_at_a_time(game, shared):
    config = small_config(game, trainer="qlearning", population=20, qlearning__shared=shared)
    fast, watched = Run(config), Run(config)
    fast.run_to(3)
    for generation in (1, 2, 3):
        while watched.begin().episode.living:
            watched.play_frame()
        watched.run_to(generation)
    assert fast.history == watched.history
    assert same_state(fast.snapshot.trainer, watched.snapshot.trainer)
    assert fast.snapshot.rng == watched.snapshot.rng


def hash_of_run(game):
    run = Run(default_config(game, max_frames=2500))
    run.run_to(5)
    results = repr([row.results for row in run.history]).encode()
    return hashlib.sha256(results + run.trainer.state()["genomes"].tobytes()).hexdigest()[:16]


def test_the_genetic_algorithm_gives_the_recorded_run():
    assert {game: hash_of_run(game) for game in RECORDED} == RECORDED


@pytest.mark.parametrize("machine", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_OPT": "3"}], ids=str)
def test_it_does_with_no_processor_extensions_and_fully_optimised(machine):
    script = "from test_fast_path import *; print(*map(hash_of_run, RECORDED))"
    plain = machine | {"NUMBA_CACHE_DIR": "cache", "PYTHONPATH": str(Path(__file__).parent)}
    said = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | plain, text=True
    )
    assert said.split() == list(RECORDED.values())


def test_a_command_names_the_same_arena_however_many_have_finished():
    config = default_config("towerdefense", trainer="ga", rules__tower_health=30)
    episode = Run(config).begin().episode
    while episode.alive.all() or episode.alive.mean() > 0.8:
        episode.step()
    episode.command(0, ["gunner", 9, "auto"])
    assert episode.game.world(27, 0).gun.gunner == "auto"
