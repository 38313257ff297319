"""Saving a game's own file while the window is open."""

import sys
from pathlib import Path

import pytest
from support import same_state

from swiftroll import registry
from swiftroll.config import watch
from swiftroll.store import checkpoints
from swiftroll.store.archive import Archive
from swiftroll.store.saved_run import SavedRun
from swiftroll.ui.project import trial

CATCH = """\
from swiftroll import Input, PlainGame, Settings, setting

class Rules(Settings):
    reach: float = setting(0.2, "How near is a catch.", 0, 1)

class Catch(PlainGame):
    Rules = Rules
    actions = ("left", "stay", "right")
    inputs = (Input("apple ahead"), Input("height", 0, 1))

    def start(self):
        self.x, self.apple, self.height = 0.5, self.random(), 1.0

    def observe(self):
        return self.apple - self.x, self.height

    def step(self, action):
        self.x += 0.1 * (action - 1)
        self.height -= 0.1
        if self.height > 0:
            return 1
        self.over = abs(self.apple - self.x) > self.rules.reach
        self.apple, self.height = self.random(), 1.0
        return 0

    def draw(self, canvas):
        canvas.circle(600 * self.apple, 400 - 400 * self.height, 10, (255, 0, 0))
"""
FILE = Path("catch.py")
RICHER = "return 1\n", "return 100\n"


@pytest.fixture
def editing(window, monkeypatch):
    """A window that is paused after two generations, and a function that edits its game."""
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    monkeypatch.setattr(registry, "_files", {})
    monkeypatch.setattr(registry.GAMES, "added", {})
    FILE.write_text(CATCH)

    def open_and_train(compile=False):
        ui = window(str(FILE), (1024, 640), compile=compile, max_frames=40)
        while len(ui.run.history) < 2:
            next_generation(ui)

        def save(*swaps):
            text = CATCH
            for old, new in swaps:
                assert old in text
                text = text.replace(old, new)
            FILE.write_text(text)
            ui.frames(2, seconds=0)

        return ui, save

    return open_and_train


def next_generation(ui):
    ui.bench.speed_control.paused, generation = True, ui.bench.base.generation
    ui.bench.skip()
    ui.until(lambda: ui.bench.base.generation > generation and not ui.run.validating)


@pytest.mark.parametrize("compile", [False, True])
def test_a_save_applies_from_the_next_generation_to_the_same_population(editing, compile):
    ui, save = editing(compile)
    old = ui.run
    save(RICHER, ("apple ahead", "apple"))
    assert "From generation 4" in ui.message
    next_generation(ui)
    assert ui.run.history == old.history
    assert same_state(ui.run.snapshot.trainer, old.snapshot.trainer)
    assert ui.run.champion.score == 100 * old.champion.score
    ui.frames(seconds=0)
    assert "scored again" in ui.message
    next_generation(ui)
    assert [row.best > 40 for row in ui.run.history] == [False, False, False, True]
    assert ui.run.config.setup.is_compiled == compile


def test_new_rules_and_changed_defaults_apply(editing):
    ui, save = editing()
    save(("setting(0.2,", 'setting(0.3, "", 0, 1)\n    wind: float = setting(0.5,'))
    next_generation(ui)
    assert dict(ui.run.config.setup.rules) == {"reach": 0.3, "wind": 0.5}
    assert ui.run.training.edited == {"rules.reach": 0.3}


def test_the_run_resumes_forks_and_rewinds_after_the_switch(editing):
    ui, save = editing()
    save(RICHER, ("apple ahead", "apple"))
    for _ in range(3):
        next_generation(ui)
    history, path = list(ui.run.history), ui.bench.project.saved.path
    ui.bench.rewind(2)
    ui.frames(seconds=0)
    assert "code has changed after generation 3" in ui.message
    ui.key("4")
    ui.until(lambda: ui.bench.base is ui.bench.project.live)
    assert "matched the record" in ui.message
    ui.bench.close()
    for generation, file in checkpoints.listing(path).items():
        if generation > 3:  # As after a crash.
            file.unlink()
    for saved in (SavedRun.fork(Archive(path), 3, None), SavedRun.open(path)):
        with saved:
            saved.run.run_to(5)
            assert saved.run.history == history


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def observe(self):", "def observe(self)", "catch.py, line 14"),
        ("from swiftroll", "from swiftrol", "catch.py, line 1: ModuleNotFoundError"),
        ("self.x += 0.1", "self.y += 0.1", "catch.py, line 18: AttributeError"),
        ("canvas.circle", "canvas.ball", "catch.py, line 27: AttributeError"),
        ("self.x += 0.1 * (action - 1)", "while True: pass", "catch.py, line 18: TimeoutError"),
        ("self.x, self.height\n", "self.x,\n", "must return 2 numbers"),
        ("Catch(PlainGame)", "Catch", "catch.py must hold one"),
    ],
)
def test_a_broken_save_shows_its_error_and_changes_nothing(editing, monkeypatch, old, new, words):
    if "while" in new:
        monkeypatch.setattr(trial, "ENDLESS_SECONDS", 0.5)
    ui, save = editing()
    run, kind = ui.run, registry.game("catch")
    save((old, new))
    assert words in ui.message
    next_generation(ui)
    assert (ui.run, registry.game("catch")) == (run, kind)
    assert sys.modules[kind.__module__].Catch is kind


@pytest.mark.parametrize(
    ("swaps", "words"),
    [
        ([('"right")', '"right", "dash")')], "4 actions"),
        ([("reach", "width")], "rules.reach"),
        ([('0.2, "How near is a catch.", 0,', '0.6, "", 0.5,')], "rules.reach"),
    ],
)
def test_a_save_that_does_not_fit_offers_a_restart(editing, swaps, words):
    ui, save = editing()
    ui.bench.edit({"rules.reach": 0.25})
    run, kind = ui.run, registry.game("catch")
    save(*swaps)
    assert words in ui.message
    next_generation(ui)
    assert (ui.run, registry.game("catch")) == (run, kind)
    ui.click("Restart (Enter)")
    assert ui.run.config.game_type is registry.game("catch") is not kind
    assert (ui.run.history, ui.run.config.general.population) == ([], 12)


@pytest.mark.parametrize("line", ["self.height -= 0.1", "canvas.circle("])
def test_code_that_fails_later_pauses_until_it_is_mended(editing, line):
    ui, save = editing()
    # The trial plays course 0 only.
    save((line, f"assert not (self.course and self.frame), 'late'; {line}"))
    ui.bench.skip()
    ui.bench.set_speed("1×")
    ui.until(lambda: ui.bench.base.failure)
    assert "AssertionError: late" in ui.message
    history = Archive(ui.bench.project.saved.path).record.rows
    for key in ("p", "n", ".", ",", "m", "c", "i", "[", "4", "j", "h", "tab"):
        ui.key(key)
    assert "catch.py, line" in ui.message
    assert len(history) == len(ui.run.history) == 3
    save(RICHER)
    ui.until(lambda: len(ui.run.history) > 3)
    assert ui.run.history[:3] == history
    assert ui.run.history[3].best > 40


def test_the_window_says_why_a_game_is_not_compiled(editing):
    ui, save = editing(compile=True)
    save(("self.height -= 0.1", "self.height -= sorted({0.1})[0]"))
    ui.key("r")
    assert "runs as plain Python" in ui.message
    assert "line 19" in ui.message
