"""`swiftroll check`: each usual mistake is named, with the line that holds it."""

import inspect
from pathlib import Path

import pytest
from own_files import DATA, checked, forget_own_files  # noqa: F401 (a fixture)
from sample_games import Dock
from support import GAMES, TRAINERS

from swiftroll import registry
from swiftroll.engine.plain.compiled import CompiledWorlds
from swiftroll.lab import template

PLAIN = "import math, random\nimport numpy as np\nfrom random import randint\nCOUNT = 0\n"
PLAIN += Path(template.__file__).read_text(encoding="utf-8")
ARRAYS = (DATA / "array_flappy.py").read_text(encoding="utf-8")
TEAM = """
from swiftroll import Input, TeamGame

class Walk(TeamGame):
    actions = ("left", "right")
    inputs = (Input("x"),)

    @classmethod
    def team_size(cls, rules):
        return 2

    def start(self):
        self.x = [0.0, 0.0]

    def observe(self, player):
        return [self.x[player]]

    def step(self, actions):
        for player in range(self.players):
            self.x[player] += 0.1 if actions[player] else -0.1
            self.rewards[player] = self.x[player]
        self.over = self.frame == 9
"""
MOVE, DRAW = "self.y += self.fall", "canvas.circle(520, 90, 30, (244, 238, 214))"
NEXT = "\n        "
# Compiling each mistaken game would take seconds, and find nothing more.
NOT_COMPILED = ('title = "Flappy"', 'defaults = {"compile": False}')


def write(source, *changes):
    for right, wrong in changes:
        assert right in source
        source = source.replace(right, wrong)
    Path("mine.py").write_text(source, encoding="utf-8")
    return source.splitlines()


def assert_found(source, right, wrong, words, on_line):
    lines = write(source, (right, wrong))
    number = next(number for number, line in enumerate(lines, 1) if on_line in line)
    (finding,) = checked("mine.py").findings
    assert finding.startswith(f"mine.py, line {number}:")
    assert words in finding


@pytest.mark.parametrize(
    ("right", "wrong", "words", "on_line"),
    [
        (" / 10, pipe_ahead", " / 10", "return 3 numbers", "return gap_below"),
        ("return gap_below,", "gap_below,", "not None", "def observe"),
        (" / 10, pipe_ahead", ' / 10, "far"', "'pipe ahead' must be a number", "return gap_below"),
        ("self.fall / 10,", "math.nan,", "'falling' is NaN", "return gap_below"),
        ("gap_below, self.fall / 10, pipe_ahead", "(\n0,\n self.y,\n0)", "scale it", " self.y,"),
        ("        return 1\n", "", "None in every frame", "def step"),
        ("return 1\n", 'return "1"\n', "must be a number, not '1'", 'return "1"'),
        ("return 1\n", "return math.inf\n", "NaN or infinite", "math.inf"),
        ('actions = ("glide", "flap")', "", "actions must be", "class Flappy("),
        ("    inputs = (", "    senses = (", "inputs must be", "class Flappy("),
        ("def step(", "def move(", "needs the methods step", "class Flappy("),
        ("step(self, action: int)", "step(self)", "def step(self, action)", "def step"),
        ("def ceiling(self, max_frames: int)", "def __init__(self)", "in start", "def __init__"),
        ("self.pipes[1] if passed else self.pipes[0]", "self.pipes[3]", "IndexError", "pipes[3]"),
        ("self.uniform(110", "random.uniform(110", "unrepeatable", "random.uniform"),
        ("self.uniform(110", "randint(110", "unrepeatable", "randint(110"),
        (MOVE, f"{MOVE} + np.random.rand()", "unrepeatable", "np.random.rand"),
        (MOVE, f"global COUNT{NEXT}COUNT += 1{NEXT}{MOVE} + COUNT % 7", "share COUNT", "global C"),
        (DRAW, "self.y += 1", "drawing changes the game's y", "self.y += 1"),
        (DRAW, "canvas.circle(self.random(), 0, 1, (0, 0, 0))", "random numbers", "self.random()"),
        (DRAW, "canvas.star(1, 2)", "AttributeError", "canvas.star"),
        ("return FLAP if", "return 2 if", "from 0 to 1, not 2", "def action"),
        ("else GLIDE", "else None", "from 0 to 1, not None", "def action"),
    ],
)
def test_a_mistake_in_a_plain_game(right, wrong, words, on_line):
    assert_found(PLAIN.replace(*NOT_COMPILED), right, wrong, words, on_line)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ("self.y += random.random()", "global randomness"),
        ("global COUNT; COUNT += 1; self.over = COUNT % 50 == 0; return COUNT", "share COUNT"),
    ],
)
def test_a_mistake_that_only_a_good_player_reaches(wrong, words):
    source = PLAIN.replace('title = "Flappy"', 'defaults = {"max_frames": 200, "courses": 1}')
    assert_found(source, "self.pipes.pop(0)", f"self.pipes.pop(0); {wrong}", words, wrong)


def test_a_list_that_all_plays_share():
    source = PLAIN.replace('title = "Flappy"', "falls = []")
    wrong = f"self.falls.append(self.fall){NEXT}self.y += self.falls[len(self.falls) // 2] / 2"
    assert_found(source, MOVE, wrong, "All plays share falls", "falls.append")


@pytest.mark.parametrize(
    ("right", "wrong", "words", "on_line"),
    [
        ("observe(self, player)", "observe(self)", "def observe(self, player)", "def observe"),
        ("[self.x[player]]", "self.x", "return 1 numbers", "return self.x"),
        ("= self.x[player]", "= None", "a reward must be a number", "= None"),
        ("self.rewards[player] =", "self.rewards =", "must stay a list", "self.rewards ="),
        ("self.over = self.frame == 9", "return 1", "self.rewards[player]", "return 1"),
    ],
)
def test_a_mistake_in_a_team_game(right, wrong, words, on_line):
    assert_found(TEAM, right, wrong, words, on_line)


@pytest.mark.parametrize(
    ("right", "wrong", "words", "on_line"),
    [
        ("return Outcome(died)", "return Outcome(died[:, 0])", "shape", "return Outcome"),
        ("self.fall / 10", "self.fall / self.fall", "NaN", "self.fall / self.fall"),
        ("= self.fall / 10", "= self.y + 0", "scale it", "self.y + 0"),
        ("senses[1] =", "_ =", "Write senses[1] =", "def observe"),
        ("default_rng(seed).uniform", "uniform", "global randomness", "np.random.uniform"),
        (MOVE, f"{MOVE}.mean(axis=0)", "players affect each other", "def step"),
        ('("y", "fall")', '("y",)', "Add fall in per_player", "per_player ="),
    ],
)
def test_a_mistake_in_an_array_game(right, wrong, words, on_line):
    assert_found(ARRAYS, right, wrong, words, on_line)


STEERED = (
    "from swiftroll import Axis, Input, PlainGame\n"
    + inspect.getsource(Dock)
    .replace(', Choice("horn", ("quiet", "sound"))', "")
    .replace(", horn =", " =")
    .replace("horn == ", "")
    + "\n    def action(self, controls):\n        return 0, 1\n"
    + "\n    def fitness(self):\n        return self.gap\n"
)


@pytest.mark.parametrize(
    ("right", "wrong", "words", "on_line"),
    [
        ('"throttle", 0, 2', '"throttle", 2, 0', "finite and rise", "actions ="),
        ("return 0, 1", "return 0, 3", "a number for each of steer (-1 to 1)", "def action"),
        ("return self.gap\n", "return None\n", "the fitness must be a number", "def fitness"),
    ],
)
def test_a_mistake_in_a_steered_game(right, wrong, words, on_line):
    source = STEERED + "\n    defaults = {'compile': False, 'population': 12}\n"
    write(source)
    assert not checked("mine.py").findings
    registry._files.clear()
    assert_found(source, right, wrong, words, on_line)


def test_it_names_the_line_that_prevents_compiling(cli):
    lines = write(TEAM, ("self.frame == 9", "self.frame in {8: 0, 9: 1}"))
    said = cli("check", "mine.py").stdout
    assert "passes every check" in said
    assert f"To compile it, see mine.py, line {len(lines)}:" in said


def test_a_mistake_ends_the_command_with_status_2(cli):
    write(TEAM, ("[self.x[player]]", "[self.x[2]]"))
    assert "mine.py, line 16: IndexError" in cli("check", "mine.py", status=2).stderr


def test_it_notices_if_compiled_code_is_off_by_one_bit(monkeypatch):
    play = CompiledWorlds.play

    def rounding_otherwise(worlds, task, lanes, *others):
        play(worlds, task, lanes, *others)
        lanes.rewards[:] *= 1 + 2**-52

    monkeypatch.setattr(CompiledWorlds, "play", rounding_otherwise)
    write(PLAIN)
    (finding,) = checked("mine.py").findings
    assert "compiled, it plays differently: the reward" in finding


@pytest.mark.parametrize("name", [GAMES[0], *TRAINERS])
def test_what_is_built_in_passes_the_same_checks(name):
    """Every game's rules are checked as a copy, in test_new_from."""
    assert checked(name).findings == []
