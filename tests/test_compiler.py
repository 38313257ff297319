"""Compiled or not, a plain game's result is Python's."""

import os
import signal
import subprocess
import sys
import textwrap
import time
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from swiftroll import registry
from swiftroll.engine.compiler.program import FIRST_SPARE
from swiftroll.engine.network import Architecture, Networks, NetworkSettings
from swiftroll.engine.plain.compiled import CompiledWorlds
from swiftroll.engine.plain.stream import Stream
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.trainer import Task
from swiftroll.errors import GameError
from swiftroll.trainers.qlearning import QLearning, QOptions

GAME = """\
import enum, math, random
from dataclasses import dataclass
from typing import NamedTuple
import numpy as np
from swiftroll import Input, PlainGame
{before}

class Case(PlainGame):
    actions = ("a", "b", "c")
    inputs = (Input("x"), Input("luck"))

    def start(self):
        self.x = 0
{start}

    def observe(self):
        return self.x % 7 / 7, self.random()

    def step(self, action):
{step}
"""
THING = "@dataclass\nclass Thing:\n    x: int"
NAMES = (f"case{number}" for number in count())
WEIGHTS = np.random.default_rng(0).normal(0, 2, (6, 9))
POLICY = Networks(Architecture((2, 3), "tanh", "argmax"), WEIGHTS)


def source_of(step, start="", before=""):
    step, start = (
        textwrap.indent(textwrap.dedent(text).strip(), " " * 8) for text in (step, start)
    )
    return GAME.format(step=step, start=start, before=textwrap.dedent(before))


def load(step, start="", before="", frames=150):
    path = Path(f"{next(NAMES)}.py")
    path.write_text(source_of(step, start, before))
    name = registry.load_file(path)
    kind = registry.game(name)
    return GameSetup(name, kind, kind.Rules(), frames)


def played(setup, way):
    episode = Episode(replace(setup, compile=way != "python"), POLICY, range(4))
    while way == "watched" and episode.living:
        episode.step()
    episode.finish()
    return episode


def alike(setup, stays_compiled=True):
    """Every way of playing it gives the same bits. Returns the scores."""
    assert setup.is_compiled, setup.how_it_runs
    python, *others = (played(setup, way) for way in ("python", "watched", "unwatched"))
    for episode in others:
        assert episode.scores.tobytes() == python.scores.tobytes()
        assert (episode.steps, episode.frame) == (python.steps, python.frame)
        assert isinstance(episode.game.state, CompiledWorlds) == stays_compiled
    return python.scores


@given(st.integers(0, 2**53))
def test_the_stream_is_numpys(course):
    stream = Stream(course)
    assert [stream.next() for _ in range(50)] == np.random.default_rng(course).random(50).tolist()


def test_a_whole_number_that_a_rare_branch_makes_a_float_is_not_truncated():
    scores = alike(load("if self.frame == 90: self.x += 0.5\nreturn self.x"))
    assert (scores == 0.5 * 61).all()


def test_arithmetic_rounds_as_pythons_does():
    step = """
        u, n = self.uniform(-9, 9), self.randint(-20, 20)
        floats = (u**2, abs(u) ** 0.5, u % 1.3, u // -0.7, math.hypot(u, n), math.atan2(u, n),
                  math.sin(u), math.exp(u), math.tanh(u), math.radians(u), n / 7,
                  float(min(u, n, 2)))
        wholes = (n // 3, n % -4, n**3, round(n / 2), int(u), math.ceil(u), n << 2, n >> 1, n & 6)
        # Each result's last bits are kept, so that no error is rounded away.
        total = 0
        for value in floats:
            total += int(value * 2**44 % 1 * 1024) + int(abs(value) * 2**52 % 64)
        total += -5 < n <= 5 != u
        return total + sum(whole * (i + 1) for i, whole in enumerate(wholes))
    """
    assert len(np.unique(alike(load(step, frames=1500)))) == 4


def test_lists_objects_and_arrays_behave_as_pythons_do():
    before = """
        class Mood(enum.Enum):
            CALM, WILD = 1, 2

        class Cell(NamedTuple):
            x: int
            y: int

        @dataclass(eq=False)
        class Spark:
            age: float
            parent: "Spark | None" = None

            @property
            def old(self):
                return self.age > 40

        MOVES = [(0, 1), (1, 0), (-1, -1)]
    """
    start = """
        self.body, self.sparks, self.last = [Cell(0, 0)], [], None
        self.grid, self.heat = np.zeros((5, 6), int), np.zeros(3)
        self.mood, self.word = Mood.CALM, "one"
        self.only_drawn = {"any": {"thing"}}
    """
    step = """
        dx, dy = MOVES[action]
        head = Cell((self.body[0].x + dx) % 5, (self.body[0].y + dy) % 6)
        bitten = head in self.body
        self.body.insert(0, head)
        if self.random() < 0.7:
            self.body.pop()
        self.grid[head] += 1.9
        self.heat[action - 2] += self.grid[dx][dy] / 3
        self.last = Spark(self.random(), self.sparks[0] if self.sparks else None)
        self.sparks.append(self.last)
        for spark in self.sparks:
            spark.age += 1
            if spark.old:
                spark.parent = None
                self.sparks.remove(spark)
        while self.sparks[-1].age > 1.9:
            del self.sparks[-1]
            if not self.sparks:
                break
        else:
            self.x += 1
        self.mood = Mood.WILD if self.mood is Mood.CALM and bitten else Mood.CALM
        self.word = self.choice(("one", "two"))
        self.over = self.frame > 60 and self.random() < 0.01
        age = self.last.parent.age if self.last.parent is not None else 0
        flags = 2 * (self.mood == Mood.WILD) + 4 * (self.word != "two")
        flags += any(s.old for s in self.sparks)
        return age + flags + max(self.heat) + len(self.body) + sum(c.y for c in reversed(self.body))
    """
    setup = load(step, start, before, frames=300)
    alike(setup)
    assert setup.sample.blueprint.program.spare > FIRST_SPARE
    python, packed = (played(setup, way).game.world(0, 1) for way in ("python", "unwatched"))
    assert (packed.body, packed.mood, packed.only_drawn) == (
        python.body,
        python.mood,
        python.only_drawn,
    )
    assert packed.grid.tolist() == python.grid.tolist()


def test_objects_made_in_passing_are_collected():
    before = """
        @dataclass(frozen=True)
        class Vector:
            x: float
            y: float

            def plus(self, other):
                return Vector(self.x + other.x, self.y + other.y)
    """
    step = "self.at = self.at.plus(Vector(action, self.random()))\nreturn self.at.x * self.at.y"
    setup = load(step, "self.at = Vector(0, 0.5)", before, frames=2000)
    alone = alike(setup)
    for _ in range(20):  # Threads must keep out of each other's pools.
        assert Episode(setup, POLICY, range(4), threads=2).finish().tolist() == alone.tolist()
    assert setup.sample.blueprint.program.spare == FIRST_SPARE


def test_a_world_that_outgrows_its_room_gets_no_more_than_it_needs():
    setup = load("self.pile.append(Thing(action))", "self.pile = []", THING, frames=40)
    alike(setup)
    assert setup.sample.blueprint.program.spare <= 4 * FIRST_SPARE


def test_a_course_that_starts_with_other_kinds_of_value_widens_the_game():
    start = "self.gift = [1] * (1 + self.course) if self.course < 2 else [0.25]"
    assert alike(load("return self.gift[0] * len(self.gift)", start))[0].tolist() == [
        150,
        300,
        37.5,
        37.5,
    ]


def test_a_whole_number_past_64_bits_stays_exact():
    scores = alike(load("self.x = 3 * self.x + 1\nreturn self.x % 1000"), stays_compiled=False)
    assert (scores == sum((3**n - 1) // 2 % 1000 for n in range(1, 151))).all()


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        ("self.cells[self.frame // 30]", IndexError),
        ("1 / (100 - self.frame)", ZeroDivisionError),
        ("math.sqrt(99 - self.frame)", ValueError),
    ],
)
def test_an_error_is_pythons_own_with_the_users_line(mistake, error):
    setup = load(f"return {mistake}", "self.cells = np.zeros(3)")
    assert setup.is_compiled
    for way in ("watched", "unwatched"):
        with pytest.raises(error) as raised:
            played(setup, way)
        assert registry.blame(raised.value).startswith(
            f"{setup.name}.py, line 20: {error.__name__}"
        )


def test_nan_in_an_unwatched_frame_stops_the_run():
    setup = load("self.x = math.nan if self.frame == 70 else 1.0")
    assert setup.is_compiled
    with pytest.raises(GameError, match="'x', in frame 70"):
        played(setup, "unwatched")


@pytest.mark.parametrize(
    ("step", "start", "before", "words"),
    [
        ("return random.random()", "", "", "line 20: `random.random` makes the game unrepeatable"),
        ("self.x = {1}\nreturn np.random.rand()", "", "", "line 21: `np.random.rand` makes"),
        ("return len(self.seen)", "self.seen = set()", "", "line 20: it uses a set"),
        ("return N", "global N; N += 1", "N = 0", "line 20: it uses N, a global that the game"),
        ("LOG.append(1)", "", "LOG = []", "line 20: it changes a list that all plays share"),
        ("self.log[0] += 1", "self.log = LOG", "LOG = [0]", "line 20: it changes a list that all"),
        (
            "return self.a[0]",
            "self.a = np.zeros(2, 'f4')",
            "",
            "line 20: it uses an array of float32",
        ),
        ("return self.big", "self.big = 2**70", "", "line 20: a whole number is past 64 bits"),
        ("if action: y = 1\nreturn y", "", "", "line 21: y may be read before it has a value"),
        ("self.new = 1", "", "", "line 20: new is not set at the start"),
        ("return np.tanh(self.x)", "", "", "line 20: it calls `np.tanh(self.x)`"),
    ],
)
def test_what_cannot_be_compiled_is_named_by_its_line(step, start, before, words):
    setup = load(step, start, before)
    assert not setup.is_compiled
    assert f"{setup.name}.py, {words}" in setup.how_it_runs


def test_any_python_plays_and_copies():
    step = "self.seen.add(self.randint(0, 30))\nreturn len(self.seen) * (self.kind is KIND)"
    episode = Episode(load(step, "self.seen, self.kind = set(), KIND", "KIND = [1]"), POLICY, [5])
    episode.advance(20)
    twin = episode.copy()
    assert episode.finish().tolist() == twin.finish().tolist()
    assert episode.scores.min() > 150


def test_a_constant_that_is_changed_from_outside_is_heeded():
    setup = load("return PRIZE", before="PRIZE = 1")
    assert alike(setup).max() == 150
    sys.modules[setup.kind.__module__].PRIZE = 2
    assert played(setup, "unwatched").scores.max() == 300


def test_the_cache_follows_the_content_and_may_be_unwritable(tmp_path):
    """The helper keeps its size and date, so only its content can tell the two apart."""
    Path("mine.py").write_text(source_of("return prize()", before="from helper import prize"))
    script = (
        "from pathlib import Path; import numpy as np; from swiftroll import registry\n"
        "from swiftroll.engine.playing.setup import GameSetup\n"
        "kind = registry.game(registry.load_file(Path('mine.py')))\n"
        "game = GameSetup('', kind, kind.Rules(), 9).start(1, [0])\n"
        "print(game.advance(np.zeros((1, 1), int)).reward.item(), type(game.state).__name__)"
    )
    Path("file").touch()
    for prize, cache in ((1, "cache"), (2, "cache"), (3, "file/cache")):
        Path("helper.py").write_text(f"def prize():\n    return {prize}\n")
        os.utime("helper.py", (0, 0))
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / cache)}
        said = subprocess.check_output([sys.executable, "-B", "-c", script], env=environment)
        assert said.decode().split() == [f"{prize}.0", "CompiledWorlds"]


def test_a_fault_in_the_middle_of_learning_changes_nothing():
    step = "self.x = 3 * self.x + action\nself.log.append(1)\nreturn self.x % 5 + len(self.log)"
    setup, tables = load(step, "self.log = []"), []
    for compile in (True, False):
        task = Task(setup.sample.inputs, setup.sample.actions, 3, NetworkSettings())
        trainer = QLearning(QOptions(), task, np.random.default_rng(0))
        episode = Episode(
            replace(setup, compile=compile), trainer.propose(), [1], trainer.experience
        )
        tables.append((episode.finish().tobytes(), trainer.q.tobytes(), episode.steps))
    assert tables[0] == tables[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
def test_a_second_ctrl_c_ends_an_endless_loop_in_compiled_code():
    Path("stuck.py").write_text(source_of("while self.frame > 20:\n    self.x = 1 - self.x"))
    later = ["--set=max_frames=9", "--set=change=max_frames=99", "--set=change_at=3"]
    command = [sys.executable, "-m", "swiftroll", "train", "stuck.py", "--out=run", *later]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        record = Path("run/record.jsonl")
        while not (record.exists() and record.read_text().count("\n") == 3):
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.5)
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.5)
        assert "The game is compiled." in process.stdout.read()
    assert Path("run/checkpoints/000002.npz").exists()
