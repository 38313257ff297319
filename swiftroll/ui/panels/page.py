"""Lays the parts out on one surface, and redraws only those that have changed."""

from dataclasses import dataclass
from functools import partial

import pygame

from swiftroll.engine.scene import Point
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing import surfaces
from swiftroll.ui.drawing.gui import TITLE, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box, Layout, arrange, scale_for
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel, Part

PADDING = 14
HEADER = 38


@dataclass
class Drawn:
    box: Box
    redraw_key: object
    gui: Gui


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
        self._claims: dict[str, object] = {}
        self._is_light = False

    @property
    def box(self) -> Box:
        return Box(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    @property
    def hotspots(self) -> list[Hotspot]:
        return [hotspot for drawn in self.drawn.values() for hotspot in drawn.gui.hotspots]

    @property
    def message_room(self) -> Box:
        """The stage, where a message hides no figures."""
        stage = self._layout and self._layout.stage
        return stage or self.box.inset(0, 0, 0, 64)

    def bring_forward(self, name: str) -> None:
        self._front = [name, *(other for other in self._front if other != name)]

    def next_tab(self) -> None:
        for _, names in self._layout.slots if self._layout else ():
            self.bring_forward(names[(names.index(self._front_of(names)) + 1) % len(names)])

    def _front_of(self, names: tuple[str, ...]) -> str:
        return next((name for name in self._front if name in names), names[0])

    def draw(self, size: tuple[int, int], view: WindowView, mouse: Point | None) -> None:
        scale = scale_for(size, self.large_text)
        if (size, scale, theme.is_light) != (self.surface.size, self.scale, self._is_light):
            self._is_light = theme.is_light
            self.surface, self.scale, self._layout = pygame.Surface(size, depth=32), scale, None
            surfaces.forget()
        available = [name for name, panel in self.panels.items() if panel.available(view)]
        for name in available:
            claim = self.panels[name].claim(view)
            if claim and claim != self._claims.get(name):
                self.bring_forward(name)
            self._claims[name] = claim
        (width, height), guided = view.stage.scene.size, view.guide is not None
        layout = arrange(self.box.width, self.box.height, width / height, available, guided=guided)
        if layout != self._layout:
            self._layout, self.drawn = layout, {}
            self.surface.fill(theme.page)
        for name, part in self.parts.items():
            box = getattr(layout, name)
            if box and (gui := self._gui_if_stale(name, box, part.redraw_key(view), mouse)):
                part.draw(gui, box, view)
        for box, names in layout.slots:
            front = self._front_of(names)
            if gui := self._gui_if_stale(
                names, box, (front, self.panels[front].redraw_key(view)), mouse
            ):
                self._card(gui, box, names, front, view)
        self.surface.set_clip(None)

    def _gui_if_stale(
        self, key: object, box: Box, redraw_key: object, mouse: Point | None
    ) -> Gui | None:
        mouse = mouse if mouse and box.holds(mouse) else None
        if key in self.drawn and self.drawn[key].redraw_key == (redraw_key, mouse):
            return None
        gui = Gui(self.surface, self.scale, mouse)
        self.drawn[key] = Drawn(box, (redraw_key, mouse), gui)
        self.surface.set_clip(gui.pixels(*box))
        if key != "stage":
            self.surface.fill(theme.page)
        return gui

    def _card(
        self, gui: Gui, box: Box, names: tuple[str, ...], front: str, view: WindowView
    ) -> None:
        gui.card(box)
        x, y = box.x + PADDING, box.y + 20
        for name in names:
            heading = self.panels[name].heading(view)
            tab = Box(x, y - 12, gui.width_of(heading, TITLE, True), 26)
            gui.text(
                heading,
                x,
                y,
                TITLE,
                theme.ink if name == front else theme.muted,
                bold=name == front,
            )
            if len(names) > 1:
                if name == front:
                    gui.rect(x, y + 11, tab.width, 2, theme.ink)
                show = partial(self.bring_forward, name)
                gui.hotspots.append(Hotspot(heading, tab, "Switch panel (Tab)", show))
            x = tab.right + 14
        panel = self.panels[front]
        panel.caption(gui, Box(x, y - 11, box.right - PADDING - x, 24), view)
        panel.draw(gui, box.inset(PADDING, HEADER, PADDING, 10), view)
