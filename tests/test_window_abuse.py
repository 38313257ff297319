"""The window at awkward sizes and under random input."""

import itertools
import random
from dataclasses import replace

import pygame
import pytest
from support import GAMES, TRAINERS, small

from swiftroll.config.resolve import entries_of
from swiftroll.config.source import lessons
from swiftroll.store.saved_run import SavedRun
from swiftroll.ui import app
from swiftroll.ui.activities.views import GuideView
from swiftroll.ui.workbench import Workbench

SIZES = [(1024, 640), (1366, 768), (3840, 2160)]
TABLES = ("towerdefense", "qlearning"), ("cliff", "qlearning")
PAIRS = sorted({*zip(itertools.cycle(GAMES), TRAINERS), *TABLES})
"""Each game and each trainer, which draw on different panels, and the games made for tables."""


def assert_text_is_whole(ui, shortened_allowed):
    for drawn in ui.app.page.drawn.values():
        room, written = drawn.gui.pixels(*drawn.box), drawn.gui.written
        for text, letters in written:
            assert room.contains(letters), f"{text!r} is clipped"
            assert shortened_allowed or "…" not in text, text
        for (one, first), (other, second) in itertools.combinations(written, 2):
            assert not first.colliderect(second), f"{one!r} overlaps {other!r}"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("trainer", ["ga", "qlearning"])
def test_no_text_is_clipped_or_overlaps(window, game, trainer):
    ui = window(game, trainer=trainer)
    ui.train(2)
    ui.key("2")
    late = 0.6 * ui.run.config.general.max_frames if game != "cliff" else 8
    ui.until(lambda: ui.playback.episode.frame > late)
    ui.key("p")
    for large, size in itertools.product((False, True), SIZES[: 3 if trainer == "ga" else 2]):
        ui.app.page.large_text = large
        ui.key("shift+b")
        ui.resize(size)
        assert ui.app.page.surface.size == size
        for key in ("tab", "page down", "tab", "page down", "tab", "page down"):
            ui.key(key)
            assert_text_is_whole(ui, shortened_allowed=large)
        ui.app.tune.turn_page(-9)


@pytest.mark.parametrize(("game", "trainer"), [*PAIRS, ("dino", "ga"), ("rapidroll", "neat")])
def test_no_text_is_clipped_in_the_views_that_teach(window, game, trainer):
    ui = window(game, trainer=trainer)
    ui.train(2)
    for size, large in ((1024, 640), False), ((1024, 640), True), ((1920, 1080), False):
        ui.app.page.large_text = large
        ui.resize(size)
        for _theme in range(2):
            ui.key("shift+b")
            for keys in (["e", *"......"], ["i", "."]):
                for key in keys:
                    ui.key(key)
                    assert_text_is_whole(ui, shortened_allowed=large)
                ui.bench.messages.clear()
                ui.bench.let_go()


def test_every_step_of_every_lesson_fits_the_smallest_window(window):
    ui = window(size=(1024, 640))
    for lesson in lessons().values():
        for text in lesson.steps:
            guide = GuideView(lesson.title, lesson.question, text, 0, 2)
            ui.app.page.draw((1024, 640), replace(ui.bench.view(), guide=guide), None)
            assert_text_is_whole(ui, shortened_allowed=False)
            assert text in " ".join(ui.text)


@pytest.mark.parametrize(("game", "trainer"), PAIRS)
def test_random_events_never_crash(window, monkeypatch, game, trainer):
    start = Workbench.start

    def start_small(bench, source, *ancestor):
        start(bench, source.with_overrides(entries_of(small(compile=False), "test")), *ancestor)

    monkeypatch.setattr(Workbench, "start", start_small)
    monkeypatch.setattr(app, "FLAT_OUT_FRAME", app.FRAME)
    monkeypatch.setattr(app.App, "quit", lambda self: None)
    rng = random.Random(f"{game} {trainer}")
    # Compiled, each random edit of a rule would cost a second.
    ui = window(game, (1024, 640), trainer=trainer, compile=False, max_frames=200)
    ui.train(2)
    home = ui.bench.project.saved.path
    keys = [key for line in ui.app.shortcuts for key in line.keys if key[-1] not in "vx2?"]
    keys += ["return", "a", "d", "w", "s"]

    def send_one():
        width, height = ui.app.window.size
        hotspot = rng.choice(ui.app.page.hotspots + ui.app.popups.hotspots)
        aimed = [
            ui.app.page.scale * (at + rng.random() * size)
            for at, size in (hotspot.box[::2], hotspot.box[1::2])
        ]
        anywhere = [rng.randrange(-20, width + 20), rng.randrange(-20, height + 20)]
        position = aimed if rng.random() < 0.6 and hotspot.name != "Record" else anywhere
        roll = rng.random()
        if roll < 0.02:
            ui.post(pygame.TEXTINPUT, text=rng.choice(["2", "0.5", "%", "é"]))
        elif roll < 0.35:
            kind = rng.choice([pygame.KEYDOWN, pygame.KEYDOWN, pygame.KEYUP])
            ui.post_key(kind, rng.choice(keys))
        elif roll < 0.94:
            kind = rng.choice([pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP])
            ui.post(kind, pos=position, button=rng.choice([1, 1, 1, 3]))
        elif roll < 0.995:
            ui.post(pygame.MOUSEWHEEL, y=rng.choice([-1, 1]))
        else:
            ui.app.window.size = rng.randrange(700, 1500), rng.randrange(450, 900)

    for burst in range(80):
        for _ in range(10):
            send_one()
        ui.frames(seconds=0.05)
        if burst % 4 == 0:  # Random switching must not take the test away from its pair.
            ui.bench.open(home)
    ui.bench.open(home)
    history = list(ui.run.history)
    ui.bench.close()
    ui.bench.project = None
    with SavedRun.open(home) as saved:
        kept = saved.run.record[: len(history)]
        assert [(r.results, list(r.edit)) for r in kept] == [
            (r.results, list(r.edit)) for r in history
        ]
