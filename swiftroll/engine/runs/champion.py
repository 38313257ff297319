"""The best player of a run, with all that it needs to play alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.courses import public_courses
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.shares import Prepare, play_task
from swiftroll.engine.playing.workers import cores
from swiftroll.engine.policy import Policy
from swiftroll.errors import UserError

MAX_EVAL_COURSES = 100_000
EVAL_BATCH = 1000


def check_course_count(courses: int) -> None:
    if not 1 <= courses <= MAX_EVAL_COURSES:
        raise UserError(f"The number of courses must be from 1 to {MAX_EVAL_COURSES:,}.")


def in_teams(setup: GameSetup, policy: Policy) -> Policy:
    """Each player copied into every place of a world of its own."""
    return policy.select(np.repeat(np.arange(len(policy)), setup.team_size))


def team_scores(setup: GameSetup, scores: Floats) -> Floats:
    """The scores of `in_teams`, as (players, courses) again."""
    teams = scores.reshape(-1, setup.team_size, scores.shape[1])
    # Summed place by place: numpy's own order would depend on the number of courses.
    return np.asarray(sum(teams[:, place] for place in range(setup.team_size)) / setup.team_size)


@dataclass(frozen=True)
class Champion:
    setup: GameSetup
    policy: Policy
    colour: tuple[int, int, int]
    trainer: str
    generation: int
    score: float
    """Its mean on the unseen courses that chose it."""
    code: str = ""
    """The fingerprint of the game's code in which it earned that score, if it is known."""

    def episode(self, seeds: Sequence[int], threads: int = 1) -> Episode:
        return Episode(self.setup, in_teams(self.setup, self.policy), seeds, threads=threads)

    def evaluate(self, courses: int = 100, seed: int = 0, prepare: Prepare | None = None) -> Floats:
        """Its score on each of the courses numbered from `seed`. No run trains on those.

        With a way to `prepare` workers, a slow task is shared among the cores.
        """
        check_course_count(courses)
        seeds = public_courses(seed, courses)
        if self.setup.most_plays:
            return play_task(self.setup, self.policy, seeds, prepare).ravel()
        batches = [seeds[start : start + EVAL_BATCH] for start in range(0, courses, EVAL_BATCH)]
        return np.concatenate(
            [team_scores(self.setup, self.episode(batch, cores()).finish())[0] for batch in batches]
        )
