"""Each lesson's claim, against a control that differs only in what the lesson is about."""

from collections.abc import Callable
from functools import partial
from statistics import mean
from typing import NamedTuple

from benchmarks.common import config_of, each, print_table, seeded_parser, spread
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.runs.run import Run

MEASURES: dict[str, Callable[[list[Generation]], float]] = {
    "champion": lambda history: history[-1].champion,
    "mean player": lambda history: history[-1].mean,
    "best minus unseen": lambda history: mean(row.best - row.unseen for row in history[-5:]),
}


class Lesson(NamedTuple):
    generations: int
    measure: str
    control: dict[str, object]


LESSONS = {
    "no-mutation": Lesson(12, "champion", {"ga.mutation_chance": 1}),
    "too-much-mutation": Lesson(
        12,
        "mean player",
        {"ga.mutation_chance": 0.75, "ga.genes_mutated": 0.04, "ga.mutation_range": 3},
    ),
    "tiny-population": Lesson(12, "champion", {"population": 250}),
    "overfitting": Lesson(12, "best minus unseen", {"fresh_courses": True, "courses": 16}),
    "no-exploration": Lesson(4, "mean player", {"qlearning.exploration": 1}),
    "new-law": Lesson(
        5, "mean player", {"change": "rules.steady_speed=0.3 qlearning.learning_rate=0"}
    ),
}


def measure(name: str, changes: dict[str, object], seed: int) -> float:
    run = Run(config_of(f"lesson-{name}", changes | {"seed": seed}))
    run.run_to(LESSONS[name].generations)
    return MEASURES[LESSONS[name].measure](run.history)


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--lessons", nargs="+", default=LESSONS, choices=LESSONS, metavar="NAME")
    arguments = parser.parse_args()
    rows = []
    for name in arguments.lessons:
        lesson = LESSONS[name]
        arms = [each(partial(measure, name, one), arguments.seeds) for one in ({}, lesson.control)]
        rows.append(
            [name, f"{lesson.measure}, generation {lesson.generations}", *map(spread, arms)]
        )
    print_table(["Lesson", "Measure", "Lesson: median (range)", "Control"], rows)


if __name__ == "__main__":
    main()
