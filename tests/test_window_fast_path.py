"""Frames that are not drawn take the fast path, and nobody can tell."""

import math
import threading

import numpy as np
import pygame
import pytest

from swiftroll.engine.playing.episode import Episode
from swiftroll.ui.activities import warm_up
from swiftroll.ui.activities.views import Banner


def play(ui, frames):
    """One drawn frame that is worth this many, with all the time that it needs."""
    ui.bench.set_speed("16×")
    ui.bench.advance(frames / 16 / ui.playback.episode.game.tick_rate, math.inf)


def living(episode):
    """All that the living see, by player. The dead may or may not have been dropped."""
    rows, courses = episode.alive.nonzero()
    seen = episode.observations[:, rows, courses]
    return episode.frame, episode.players[rows].tolist(), courses.tolist(), seen.tolist()


@pytest.mark.parametrize(("ready", "stepped"), [(True, 1), (False, 16)])
def test_only_the_drawn_frame_is_stepped_once_the_rest_is_compiled(
    window, monkeypatch, ready, stepped
):
    ui, steps, step = window(), [], Episode.step
    monkeypatch.setattr(Episode, "step", lambda *given: steps.append(step(*given)))
    monkeypatch.setattr(warm_up, "is_ready", lambda *_: ready)
    play(ui, 16)
    assert (ui.playback.episode.frame, len(steps)) == (16, stepped)


@pytest.mark.parametrize(
    ("game", "trainer"), [("rapidroll", "ga"), ("rapidroll", "qlearning"), ("towerdefense", "ga")]
)
def test_scrubbing_shows_what_each_frame_was(window, game, trainer):
    settings = {"trainer": trainer, "population": 30, "courses": 1}
    slow, fast = window(game, **settings), window(game, **settings)
    for ui in (slow, fast):
        ui.bench.base.manual = False  # In tower defense, that is a command to replay.
    seen = [living(slow.playback.episode)]
    for _ in range(200):
        slow.bench.step(1)
        seen.append(living(slow.playback.episode))
    for frames in (50, 90, 60):
        play(fast, frames)
    assert living(fast.playback.episode) == seen[200]
    for frame in (0, 1, 77, 140, 141, 199):
        fast.bench.scrub_to(frame)
        assert living(fast.playback.visible) == seen[frame]


def test_a_learners_hurried_frames_are_not_offered_for_scrubbing(window):
    ui = window(trainer="qlearning")
    ui.bench.base.play_unwatched(20, math.inf)
    ui.playback.record()
    ui.bench.step(1)
    assert ui.bench.view().stage.rewindable == (20, 21)


def test_a_followed_player_stops_max_speed_in_the_frame_it_goes_out(window):
    ui = window(max_frames=5000)
    ends = ui.playback.episode.copy().finish()[:, 0]
    player = int(np.argsort(ends)[6])
    ui.bench.follow(player)
    ui.bench.set_speed("Max")
    ui.until(lambda: ui.bench.speed_control.paused)
    assert (ui.playback.episode.frame, ui.playback.focus) == (ends[player], player)


def test_long_work_shows_the_loading_screen_and_answers_quit(window):
    ui, given_up = window(), threading.Event()
    ui.app.loading._give_up = given_up.set

    def banner():
        ui.post(pygame.QUIT)
        return Banner("Compiling…")

    before = pygame.image.tobytes(ui.app.window.get_surface(), "RGB")
    ui.app.loading.run(lambda: given_up.wait(60), banner, 0, ui.app.page.surface)
    assert given_up.is_set()
    assert pygame.image.tobytes(ui.app.window.get_surface(), "RGB") != before
    ui.frames()
    assert not ui.app.running
