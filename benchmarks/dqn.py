"""DQN's time to a score, beside Stable-Baselines3's. Each is timed by one core's processor time.

A run has arrived once its best network has a mean of the target on 100 courses that had no part in
choosing it. swiftroll's time includes choosing its champion, and leaves out that test.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import swiftroll
from benchmarks.common import ROOT, each, hardware, note, print_table, seeded_parser
from swiftroll.engine.runs.history import Generation

TARGETS = {"Acrobot-v1": -100, "LunarLander-v3": 200}
TEST_COURSES = 100


class Arrival(NamedTuple):
    reached: bool
    seconds: float
    steps: int


def ours(task: str, limit: float, seed: int) -> Arrival:
    """Trains on from one champion that may be good enough to the next."""
    seconds, tested = 0.0, -math.inf

    def worth_testing(row: Generation) -> bool:
        out_of_time = seconds + time.process_time() - resumed > limit
        return out_of_time or (row.champion >= TARGETS[task] and row.champion > tested)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "run"
        what, first = f"gym:{task}", {"trainer": "dqn", "seed": seed, "out": folder}
        while True:
            resumed = time.process_time()
            result = swiftroll.train(
                what, generations=10**6, on_generation=worth_testing, progress=False, **first
            )
            seconds += time.process_time() - resumed
            what, first, tested = folder, {}, result.champion.score
            reached = bool(result.champion.evaluate(TEST_COURSES).mean() >= TARGETS[task])
            if reached or seconds > limit:
                return Arrival(reached, seconds, sum(row.steps for row in result.history))


def theirs(python: str, task: str, limit: float, seed: int) -> Arrival:
    arguments = map(str, (task, TARGETS[task], limit, seed))
    command = [python, "-m", "benchmarks.peers.with_sb3", *arguments]
    return Arrival(*json.loads(subprocess.check_output(command, cwd=ROOT)))


def summary(arrivals: list[Arrival]) -> list[str]:
    times = [one.seconds if one.reached else math.inf for one in arrivals]
    listed = ", ".join(f"{one.seconds:.0f}{'' if one.reached else '+'}" for one in arrivals)
    return [f"{median(times):.0f}", listed, f"{median(one.steps for one in arrivals):,.0f}"]


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--tasks", nargs="+", default=TARGETS, choices=TARGETS)
    parser.add_argument("--limit", type=float, default=180, help="Seconds for each run.")
    parser.add_argument("--peer-python", default=sys.executable, help="One that has the peer.")
    arguments = parser.parse_args()
    print(hardware("gymnasium"))
    learners = {"swiftroll": ours, "Stable-Baselines3": partial(theirs, arguments.peer_python)}
    rows = []
    for task in arguments.tasks:
        for name, learner in learners.items():
            arrivals = each(partial(learner, task, arguments.limit), arguments.seeds)
            note(f"{task}, {name}: {arrivals}")
            rows.append([task, name, *summary(arrivals)])
    print_table(["Task", "Learner", "Median, s", "Each seed (+: not there yet)", "Steps"], rows)


if __name__ == "__main__":
    main()
