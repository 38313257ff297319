"""The test that chooses the champion: a generation's best, on courses nobody trains on."""

from collections.abc import Sequence
from concurrent.futures import Future, wait

from swiftroll.engine.arrays import Floats
from swiftroll.engine.champion import in_teams, team_scores
from swiftroll.engine.episode import Episode, play_out
from swiftroll.engine.game import GameSetup
from swiftroll.engine.policy import Policy
from swiftroll.engine.workers import Workers


class Trial:
    """Played here a frame at a time, or all at once by a worker."""

    def __init__(
        self, setup: GameSetup, policy: Policy, seeds: Sequence[int], workers: Workers | None
    ) -> None:
        self.setup = setup
        self.policy = policy
        job = (setup, in_teams(setup, policy), seeds)
        self._play: Episode | Future[tuple[Floats, int]] = (
            workers.submit(play_out, *job) if workers and workers.ready else Episode(*job)
        )

    @property
    def over(self) -> bool:
        return self._play.over if isinstance(self._play, Episode) else self._play.done()

    @property
    def local(self) -> bool:
        return isinstance(self._play, Episode)

    def step(self) -> None:
        """Play a frame, or wait a moment for the worker."""
        if isinstance(self._play, Episode):
            self._play.step()
        else:
            wait([self._play], timeout=0.02)

    def means(self) -> Floats:
        """Each player's mean score, once it is over."""
        play = self._play
        scores = play.scores if isinstance(play, Episode) else play.result()[0]
        means: Floats = team_scores(self.setup, scores).mean(axis=1)
        return means
