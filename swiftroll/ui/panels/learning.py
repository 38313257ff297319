"""The learning chart: scores by generation, with a mark at every edit."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import figure
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.scene import Colour, mix
from swiftroll.ui import shelving
from swiftroll.ui.activities.messages import in_brief
from swiftroll.ui.activities.views import RunView, WindowView
from swiftroll.ui.drawing.gui import Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.chart import Chart, legend
from swiftroll.ui.workbench import Workbench

SERIES = ("best", "median", "unseen")
CEILING_IN_SIGHT = 1.6
"""A ceiling further above the scores than this would flatten them, and is left off."""
LOWEST = 10
"""Negative scores can begin far below. The axis leaves out this percentage of the run's own."""


def _colours() -> list[Colour]:
    return [theme.blue, theme.muted, theme.yellow]


def _others(run: RunView) -> list[tuple[str, Colour, Floats]]:
    """The curves of other runs: a lesson's control, the run that this one forked from, and pins."""
    curves = [(one.name, [getattr(row, one.column) for row in one.rows]) for one in run.others]
    curves += [("original", list(run.original))] if run.original is not None else []
    colours = cycle([theme.purple, theme.orange, theme.red, theme.ink, theme.green])
    return [(name, next(colours), np.array(values)) for name, values in curves]


class Learning(Panel):
    title = "Learning"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._rows: Sequence[Generation] = []
        self._table: Floats = np.empty((0, len(SERIES)))
        self._edits: list[int] = []

    def redraw_key(self, view: WindowView) -> object:
        run = view.run
        assert run
        return (
            run.identity,
            len(run.record),
            view.population.rewound_to,
            run.coming_edit,
            view.stage.ceiling,
            [(one.name, len(one.rows)) for one in run.others],
            view.pinned,
        )

    def claim(self, view: WindowView) -> object:
        return view.run and view.run.others and (view.run.identity, len(view.run.others))

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        assert view.run
        label = "Unpin" if view.run.folder.resolve() in view.pinned else "Pin"
        if box.width >= 56:
            tip = "Keep this run's unseen curve on the chart of later runs (Z)"
            gui.button(
                Box(box.right - 56, box.y, 56, 24),
                label,
                partial(shelving.toggle_pin, self.bench),
                tip,
            )

    def _catch_up(self, rows: Sequence[Generation]) -> None:
        """Only new generations are read, so that a long run draws as fast as a short one."""
        if rows is not self._rows:
            self._rows, self._table, self._edits = rows, self._table[:0], []
        if fresh := rows[len(self._table) :]:
            numbers = [[getattr(row, name) for name in SERIES] for row in fresh]
            self._table = np.concatenate([self._table, numbers])
            self._edits += [row.generation for row in fresh if row.edit]

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        assert view.run
        self._catch_up(view.run.record)
        table, ceiling, others = self._table, view.stage.ceiling, _others(view.run)
        scores = np.concatenate([table.ravel(), *(values for *_, values in others)])
        low = min(float(np.percentile(table, LOWEST)), 0) if len(table) else 0
        high = float(scores.max(initial=0))
        if ceiling and len(scores) and ceiling > CEILING_IN_SIGHT * high >= 0:
            ceiling = None
        entries = [*zip(SERIES, _colours(), strict=True), *(other[:2] for other in others)]
        box = box.inset(
            0, legend(gui, box, entries + [("ceiling", theme.green)] * bool(ceiling)), 0, 0
        )
        coming = view.run.coming_edit
        last = max(len(table), coming or 0, *(len(values) for *_, values in others))
        chart = Chart(gui, box, last, min(low, ceiling or 0), max(high, ceiling or 0), "generation")
        for generation in {*self._edits[-200:], *([coming] if coming else [])}:
            chart.marker(generation, mix(theme.panel, theme.orange, 0.5))
            gui.arrow(chart.x(generation), chart.area.y, 1, theme.orange)
        if rewound_to := view.population.rewound_to:
            chart.marker(rewound_to, theme.ink)
        if ceiling:
            chart.dashes(ceiling, theme.green)
        for _, colour, values in others:
            chart.line(values, colour)
        for column, colour in enumerate(_colours()):
            chart.line(table[:, column], colour)
        if generation := chart.hovered(len(table)) or 0:
            chart.marker(generation, theme.soft)
            for value, colour in zip(table[generation - 1], _colours(), strict=True):
                gui.circle(chart.x(generation), chart.y(value), 4, colour)
            gui.hotspots.append(
                Hotspot("chart", box, self._readout(self._rows[generation - 1], others))
            )

    def _readout(self, row: Generation, others: list[tuple[str, Colour, Floats]]) -> str:
        lines = [
            f"Generation {row.generation:,}",
            f"best {figure(row.best)}, median {figure(row.median)}",
            f"on unseen courses {figure(row.unseen)}",
        ]
        for name, _, values in others:
            if row.generation <= len(values):
                lines.append(f"{name}: {figure(values[row.generation - 1])}")
        return "\n".join([*lines, in_brief(row.edit)] if row.edit else lines)
