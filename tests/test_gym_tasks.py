"""Gymnasium's tasks as games."""

import json

import numpy as np
import pytest
from support import default_config

from swiftroll.engine.run import Run
from swiftroll.errors import UserError


def test_cartpole_is_learned_and_its_champion_repeats(cli):
    cli("train", "gym:CartPole-v1", "--generations=8", "--set=population=30", "--out=run")
    scores = json.loads(cli("eval", "run", "--courses=10", "--json").stdout)["scores"]
    assert np.mean(scores) >= 450
    alone = json.loads(cli("eval", "run", "--courses=1", "--seed=4", "--json").stdout)
    assert alone["scores"] == scores[4:5]
    untrained = Run(default_config("gym:CartPole-v1", population=30))
    untrained.run_to(1)
    assert untrained.history[0].mean < 100


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ("CartPol-v1", "Did you mean CartPole-v1"),
        ("Pendulum-v1", "Only Discrete actions"),
        ("FrozenLake-v1", "Only a flat Box"),
        ("this:CartPole-v1", "may never run code"),
    ],
)
def test_a_task_that_cannot_be_learned_is_refused(task, words):
    with pytest.raises(UserError, match=words):
        default_config(f"gym:{task}")


def test_the_window_shows_the_leaders_rendering(window):
    ui = window("gym:CartPole-v1")
    ui.frames(2)
    field = ui.app.stage.field
    pictures = set()
    for _ in range(5):
        ui.key(".")
        stage = ui.app.page.surface.subsurface([round(number) for number in field])
        pictures.add(stage.copy().get_buffer().raw)
    assert len(pictures) > 2
