"""What a run of a two-sided game adds: it picks the opponents, and trains the other side.

After each generation, a new champion joins its side's pool. Then the other side, if there is one,
plays a generation of its own. The run waits for all this, since it decides whom it meets next.
"""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from swiftroll.engine.plain.match import Match
from swiftroll.engine.playing import courses
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import Policy, frozen
from swiftroll.engine.runs.champion import Champion, in_teams, team_scores
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.history import RivalryState
from swiftroll.engine.runs.league import League, Member
from swiftroll.engine.runs.selection import ChampionSelection
from swiftroll.engine.runs.training import Training
from swiftroll.engine.runs.validation import name_of

FOUNDERS = 3
GAMES_EACH = 4
"""Courses behind each square of the grid."""
Work = Generator[None, float]
"""Work in slices. It is sent the seconds that the next may take."""


class Rivalry:
    def __init__(self, config: Config, start: RivalryState | None) -> None:
        self.rival = start.rival if start else None
        """The other side, as of its last generation."""
        self.league = start.league if start else _founded(config)
        self._work: Work | None = None

    @property
    def busy(self) -> bool:
        return self._work is not None

    @property
    def state(self) -> RivalryState:
        return RivalryState(self.league, self.rival)

    def seated(self, config: Config, champion: Champion | None) -> Config:
        """The settings, with whom to train against and whom to choose a champion against."""
        holder = champion.policy if champion and self.league.rivals is None else None
        return _against(config, self.league.opponents, holder)

    def begin(self, config: Config, generation: int, champion: Champion, cores: Cores) -> None:
        self._work = self._follow_up(config, generation, champion, cores)
        next(self._work)

    def advance(self, seconds: float) -> None:
        assert self._work
        try:
            self._work.send(seconds)
        except StopIteration:
            self._work = None

    def _follow_up(self, config: Config, generation: int, champion: Champion, cores: Cores) -> Work:
        yield
        if champion.generation == generation:
            yield from self._admit(config, champion, as_rival=False)
        if self.league.rivals is not None:
            config = _against(config.for_rival(), self.league.own, None)
            yield from self._train_rival(config, cores)
            assert self.rival and self.rival.champion
            if self.rival.champion.generation == self.rival.generation:
                yield from self._admit(config, self.rival.champion, as_rival=True)

    def _train_rival(self, config: Config, cores: Cores) -> Work:
        before = self.rival
        training = Training(config, before, [])
        play = training.begin(config, cores._replace(workers=None), config.general.courses[-1])
        while not play.over:
            play.advance((yield))
        trained, selection = (
            training.end(play.results()),
            ChampionSelection(before.champion if before else None),
        )
        selection.challenge(trained, Cores(cores.threads))
        while selection.busy:
            selection.advance((yield))
        self.rival = replace(trained.snapshot, champion=selection.champion)

    def _admit(self, config: Config, champion: Champion, *, as_rival: bool) -> Work:
        """Let it into its pool, and play it against each opponent there."""
        if _is_among(champion.policy, self.league.opponents if as_rival else self.league.own):
            return
        new, met = champion.generation, self.league.own if as_rival else self.league.opponents
        setup = replace(config.exam, opponents=tuple(one.policy for one in met))
        first = config.unseen_courses[0] // len(met) * len(met)
        seeds = range(first, first + GAMES_EACH * len(met))
        episode = Episode(setup, in_teams(setup, champion.policy), seeds)
        while episode.living:
            episode.advance(seconds=(yield))
        its, theirs = (
            scores.reshape(GAMES_EACH, -1).mean(axis=0).tolist()
            for scores in (
                team_scores(setup, episode.scores),
                cast(Match, episode.game).opponents_score(),
            )
        )
        results = {}
        for other, own_score, their_score in zip(met, its, theirs, strict=True):
            if not as_rival:
                results[new, other.generation] = own_score
            if as_rival or self.league.rivals is None:
                results[other.generation, new] = their_score
        league = self.league.knowing(results)
        self.league = league.admitting(Member(new, champion.policy), as_rival=as_rival)


def _is_among(policy: Policy, pool: Sequence[Member]) -> bool:
    """An elite may win the title again, and is then no news."""
    return name_of(policy) in {name_of(one.policy) for one in pool}


def _against(config: Config, pool: Sequence[Member], holder: Policy | None) -> Config:
    """The newest comes up in a third of the training. Nobody is judged against its own copy."""
    policies = [one.policy for one in pool]
    judges = [one for one in policies if holder is None or name_of(one) != name_of(holder)]
    return config.against(policies + policies[-1:] * (len(pool) // 2), judges)


def _founded(config: Config) -> League:
    def founders(config: Config) -> tuple[Member, ...]:
        rng = courses.founders_rng(config.general.seed)
        players = frozen(config.trainer_type(config.trainer_settings, config.task, rng).propose())
        rows = range(min(FOUNDERS, len(players)))
        return tuple(Member(row - len(rows) + 1, players.select(np.array([row]))) for row in rows)

    return League(founders(config), founders(config.for_rival()) if config.has_rival else None)
