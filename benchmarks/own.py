"""swiftroll's side of the speed benchmarks."""

import time
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import workload
from benchmarks.common import config_of, cores
from swiftroll import registry
from swiftroll.engine.network import ForwardPass
from swiftroll.engine.playing.workers import Workers
from swiftroll.engine.runs.evaluation import Heat
from swiftroll.engine.runs.run import Run

FIRST_GOAL = 3000


class Milestones(NamedTuple):
    """The generations after which the champion first met each goal, if it did."""

    first_goal: int | None
    goal: int | None


def started_workers(stack: ExitStack, processes: int) -> Workers | None:
    """`processes` counts this one too. Each gets one BLAS thread, as under the command."""
    stack.enter_context(threadpool_limits(1))
    if processes == 1:
        return None
    workers = stack.enter_context(Workers(processes - 1, registry.reloader()))
    while not workers.ready:
        time.sleep(0.05)
    return workers


def steps_per_second(courses: int, processes: int) -> float:
    """Whole plays of a first generation, with the setting up and sharing out of each."""
    config = config_of("rapidroll", {"max_frames": workload.ALL_ALIVE})
    trainer = Run(config).trainer
    policy = trainer.propose()
    with ExitStack() as stack:
        workers = started_workers(stack, processes)

        def play() -> int:
            heat = Heat(config.setup, policy, range(courses), trainer, workers)
            heat.episode.finish()
            while not (results := heat.collect()):
                pass
            return results[1]

        return workload.steps_per_second(play)


def forward_passes_per_second(courses: int) -> float:
    """The networks alone, with no game, on one core."""
    task, rng = config_of("rapidroll", {}).task, np.random.default_rng(0)
    weights = task.network.draw(rng, task.population, task.architecture.weight_count)
    observations = rng.standard_normal((len(task.inputs), task.population, courses), np.float32)
    forward = ForwardPass(task.architecture, weights, courses, standard=False)
    with threadpool_limits(1):
        return workload.steps_per_second(
            lambda: sum(forward(observations).size for _ in range(workload.ALL_ALIVE))
        )


def milestones(seed: int, limit: float) -> Milestones:
    """Train for at most `limit` seconds, and hold each new champion against the goals.

    A run repeats exactly, so the command can then be timed to that generation, undisturbed.
    """
    first_goal = None
    with ExitStack() as stack:
        run = Run(config_of("rapidroll", {"seed": seed}), workers=started_workers(stack, cores()))
        deadline = time.perf_counter() + limit
        while time.perf_counter() < deadline:
            generation = len(run.history) + 1
            while len(run.history) < generation:
                run.step()
            champion, paused = run.champion, time.perf_counter()
            if champion is None or champion.generation < generation:
                continue
            if first_goal is None or champion.score >= workload.WORTH_JUDGING:
                mean = champion.evaluate(workload.GOAL_COURSES).mean()
                first_goal = first_goal or (generation if mean >= FIRST_GOAL else None)
                if mean >= workload.GOAL:
                    return Milestones(first_goal, generation)
            deadline += time.perf_counter() - paused
    return Milestones(first_goal, None)
