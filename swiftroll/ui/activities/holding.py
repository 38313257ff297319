"""A person holds out wave after wave, and between two waves the learners train on their habits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from swiftroll.engine.campaign import Campaign
from swiftroll.engine.runs.waves import Waves
from swiftroll.engine.trainer import LearnsAsItPlays
from swiftroll.store import bests
from swiftroll.ui.activities import warm_up
from swiftroll.ui.activities.base import COUNTDOWN_SECONDS, new_scene
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.playing import AGAIN, Playing
from swiftroll.ui.activities.training import Training
from swiftroll.ui.activities.views import Banner, Option, StageView, Tile

SLICE = 0.004


class Holding(Playing):
    def __init__(
        self,
        context: Context,
        training: Training,
        new_campaign: Callable[[], Campaign],
        edit: Callable[[dict[str, Any]], object],
    ) -> None:
        self._run, self._new_campaign, self._edit = training.run, new_campaign, edit
        self._begin()
        # Until there is a champion, the stage stands still on the generation in play.
        super().__init__(context, partial(_standing_still, training.playback))

    def _begin(self) -> None:
        self.waves = Waves(self._run, self._new_campaign(), self._edit)
        self._config = self._run.upcoming
        self._is_between, self._needs_choice = True, False
        self._news: list[str] | None = None

    def again(self) -> None:
        self._result = None
        self._begin()

    @property
    def options(self) -> list[Option]:
        if self._news is None or not self._needs_choice:
            return []
        offers = self.waves.campaign.offers()
        return [Option(*offer, partial(self._choose, at)) for at, offer in enumerate(offers)]

    def _choose(self, offer: int) -> None:
        if self._needs_choice:
            self.waves.campaign.accept(offer)
            self._needs_choice = False

    @property
    def speed(self) -> float:
        return 0 if self._is_between else super().speed

    def advance(self, seconds: float, deadline: float) -> None:
        if self._is_between and not self.out:
            self._train(deadline)
        else:
            super().advance(seconds, deadline)

    def _train(self, deadline: float) -> None:
        waves, config = self.waves, self._config
        policy = self._run.champion.policy if self._run.champion else self._run.begin().policy
        # New rules are translated on the side, or the picture would stand still meanwhile.
        learns = isinstance(self._run.trainer, LearnsAsItPlays)
        if not warm_up.is_ready(config.setup, policy) or (
            learns and not warm_up.is_ready_to_learn(config)
        ):
            return
        while waves.progress < 1 and (seconds := deadline - perf_counter()) > 0:
            waves.train(min(seconds, SLICE))
        if waves.progress < 1:
            return
        if self._news is None:
            self._news = waves.news()
        elif not self._needs_choice:
            self._begin_wave()

    def _begin_wave(self) -> None:
        episode = self.waves.begin_wave()
        players = len(episode.players)
        self.playback = Playback(episode, np.zeros((players, 3), np.uint8), np.ones(players, bool))
        self.playback.rewind = None  # What has been shot stays shot.
        self.playback.age = 0 if self.waves.campaign.wave == 1 else COUNTDOWN_SECONDS * 2 / 3
        self.scene, self._is_between = new_scene(episode.setup), False

    def play_frame(self) -> None:
        if not self._is_between:
            self.playback.episode.step()
            self.waves.watch(self.playback.episode)

    def step(self) -> None:
        if not self._is_between:
            super().step()

    def wrap_up(self) -> bool:
        campaign = self.waves.campaign
        self.waves.end_wave(self.playback.episode)
        self._config = self._run.upcoming
        self._is_between, self._needs_choice, self._news = True, True, None
        # After every wave, so that leaving early loses no record.
        setup = replace(self._run.config.setup, rules=campaign.ranked_under())
        best = bests.enter(setup, campaign.points, max, "campaign")
        if campaign.is_lost:
            lines = f"The tower fell in wave {campaign.wave}", f"Personal best: {best:,.0f}", *AGAIN
            self._result = Banner(f"Score: {campaign.points:,}", lines)
        return False

    def banner(self) -> Banner | None:
        wave = self.waves.campaign.wave
        if self.out or not self._is_between:
            return super().banner()
        headline = f"Wave {wave - 1} is held" if wave > 1 else "The enemy gathers"
        if self._news is None:
            said = "They are training on how you shoot." if wave > 1 else self.scene.hint
            return Banner(headline, (said,), self.waves.progress)
        return Banner(headline, tuple(self._news), options=self.options)

    def view(self) -> StageView:
        view, campaign = super().view(), self.waves.campaign
        own = [Tile(("Wave",), f"{campaign.wave}"), Tile(("Score",), f"{campaign.points:,}")]
        return replace(view, tiles=[*own, *view.tiles])


def _standing_still(source: Playback) -> Playback:
    return Playback(source.episode.copy(), source.colours, source.veterans)
