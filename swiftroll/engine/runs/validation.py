"""Scores some players on the unseen courses, which nobody trains on."""

from concurrent.futures import Future, wait

from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.episode import Episode, play_out
from swiftroll.engine.policy import Policy
from swiftroll.engine.runs.champion import in_teams, team_scores
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.evaluation import Cores


class Validation:
    """Played here a slice of time at once, or whole by a worker."""

    def __init__(self, config: Config, policy: Policy, cores: Cores) -> None:
        self.setup = setup = config.exam
        self.policy = policy
        seeds = config.unseen_courses
        job, workers = (setup, in_teams(setup, policy), seeds), cores.workers_for(setup)
        self._play: Episode | Future[tuple[Floats, int]] = (
            workers.submit(play_out, *job) if workers else Episode(*job, threads=cores.threads)
        )

    @property
    def over(self) -> bool:
        return self._play.over if isinstance(self._play, Episode) else self._play.done()

    @property
    def is_away(self) -> bool:
        """A worker is still at it."""
        return not isinstance(self._play, Episode) and not self.over

    def advance(self, seconds: float) -> None:
        """Play on, or wait for the worker."""
        if isinstance(self._play, Episode):
            self._play.advance(seconds=seconds)
        else:
            wait([self._play], timeout=seconds)

    def means(self) -> Floats:
        """Each player's mean score, once it is over."""
        play = self._play
        scores = play.scores if isinstance(play, Episode) else play.result()[0]
        means: Floats = team_scores(self.setup, scores).mean(axis=1)
        return means
