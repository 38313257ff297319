"""The learning chart: scores by generation, with a mark at every edit."""

from collections.abc import Sequence

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import figure
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.scene import BLUE, GREEN, INK, MUTED, ORANGE, PURPLE, YELLOW
from swiftroll.ui.activities.messages import in_brief
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing import theme
from swiftroll.ui.drawing.gui import Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.chart import Chart, legend
from swiftroll.ui.workbench import Workbench

SERIES = {"best": BLUE, "median": MUTED, "unseen": YELLOW}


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
        )

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        entries = list(SERIES.items())
        entries += [("original", PURPLE)] if view.run and view.run.original is not None else []
        entries += [("ceiling", GREEN)] if view.stage.ceiling else []
        legend(gui, box, entries)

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
        table, ceiling = self._table, view.stage.ceiling
        original = np.array(view.run.original or [])
        everything = np.concatenate([table.ravel(), original, [0, ceiling or 0]])
        coming = view.run.coming_edit
        last = max(len(table), len(original), coming or 0)
        chart = Chart(gui, box, last, everything.min(), everything.max(), "generation")
        for generation in {*self._edits[-200:], *([coming] if coming else [])}:
            chart.marker(generation, theme.mix(theme.PANEL, ORANGE, 0.5))
            gui.arrow(chart.x(generation), chart.area.y, 1, ORANGE)
        if rewound_to := view.population.rewound_to:
            chart.marker(rewound_to, INK)
        if ceiling:
            chart.dashes(ceiling, GREEN)
        chart.line(original, PURPLE)
        for column, colour in enumerate(SERIES.values()):
            chart.line(table[:, column], colour)
        if generation := chart.hovered(len(table)) or 0:
            chart.marker(generation, theme.SOFT)
            for value, colour in zip(table[generation - 1], SERIES.values(), strict=True):
                gui.circle(chart.x(generation), chart.y(value), 4, colour)
            gui.hotspots.append(
                Hotspot("chart", box, self._readout(self._rows[generation - 1], original))
            )

    def _readout(self, row: Generation, original: Floats) -> str:
        lines = [
            f"Generation {row.generation:,}",
            f"best {figure(row.best)}, median {figure(row.median)}",
            f"on unseen courses {figure(row.unseen)}",
        ]
        if row.generation <= len(original):
            lines.append(f"the original, on unseen courses {figure(original[row.generation - 1])}")
        return "\n".join([*lines, in_brief(row.edit)] if row.edit else lines)
