"""A person plays, on a copy of the game. Training waits, and never hears of it."""

import math
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import frozen
from swiftroll.engine.runs.champion import Champion, in_teams
from swiftroll.engine.scene import YELLOW
from swiftroll.store import bests
from swiftroll.ui.activities import warm_up, watching
from swiftroll.ui.activities.base import COUNTDOWN_SECONDS, Activity
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.views import Banner

MAX_GHOSTS = 250
AGAIN = ("Enter: go again", "M: stop playing")


def among_ghosts(source: Playback) -> Callable[[], Playback]:
    """Sets up the course on stage from its start, with the person beside the population."""
    rows = np.append(np.arange(min(len(source.population), MAX_GHOSTS)), 0)
    policy = frozen(source.population).select(rows)
    seed = source.episode.seeds[source.course]

    def new_go() -> Playback:
        episode = Episode(source.episode.setup, policy, [seed])
        return Playback(episode, source.colours[rows], source.veterans[rows], human=len(rows) - 1)

    return new_go


def takeover(source: Playback) -> Callable[[], Playback]:
    """Sets up the present moment, with the person in the focus's place."""
    moment, player, course = source.visible.copy(), source.focus, source.course

    def new_go() -> Playback:
        playback = Playback(moment.copy(), source.colours, source.veterans, human=player)
        playback.course = course
        return playback

    return new_go


class Playing(Activity):
    """`new_go` sets the game up afresh for each go."""

    def __init__(self, context: Context, new_go: Callable[[], Playback]) -> None:
        super().__init__(context, new_go())
        self.new_go = new_go
        self.manual = True
        self._result: Banner | None = None
        self._ranked = not self.playback.episode.frame
        """Only a go from the start can be a personal best."""

    def again(self) -> None:
        self.playback, self._result = self.new_go(), None

    @property
    def person_playing(self) -> bool:
        return True

    @property
    def speed(self) -> float:
        undecided = self.scene.takes_turns and not self.context.player_input.has_presses
        waiting = self.playback.age < COUNTDOWN_SECONDS or self.out
        waiting |= undecided and not self.finished
        return 0 if waiting or self.context.speed_control.paused else 1

    @property
    def out(self) -> bool:
        return self._result is not None

    @property
    def finished(self) -> bool:
        playback = self.playback
        if playback.human is None:
            return playback.episode.over
        return not math.isnan(playback.episode.scores[playback.human, playback.course])

    def advance(self, seconds: float, deadline: float) -> None:
        if self.playback.age < COUNTDOWN_SECONDS and not self.context.speed_control.paused:
            self.playback.age += seconds
            self.context.player_input.take()
        if self.speed and self.playback.scrubbed:
            # A scene reads the keys against what it last drew, so the present is drawn first.
            self.playback.scrubbed = None
            return
        super().advance(seconds, deadline)

    def play_frame(self) -> None:
        playback = self.playback
        actions = playback.episode.choose()
        if playback.human is not None:
            row = playback.episode.row_of(playback.human)
            wanted = self.scene.action(self.context.player_input.take())
            actions[..., row, playback.course] = playback.episode.setup.action_space.nearest(wanted)
        playback.episode.step(actions)

    def wrap_up(self) -> bool:
        self._result = self.result()
        if self.playback.human is not None:
            self.context.sound.play("out")
            self.playback.scrub_to(self.playback.episode.frame - 1)
        return False

    @property
    def score(self) -> float:
        return float(self.playback.episode.scores[self.playback.human, self.playback.course])

    def result(self) -> Banner:
        playback = self.playback
        others = np.delete(playback.episode.scores[:, playback.course], playback.focus)
        beaten = f"You beat {(others < self.score).sum():,} of {len(others):,}"
        return Banner(f"You: {figure(self.score)}", (beaten, *self.best(self.score), *AGAIN))

    def best(self, score: float, better: Callable[[float, float], float] = max) -> list[str]:
        if not self._ranked:
            return []
        return [f"Personal best: {figure(bests.enter(self.playback.episode.setup, score, better))}"]

    def banner(self) -> Banner | None:
        joins = self.playback.human is not None and self.scene.joining_hint
        return self._result or self.countdown(joins or self.scene.hint)


class Race(Playing):
    """Beside the champion's ghost, or against its team where the person is the opponent."""

    racing = True

    def __init__(
        self, context: Context, champion: Champion, course: int, *, opponent: bool
    ) -> None:
        def new_go() -> Playback:
            if opponent:
                return watching.playback_of(champion, course)
            episode = Episode(champion.setup, champion.policy.select(np.zeros(2, int)), [course])
            colours = np.array([champion.colour, YELLOW], np.uint8)
            return Playback(episode, colours, np.zeros(2, bool), human=1)

        super().__init__(context, new_go)
        self._rival = champion.episode([course])
        """The champion's own play, run ahead on the side so that its score is ready."""

    def spare_time(self, deadline: float) -> None:
        rival = self._rival
        while rival.living and not self.scene.opponent:
            if warm_up.is_ready(rival.setup, rival.policy):
                rival.advance(seconds=deadline - perf_counter())
            else:
                rival.step()
            if perf_counter() > deadline:
                break

    def wrap_up(self) -> bool:
        return (self.scene.opponent or self._rival.over) and super().wrap_up()

    def result(self) -> Banner:
        if self.scene.opponent:
            theirs, unit = watching.score_of(self.playback), self.playback.episode.setup.kind.unit
            verdict = self.scene.verdict(self.playback.episode.game, self.playback.crowd())
            held = f"You held the champion to {figure(theirs)} {unit}"
            return Banner(verdict or "Finished", (held, *self.best(theirs, min), *AGAIN))
        yours, theirs = self.score, float(self._rival.scores[0, 0])
        winner = (
            "You win" if yours > theirs else "The champion wins" if theirs > yours else "A draw"
        )
        scores = f"You {figure(yours)}, champion {figure(theirs)}"
        return Banner(winner, (scores, *self.best(yours), *AGAIN))


class Joining(Playing):
    """The person takes a place on the champion's side, against the other side's latest champion.

    Where a population plays itself, that is the champion.
    """

    racing = True

    def __init__(self, context: Context, champion: Champion, course: int) -> None:
        setup = champion.setup
        latest = (champion.policy,) if len(setup.sides) == 1 else setup.opponents[-1:]
        setup = replace(setup, opponents=latest)

        def new_go() -> Playback:
            episode = Episode(setup, in_teams(setup, champion.policy), [course])
            colours = np.tile(np.array(YELLOW, np.uint8), (setup.team_size, 1))
            return Playback(episode, colours, np.zeros(len(colours), bool), human=0)

        super().__init__(context, new_go)

    def result(self) -> Banner:
        unit = self.playback.episode.setup.kind.unit
        return Banner(f"You: {figure(self.score)} {unit}", AGAIN)
