"""What Python can do with a champion: act, save, draw, and try it in another world."""

import copy
import io
from pathlib import Path

import gymnasium
import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from sample_games import Cue, Dock
from support import SMALL

import swiftroll
from swiftroll import UserError


def champion_of(game, trainer="ga", **settings):
    settings = SMALL | {"compile": False, "neat": {"add_loop": 1, "add_neuron": 0.5}} | settings
    return swiftroll.train(game, trainer=trainer, generations=3, settings=settings).champion


def played(champion, course):
    setup = champion.setup
    game, total = setup.kind(setup.rules, course), 0.0
    champion.reset(course)
    while not game.over:
        action = champion.act(game.observe())
        game.frame += 1
        total += game.step(action)
    return total


@pytest.mark.parametrize("game", [Dock, Cue])
@pytest.mark.parametrize("trainer", ["ga", "neat", "qlearning"])
def test_act_scores_exactly_as_eval_does(game, trainer):
    trained = champion_of(game, trainer, network={"recurrent": True})
    loaded = swiftroll.load(trained.save("champion.json"))  # This one's policy is compiled.
    for champion in (trained, loaded):
        assert [played(champion, course) for course in range(12)] == list(champion.evaluate(12))
    assert np.array_equal(trained.weights, loaded.weights)


@pytest.mark.parametrize(
    ("task", "trainer"), [("Pendulum-v1", "ga"), ("Blackjack-v1", "qlearning")]
)
def test_act_takes_a_tasks_own_observation_and_gives_its_own_action(task, trainer):
    champion, env = champion_of(f"gym:{task}", trainer, max_frames=20), gymnasium.make(task, 20)
    for course, score in enumerate(champion.evaluate(8)):
        observation, total, ended = env.reset(seed=course)[0], 0.0, ()
        champion.reset(course)
        while not any(ended):
            action = champion.act(observation)
            assert action in env.action_space
            observation, reward, *ended, _ = env.step(action)
            total += reward
        assert total == score
    with pytest.raises(UserError, match="observation_space"):
        champion.act([1, 2])


class Corridor(gymnasium.Env):
    """Its limits grow with its length. The reward is the action, for the one place shown."""

    action_space = gymnasium.spaces.Box(-1, 1, (1,))

    def __init__(self, length=4, cells=1, prize=1):
        self.observation_space = gymnasium.spaces.Box(0, length, (cells,))
        self.place, self.prize = np.ones(cells), prize

    def reset(self, *, seed=None, options=None):
        return self.place, {}

    def step(self, action):
        return self.place, self.prize * float(action[0]), True, False, {}


def test_other_options_keep_the_scale_and_the_other_options():
    champion = champion_of(Corridor, rules={"options": {"prize": 3}})
    usual = champion.evaluate(1)
    assert swiftroll.evaluate(champion, 1, settings={"rules.options.length": 40}) == usual
    assert swiftroll.evaluate(champion, 1, settings={"rules.options.prize": 6}) == 2 * usual
    with pytest.raises(UserError, match="its inputs are 1 in number, and here 2"):
        swiftroll.evaluate(champion, settings={"rules.options.cells": 2})


def test_a_memory_lasts_until_reset_and_is_no_copys():
    champion = champion_of(Dock, network={"recurrent": True})
    first, second = champion.act([0.5]), champion.act([0.5])
    assert first.shape == (3,) and (first != second).any()
    assert (copy.copy(champion).act([0.5]) == first).all()
    champion.reset()
    assert (champion.act(0.5) == first).all()


@pytest.mark.parametrize("observation", [[1], [[1, 2]], [1, np.nan], "up", None, {"cue": 1}])
def test_a_wrong_observation_is_refused(observation):
    champion = champion_of(Cue)
    with pytest.raises(UserError, match=r"its 2 inputs \(cue, asked\)"):
        champion.act(observation)
    assert type(champion.act((1, 0))) is int


def test_weights_are_a_copy():
    champion = champion_of(Cue, network={"hidden": [3]})
    champion.weights[:] = 0
    assert champion.weights.shape == (3 * 3 + 2 * 4,) and champion.weights.all()


def test_save_replaces_only_an_earlier_save_unasked():
    result = swiftroll.train(Cue, generations=1, settings=SMALL | {"compile": False})
    other = swiftroll.load("dino")
    Path("notes.json").write_text("{}")
    for path in (Path("notes.json"), result.folder / "champion.json"):
        before = path.read_bytes()
        with pytest.raises(UserError, match="overwrite=True"):
            other.save(path)
        assert path.read_bytes() == before
    other.save("notes.json", overwrite=True)
    assert repr(swiftroll.load(result.champion.save("notes.json"))) == repr(result.champion)
    for path in (result.folder, "missing/champion.json"):
        with pytest.raises(UserError, match="folder"):
            other.save(path)


def test_evaluate_takes_other_rules_even_over_the_exams():
    usual = swiftroll.evaluate("dino", 5, settings={"max_frames": 2000})
    assert usual.max() == 2000
    rough = swiftroll.evaluate("dino", 5, settings={"max_frames": 2000, "rules": {"jitter": 10}})
    assert rough.mean() < usual.mean()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"population": 5}, "Only the rules and max_frames"),
        ({"ga": {"keep_best": 1}}, "Only the rules and max_frames"),
        ({"rules.start_sped": 1}, "Did you mean rules.start_speed"),
        ({"max_frames": 0}, "from 1"),
        ({"rules.senses": "even"}, "cannot play under these rules: its inputs"),
    ],
)
def test_evaluate_refuses_what_the_champion_cannot_play_under(settings, words):
    with pytest.raises(UserError, match=words):
        swiftroll.evaluate("rapidroll", settings=settings)


class Priced(Dock):
    title = r"$\broken$"
    inputs = (swiftroll.Input(r"$\price$"),)


@pytest.mark.parametrize(
    ("trainer", "words"),
    [("ga", "memory, a decision later"), ("neat", "horn: sound"), ("qlearning", "-1, +0, quiet")],
)
def test_a_champion_draws_itself_with_names_as_text(trainer, words):
    champion = champion_of(Priced, trainer, network={"recurrent": True})
    before, figure = matplotlib.rcParams.copy(), Figure()
    assert champion.plot(figure.subplots()).figure is figure
    texts = [text.get_text() for text in figure.findobj(matplotlib.text.Text)]
    assert words in texts and r"$\price$" in texts
    assert Image.open(io.BytesIO(champion._repr_png_()[0])).width > 1000
    assert before == matplotlib.rcParams.copy()


def test_a_result_draws_its_history():
    result = swiftroll.train(Dock, generations=4, settings=SMALL | {"compile": False})
    lines = result.plot(Figure().subplots()).lines
    assert [list(line.get_ydata()) for line in lines] == [
        [getattr(row, name) for row in result.history] for name in ("best", "median", "champion")
    ]
