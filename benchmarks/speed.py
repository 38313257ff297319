"""swiftroll beside evosax and neat-python, on the same game, inputs and network. Needs `bench`."""

import json
import math
import time
from collections.abc import Sequence
from statistics import median
from typing import Any

from benchmarks import own, workload
from benchmarks.common import cores, hardware, note, print_table, python, seeded_parser, trained

PARTS = ("steps", "learning")


def peer(name: str, *arguments: object) -> Any:
    return json.loads(python("-m", f"benchmarks.peers.with_{name}", *arguments))


def compare_steps() -> None:
    rows, ratios = [], []
    for courses, rival, target in ((32, "evosax", 2), (1, "neat-python", 100)):
        note(f"Steps a second, {workload.POPULATION} × {courses}")
        rates = {
            "swiftroll": own.steps_per_second(courses, cores()),
            "swiftroll, one process": own.steps_per_second(courses, 1),
            "the forward pass alone, one process": own.forward_passes_per_second(courses),
            "evosax": peer("evosax", "steps", courses),
        }
        if rival == "neat-python":
            rates[rival] = peer("neat")
        batch = f"{workload.POPULATION} × {courses}"
        rows += [[batch, name, f"{rate / 1e6:.3g}"] for name, rate in rates.items()]
        ratio = rates["swiftroll"] / rates[rival]
        ratios.append(f"{batch}: swiftroll is {ratio:.3g} × {rival}. The target is {target}.")
    print_table(["Players × courses", "All alive", "Million steps a second"], rows)
    print("", *ratios, sep="\n")


def compare_learning(seeds: Sequence[int], limit: float) -> None:
    """A time or a count is infinite where the limit came first."""
    times: dict[str, list[float]] = {}
    generations = []
    for seed in seeds:
        first_goal, goal = own.milestones(seed, limit)
        generations.append(first_goal or math.inf)
        found = {"swiftroll": math.inf}
        if goal:
            with trained("rapidroll", seed, "--generations", goal) as run:
                found["swiftroll"] = run.seconds
        for name in workload.STRATEGIES:
            seconds = peer("evosax", "learn", name, seed, time.time(), limit)
            found[f"evosax {name}"] = seconds or math.inf
        for name, seconds in found.items():
            times.setdefault(name, []).append(seconds if seconds <= limit else math.inf)
            note(f"Seed {seed}, {name}: {shown(times[name][-1], limit)}")

    header = ["Median", *(f"Seed {seed}" for seed in seeds)]
    print_table(
        [f"Time to a mean of {workload.GOAL:,}", *header],
        [[name, *(shown(t, limit) for t in (median(row), *row))] for name, row in times.items()],
    )
    ours, *others = (median(row) for row in times.values())
    if ours <= limit:
        bound = "" if min(others) <= limit else "less than "
        share = f"{bound}{ours / min(*others, limit):.2f}"
        print(f"\nswiftroll takes {share} of the time of evosax's better. The target is 0.5.")
    counts = (f"{n:g}" if n < math.inf else "never" for n in (median(generations), *generations))
    print_table([f"Generations to a mean of {own.FIRST_GOAL:,}", *header], [["swiftroll", *counts]])


def shown(seconds: float, limit: float) -> str:
    return f"{seconds:.1f} s" if seconds <= limit else f"more than {limit:g} s"


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--limit", type=float, default=45, help="seconds per learner and seed")
    arguments = parser.parse_args()
    print(hardware("evosax", "jax", "neat-python"))
    if arguments.only in (None, "steps"):
        compare_steps()
    if arguments.only in (None, "learning"):
        compare_learning(arguments.seeds, arguments.limit)


if __name__ == "__main__":
    main()
