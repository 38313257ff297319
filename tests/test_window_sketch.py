"""Drawing a rule with the mouse: trying it out, training on it, and going back."""

import math
from pathlib import Path

import pygame
import pytest
from test_window import headless, replayed

import swiftroll
from swiftroll.engine.scene import Sketch
from swiftroll.games.rapidroll import RapidRollScene
from swiftroll.store.archive import Archive
from swiftroll.ui.activities.playing import COUNTDOWN_SECONDS

LOOP = [(500 + 350 * math.cos(step / 6), 520 + 280 * math.sin(step / 6)) for step in range(39)]


def draw(ui, stroke, frames_under_way=1):
    field, zoom = ui.app.stage.field, ui.app.stage.field.width / ui.bench.base.scene.size[0]
    places = [(field.x + x * zoom, field.y + y * zoom) for x, y in stroke]
    ui.post(pygame.MOUSEBUTTONDOWN, pos=places[0], button=pygame.BUTTON_LEFT)
    for place in places:
        ui.post(pygame.MOUSEMOTION, pos=place)
    ui.frames(frames_under_way)
    ui.post(pygame.MOUSEBUTTONUP, pos=places[-1], button=pygame.BUTTON_LEFT)
    ui.frames()


def track_on_stage(ui):
    return ui.playback.episode.setup.rules.track


def test_a_try_out_leaves_the_training_alone(window):
    ui = window("cars")
    ui.click("Draw a track")
    draw(ui, [(400, 400), (450, 420)])
    assert "too small" in ui.message and "Train on it" not in ui.text
    draw(ui, LOOP)
    drawn = track_on_stage(ui)
    assert drawn and ui.bench.messages.current is None
    for key in ("m", "shift+m", "c"):
        ui.key(key)
        ui.playback.age = COUNTDOWN_SECONDS
        ui.key("up", hold=True)
        ui.until(lambda: ui.bench.playing.out)
        assert track_on_stage(ui) == drawn and ui.playback.episode.game.column("crashed", 0).any()
        ui.click("Draw a track")
    ui.until(lambda: ui.playback.episode.over)
    assert "Enter: keep it" in ui.text and ui.run.begin().episode.frame == 0
    ui.key("escape")
    assert not track_on_stage(ui)
    ui.train(2)
    assert ui.run.history[:2] == headless("cars", 2)


def test_a_drawn_track_goes_on_the_record_and_can_be_undone(window):
    ui = window("cars")
    ui.post_key(pygame.KEYDOWN, "d")
    draw(ui, LOOP, frames_under_way=0)
    drawn = track_on_stage(ui)
    ui.key("return")
    ui.until(lambda: ui.bench.base.generation == 2)
    assert track_on_stage(ui) == drawn
    ui.key("shift+d")
    ui.until(lambda: len(ui.run.history) >= 2)
    assert not track_on_stage(ui)
    ui.train(3)
    saved = ui.bench.project.saved
    saved.save()
    edits = [{}, {"rules.track": drawn}, {"rules.track": ()}]
    assert [row.edit for row in ui.run.history[:3]] == edits
    assert [row.results for row in replayed(saved.path)] == [row.results for row in ui.run.history]
    assert Archive(saved.path).config_after(2).setup.rules.track == drawn
    assert not ui.run.champion.setup.rules.track


def test_drawing_in_the_past_forks(window):
    ui = window("cars")
    ui.train(2)
    original = ui.bench.project.saved.path
    ui.bench.rewind(1)
    ui.key("d")
    draw(ui, LOOP)
    ui.click("Train on it")
    assert "branches off" in ui.message and len(ui.message) < 300
    ui.until(lambda: ui.bench.base.generation == 2)
    assert ui.bench.project.saved.path != original and track_on_stage(ui)
    ui.key("ctrl+s")
    assert str(list(track_on_stage(ui))) in Path(ui.bench.project.editor.source.path).read_text()


def test_a_watched_champion_meets_a_drawn_track(window):
    ui = window("cars")
    ui.bench.close()
    ui.bench.project = None
    ui.bench.watch(swiftroll.load("cars"), 0)
    ui.key("d")
    draw(ui, LOOP)
    ui.click("Keep it")
    ui.key("4")
    ui.until(lambda: ui.playback.episode.over)
    assert track_on_stage(ui) and ui.playback.episode.scores[0, 0] > 2


@pytest.mark.parametrize("key", ["d", "shift+d"])
def test_a_game_with_nothing_to_draw_says_so(window, key):
    ui = window()
    ui.key(key)
    assert "draw" in ui.message and ui.bench.activity is ui.bench.base


def test_any_scene_can_offer_a_rule_and_strokes_add_up(window, monkeypatch):
    for name, part in {
        "sketch": Sketch("paddle_width", "Widen paddles", "Click.", "Usual paddles"),
        "draw_stroke": lambda self, canvas, stroke: None,
        "sketched": lambda self, stroke: self.rules.paddle_width + 10 * len(stroke),
    }.items():
        monkeypatch.setattr(RapidRollScene, name, part, raising=False)
    ui = window()
    ui.click("Widen paddles")
    draw(ui, [(300, 600)])
    draw(ui, [(300, 600), (400, 600)])
    ui.click("Train on it")
    assert ui.run.upcoming.setup.rules.paddle_width == 230
