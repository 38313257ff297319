"""Steps a second in training on Gymnasium's tasks, against a bare loop over `env.step`.

Training is a whole saved run with default settings, from its first generation, in processes that
are already started. The bare loop has an environment from `gymnasium.make`, and random actions
that were drawn beforehand.
"""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import median
from unittest import mock

import gymnasium
import numpy as np

from benchmarks.common import hardware, note, print_table, seeded_parser
from swiftroll import registry
from swiftroll.config.resolve import entries_of
from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.blas import one_thread
from swiftroll.engine.playing.workers import Workers, cores
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.validation import Validation
from swiftroll.store.opening import open_run

GENERATIONS = {"CartPole-v1": 15, "LunarLander-v3": 5}
BARE_SECONDS = 0.7
TARGET = 0.8


def bare_loop(task: str) -> float:
    env, steps = gymnasium.make(task), 0
    actions = np.random.default_rng(0).integers(env.action_space.n, size=1000).tolist()  # type: ignore[attr-defined]
    env.reset(seed=0)
    started = time.perf_counter()
    while time.perf_counter() - started < BARE_SECONDS:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        steps += len(actions)
    return steps / (time.perf_counter() - started)


def bare_loops(task: str, workers: Workers | None) -> float:
    """One in each process at once. Cores that share hardware give less than their number."""
    away = [workers.submit(bare_loop, task) for _ in range(workers.count)] if workers else []
    return bare_loop(task) + sum(future.result() for future in away)


@contextmanager
def counting_validation() -> Iterator[list[int]]:
    """The run's history counts only the steps of training itself."""
    steps, means = [], Validation.means

    def counted(validation: Validation) -> Floats:
        scores = means(validation)
        steps.append(validation.steps)
        return scores

    with mock.patch.object(Validation, "means", counted):
        yield steps


def training(
    task: str, seed: int, generations: int, workers: Workers | None
) -> tuple[float, float]:
    """Steps a second: all that were played, and those without validation's."""
    with tempfile.TemporaryDirectory() as scratch, counting_validation() as validated:
        saved, _ = open_run(f"gym:{task}", entries_of({"seed": seed}, ""), Path(scratch) / "run")
        with saved, one_thread():
            saved.run.cores = Cores(workers.count + 1 if workers else 1, workers)
            started = time.perf_counter()
            saved.run.run_to(generations)
            seconds = time.perf_counter() - started
    trained = sum(row.steps for row in saved.run.history)
    return (trained + sum(validated)) / seconds, trained / seconds


def measure(task: str, seeds: list[int], processes: int) -> list[str]:
    pool = Workers(processes - 1, registry.reloader()) if processes > 1 else nullcontext()
    with pool as workers:
        while workers and not workers.ready:
            time.sleep(0.05)
        training(task, 0, 1, workers)  # Each process imports, surveys and compiles.
        figures = []
        for seed in seeds:
            note(f"{task}, {processes} processes, seed {seed}")
            alone = bare_loop(task)
            together = bare_loops(task, workers) if workers else alone
            rate, unvalidated = training(task, seed, GENERATIONS[task], workers)
            shares = rate / (processes * alone), rate / together, unvalidated / (processes * alone)
            figures.append((alone, rate, *shares))
    alone, rate, *shares = map(median, zip(*figures, strict=True))
    verdict = "met" if shares[0] >= TARGET else "missed"
    percents = [f"{100 * share:.0f} %" for share in shares]
    return [
        task,
        str(processes),
        f"{alone:,.0f}",
        f"{rate:,.0f}",
        percents[0],
        verdict,
        *percents[1:],
    ]


def main() -> None:
    parser = seeded_parser(__doc__, (1, 2, 3))
    parser.add_argument("--processes", type=int, nargs="+", default=sorted({1, min(cores(), 4)}))
    arguments = parser.parse_args()
    print(hardware("gymnasium", "box2d-py"))
    header = ["Task", "Cores", "Bare loop", "Training", "For each core", f"Target {TARGET:.0%}"]
    print_table(
        [*header, "Of bare loops side by side", "Not counting validation's steps"],
        [
            measure(task, arguments.seeds, count)
            for task in GENERATIONS
            for count in arguments.processes
        ],
    )


if __name__ == "__main__":
    main()
