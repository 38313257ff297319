"""`eval` for several champions: a table, CSV or JSON, with the best first."""

import csv
import json
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from swiftroll import registry
from swiftroll.api.entrants import Entrant, enter
from swiftroll.api.evaluation import world_of
from swiftroll.config.reader import Entry
from swiftroll.config.writer import describe
from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import as_text_cell, figure
from swiftroll.engine.playing.courses import public_courses
from swiftroll.engine.runs.champion import check_course_count
from swiftroll.errors import GameError, UserError
from swiftroll.lab.compare.statistics import margin

COLUMNS = ("rank", "name", "mean", "margin", "median", "min", "max", "trainer", "generation")


def figures_of(scores: Floats) -> dict[str, float]:
    return {
        "mean": float(scores.mean()),
        "median": float(np.median(scores)),
        "min": float(scores.min()),
        "max": float(scores.max()),
    }


def rank(given: Sequence[str], courses: int, seed: int, sets: Sequence[Entry], form: str) -> None:
    """Those that cannot play are named at the end, as a mistake."""
    check_course_count(courses)
    public_courses(seed, courses)
    entrants, problems = enter(given, sets)
    rows: list[dict[str, Any]] = []
    for name, champion, changed in entrants:
        try:
            scores = champion.evaluate(courses, seed, registry.reloader())
        except GameError as error:
            problems.append(f"{name}: {error}")
            continue
        about = {"name": name, "trainer": champion.trainer, "generation": champion.generation}
        spread = {"margin": margin(scores.tolist()), "changed": changed, "scores": scores.tolist()}
        rows.append(about | figures_of(scores) | spread)
    rows.sort(key=lambda row: -row["mean"])
    for row in rows:
        row["rank"] = 1 + sum(other["mean"] > row["mean"] for other in rows)
    setup = entrants[0].champion.setup
    if form == "json":
        game = {"game": setup.name, "unit": setup.kind.unit, "ceiling": setup.ceiling}
        print(json.dumps(game | {"seed": seed, "champions": rows}))
    elif form == "csv":
        cells = ([as_text_cell(row[column]) for column in COLUMNS] for row in rows)
        csv.writer(sys.stdout, lineterminator="\n").writerows([COLUMNS, *cells])
    else:
        print(f"{setup.title}, courses {seed} to {seed + courses - 1}, in {setup.kind.unit}")
        _print_table(rows)
        _print_changes(entrants)
    if problems:
        raise UserError("\n  ".join([f"{len(problems)} left out:", *problems]))


def _print_table(rows: Sequence[dict[str, Any]]) -> None:
    table = [[{"margin": "± 95 %"}.get(column, column) for column in COLUMNS]]
    table += [[_written(row[column]) for column in COLUMNS] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        cells = zip(COLUMNS, line, widths, strict=True)
        print(*(f"{text:{'<' if key in ('name', 'trainer') else '>'}{width}}"
                for key, text, width in cells), sep="  ")  # fmt: skip


def _written(value: object) -> str:
    return figure(value) if isinstance(value, float) else "" if value is None else str(value)


def _print_changes(entrants: Sequence[Entrant]) -> None:
    for name, champion, changed in entrants:
        if changed:
            now = describe({key: world_of(champion.setup)[key] for key in changed})
            print(f"{name} plays with {now:.200}, unlike in its training.")
