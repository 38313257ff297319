"""How finely a table cuts up a task's inputs and actions, and whether that fits in memory.

What does not fit raises ValueError, with words that follow the name of the setting at fault.
"""

import math
from collections.abc import Sequence

from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.policies.grid import MAX_MENU, Grid, Menu, run_bins, usable_range
from swiftroll.engine.policies.table import MAX_TABLE
from swiftroll.engine.trainer import Task

MAX_VALUES = 20_000_000
"""In all tables together."""
AUTO_STATES, AUTO_BINS = 10_000, 10
"""Bins that are not given are as many as these two limits allow."""


def menu_for(task: Task, steps: int) -> Menu:
    menu = Menu(ActionSpace.of(task.actions), steps)
    if menu.size > MAX_MENU:
        raise ValueError(
            f"of {steps} and the {len(menu.space.parts)} parts of an action make more than the "
            f"limit of {MAX_MENU:,} actions to choose among. Lower it, or use another trainer."
        )
    return menu


def grid_for(task: Task, wanted: Sequence[int], menu: Menu) -> Grid:
    ranges = [(low, high) if usable_range(low, high) else (-1, 1) for _, low, high in task.inputs]
    low, high = zip(*ranges, strict=True)
    bins = _bins_for(task, wanted, menu)
    return Grid(bins, low, high, [run for run in task.one_hot if bins[run.start] > 1])


def check_size(task: Task, wanted: Sequence[int], menu: Menu, tables: int) -> None:
    bins = _bins_for(task, wanted, menu)
    size = math.prod(bins) * menu.size
    if size > MAX_TABLE or size * tables > MAX_VALUES:
        each = "" if tables == 1 else f", for each of {tables:,} players,"
        listed = " × ".join(str(bins[run.start]) for run in _dimensions(task))
        total = min(size * tables, 10**30)
        raise ValueError(
            f"of {listed:.200} with {menu.size} actions{each} make {total:,} values "
            f"({total // 250_000:,} MB). The limit is {MAX_TABLE:,} a table and {MAX_VALUES:,} in "
            "all. Use fewer bins, or 1 to leave an input out.",
        )


def _dimensions(task: Task) -> list[range]:
    """Each input by itself, but for the runs of one-hot ones."""
    grouped = {index for run in task.one_hot for index in run}
    alone = [range(at, at + 1) for at in range(len(task.inputs)) if at not in grouped]
    return sorted([*alone, *task.one_hot], key=lambda run: run.start)


def _bins_for(task: Task, wanted: Sequence[int], menu: Menu) -> list[int]:
    """For each input. A one-hot run is told apart in full, unless it is left out."""
    dimensions = _dimensions(task)
    if len(wanted) not in (0, 1, len(dimensions)):
        names = ", ".join(task.inputs[run.start].name for run in dimensions)
        raise ValueError(
            f"has {len(wanted)} numbers. Give one, or one for each of the "
            f"{len(dimensions)} inputs: {names:.400}.",
        )
    counts = list(wanted) * (len(dimensions) // len(wanted)) if wanted else _automatic(task, menu)
    bins = []
    for run, count in zip(dimensions, counts, strict=True):
        if count < 2:
            bins += [1] * len(run)
        else:
            bins += run_bins(run) if run in task.one_hot else [count]
    return bins


def _automatic(task: Task, menu: Menu) -> list[int]:
    dimensions = _dimensions(task)
    room = max(1, min(AUTO_STATES, MAX_TABLE // menu.size) // math.prod(map(len, task.one_hot)))
    # With very many inputs, even two bins each are too many, and the last are left out.
    used = [run for run in dimensions if run not in task.one_hot][: int(math.log2(room))]
    each = max(count for count in range(2, AUTO_BINS + 1) if count ** len(used) <= room)
    return [each if run in used or run in task.one_hot else 1 for run in dimensions]
