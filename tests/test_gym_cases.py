"""Tasks as people write them. Each file in data/gym-cases says what is right for it."""

import json
import random
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from gym_support import forgetting_tasks, gymnasium, register, train  # noqa: F401
from support import default_config
from test_window_xvfb import desktop, wait_for  # noqa: F401
from test_window_xvfb import pytestmark as needs_xvfb

import swiftroll
from swiftroll import registry
from swiftroll.engine.figures import figure
from swiftroll.errors import UserError
from swiftroll.games.gym import task

CASES = Path(__file__).parent / "data" / "gym-cases"
CASE = "gym:Case-v0"


def load(name):
    registry.load_files([CASES / f"{name}.py"])


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("act_multidiscrete", "20"),
        ("no_render_mode", "10"),
        ("obs_2d", "10"),
        ("obs_dict", "10"),
        ("reward_array", "10"),
        ("seed_32_bit", "10"),
        ("small_reward", "0.01"),
        ("string_entry", "10"),
        ("two_files/task", "10"),
    ],
)
def test_it_trains(name, score):
    load(name)
    assert figure(train(CASE).champion.score) == score


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("needs_argument", r"needs the argument size\. Add --set rules\.options\.size=VALUE"),
        ("obs_wrong_shape", r"shape \(3,\), but observation_space has the shape \(2,\)"),
        ("old_reset", r"reset must return \(observation, info\)"),
        ("old_step", "step must return five values"),
    ],
)
def test_it_is_refused(name, words):
    load(name)
    with pytest.raises(UserError, match=words):
        train(CASE)


def test_an_argument_can_be_passed():
    load("needs_argument")
    assert train(CASE, rules__options__size=3).champion.score == 10


@pytest.mark.parametrize("name", ["global_random", "global_random_unbounded"])
def test_global_randomness_gives_the_same_scores_in_a_later_sitting(name):
    load(name)
    result = train(CASE, 1)
    scores = result.champion.evaluate(4).tolist()
    task.known.clear()
    assert swiftroll.load(result.folder).evaluate(4).tolist() == scores


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such limit")
def test_a_large_population_keeps_few_files_open():
    import resource

    load("never_closed")
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(400, usual[0]), usual[1]))
    try:
        champion = train(CASE, population=300, max_frames=2).champion
        assert champion.evaluate(500).tolist() == [2] * 500
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)


@pytest.mark.parametrize("name", ["close_quits_pygame", "eats_events", "own_window"])
def test_a_pygame_task_leaves_the_window_working(name, window):
    import pygame

    load(name)
    ui = window(CASE)
    display = pygame.display.get_surface()
    pygame.event.post(pygame.Event(pygame.USEREVENT))
    ui.run.run_to(2)
    ui.run.config.setup.close_idle()
    assert pygame.event.get(pygame.USEREVENT)
    assert pygame.display.get_surface() is display
    ui.frames(2)


HABITS = """
import gymnasium as gym, numpy as np, pygame
from pygame.event import get

pygame.init()
screen, clock = pygame.display.set_mode((200, 200)), pygame.time.Clock()

class Case(gym.Env):
    metadata = {"render_modes": ["human", "rgb_array"]}
    observation_space, action_space = gym.spaces.Box(-1, 1, (2,)), gym.spaces.Discrete(2)

    def __init__(self, render_mode="human"):
        self.render_mode = render_mode
        self.screen = pygame.display.set_mode((90, 60))
        self.sprite = pygame.Surface((9, 9)).convert_alpha()

    def reset(self, seed=None, options=None):
        return [0, 0], {}

    def step(self, action):
        get(), pygame.event.pump(), pygame.display.flip(), clock.tick(1), pygame.time.wait(1000)
        return [0, 0], action, False, False, {}

    def render(self):
        self.screen.fill((1, 200, 3))
        return pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)

    def close(self):
        pygame.quit()

gym.register("Case-v0", entry_point=Case, max_episode_steps=10)
"""


@needs_xvfb
def test_a_task_with_every_pygame_habit_has_one_real_window_that_hears_its_keys(desktop):  # noqa: F811
    Path("habits.py").write_text(HABITS)
    desktop.environment["SDL_VIDEO_X11_WMCLASS"] = "swiftroll"  # Or its own import names it.
    desktop.launch("play", CASE, "--load=habits.py", "--out=run", "--set=population=8")
    wait_for(lambda: desktop.pixel(400, 400) == (1, 200, 3))
    assert len(desktop.do("search", "--onlyvisible", "--class", "swiftroll").split()) == 1
    desktop.do("key", "4")
    wait_for(lambda: len(Path("run/record.jsonl").read_text().splitlines()) > 3)
    desktop.quit()


def test_a_module_beside_the_task_can_be_imported_late(monkeypatch):
    text = (CASES / "two_files" / "task.py").read_text().replace("from rules_of_mine", "#")
    late = text.replace("action):\n", "action):\n        from prizes import PRIZE\n")
    Path("mine").mkdir()
    Path("mine/task.py").write_text(late)
    shutil.copy(CASES / "two_files" / "rules_of_mine.py", "mine/prizes.py")
    registry.load_files([Path("mine/task.py")])
    path = list(sys.path)
    assert train(CASE).champion.score == 10
    assert sys.path == path


class Walk(gymnasium.Env):
    """Lists, the wrong dtype and no call of `super().reset`, as in many a Snake."""

    observation_space = gymnasium.spaces.Box(0, 9, (2,), np.uint8)
    action_space = gymnasium.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.place = self.np_random.random()
        return [self.place, True], None

    def step(self, action):
        return (self.place, False), self.pay(action), 0, 0, {}

    def pay(self, action):
        return self.place * action


def test_loose_types_are_read_as_they_were_meant_and_a_dropped_seed_is_passed_on():
    game = default_config(register(Walk)).setup.start(1, [5])
    game.observe(np.empty((2, 1, 1), np.float32))
    assert game.observations.ravel().tolist() == [np.random.default_rng(5).random(), 1]


def test_luck_that_random_play_never_draws_on_still_repeats():
    class Rare(Walk):
        def pay(self, action):
            self.streak = (getattr(self, "streak", 0) + 1) * action
            return random.random() if self.streak > 40 else 0

    setup = default_config(register(Rare, 50)).setup
    first, second = (setup.start(1, [5]) for _ in range(2))
    for game in (first, second) * 50:
        game.advance(np.ones((1, 1), int))
    assert first.score() == second.score() > 0


def test_what_a_task_prints_stays_out_of_the_results_and_does_not_go_on(capsys):
    train(register(Walk, pay=lambda self, action: print("Game over!") or 0), 1)
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("Game over!")) == ("", 20)


def test_a_task_without_a_time_limit_or_a_fixed_course_is_remarked_on():
    unseeded = register(Walk, None, pay=lambda self, _: np.random.default_rng().random())
    remarks = default_config(unseeded).setup.how_it_runs
    assert "no time limit" in remarks and "does not repeat" in remarks
    assert default_config(register(Walk)).setup.how_it_runs.count(".") == 1


@pytest.mark.parametrize("pay", [lambda *_: 1 / 0, lambda *_: sys.exit()])
def test_a_tasks_own_error_is_one_line_with_its_place(pay):
    with pytest.raises(UserError, match=r"test_gym_cases.py, line \d+: (ZeroDivision|SystemExit)"):
        default_config(register(Walk, pay=pay))


def test_a_task_that_cannot_draw_after_all_shows_its_inputs(window):
    ui = window(register(Walk, metadata={"render_modes": ["rgb_array"]}))
    ui.frames(3)
    ui.key(".")
    assert ui.playback.episode.frame > 0


def test_the_command_takes_a_file_options_and_workers(cli):
    file = CASES / "needs_argument.py"
    assert cli("train", CASE, "--load", file, status=2).stderr.count("\n") == 1
    options = ["--set=rules.options={size: 3}", "--generations=2", "--workers=2", "--out=run"]
    cli("train", CASE, "--load", file, *options)
    assert json.loads(cli("eval", "run", "--load", file, "--json").stdout)["mean"] == 10
