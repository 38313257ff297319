"""A short play of a game's new code, so that most mistakes show before the run is touched."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from time import monotonic
from types import FrameType
from typing import Any

import numpy as np

from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import frozen
from swiftroll.engine.runs.config import Config
from swiftroll.engine.scene import Controls
from swiftroll.ui.activities.base import new_scene
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.canvas import render

PLAYERS = 4
FRAMES = 300
DRAW_EVERY = 50
SECONDS = 0.5
ENDLESS_SECONDS = 10.0


def play_briefly(config: Config) -> None:
    """Play at random as plain Python, and draw. Raises whatever the game raises."""
    rng = np.random.default_rng(0)
    setup = replace(config.setup, compile=False)
    policy = frozen(config.trainer_type(config.trainer_settings, config.task, rng).propose())
    players = max(PLAYERS, setup.team_size)
    episode = Episode(setup, policy.select(np.zeros(players, int)), [0])
    playback = Playback(episode, np.zeros((players, 3), np.uint8), np.ones(players, bool))
    scene, deadline = new_scene(setup), monotonic() + SECONDS
    _ = setup.ceiling, setup.action_space.nearest(scene.action(Controls()))
    while True:
        last = episode.over or episode.frame >= FRAMES or monotonic() > deadline
        if last or episode.frame % DRAW_EVERY == 0:
            playback.find_leader(scene)
            render(scene, episode.game, playback.crowd(), 300)
            for describe in (scene.tiles, scene.plot, scene.verdict, scene.cues):
                describe(episode.game, playback.crowd())
        if last:
            episode.game.score()
            return
        episode.step(episode.setup.action_space.random(rng, *episode.alive.shape))


@contextmanager
def time_limit(file: Path) -> Iterator[None]:
    """Raise TimeoutError from the line of `file` that is still running when time is up."""
    deadline, name, before = monotonic() + ENDLESS_SECONDS, str(file), sys.gettrace()

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != name:
            return None
        frame.f_trace_opcodes = True  # `while True: pass` never comes to a new line.
        if monotonic() > deadline:
            raise TimeoutError(f"it has run for {ENDLESS_SECONDS:g} s. Is this loop endless?")
        return trace

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)
