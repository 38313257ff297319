"""A person plays, on a copy of the game. Training waits, and never hears of it."""

import math
from collections.abc import Callable
from time import perf_counter

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import Policy, frozen
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.scene import YELLOW
from swiftroll.store import bests
from swiftroll.ui.activities import watching
from swiftroll.ui.activities.base import Activity, Banner, Room
from swiftroll.ui.show import Show

COUNTDOWN_SECONDS = 2.1
MAX_GHOSTS = 250
AGAIN = ("Enter: go again", "M: stop playing")


def among_ghosts(source: Show, population: Policy) -> Callable[[], Show]:
    """Deals the course on stage from its start, with the person beside the population."""
    rows = np.append(np.arange(min(len(population), MAX_GHOSTS)), 0)
    policy = frozen(population).select(rows)
    seed = source.episode.seeds[source.course]

    def deal() -> Show:
        episode = Episode(source.episode.setup, policy, [seed])
        return Show(episode, source.colours[rows], source.veterans[rows], human=len(rows) - 1)

    return deal


def takeover(source: Show) -> Callable[[], Show]:
    """Deals the present moment again and again, with the person in the focus's place."""
    moment, player, course = source.visible.copy(), source.focus, source.course

    def deal() -> Show:
        show = Show(moment.copy(), source.colours, source.veterans, human=player)
        show.course = course
        return show

    return deal


class Playing(Activity):
    """`deal` makes the show afresh for each go."""

    def __init__(self, room: Room, deal: Callable[[], Show]) -> None:
        super().__init__(room, deal())
        self.deal = deal
        self.manual = True
        self._result: Banner | None = None
        self._ranked = not self.show.episode.frame
        """Only a go from the start can be a personal best."""

    def again(self) -> None:
        self.show, self._result = self.deal(), None

    @property
    def person_playing(self) -> bool:
        return True

    @property
    def speed(self) -> float:
        return 0 if self.room.pace.paused or self.show.age < COUNTDOWN_SECONDS or self.out else 1

    @property
    def out(self) -> bool:
        return self._result is not None

    @property
    def finished(self) -> bool:
        show = self.show
        if show.human is None:
            return show.episode.over
        return not math.isnan(show.episode.scores[show.human, show.course])

    def advance(self, seconds: float, deadline: float) -> None:
        if self.show.age < COUNTDOWN_SECONDS and not self.room.pace.paused:
            self.show.age += seconds
            self.room.hands.take()
        super().advance(seconds, deadline)

    def play_frame(self) -> None:
        show = self.show
        actions = show.episode.choose()
        if show.human is not None:
            row = show.episode.row_of(show.human)
            actions[row, show.course] = self.scene.action(self.room.hands.take())
        show.episode.step(actions)

    def wrap_up(self) -> bool:
        self._result = self.result()
        if self.show.human is not None:
            self.room.sound.play("out")
            self.show.scrub_to(self.show.episode.frame - 1)
        return False

    @property
    def score(self) -> float:
        return float(self.show.episode.scores[self.show.human, self.show.course])

    def result(self) -> Banner:
        others = np.delete(self.show.episode.scores[:, self.show.course], self.show.focus)
        beaten = f"You outlasted {(others < self.score).sum():,} of {len(others):,}"
        return Banner(f"You: {figure(self.score)}", (beaten, *self.best(self.score), *AGAIN))

    def best(self, score: float, better: Callable[[float, float], float] = max) -> list[str]:
        if not self._ranked:
            return []
        return [f"Personal best: {figure(bests.enter(self.show.episode.setup, score, better))}"]

    def banner(self) -> Banner | None:
        left = COUNTDOWN_SECONDS - self.show.age
        if left > 0:
            return Banner(str(math.ceil(3 * left / COUNTDOWN_SECONDS)), (self.scene.hint,))
        return self._result


class Race(Playing):
    """Beside the champion's ghost, or against its team where the person is the opponent."""

    def __init__(self, room: Room, champion: Champion, course: int, *, opponent: bool) -> None:
        def deal() -> Show:
            if opponent:
                return watching.show_of(champion, course)
            episode = Episode(champion.setup, champion.policy.select(np.zeros(2, int)), [course])
            colours = np.array([champion.colour, YELLOW], np.uint8)
            return Show(episode, colours, np.zeros(2, bool), human=1)

        super().__init__(room, deal)
        self._rival = champion.episode([course])
        """The champion's own play, run ahead on the side so that its score is ready."""

    def spare_time(self, deadline: float) -> None:
        while self._rival.living and not self.scene.opponent:
            self._rival.step()
            if perf_counter() > deadline:
                break

    def wrap_up(self) -> bool:
        return (self.scene.opponent or self._rival.over) and super().wrap_up()

    def result(self) -> Banner:
        if self.scene.opponent:
            theirs, unit = watching.score_of(self.show), self.show.episode.setup.kind.unit
            verdict = self.scene.verdict(self.show.episode.game, self.show.view())
            held = f"You held the champion to {figure(theirs)} {unit}"
            return Banner(verdict or "Finished", (held, *self.best(theirs, min), *AGAIN))
        yours, theirs = self.score, float(self._rival.scores[0, 0])
        winner = (
            "You win" if yours > theirs else "The champion wins" if theirs > yours else "A draw"
        )
        scores = f"You {figure(yours)}, champion {figure(theirs)}"
        return Banner(winner, (scores, *self.best(yours), *AGAIN))
