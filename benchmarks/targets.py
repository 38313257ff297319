"""What each trainer reaches in a set time, with its defaults, on games and Gymnasium's tasks.

A run ends early once its champion is well past the target on the courses that choose it. The score
that counts is always `eval`'s, on other courses.
"""

from statistics import median
from typing import NamedTuple

from benchmarks.common import evaluate, hardware, note, print_table, seeded_parser, trained
from swiftroll.engine.figures import figure


class Case(NamedTuple):
    what: str
    trainer: str
    seconds: float
    target: float
    enough: float | None
    """The champion's own score at which to stop."""
    courses: int = 200
    options: tuple[str, ...] = ()


EVEN = ("--set", "rules.senses=even")
WALKER = (
    *("--set=courses=8", "--set=unseen_courses=4", "--set=dqn.steps=3", "--set=dqn.discount=0.97"),
    *("--set=dqn.reward_scale=1", "--set=dqn.learning_rate=0.0005", "--set=dqn.target_every=50"),
)
"""The one case that does not go by the defaults."""
CASES = {
    **{
        f"even-{trainer}": Case("rapidroll", trainer, 60, 9000, 9450, options=EVEN)
        for trainer in ("neat", "cmaes", "qlearning", "random")
    },
    "dino-qlearning": Case("dino", "qlearning", 60, 10_000, 18_000),
    "dino-dqn": Case("dino", "dqn", 120, 15_000, 18_000),
    "frozenlake": Case("gym:FrozenLake-v1", "qlearning", 30, 0.7, None, 2000),
    "taxi": Case("gym:Taxi-v4", "qlearning", 60, 7.5, None, 1000),
    "acrobot-ga": Case("gym:Acrobot-v1", "ga", 60, -100, -85, 100),
    "acrobot-dqn": Case("gym:Acrobot-v1", "dqn", 60, -100, -85, 100),
    "pendulum": Case("gym:Pendulum-v1", "cmaes", 120, -200, -150, 100),
    "lunarlander": Case("gym:LunarLander-v3", "dqn", 180, 200, 235, 100),
    "bipedalwalker": Case("gym:BipedalWalker-v3", "dqn", 600, 213, 290, 50, WALKER),
}


def measure(case: Case, seed: int, workers: int | None, most_seconds: float) -> tuple[float, ...]:
    """The champion's mean, the command's seconds, and the first generation's unseen score."""
    options = ["--trainer", case.trainer, "--seconds", min(case.seconds, most_seconds)]
    options += [f"--target={case.enough}"] * (case.enough is not None)
    options += [f"--workers={workers}"] * bool(workers)
    with trained(case.what, seed, *options, *case.options) as run:
        mean = evaluate(run.folder, case.courses)["mean"]
        return mean, run.seconds, float(run.history[0]["unseen"])


def summary(values: tuple[float, ...]) -> str:
    return f"{figure(median(values))} ({figure(min(values))} to {figure(max(values))})"


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--cases", nargs="+", default=CASES, choices=CASES, metavar="NAME")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--seconds", type=float, default=600, help="Give no case more than this.")
    arguments = parser.parse_args()
    print(hardware("gymnasium"))
    rows = []
    for name in arguments.cases:
        case, results = CASES[name], []
        for seed in arguments.seeds:
            results.append(measure(case, seed, arguments.workers, arguments.seconds))
            note(f"{name}, seed {seed}: {results[-1]}")
        rows.append([name, f"{case.target:,}", *map(summary, zip(*results, strict=True))])
    print_table(["Case", "Target", "Mean on unseen courses", "Seconds", "Generation 1"], rows)


if __name__ == "__main__":
    main()
