"""Each lesson's claim, against a control that differs only in what the lesson is about."""

from collections.abc import Callable
from statistics import mean, median
from typing import NamedTuple

from benchmarks.common import note, print_table, seeded_parser, trained

History = list[dict[str, str]]


def last(column: str, count: int = 1) -> Callable[[History], float]:
    return lambda history: mean(float(row[column]) for row in history[-count:])


def gap(history: History) -> float:
    return last("best", 5)(history) - last("unseen", 5)(history)


class Lesson(NamedTuple):
    generations: int
    control: tuple[str, ...]
    measured: str
    measure: Callable[[History], float]


LESSONS = {
    "no-mutation": Lesson(15, ("ga.mutation_chance=1",), "champion", last("champion")),
    "too-much-mutation": Lesson(
        15,
        ("ga.mutation_chance=0.75", "ga.genes_mutated=0.05", "ga.mutation_range=3"),
        "mean player",
        last("mean"),
    ),
    "tiny-population": Lesson(15, ("population=250",), "champion", last("champion")),
    "overfitting": Lesson(15, ("fresh_courses=true", "courses=16"), "best minus unseen", gap),
}


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--lessons", nargs="+", default=LESSONS, choices=LESSONS, metavar="NAME")
    arguments = parser.parse_args()
    rows = []
    for name in arguments.lessons:
        lesson, cells = LESSONS[name], []
        for changes in ((), lesson.control):
            options = ["--generations", lesson.generations, *(f"--set={one}" for one in changes)]
            figures = []
            for seed in arguments.seeds:
                with trained(f"lesson-{name}", seed, *options) as run:
                    figures.append(lesson.measure(run.history))
                note(f"{name} {' '.join(changes)}, seed {seed}: {figures[-1]:,.0f}")
            cells.append(f"{median(figures):,.0f} ({min(figures):,.0f} to {max(figures):,.0f})")
        rows.append([name, f"{lesson.measured}, generation {lesson.generations}", *cells])
    print_table(["Lesson", "Measure", "Lesson: median (range)", "Control"], rows)


if __name__ == "__main__":
    main()
