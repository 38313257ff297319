"""`swiftroll.train` with classes of one's own, and every way in which a run can end."""

import functools
import os
import signal
import sys
import threading
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_games import ArrayDock, Cue, Dock, Relay
from support import SMALL

import swiftroll
from swiftroll import Input, PlainGame, Settings, Trainer, UserError, registry, setting
from swiftroll.api.stopping import generations_without_gain
from swiftroll.engine.network import Networks
from swiftroll.engine.playing.fingerprint import fingerprint_of
from swiftroll.engine.runs.history import Generation

QUICK = SMALL | {"compile": False}
NO_ACTIONS = {name: getattr(Cue, name) for name in ("inputs", "start", "observe", "step")}


def walk(pace=0.1):
    """A game that no other process can import. It leaves its process's number in ./pids."""
    unsendable = threading.Lock()  # noqa: F841 (pydantic keeps the variables around a model)
    pids = Path("pids").resolve()
    pids.mkdir(exist_ok=True)

    @functools.cache
    def stride(action):
        return pace if action else -pace

    class WalkRules(Settings):
        frames: int = setting(12, "How long it lasts.", 1, 100)

    class Walk(PlainGame):
        Rules, actions, inputs = WalkRules, ("left", "right"), (Input("home"),)

        def start(self):
            (pids / str(os.getpid())).touch()
            self.home = self.uniform(-1, 1)

        def observe(self):
            return (self.home,)

        def step(self, action):
            self.home -= stride(action)
            self.over = self.frame == self.rules.frames
            return 1 - abs(self.home)

    return Walk


def hill_climb():
    class Options(Settings):
        noise: float = setting(0.3, "How far each try strays.", 0, 3)

    class Timid(Networks):
        def act(self, observations, turn):
            return super().act(observations / 2, turn)

    class HillClimb(Trainer):
        def __init__(self, settings, task, rng):
            super().__init__(settings, task, rng)
            self.best = task.network.draw(rng, task.architecture.weight_count)

        def propose(self):
            shape = (self.task.population, len(self.best))
            self.tries = self.best + self.rng.normal(0, self.settings.noise, shape)
            return Timid(self.task.architecture, self.tries)

        def learn(self, fitness):
            self.best = self.tries[fitness.argmax()]

        def state(self):
            return {"best": self.best}

        def restore(self, state):
            self.best = state["best"]

    HillClimb.Options = Options
    return HillClimb


def train(what=Dock, **arguments):
    return swiftroll.train(what, **{"settings": QUICK} | arguments)


def forget_classes():
    """As in a new process."""
    registry.GAMES.classes.clear()
    registry.TRAINERS.classes.clear()


@pytest.mark.parametrize("kind", [Dock, ArrayDock, Relay])
def test_every_kind_of_game_class_trains_resumes_and_loads(kind):
    train(kind, generations=2, out="run")
    resumed, whole = swiftroll.train("run", generations=4), train(kind, generations=4)
    assert resumed.history == whole.history
    assert swiftroll.load("run").setup.kind is kind


def test_own_classes_give_the_same_run_in_workers_and_stop_at_the_same_generation():
    game, trainer, seen = walk(), hill_climb(), []
    settings = QUICK | {"rules": {"frames": 5}, "HillClimb": {"noise": 0.5}}

    def after_the_worker_has_helped(row):
        seen.append(len(list(Path("pids").iterdir())))
        return seen.count(2) == 3

    shared = {"trainer": trainer, "settings": settings}
    helped = train(
        game, workers=2, seconds=100, on_generation=after_the_worker_has_helped, **shared
    )
    assert (helped.stopped_by, len(helped.history)) == ("on_generation", len(seen))
    assert helped.history == train(game, generations=len(seen), **shared).history
    assert "noise: 0.5" in (helped.folder / "config.yaml").read_text()
    assert helped.champion.setup.rules.frames == 5


def test_a_factory_trains_in_workers_and_its_run_opens_with_it():
    pids = Path.cwd()

    def swing(gravity):
        def make():
            (pids / f"{os.getpid()}.pid").touch()
            return gymnasium.make("Pendulum-v1", g=gravity, max_episode_steps=5)

        return make

    def helped(row):
        return len(list(pids.glob("*.pid"))) == 2

    first = train(swing(5), workers=2, seconds=100, on_generation=helped, out="run")
    assert first.stopped_by == "on_generation"
    assert train(swing(5), generations=len(first.history)).history == first.history
    assert train(swing(9), generations=1).champion.code != first.champion.code
    del gymnasium.registry[first.champion.setup.rules.task]
    registry._factories.clear()
    with pytest.raises(UserError, match="give that to `load`"):
        swiftroll.load("run")
    assert swiftroll.load("run", swing(5)).code == first.champion.code


def test_what_cannot_be_sent_to_a_worker_is_said():
    game = walk()
    game.lock = threading.Lock()
    with pytest.raises(UserError, match=r"cannot be sent to a worker process: .*lock"):
        train(game, workers=2)


def test_a_run_of_a_class_says_what_it_needs_and_opens_once_it_has_it(cli):
    train(walk(), trainer=hill_climb(), generations=1, out="run")
    forget_classes()
    with pytest.raises(UserError, match="define its class again"):
        swiftroll.load("run")
    assert swiftroll.load("run", walk()).score > 0
    forget_classes()
    assert len(swiftroll.train("run", generations=2, load=[walk(), hill_climb()]).history) == 2

    train(Cue, generations=1, out="cue")
    assert "--load FILE.py" in cli("eval", "cue", status=2).stderr
    forget_classes()
    assert swiftroll.load("cue", Path(__file__).with_name("sample_games.py")).setup.name == "cue"


def test_a_changed_class_is_noticed_and_an_unchanged_one_is_not():
    assert fingerprint_of(walk()) == fingerprint_of(walk()) != fingerprint_of(walk(0.2))
    first = train(walk(), generations=1, out="run")
    with pytest.warns(UserWarning, match="code has changed"):
        again = swiftroll.train("run", generations=1, load=walk(0.3))
    assert again.champion.score != first.champion.score


def test_a_class_takes_no_other_games_name_or_folder():
    own = train(type("Dino", (Dock,), {}), generations=1, out="cue").champion
    assert (own.setup.name, registry.game("dino").title) == ("own_dino", "Dino")
    assert train(Cue, generations=1).champion.setup.kind is Cue
    assert registry.add_class(registry.game("dino")) == "dino"


def test_a_file_that_was_written_again_is_run_again():
    text = "from sample_games import Cue\nclass Mine(Cue):\n    def score(self):\n        return {}"
    for score in (1, 2):
        Path("mine.py").write_text(text.format(score))
        assert train("mine.py", generations=1).champion.score == score


def test_on_generation_gets_each_new_row_and_only_true_stops_the_run():
    rows = []
    first = train(generations=3, on_generation=lambda row: rows.append(row) or [1], out="run")
    assert (rows, first.stopped_by) == (first.history, "generations")
    for checkpoint in Path("run/checkpoints").iterdir():
        checkpoint.unlink()  # Replayed generations are not new.
    later = swiftroll.train(
        "run", on_generation=lambda row: rows.append(row) or np.bool_(len(rows) == 5)
    )
    assert ([row.generation for row in rows], later.history) == ([1, 2, 3, 4, 5], rows)


def test_an_error_in_on_generation_keeps_the_work():
    with pytest.raises(ZeroDivisionError):
        train(on_generation=lambda row: 1 / (2 - row.generation), out="run")
    assert len(Path("run/history.csv").read_text().splitlines()) == 3


def test_target_and_patience_end_at_an_exact_generation_also_on_resume():
    whole = train(generations=30).history
    target = whole[-1].champion
    reached = next(row.generation for row in whole if row.champion >= target)
    stalled = next(n for n in range(4, 31) if whole[n - 1].champion == whole[n - 4].champion)
    assert min(reached, stalled) > 2
    for key, value, end in (("target", target, reached), ("patience", 3, stalled)):
        train(generations=end - 1, out=key)
        for _ in range(2):  # The second time, it is there already.
            result = swiftroll.train(key, **{key: value})
            assert (result.history, result.stopped_by) == (whole[:end], key)
    edited = swiftroll.train("patience", patience=3, settings={"population": 14})
    assert len(edited.history) >= stalled + 4


def test_only_a_run_with_no_limit_stops_at_fifty():
    tiny = QUICK | {"max_frames": 1, "population": 11}
    assert len(train(Cue, settings=tiny).history) == 50
    endless = train(Cue, settings=tiny, target=2, on_generation=lambda row: row.generation == 55)
    assert len(endless.history) == 55


def test_a_target_above_the_ceiling_is_warned_of():
    with pytest.warns(UserWarning, match="out of reach"):
        train("dino", target=301, generations=1)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=12))
def test_generations_without_gain_counts_back_to_the_last_change(scores):
    blank = Generation(1, 0, 0, 0, 0, 0, 1, 1)
    count = generations_without_gain([replace(blank, champion=score) for score in scores])
    assert set(scores[-count - 1 :]) == {scores[-1]}
    assert count + 1 == len(scores) or scores[-count - 2] != scores[-1]


@pytest.mark.parametrize("times", [1, 2])
def test_an_interrupt_gives_a_notebook_the_result_and_ends_a_script(monkeypatch, times):
    def interrupt(row):
        for _ in range(times * (row.generation == 2)):
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        monkeypatch.delattr(sys, "ps1", raising=False)
        with pytest.raises(KeyboardInterrupt):
            train(on_generation=interrupt, out="run")
        monkeypatch.setattr(sys, "ps1", ">>>", raising=False)
        result = train(on_generation=interrupt)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert (result.stopped_by, len(result.history)) == ("interrupt", 2)
    assert Path("run/history.csv").read_text() == (result.folder / "history.csv").read_text()


@pytest.mark.parametrize(
    ("terminal", "progress", "shown"), [("1", True, True), ("1", False, False), ("", True, False)]
)
def test_the_bar_shows_only_in_a_terminal(monkeypatch, capsys, terminal, progress, shown):
    monkeypatch.setenv("FORCE_COLOR", terminal)
    train(generations=2, progress=progress)
    out, error = capsys.readouterr()
    assert (out, bool(error), "generation 2: best" in error) == ("", shown, shown)


def test_start_from_takes_a_champion_or_its_folder():
    first = train(generations=5)
    runs = [train(generations=1, start_from=one, seed=9) for one in (first.champion, first.folder)]
    assert runs[0].history == runs[1].history != train(generations=1, seed=9).history


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"what": Dock(Settings(), 0)}, "An instance of Dock is not a game"),
        ({"what": dict}, "The class dict is not a game"),
        ({"what": type("Half", (PlainGame,), {})}, "Half needs the methods observe, start, step"),
        ({"what": type("Mute", (PlainGame,), NO_ACTIONS)}, "Mute must declare its actions"),
        ({"trainer": Dock}, "not a trainer"),
        ({"settings": ["population=5"]}, "must be a dict"),
        ({"settings": {"ga": {"keep_bset": 3}}}, "Did you mean ga.keep_best"),
        ({"generations": "3"}, "whole number"),
        ({"seconds": float("nan")}, "above 0"),
        ({"target": float("inf")}, "finite"),
        ({"patience": 0}, "from 1"),
        ({"workers": 1000}, "from 1 to 61"),
        ({"on_generation": True}, "must be a function"),
        ({"start_from": 3}, "A champion is"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(arguments, words):
    with pytest.raises(UserError, match=words):
        train(**arguments)
    assert not list(Path().iterdir())
