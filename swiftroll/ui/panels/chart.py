"""Line charts with round axis labels, for the panels that plot."""

import math
from collections.abc import Sequence

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.scene import Colour
from swiftroll.ui.drawing.gui import SMALL, Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.drawing.ticks import round_step

LEGEND_LINE = 15


class Chart:
    """Draws its axes on creation. Values stand at x = 1, 2, 3 and so on."""

    def __init__(
        self, gui: Gui, box: Box, last: int, low: float, high: float, x_label: str, unit: str = ""
    ) -> None:
        self.gui, self.last = gui, max(last, 5)
        step = round_step((high - low) or 1, max(2, min(5, (box.height - 24) // 24)))
        steps = range(
            math.floor(low / step), max(math.ceil(high / step), math.floor(low / step) + 1) + 1
        )
        self.low, self.high = steps[0] * step, steps[-1] * step
        labels = [f"{index * step:,.10g}{unit}" for index in steps]
        margin = max(gui.width_of(label, SMALL) for label in labels) + 8
        self.area = area = box.inset(margin, 7, 4, 20)
        for index, label in zip(steps, labels, strict=True):
            y = self.y(index * step)
            gui.rect(area.x, y, area.width, 1, theme.grid)
            gui.text(label, area.x - 8, y, SMALL, theme.muted, align="right", optional=True)
        base = area.bottom + 14
        gui.text(x_label, box.right, base, SMALL, theme.muted, align="right")
        limit = box.right - gui.width_of(x_label, SMALL) - 8
        stride = max(1, int(round_step(self.last, max(2, area.width // 60))))
        for x in range(stride, self.last + 1, stride):
            if self.x(x) + gui.width_of(f"{x:,}", SMALL) / 2 < limit:
                gui.text(f"{x:,}", self.x(x), base, SMALL, theme.muted, align="center")

    def x(self, value: float) -> float:
        return self.area.x + self.area.width * (value - 1) / (self.last - 1)

    def y(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        return self.area.bottom - self.area.height * (value - self.low) / (self.high - self.low)

    def line(self, values: Floats, colour: Colour) -> None:
        """Long series are averaged down to a point for every few pixels."""
        if not len(values):
            return
        points = min(len(values), max(2, int(self.area.width / 3 * len(values) / self.last)))
        edges = np.linspace(0, len(values), points + 1).astype(int)
        means = np.add.reduceat(values, edges[:-1]) / np.diff(edges)
        middles = (edges[:-1] + edges[1:] + 1) / 2
        x = np.interp(middles, (1, self.last), (self.area.x, self.area.right))
        y = np.interp(means, (self.low, self.high), (self.area.bottom, self.area.y))
        self.gui.curve(x, y, colour)

    def dashes(self, value: float, colour: Colour) -> None:
        for x in np.arange(self.area.x, self.area.right - 5, 10).tolist():
            self.gui.rect(x, self.y(value) - 1, 6, 2, colour)

    def marker(self, x: float, colour: Colour) -> None:
        self.gui.rect(self.x(x), self.area.y, 1, self.area.height, colour)

    def hovered(self, count: int) -> int | None:
        """The x under the mouse, among the first `count`."""
        mouse = self.gui.mouse
        if not (mouse and count and self.area.inset(-6, -6, -6, -6).holds(mouse)):
            return None
        x = round((mouse[0] - self.area.x) / self.area.width * (self.last - 1)) + 1
        return min(max(x, 1), count)


def legend(gui: Gui, box: Box, entries: Sequence[tuple[str, Colour]]) -> float:
    """As many entries as fit, on one line or two. Returns the height that they take."""
    x, y, lowest = box.x, box.y + LEGEND_LINE / 2, box.y + min(box.height, 2 * LEGEND_LINE)
    for name, colour in entries:
        width = gui.width_of(name, SMALL) + 12
        if x + width > box.right:
            if y + LEGEND_LINE > lowest or width > box.width:
                break
            x, y = box.x, y + LEGEND_LINE
        gui.circle(x + 4, y, 4, colour)
        gui.text(name, x + 12, y, SMALL, theme.muted)
        x += width + 10
    return y + LEGEND_LINE / 2 - box.y
