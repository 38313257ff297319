"""Gymnasium's tasks as games."""

# Tasks that use numpy's global generator are among the cases.
# ruff: noqa: NPY002

import json
import random

import numpy as np
import pytest
from gym_support import exported, gymnasium, play_exported, train
from support import default_config

import swiftroll
from swiftroll.engine.runs.run import Run
from swiftroll.engine.scene import View
from swiftroll.errors import UserError
from swiftroll.games.gym import GymScene
from swiftroll.games.gym.task import known
from swiftroll.store import champions

LARGEST = float(np.finfo(np.float32).max)


class Guess(gymnasium.Env):
    """The action 6 earns a point when the first input is above its middle, and 5 when below."""

    action_space = gymnasium.spaces.Discrete(2, start=5)
    limit, middle = np.inf, 0

    def __init__(self):
        self.observation_space = gymnasium.spaces.Box(-self.limit, self.limit, (2,), np.float64)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return self.look(), {}

    def step(self, action):
        assert action in self.action_space
        reward = self.reward(action)
        return self.look(), reward, False, False, {}

    def look(self):
        self.offset = self.draw()
        return self.middle + self.offset

    def draw(self):
        return self.np_random.uniform(-3, 3, 2)

    def reward(self, action):
        return float(action == 5 + (self.offset[0] > 0))


@pytest.fixture
def guess():
    """Registers `Guess` with some of its attributes replaced, and gives the game's name."""

    def register(**changes):
        gymnasium.register("Guess-v0", type("Guess", (Guess,), changes), max_episode_steps=10)
        return "gym:Guess-v0"

    yield register
    del gymnasium.registry["Guess-v0"]
    known.clear()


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
        ("CarRacing-v3", r"27,648 numbers, as a Box of shape \(96, 96, 3\), .* is 4,096"),
        ("this:CartPole-v1", "may never run code"),
    ],
)
def test_a_task_that_cannot_be_learned_is_refused(task, words):
    with pytest.raises(UserError, match=words):
        default_config(f"gym:{task}")


@pytest.mark.parametrize("trainer", ["ga", "neat", "qlearning"])
@pytest.mark.parametrize("task", ["CartPole-v1", "Guess-v0"])
def test_an_export_scores_in_the_real_task_as_its_champion_does(guess, task, trainer):
    guess(middle=2)
    champion = train(f"gym:{task}", trainer=trainer, max_frames=500).champion
    scores = champion.evaluate(6).tolist()
    assert len(set(scores)) > 1
    assert play_exported(champion, task, 6) == scores


def test_an_export_scales_bit_for_bit(guess):
    champion = train(guess(limit=10 / 3), 1).champion
    episode = champion.episode(range(200))
    inputs = list(map(exported(champion)["inputs"], episode.game.observations[0]))
    np.testing.assert_array_equal(inputs, episode.observations[:, 0].T, strict=True)


@pytest.mark.parametrize("limit", [5, np.inf])
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"reset": lambda self, **_: np.zeros(2)}, r"reset must return \(observation, info\)"),
        ({"reset": lambda self, **_: (0.25, 0.5)}, r"reset must return \(observation, info\)"),
        ({"reset": lambda self: np.zeros(2)}, "reset must take seed and options"),
        ({"step": lambda self, _: (np.zeros(2), 1, False, {})}, "step must return five values"),
        ({"draw": lambda self: np.zeros(3)}, r"shape \(3,\), but .* shape \(2,\)"),
        ({"draw": lambda self: np.zeros(1)}, r"shape \(1,\), but .* shape \(2,\)"),
        ({"look": lambda self: {"x": 1}}, "not an array of numbers"),
        ({"reward": lambda self, _: np.ones(2)}, "reward .* is not one number"),
        ({"reward": lambda self, _: None}, "reward None"),
    ],
)
def test_a_task_that_breaks_the_contract_is_refused(guess, limit, changes, words):
    with pytest.raises(UserError, match=words):
        default_config(guess(limit=limit, **changes))


def test_a_small_reward_in_an_array_adds_up_and_is_shown(guess):
    episode = train(guess(reward=lambda self, _: np.array([0.001])), 1).champion.episode([0])
    assert episode.finish().item() == pytest.approx(0.01)
    game = episode.game
    assert GymScene(game).tiles(game, View.plain(game, 0)) == [("reward", "0.01")]


@pytest.mark.parametrize(
    ("limit", "middle"), [(LARGEST, 0), (1e300, 0), (1e6, 0), (32767, 0), (LARGEST, 50_000)]
)
def test_huge_limits_do_not_flatten_an_input(guess, limit, middle):
    game = default_config(guess(limit=limit, middle=middle)).setup.start(1, range(100))
    observations = np.empty((2, 1, 100), np.float32)
    game.observe(observations)
    assert -1.1 < observations.min() < -0.9
    assert 0.9 < observations.max() < 1.1


@pytest.mark.parametrize(
    "draw",
    [lambda self: np.random.normal(size=2), lambda self: np.array([random.gauss(0, 1), 1])],
)
def test_global_randomness_repeats_whoever_else_plays_and_is_left_as_it_was(guess, draw):
    np.random.seed(7), random.seed(7)
    untouched = np.random.random(), random.random()
    np.random.seed(7), random.seed(7)
    champion = train(guess(draw=draw), 1).champion
    assert (np.random.random(), random.random()) == untouched
    known.clear()
    assert default_config("gym:Guess-v0").setup.rules == champion.setup.rules
    scores = champion.evaluate(8).tolist()
    assert len(set(scores)) > 1
    assert [champion.evaluate(1, seed).item() for seed in range(8)] == scores


def test_champions_and_runs_keep_their_scale_when_a_new_survey_would_differ(guess, monkeypatch):
    result = train(guess())
    scores = result.champion.evaluate(8).tolist()
    monkeypatch.setattr("swiftroll.games.gym.survey.wander", lambda *_: (np.full((1, 2), 90.0), []))
    known.clear()
    assert "90" in default_config("gym:Guess-v0").setup.rules.scale
    assert swiftroll.load(result.folder).evaluate(8).tolist() == scores
    resumed = swiftroll.train(result.folder, generations=3).champion
    assert resumed.setup.rules.scale == "Guess-v0: obs 0 (-3.0 to 3.0), obs 1 (-3.0 to 3.0)"


@pytest.mark.parametrize(
    ("limit", "named", "high"),
    [(np.inf, "-4 to 4", 4), (1e6, "-1e+06 to 1e+06", 1e6), (10 / 3, "-3.33 to 3.33", 10 / 3)],
)
def test_a_version_1_champion_takes_its_scale_from_its_input_names(guess, limit, named, high):
    data = champions.to_data(train(guess(limit=limit), 1).champion)
    data |= {"rules": {"task": "Guess-v0"}, "inputs": [f"obs {i} ({named})" for i in range(2)]}
    translation = champions.from_data(data).setup.sample.translation()
    assert (translation.low.tolist(), translation.high.tolist()) == ([-high] * 2, [high] * 2)


def test_the_scale_can_be_set_and_does_not_follow_a_config_to_another_task():
    config = default_config("gym:CartPole-v1", rules__scale="obs 0 (-1 to 2.5)")
    assert config.task.inputs[0].name == "obs 0 (-1 to 2.5)"
    other = config.changed({"rules.task": "MountainCar-v0"})
    assert other.task.inputs[0].name == "obs 0 (-1.2 to 0.6)"
    for mistake in ("wide", "obs 4 (0 to 1)", "obs 0 (1 to 1)", "obs 0 (0 to 1e999)"):
        with pytest.raises(UserError, match=r"rules\.scale"):
            config.changed({"rules.scale": mistake})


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
