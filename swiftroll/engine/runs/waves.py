"""A campaign on top of a run: a person plays a wave, and then the learners train on what they saw.

A wave is played on the side. All that the run hears of it is an edit, so the run replays.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from swiftroll.engine.campaign import Campaign
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.playing import courses
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.runs.champion import Champion, in_teams
from swiftroll.engine.runs.run import Run

SAMPLE_COURSES = range(6)
"""Those on which a champion's habits are measured."""


class Waves:
    def __init__(
        self, run: Run, campaign: Campaign, edit: Callable[[dict[str, Any]], object]
    ) -> None:
        """`edit` changes the run's settings."""
        self.run, self.campaign, self._edit = run, campaign, edit
        self.champion: Champion | None = None
        """That of the last wave."""
        self._first = len(run.history)
        self._last = self._first if run.champion else campaign.generations

    @property
    def progress(self) -> float:
        """Of the training before the coming wave, from 0 to 1."""
        done, wanted = len(self.run.history) - self._first, self._last - self._first
        return min(done / wanted, 1) if wanted else 1

    def train(self, seconds: float) -> None:
        if self.run.validating:
            self.run.validate(seconds)
        elif self.progress < 1:
            self.run.play(seconds=seconds)

    def news(self) -> list[str]:
        """Both champions meet the same model of the person, so any difference is their own."""
        new, old = self.run.champion, self.champion
        if not (new and old):
            return []
        return self.campaign.news(_worlds(replace(old, setup=new.setup)), _worlds(new))

    def begin_wave(self, champion: Champion | None = None) -> Episode:
        """Against the run's champion, unless another is given."""
        self.champion = champion or self.run.champion
        assert self.champion
        setup = self.run.config.setup
        rules = setup.kind.Rules.read(dict(setup.rules) | dict(self.campaign.rules()), "rules.")
        # One world is quick enough as Python, and other rules would have to be translated anew.
        setup = replace(setup, rules=rules, compile=False)
        number = self.run.config.general.seed * 1000 + self.campaign.wave
        return Episode(
            setup, in_teams(setup, self.champion.policy), [number % courses.PUBLIC_COURSES]
        )

    def watch(self, episode: Episode) -> None:
        self.campaign.watch(cast(PlainBatch, episode.game).world(0, 0))

    def end_wave(self, episode: Episode) -> None:
        model = self.campaign.end_wave(cast(PlainBatch, episode.game).world(0, 0))
        self._edit({f"rules.{rule}": value for rule, value in model.items()})
        self._first = len(self.run.history)
        self._last = self._first + self.campaign.generations


def _worlds(champion: Champion) -> list[Any]:
    episode = champion.episode(SAMPLE_COURSES)
    episode.finish()
    game = cast(PlainBatch, episode.game)
    return [game.world(0, course) for course in range(len(SAMPLE_COURSES))]
