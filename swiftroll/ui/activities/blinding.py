"""What a sense is worth: one player's score with and without it, played on the side."""

from time import perf_counter

import numpy as np

from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import frozen
from swiftroll.engine.runs.champion import in_teams
from swiftroll.ui.activities.playback import Playback

COURSES = 8


class Blinding:
    def __init__(self, playback: Playback, row: int, inputs: frozenset[int]) -> None:
        self.inputs = inputs
        self.player = playback.focus
        setup = playback.episode.setup.for_exam()
        policy = in_teams(setup, frozen(playback.visible.policy).select(np.array([row])))
        self._seeing = Episode(setup, policy, range(COURSES))
        self._blind = Episode(setup, policy, range(COURSES), blind=sorted(inputs))

    def work(self, deadline: float) -> None:
        for episode in (self._blind, self._seeing):
            while episode.living:
                episode.advance(seconds=deadline - perf_counter())
                if perf_counter() > deadline:
                    return

    @property
    def scores(self) -> tuple[float, float] | None:
        """The mean with every sense, and the mean when blinded, once both are known."""
        if self._seeing.living or self._blind.living:
            return None
        return float(self._seeing.scores.mean()), float(self._blind.scores.mean())
