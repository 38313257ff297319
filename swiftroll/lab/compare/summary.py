"""A finished comparison's numbers, and what can fairly be said of them."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from swiftroll.engine.figures import as_text_cell, figure
from swiftroll.engine.playing.setup import GameSetup

from .folder import Folder
from .job import POINTS, Result
from .plan import Arm, Group, Plan
from .runner import jobs_of
from .statistics import MIN_SEEDS, Difference, differences, margin


@dataclass(frozen=True)
class Standing:
    """One arm's results, a run for each seed."""

    arm: Arm
    runs: list[Result]

    @property
    def scores(self) -> list[float]:
        return [run.score for run in self.runs]

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    @cached_property
    def exams(self) -> list[GameSetup]:
        """The rules that each run's last champion was scored under."""
        return [self.arm.exam_after(run.generations) for run in self.runs]

    @cached_property
    def ceilings(self) -> set[float | None]:
        """All that applied at some point of a learning curve."""
        return {exam.ceiling for exam in (self.arm.exam_after(1), *self.exams)}

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        return _interval(self.scores, {exam.ceiling for exam in self.exams})

    def band(self, scores: Sequence[float]) -> tuple[float, float] | None:
        """The interval at one point of the learning curve."""
        return self.interval if scores == self.scores else _interval(scores, self.ceilings)

    def curve(self) -> list[tuple[int, list[float]]]:
        """Each part of the budget by which every seed has a champion, and their scores."""
        columns = [[run.curve[point] for run in self.runs] for point in range(POINTS)]
        known = [[score for score in column if score is not None] for column in columns]
        return [
            (part, scores) for part, scores in enumerate(known, 1) if len(scores) == len(self.runs)
        ]


@dataclass(frozen=True)
class Summary:
    group: Group
    standings: list[Standing]
    """Best first."""

    @cached_property
    def differences(self) -> list[Difference]:
        return differences([standing.scores for standing in self.standings])

    @property
    def setup(self) -> GameSetup:
        return self.group.arms[0].config.setup.for_exam()

    @cached_property
    def extent(self) -> tuple[float, float]:
        """From the least to the greatest of all scores and intervals."""
        values = [value for one in self.standings for value in (*one.scores, *(one.interval or ()))]
        return min(values), max(values)

    def interval_text(self, standing: Standing) -> str:
        ends = standing.interval
        if ends is None or ends[0] == ends[1]:
            return "all seeds alike" if ends else "one seed"
        return " to ".join(map(figure, ends))

    def text(self) -> str:
        """The standings as a table, with the verdicts."""
        width = max(len(one.arm.label) for one in self.standings)
        rows = [
            f"  {one.arm.label:<{width}} {figure(one.mean):>9}  ({self.interval_text(one)})"
            for one in self.standings
        ]
        heading = f"{self.setup.title}, in {self.setup.kind.unit}: mean (95 % interval)"
        return "\n".join([heading, *rows, *self.verdicts(), *self.cautions()])

    def verdicts(self) -> list[str]:
        """In plain words, a sentence for each arm about those below it."""
        if len(self.standings) == 1:
            return ["There is one arm, and nothing to set it against."]
        if not self.differences:
            return [f"Fewer than {MIN_SEEDS} seeds cannot tell a difference from noise."]
        if not any(pair.real for pair in self.differences):
            return ["Every difference here is within noise. More seeds may tell the arms apart."]
        labels = [_quoted(standing.arm.label) for standing in self.standings]
        sentences = []
        for place, label in enumerate(labels[:-1]):
            pairs = [pair for pair in self.differences if pair.higher == place]
            beaten = _listed([labels[pair.lower] for pair in pairs if pair.real])
            level = _listed([labels[pair.lower] for pair in pairs if not pair.real])
            claims = [f"beats {beaten}"] * bool(beaten) + [f"is within noise of {level}"] * bool(
                level
            )
            sentences.append(f"{label} {', and '.join(claims)}.")
        return sentences

    def cautions(self) -> list[str]:
        exams = [exam for standing in self.standings for exam in standing.exams]
        tests = [
            {f"rules.{key}": value for key, value in exam.rules} | {"max_frames": exam.max_frames}
            for exam in exams
        ]
        notes = []
        if unlike := [key for key in tests[0] if any(test[key] != tests[0][key] for test in tests)]:
            notes.append(
                f"The arms differ in {_listed(unlike)}. Each is scored under its own, so one may "
                "have the easier game."
            )
        if short := [
            _quoted(standing.arm.label)
            for standing in self.standings
            if max(run.generations for run in standing.runs) < 5
        ]:
            notes.append(f"The budget gave {_listed(short)} fewer than five generations.")
        return notes


def summarise(plan: Plan, folder: Folder) -> list[Summary]:
    summaries = []
    for group in plan.groups:
        standings = [
            Standing(arm, [run for run in map(folder.result, jobs_of(plan, group, arm)) if run])
            for arm in group.arms
        ]
        standings.sort(key=lambda standing: (-standing.mean, standing.arm.label))
        summaries.append(Summary(group, standings))
    return summaries


def results_csv(summaries: Sequence[Summary]) -> bytes:
    """A row for each run, in an order that does not depend on the command's."""
    parts = [f"score_at_{100 * part // POINTS}%" for part in range(1, POINTS)]
    header = ["game", "arm", "trainer", "seed", "score", "generations", "steps", "budget", *parts]
    rows = [
        [
            *map(as_text_cell, (summary.group.game, one.arm.label, one.arm.config.general.trainer)),
            *(seed, run.score, run.generations, run.steps, summary.group.steps, *run.curve[:-1]),
            run.folder,
        ]
        for summary in sorted(summaries, key=lambda summary: summary.group.game)
        for one in summary.standings
        for seed, run in enumerate(one.runs, one.arm.config.general.seed)
    ]
    text = io.StringIO()
    csv.writer(text).writerows([[*header, "folder"], *rows])
    return text.getvalue().encode()


def _interval(sample: Sequence[float], ceilings: set[float | None]) -> tuple[float, float] | None:
    """95 %, for the mean. It stops at the best score possible, and at 0 if no score is less."""
    if (half := margin(sample)) is None:
        return None
    low, high = fmean(sample) - half, fmean(sample) + half
    known = [ceiling for ceiling in ceilings if ceiling is not None]
    if len(known) < len(ceilings):
        return low, high
    return max(low, 0) if min(sample) >= 0 else low, min(high, max(*known, *sample))


def _quoted(label: str) -> str:
    return f"“{label}”" if " " in label else label


def _listed(names: Iterable[str]) -> str:
    *most, last = list(names) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def short_count(steps: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if steps >= size:
            return f"{steps / size:.4g}{letter}"
    return f"{steps:.0f}"
