"""The learning chart: scores by generation, with a mark at every edit."""

import numpy as np

from swiftroll.config.writer import describe
from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import figure
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.scene import BLUE, GREEN, INK, MUTED, ORANGE, PURPLE, YELLOW
from swiftroll.store.record import Origin
from swiftroll.ui.activities.training import Past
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
        self._rows: list[Generation] = []
        self._table: Floats = np.empty((0, len(SERIES)))
        self._edits: list[int] = []

    @property
    def _origin(self) -> Origin | None:
        assert self.bench.project
        return self.bench.project.saved.archive.record.header.origin

    def redraw_key(self) -> object:
        project, base = self.bench.project, self.bench.base
        assert project
        watched = base.watched if isinstance(base, Past) else None
        return project, len(project.saved.archive.record.rows), watched, self._coming_edit()

    def _coming_edit(self) -> int | None:
        """The generation of an edit that is not on the record yet."""
        assert self.bench.project
        run = self.bench.project.saved.run
        return (
            run.generation + 1 if run.pending else run.generation if run.training.edited else None
        )

    def caption(self, gui: Gui, box: Box) -> None:
        entries = list(SERIES.items())
        entries += [("original", PURPLE)] if self._origin else []
        entries += [("ceiling", GREEN)] if self.bench.base.playback.episode.setup.ceiling else []
        legend(gui, box, entries)

    def _catch_up(self, rows: list[Generation]) -> None:
        """Only new generations are read, so that a long run draws as fast as a short one."""
        if rows is not self._rows:
            self._rows, self._table, self._edits = rows, self._table[:0], []
        if fresh := rows[len(self._table) :]:
            numbers = [[getattr(row, name) for name in SERIES] for row in fresh]
            self._table = np.concatenate([self._table, numbers])
            self._edits += [row.generation for row in fresh if row.edit]

    def draw(self, gui: Gui, box: Box) -> None:
        assert self.bench.project
        self._catch_up(self.bench.project.saved.archive.record.rows)
        table, ceiling = self._table, self.bench.base.playback.episode.setup.ceiling
        original = np.array(self._origin.unseen if self._origin else [])
        everything = np.concatenate([table.ravel(), original, [0, ceiling or 0]])
        coming = self._coming_edit()
        last = max(len(table), len(original), coming or 0)
        chart = Chart(gui, box, last, everything.min(), everything.max(), "generation")
        for generation in {*self._edits[-200:], *([coming] if coming else [])}:
            chart.marker(generation, theme.mix(theme.PANEL, ORANGE, 0.5))
            gui.arrow(chart.x(generation), chart.area.y, 1, ORANGE)
        if isinstance(self.bench.base, Past):
            chart.marker(self.bench.base.watched, INK)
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
        return "\n".join([*lines, describe(row.edit)] if row.edit else lines)
