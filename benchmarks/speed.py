"""swiftroll beside evosax and neat-python, on the same game, inputs and network. Needs `bench`."""

import json
import math
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmarks import own, workload
from benchmarks.common import (
    evaluate,
    hardware,
    median_with_interval,
    note,
    print_table,
    python,
    seeded_parser,
    trained,
)
from swiftroll.engine.playing.workers import cores

PARTS = ("steps", "champion", "even")


def peer(name: str, *arguments: object) -> Any:
    return json.loads(python("-m", f"benchmarks.peers.with_{name}", *arguments))


def compare_steps(rounds: int = 3) -> None:
    """The contenders take turns, and each keeps its best round."""
    rows = []
    for courses in (32, 1):
        contenders = {
            "evosax": partial(peer, "evosax", "steps", courses),
            "swiftroll": partial(own.steps_per_second, courses, cores()),
            "swiftroll, one thread": partial(own.steps_per_second, courses, 1),
        } | ({"neat-python": partial(peer, "neat")} if courses == 1 else {})
        rates = np.max([[time_it() for time_it in contenders.values()] for _ in range(rounds)], 0)
        rows += [
            [
                f"{workload.POPULATION} × {courses}",
                name,
                f"{rate / 1e6:.3g}",
                f"{rate / rates[0]:.2f}",
            ]
            for name, rate in zip(contenders, rates, strict=True)
        ]
    print_table(["Players × courses", "All alive", "Million steps a second", "× evosax"], rows)


def compare_champions(seeds: Sequence[int], limit: float, strategy: str) -> None:
    """A time is infinite where the limit came first."""
    times: dict[str, list[float]] = {"warm": [], "cold": [], "evosax": []}
    for seed in seeds:
        goal = own.generations_to_goal(seed, limit)
        with tempfile.TemporaryDirectory() as empty:
            for name, cache in (("warm", {}), ("cold", {"NUMBA_CACHE_DIR": empty})):
                with trained("rapidroll", seed, "--generations", goal or 1, **cache) as run:
                    times[name].append(run.seconds if goal else math.inf)
        times["evosax"].append(
            peer("evosax", "race", strategy, seed, time.time(), limit) or math.inf
        )
        note(f"Seed {seed}: " + ", ".join(f"{name} {row[-1]:.1f}" for name, row in times.items()))
    theirs = times.pop("evosax")
    rows = [
        [
            f"swiftroll, {name} cache",
            median_with_interval(ours, 1),
            median_with_interval(ours, 2, theirs),
        ]
        for name, ours in times.items()
    ]
    rows.append([f"evosax {strategy}", median_with_interval(theirs, 1), ""])
    print_table([f"To a mean of {workload.GOAL:,}", "Seconds", "Share of evosax's"], rows)


def compare_even(seeds: Sequence[int], seconds: float, strategy: str, fewer: int) -> None:
    ours, theirs = [], []
    for seed in seeds:
        with trained("rapidroll", seed, "--set", "rules.senses=even", "--seconds", seconds) as run:
            ours.append(evaluate(run.folder, workload.GOAL_COURSES)["mean"])
        note(f"Seed {seed}, swiftroll: {ours[-1]:,.0f} after {len(run.history)} generations")
        if len(theirs) < fewer:
            theirs.append(peer("evosax", "even", strategy, seed, time.time(), seconds))
            note(f"Seed {seed}, evosax: {theirs[-1]:,.0f}")
    results = {"swiftroll": ours, f"evosax {strategy}": theirs}
    rows = [
        [name, len(means), median_with_interval(means)] for name, means in results.items() if means
    ]
    print_table([f"Even senses, after {seconds:g} s", "Seeds", "The champion's mean"], rows)


def main() -> None:
    parser = seeded_parser(__doc__, range(1, 21))
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--limit", type=float, default=60, help="seconds per learner and seed")
    parser.add_argument("--strategy", choices=workload.STRATEGIES, default=workload.STRATEGIES[0])
    parser.add_argument("--fewer", type=int, default=20, help="seeds for evosax on even senses")
    arguments = parser.parse_args()
    work = arguments.seeds, arguments.limit, arguments.strategy
    print(hardware("numba", "evosax", "jax", "neat-python"))
    if arguments.only in (None, "steps"):
        compare_steps()
    if arguments.only in (None, "champion"):
        compare_champions(*work)
    if arguments.only in (None, "even"):
        compare_even(*work, arguments.fewer)


if __name__ == "__main__":
    main()
