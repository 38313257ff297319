"""The chart that a game declares for itself, of the round in play."""

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.scene import Plot
from swiftroll.ui.layout import Box
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.chart import Chart, legend
from swiftroll.ui.pen import Hit, Pen


class GamePlot(Panel):
    plot: Plot | None = None

    def refresh(self) -> None:
        activity = self.bench.activity
        self.plot = activity.scene.plot(activity.show.visible.game, activity.show.view())

    @property
    def heading(self) -> str:
        return self.plot.title if self.plot else ""

    @property
    def available(self) -> bool:
        return self.plot is not None

    def stamp(self) -> object:
        curves = self.plot.curves if self.plot else ()
        return self.bench.activity.show, [(curve.name, len(curve.values)) for curve in curves]

    def caption(self, pen: Pen, box: Box) -> None:
        pass

    def draw(self, pen: Pen, box: Box) -> None:
        assert self.plot
        plot = self.plot
        legend(pen, box._replace(height=12), [(curve.name, curve.colour) for curve in plot.curves])
        last = max((len(curve.values) for curve in plot.curves), default=0)
        room = box.inset(0, 14, 0, 0)
        chart = Chart(pen, room, max(last, 20), 0, plot.top, plot.x_label, plot.unit)
        for curve in plot.curves:
            chart.line(np.asarray(curve.values, float), curve.colour)
        if x := chart.hovered(last):
            reached = [curve for curve in plot.curves if len(curve.values) >= x]
            lines = [f"{c.name}: {figure(c.values[x - 1])}{plot.unit}" for c in reached[:12]]
            pen.hits.append(Hit("chart", box, "\n".join([f"At {x} {plot.x_label}", *lines])))
