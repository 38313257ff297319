"""Champions race on one course, each by its name. Training waits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from swiftroll.engine.game import Command
from swiftroll.engine.heredity import distinct_colours
from swiftroll.engine.playing.courses import PUBLIC_COURSES
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.policy import Policy
from swiftroll.engine.runs.champion import in_teams
from swiftroll.errors import UserError
from swiftroll.ui.activities.base import Activity
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.views import Banner, Racer, StageView, Standing

MAX_RACERS = 60


class Lineup(Activity):
    """Racers may sense the world in different ways, so each plays a game of its own.

    The game on stage holds them all, and only repeats their actions.
    """

    def __init__(self, context: Context, racers: Sequence[Racer], course: int) -> None:
        if len(racers) > MAX_RACERS:
            raise UserError(f"A race has room for {MAX_RACERS} champions. `eval` ranks any number.")
        self.racers, self._team = list(racers), racers[0].setup.team_size
        self._colours = distinct_colours(np.arange(len(racers)))
        self._own: list[Playback] = []
        super().__init__(context, self._set_up(course))

    def _set_up(self, course: int) -> Playback:
        def playback(setup: GameSetup, policy: Policy, blind: Sequence[int] = ()) -> Playback:
            episode = Episode(setup, in_teams(setup, policy), [course], blind=blind)
            colours = self._colours[: len(policy)].repeat(self._team, axis=0)
            shown = Playback(episode, colours, np.ones(len(colours), bool))
            shown.rewind = None
            return shown

        first = self.racers[0]
        self._own = [playback(racer.setup, racer.policy, racer.blind) for racer in self.racers]
        return playback(first.setup, first.policy.select(np.zeros(len(self.racers), int)))

    @property
    def course(self) -> int:
        return self.playback.episode.seeds[0]

    def again(self) -> None:
        self.playback = self._set_up(self.course)

    def skip(self) -> None:
        self.playback = self._set_up((self.course + 1) % PUBLIC_COURSES)

    def play_frame(self) -> None:
        stage = self.playback.episode
        actions = stage.setup.action_space.idle(*stage.alive.shape)
        for place, own in enumerate(self._own):
            if own.episode.living:
                own.episode.step()
                if (row := stage.row_of(place * self._team)) is not None:
                    actions[..., row : row + self._team, :] = own.episode.actions
        stage.step(actions)

    def is_warmed_up(self) -> bool:
        return False  # There is no fast path for unlike players.

    def command(self, command: Command) -> None:
        """Nobody may tip a race."""

    @property
    def person_playing(self) -> bool:
        return False

    def in_focus(self) -> Racer | None:
        return self.racers[self.playback.focus // self._team]

    def standings(self) -> list[Standing]:
        """The best first."""
        standings = []
        for place, (racer, own) in enumerate(zip(self.racers, self._own, strict=True)):
            episode, colour = own.episode, tuple(self._colours[place].tolist())
            scores = episode.scores
            if episode.living:
                scores = np.where(np.isnan(scores), episode.game.score(), scores)
            player = place * self._team
            standings.append(
                Standing(racer.name, player, colour, float(scores.mean()), episode.over)
            )
        return sorted(standings, key=lambda standing: (-standing.score, standing.is_out))

    def banner(self) -> Banner | None:
        if not self.finished:
            return None
        first, *rest = self.standings()
        is_draw = bool(rest) and rest[0].score == first.score
        headline = "A draw" if is_draw else f"First: {first.name}"
        return Banner(headline, ("N: the next course", "R: this one again", "Esc: end the race"))

    def view(self) -> StageView:
        place, seat = divmod(self.playback.focus, self._team)
        own = self._own[place]
        own.focus = seat
        view = super().view()
        return replace(
            view,
            crowd=replace(view.crowd, advise=own.crowd().advise),
            focus_name=self.racers[place].name,
            brain=own.brain(),
            standings=self.standings(),
            tiles=[],
            plot=None,
            sketch=None,
        )
