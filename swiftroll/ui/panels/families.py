"""Each family's share of the population over time, and the origin of one player's genes."""

import numpy as np
import pygame

from swiftroll.engine.scene import mix
from swiftroll.ui.activities.views import LineageView, WindowView
from swiftroll.ui.drawing.gui import Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.chart import legend
from swiftroll.ui.panels.genes import draw_strip
from swiftroll.ui.workbench import Workbench

MAX_COLUMNS = 60
GENES_HEIGHT = 38


def _lineage(view: WindowView) -> LineageView:
    assert view.population.lineage
    return view.population.lineage


class Families(Panel):
    title = "Families"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._picture: tuple[object, pygame.Surface] | None = None

    def available(self, view: WindowView) -> bool:
        return view.population.lineage is not None

    def redraw_key(self, view: WindowView) -> object:
        lineage = _lineage(view)
        return lineage.identity, lineage.player_name, len(lineage.history)

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        word = _lineage(view).family_word
        text = gui.first_that_fits(box.width, f"share of each {word}", f"by {word}")
        gui.fitted(text, box.x, box.centre[1], box.width)

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        lineage = _lineage(view)
        area = box.inset(0, 0, 0, GENES_HEIGHT)
        pixels = gui.pixels(*area)
        key = lineage.identity, len(lineage.history), pixels.size, theme.is_light
        if not self._picture or self._picture[0] != key:
            self._picture = key, self._shares(lineage, pixels.size)
        gui.surface.blit(self._picture[1], pixels)
        tip = "Time runs to the right. A family that takes over is split into its branches."
        gui.hotspots.append(Hotspot("families", area, tip))
        self._genes(gui, Box(box.x, area.bottom + 6, box.width, GENES_HEIGHT - 6), lineage)

    def _shares(self, lineage: LineageView, size: tuple[int, int]) -> pygame.Surface:
        history = lineage.history
        count = min(len(history), MAX_COLUMNS)
        rows = [history[i] for i in np.linspace(0, len(history) - 1, count).astype(int)]
        # A generation in which everyone is a family of one has nothing to tell.
        columns = [row.families for row in rows if any(family.size > 1 for family in row.families)]
        columns += [list(lineage.families)] * (1 if columns else 2)
        colours = {family.number: family.colour for column in columns for family in column}
        order = {number: place for place, number in enumerate(sorted(colours))}
        shares = np.zeros((len(order) + 1, len(columns)))
        for x, column in enumerate(columns):
            for family in column:
                shares[order[family.number] + 1, x] = family.size
        # Where there are too many to list, those listed stand for the whole.
        edges = size[1] * (1 - shares.cumsum(axis=0) / np.maximum(shares.sum(axis=0), 1))
        across = np.linspace(0, size[0], len(columns))
        picture = pygame.Surface(size, depth=32)
        picture.fill(theme.control)
        for number, place in order.items():
            present = np.flatnonzero(shares[place + 1])
            span = slice(max(present[0] - 1, 0), present[-1] + 2)
            lower, upper = (
                np.stack([across, edges[i]], 1)[span].tolist() for i in (place, place + 1)
            )
            # Branches of one family share a hue, so neighbours differ in lightness too.
            shade = mix(colours[number], theme.page, (0.08, 0.42, 0.25)[place % 3])
            pygame.draw.polygon(picture, shade, upper + lower[::-1])
            pygame.draw.aalines(picture, theme.panel, False, lower)
        return picture

    def _genes(self, gui: Gui, box: Box, lineage: LineageView) -> None:
        ancestry, name = lineage.ancestry, lineage.player_name
        words, strip = box._replace(height=16), box.inset(0, 20, 0, 0)
        if ancestry is None:
            about = "was kept unchanged" if lineage.veteran else "has no parents on record"
            gui.fitted(f"{name} {about}", box.x, words.centre[1], box.width)
            gui.rect(*strip, mix(lineage.colour, theme.panel, 0.35), radius=2)
            return
        parents = [
            (f"parent {parent + 1}", colour)
            for parent, colour in zip(ancestry.parents, (theme.blue, theme.orange), strict=False)
        ]
        legend(gui, words, [*parents, (f"{ancestry.mutated.sum()} mutated", theme.ink)])
        draw_strip(gui, strip, ancestry.from_second, np.flatnonzero(ancestry.mutated))
        tip = f"The genes of {name}, by the parent that gave each. Ticks are mutations."
        gui.hotspots.append(Hotspot("genes", box, tip))
