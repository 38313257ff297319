"""Scores some players on the unseen courses, which nobody trains on."""

import hashlib
import os
import pickle
from concurrent.futures import Future, wait

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.episode import Results, play_out
from swiftroll.engine.playing.shares import SharedPlay, fairly
from swiftroll.engine.policy import Policy, Storable
from swiftroll.engine.runs.champion import in_teams, team_scores
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.evaluation import Cores


class Validation:
    """Played here a slice of time at once, or by a worker. A task is shared among them all."""

    def __init__(
        self, config: Config, policy: Policy, cores: Cores, known: dict[bytes, float]
    ) -> None:
        """Players whose score is `known` do not play again. The others' scores are added to it."""
        self.setup = setup = config.exam
        self.policy = policy
        self.steps = 0
        """The frames that it took, once `means` has been asked for."""
        self._known = known
        self._names = [name_of(policy.select(np.array([row]))) for row in range(len(policy))]
        self._new = {name: row for row, name in enumerate(self._names) if name not in known}
        self._play: SharedPlay | Future[Results] | None = None
        if self._new:
            team = in_teams(setup, policy.select(np.array(list(self._new.values()))))
            seeds, workers = config.unseen_courses, cores.workers_for(setup)
            if workers and not setup.most_plays:
                self._play = workers.submit(play_out, setup, team, seeds)
            else:
                shares = fairly(setup, len(team), len(seeds), workers)
                self._play = SharedPlay(setup, team, seeds, shares, workers, cores.threads)

    @property
    def over(self) -> bool:
        play = self._play
        return play is None or (play.over if isinstance(play, SharedPlay) else play.done())

    @property
    def is_away(self) -> bool:
        """Only the workers are still at it."""
        here = isinstance(self._play, SharedPlay) and self._play.is_busy_here
        return not here and not self.over

    def advance(self, seconds: float) -> None:
        """Play on, or wait for the workers."""
        if isinstance(self._play, SharedPlay):
            self._play.advance(seconds)
        elif self._play:
            wait([self._play], timeout=seconds)

    def means(self) -> Floats:
        """Each player's mean score, once it is over."""
        if play := self._play:
            scores, _, self.steps = (
                play.results() if isinstance(play, SharedPlay) else play.result()
            )
            means = team_scores(self.setup, scores).mean(axis=1)
            self._known.update(zip(self._new, means.tolist(), strict=True))
        return np.array([self._known[name] for name in self._names])


def name_of(player: Policy) -> bytes:
    """The same for two players only if they play alike."""
    if not isinstance(player, Storable):
        return os.urandom(16)
    return hashlib.sha256(pickle.dumps(player.to_data())).digest()
