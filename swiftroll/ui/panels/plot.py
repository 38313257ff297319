"""A chart that a game or a trainer declares for itself."""

from collections.abc import Callable

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.scene import Plot
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing.gui import Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.chart import Chart, legend
from swiftroll.ui.workbench import Workbench


class DeclaredPlot(Panel):
    def __init__(self, bench: Workbench, plot_of: Callable[[WindowView], Plot | None]) -> None:
        super().__init__(bench)
        self._plot_of = plot_of

    def heading(self, view: WindowView) -> str:
        return plot.title if (plot := self._plot_of(view)) else ""

    def available(self, view: WindowView) -> bool:
        return self._plot_of(view) is not None

    def redraw_key(self, view: WindowView) -> object:
        curves = plot.curves if (plot := self._plot_of(view)) else ()
        return view.stage.identity, [(curve.name, len(curve.values)) for curve in curves]

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        pass

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        plot = self._plot_of(view)
        assert plot
        legend(
            gui,
            box._replace(height=12),
            [(curve.name, theme.legible(curve.colour)) for curve in plot.curves],
        )
        last = max((len(curve.values) for curve in plot.curves), default=0)
        room = box.inset(0, 14, 0, 0)
        chart = Chart(gui, room, max(last, 20), 0, plot.top, plot.x_label, plot.unit)
        for curve in plot.curves:
            chart.line(np.asarray(curve.values, float), theme.legible(curve.colour))
        if x := chart.hovered(last):
            reached = [curve for curve in plot.curves if len(curve.values) >= x]
            lines = [f"{c.name}: {figure(c.values[x - 1])}{plot.unit}" for c in reached[:12]]
            gui.hotspots.append(
                Hotspot("chart", box, "\n".join([f"At {x} {plot.x_label}", *lines]))
            )
