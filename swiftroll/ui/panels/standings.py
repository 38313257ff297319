"""Who leads a race."""

from functools import partial

from swiftroll.engine.figures import figure
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing.gui import TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel

ROW, LEAST_COLUMN = 22, 190


class Standings(Panel):
    title = "Race"

    def available(self, view: WindowView) -> bool:
        return bool(view.stage.standings)

    def claim(self, view: WindowView) -> object:
        return view.stage.identity

    def redraw_key(self, view: WindowView) -> object:
        return view.stage.standings, view.stage.focus_name

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        gui.fitted(gui.first_that_fits(box.width, "Esc ends it"), box.x, box.centre[1], box.width)

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        standings, rows = view.stage.standings, max(1, int(box.height // ROW))
        across = max(1, min(int(box.width // LEAST_COLUMN), -(-len(standings) // rows)))
        columns = box.columns(*[1] * across, gap=16)
        for place, one in enumerate(standings[: rows * across]):
            line = columns[place // rows]._replace(y=box.y + place % rows * ROW, height=ROW)
            y, ink = line.centre[1], theme.muted if one.is_out else theme.ink
            if one.name == view.stage.focus_name or gui.over(line):
                gui.rect(*line.inset(-4, 0, -4, 0), theme.control, radius=5)
            rank = 1 + sum(other.score > one.score for other in standings)
            gui.text(str(rank), line.x + 14, y, TEXT, theme.muted, align="right")
            gui.circle(line.x + 26, y, 5, theme.legible(one.colour))
            gui.text(gui.shorten(one.name, TEXT, line.width - 90), line.x + 38, y, TEXT, ink)
            gui.text(figure(one.score), line.right, y, TEXT, ink, align="right")
            follow = partial(self.bench.follow, one.player)
            gui.hotspots.append(Hotspot(one.name, line, "Click to follow it", follow))
