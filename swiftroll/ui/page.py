"""Lays the parts out on one surface, and redraws only those that have changed."""

from dataclasses import dataclass
from functools import partial

import pygame

from swiftroll.engine.scene import INK, MUTED, Point
from swiftroll.ui import stamps, theme
from swiftroll.ui.layout import Box, Layout, arrange, scale_for
from swiftroll.ui.panels.base import Panel, Part
from swiftroll.ui.pen import TITLE, Hit, Pen

PADDING = 14
HEADER = 38


@dataclass
class Drawn:
    box: Box
    stamp: object
    pen: Pen


class Page:
    def __init__(self, parts: dict[str, Part], panels: dict[str, Panel]) -> None:
        """`parts` are named after their place in a Layout."""
        self.parts = parts
        self.panels = panels
        self.surface = pygame.Surface((1, 1), depth=32)
        self.scale = 1.0
        self.large_text = False
        self.drawn: dict[object, Drawn] = {}
        self._layout: Layout | None = None
        self._front: list[str] = []
        """The tabs that were chosen, latest first."""

    @property
    def box(self) -> Box:
        return Box(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    @property
    def hits(self) -> list[Hit]:
        return [hit for drawn in self.drawn.values() for hit in drawn.pen.hits]

    def bring_forward(self, name: str) -> None:
        self._front = [name, *(other for other in self._front if other != name)]

    def next_tab(self) -> None:
        for _, names in self._layout.slots if self._layout else ():
            self.bring_forward(names[(names.index(self._front_of(names)) + 1) % len(names)])

    def _front_of(self, names: tuple[str, ...]) -> str:
        return next((name for name in self._front if name in names), names[0])

    def draw(self, size: tuple[int, int], aspect: float, mouse: Point | None) -> None:
        scale = scale_for(size, self.large_text)
        if (size, scale) != (self.surface.size, self.scale):
            self.surface, self.scale, self._layout = pygame.Surface(size, depth=32), scale, None
            stamps.forget()
        available = [name for name, panel in self.panels.items() if panel.available]
        layout = arrange(self.box.width, self.box.height, aspect, available)
        if layout != self._layout:
            self._layout, self.drawn = layout, {}
            self.surface.fill(theme.PAGE)
        for name, part in self.parts.items():
            box = getattr(layout, name)
            if pen := self._pen_if_stale(name, box, part.stamp(), mouse):
                part.draw(pen, box)
        for box, names in layout.slots:
            front = self._front_of(names)
            if pen := self._pen_if_stale(names, box, (front, self.panels[front].stamp()), mouse):
                self._card(pen, box, names, front)
        self.surface.set_clip(None)

    def _pen_if_stale(
        self, key: object, box: Box, stamp: object, mouse: Point | None
    ) -> Pen | None:
        mouse = mouse if mouse and box.holds(mouse) else None
        if key in self.drawn and self.drawn[key].stamp == (stamp, mouse):
            return None
        pen = Pen(self.surface, self.scale, mouse)
        self.drawn[key] = Drawn(box, (stamp, mouse), pen)
        self.surface.set_clip(pen.pixels(*box))
        if key != "stage":
            self.surface.fill(theme.PAGE)
        return pen

    def _card(self, pen: Pen, box: Box, names: tuple[str, ...], front: str) -> None:
        pen.card(box)
        x, y = box.x + PADDING, box.y + 20
        for name in names:
            heading = self.panels[name].heading
            tab = Box(x, y - 12, pen.width_of(heading, TITLE, True), 26)
            pen.text(heading, x, y, TITLE, INK if name == front else MUTED, bold=name == front)
            if len(names) > 1:
                if name == front:
                    pen.rect(x, y + 11, tab.width, 2, INK)
                show = partial(self.bring_forward, name)
                pen.hits.append(Hit(heading, tab, "Switch panel (Tab)", show))
            x = tab.right + 14
        panel = self.panels[front]
        panel.caption(pen, Box(x, y - 11, box.right - PADDING - x, 24))
        panel.draw(pen, box.inset(PADDING, HEADER, PADDING, 10))
