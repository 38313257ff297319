"""Each lesson's claim, against the control that its own file names."""

import contextlib
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import mean
from typing import NamedTuple

from benchmarks.common import config_of, each, print_table, seeded_parser, spread
from swiftroll.config.source import lessons
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.runs.run import Run
from swiftroll.store.opening import open_run

Measure = Callable[[list[Generation]], float]
MEASURES: dict[str, Measure] = {
    "champion": lambda history: history[-1].champion,
    "median player": lambda history: history[-1].median,
    "champion, as % of generation 1's": lambda rows: 100 * rows[-1].champion / rows[0].champion,
    "best, as % of generation 1's": lambda rows: 100 * rows[-1].best / rows[0].best,
    "unseen, as % of best": lambda rows: 100 * rows[-1].unseen / rows[-1].best,
    "median in round 3": lambda history: history[2].median,
    "median in round 4": lambda history: history[3].median,
    "median in the last three": lambda history: mean(row.median for row in history[-3:]),
    "unseen in the last three": lambda history: mean(row.unseen for row in history[-3:]),
}


class Claim(NamedTuple):
    measures: tuple[str, ...]
    sign: int
    """1 if the lesson should beat its control by the first measure, and -1 if it should lose."""


CLAIMS = {
    "network": Claim(("champion",), 1),
    "selection": Claim(("median player",), 1),
    "crossover": Claim(("champion", "champion, as % of generation 1's"), 1),
    "q-update": Claim(("champion",), 1),
    "no-mutation": Claim(("champion",), -1),
    "too-much-mutation": Claim(("median player",), -1),
    "tiny-population": Claim(("champion",), -1),
    "inputs": Claim(("champion",), -1),
    "overfitting": Claim(("unseen, as % of best", "best, as % of generation 1's"), -1),
    "reward": Claim(("champion",), -1),
    "no-exploration": Claim(("median in the last three",), -1),
    "new-law": Claim(
        (
            "median in the last three",
            "median in round 3",
            "median in round 4",
            "unseen in the last three",
        ),
        1,
    ),
}


def histories(name: str, seed: int) -> list[list[Generation]]:
    """The lesson's, and its control's."""
    lesson = lessons()[f"lesson-{name}"]
    runs = [Run(config_of(f"lesson-{name}", {"seed": seed, **one})) for one in ({}, lesson.control)]
    for run in runs:
        run.run_to(lesson.generations)
    return [run.history for run in runs]


def claims(names: list[str], seeds: list[int]) -> None:
    cases = [(name, seed) for name in names for seed in seeds]
    found = dict(zip(cases, each(histories, *zip(*cases, strict=True)), strict=True))
    rows = []
    for name in names:
        for place, measure in enumerate(CLAIMS[name].measures):
            pairs = [list(map(MEASURES[measure], found[name, seed])) for seed in seeds]
            holds = sum(CLAIMS[name].sign * (ours - control) > 0 for ours, control in pairs)
            arms = map(spread, zip(*pairs, strict=True))
            rows.append([name, measure, *arms, "" if place else f"{holds} of {len(seeds)}"])
    print_table(["Lesson", "Measure", "Lesson: median (range)", "Control", "Holds on"], rows)


def seconds_in_window(name: str) -> float:
    """From opening it until it and its control have played their generations, untouched."""
    from swiftroll.config.source import find
    from swiftroll.ui.app import App
    from swiftroll.ui.display import open_window, require_display
    from swiftroll.ui.workbench import Workbench

    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    require_display()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        start, bench, source = time.perf_counter(), Workbench(), find(f"lesson-{name}")
        app = App(bench, open_window())
        app.load(partial(bench.adopt, *open_run(source.name, window=True)))
        teaching = bench.project.teaching
        runs = bench.project.saved.run, teaching.control
        app.run(lambda: all(len(run.history) >= teaching.lesson.generations for run in runs))
        bench.close()
        app.window.destroy()
        return time.perf_counter() - start


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--lessons", nargs="+", default=CLAIMS, choices=CLAIMS, metavar="NAME")
    parser.add_argument("--window", action="store_true", help="Time each in the real window.")
    arguments = parser.parse_args()
    if arguments.window:
        rows = [[name, f"{seconds_in_window(name):.0f}"] for name in arguments.lessons]
        print_table(["Lesson", "Seconds"], rows)
    else:
        claims(list(arguments.lessons), arguments.seeds)


if __name__ == "__main__":
    main()
