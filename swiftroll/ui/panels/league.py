"""A two-sided game's progress: each champion's rating, and how each did against each."""

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.runs.league import League
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing.gui import SMALL, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.chart import Chart


def _league(view: WindowView) -> League:
    assert view.population.league
    return view.population.league


class LeaguePanel(Panel):
    hints: tuple[str, ...]

    def available(self, view: WindowView) -> bool:
        return view.population.league is not None

    def redraw_key(self, view: WindowView) -> object:
        return _league(view).grid

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        gui.fitted(gui.first_that_fits(box.width, *self.hints), box.x, box.centre[1], box.width)


class Rating(LeaguePanel):
    title = "Rating"
    hints = ("each champion's mean against the whole pool", "against the pool")

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        ratings = _league(view).ratings()
        low, high = min([0, *ratings.values()]), max([0, *ratings.values()])
        chart = Chart(gui, box, max(ratings, default=1), low, high, "generation")
        x, y = np.array([*map(chart.x, ratings)]), np.array([*map(chart.y, ratings.values())])
        gui.curve(x, y, theme.blue)
        for generation, rating in ratings.items():
            gui.circle(chart.x(generation), chart.y(rating), 3.5, theme.blue)
        if ratings and (hovered := chart.hovered(max(ratings))):
            nearest = min(ratings, key=lambda generation: abs(generation - hovered))
            tip = f"The champion of generation {nearest}\nrating {figure(ratings[nearest])}"
            gui.hotspots.append(Hotspot("chart", box, tip))


class Grid(LeaguePanel):
    """With real progress, the squares grow bluer upward. Going in circles leaves a chequer."""

    title = "Grid"
    hints = ("blue: the row's champion did well", "blue: the row did well")

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        league = _league(view)
        rows, columns = (
            [one.generation for one in pool if one.generation > 0]
            for pool in (league.own, league.opponents)
        )
        scores = {pair: league.grid[pair] for pair in league.grid if min(pair) > 0}
        if not scores:
            gui.paragraph("Each champion will meet each earlier one here.", box, theme.muted)
            return
        middle = 0 if league.rivals is None else float(np.median([*scores.values()]))
        reach = max(abs(score - middle) for score in scores.values()) or 1
        area = box.inset(30, 0, 0, 16)
        width, height = area.width / len(columns), area.height / len(rows)
        for (own, other), score in scores.items():
            x, y = (
                area.x + columns.index(other) * width,
                area.bottom - (rows.index(own) + 1) * height,
            )
            cell = Box(x, y, width - 1, height - 1)
            gui.rect(
                *cell, theme.signed((score - middle) / reach) if score != middle else theme.grid
            )
            if gui.over(cell):
                tip = f"Generation {own} against generation {other}\nscore {figure(score)}"
                gui.hotspots.append(Hotspot("chart", cell, tip))
        for place, generation in reversed([*enumerate(rows)]):
            y = max(area.bottom - (place + 0.5) * height, area.y + 5)
            gui.text(
                str(generation), area.x - 5, y, SMALL, theme.muted, align="right", optional=True
            )
        for place, generation in enumerate(columns):
            at = area.x + (place + 0.5) * width, box.bottom - 6
            gui.text(str(generation), *at, SMALL, theme.muted, align="center", optional=True)
