"""swiftroll's side of the speed benchmarks."""

import time

from benchmarks import workload
from benchmarks.common import config_of
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.workers import cores
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.run import Run


def steps_per_second(courses: int, threads: int) -> float:
    """Whole plays of a first generation, with the setting up and sharing out of each."""
    config = config_of("rapidroll", {"max_frames": workload.ALL_ALIVE})
    policy = Run(config).trainer.propose()

    def play() -> int:
        episode = Episode(config.setup, policy, range(courses), threads=threads)
        episode.finish()
        return episode.steps

    return workload.steps_per_second(play)


def generations_to_goal(seed: int, limit: float) -> int | None:
    """Train for at most `limit` seconds, and hold each new champion against the goal.

    A run repeats exactly, so the command can then be timed to that generation, undisturbed.
    """
    run = Run(config_of("rapidroll", {"seed": seed}))
    run.cores = Cores(cores())
    deadline = time.perf_counter() + limit
    while time.perf_counter() < deadline:
        run.run_to(generation := len(run.history) + 1)
        champion = run.champion
        assert champion
        is_new = champion.generation == generation and champion.score >= workload.WORTH_JUDGING
        if is_new and champion.evaluate(workload.GOAL_COURSES).mean() >= workload.GOAL:
            return generation
    return None
