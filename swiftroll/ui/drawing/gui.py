"""Controls that are drawn and made clickable in one call."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pygame

from swiftroll.engine.scene import Colour, Point
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.painter import Painter
from swiftroll.ui.drawing.theme import theme

TEXT = 13
SMALL = 11.5
TITLE = 14


@dataclass(frozen=True)
class Hotspot:
    """A part of the window that answers the mouse."""

    name: str
    box: Box
    tip: str = ""
    click: Callable[[], object] | None = None
    drag: Callable[[Point, bool], object] | None = None
    """Called with the pointer as it moves, and whether it has been let go."""
    scroll: Callable[[int], object] | None = None


class Gui(Painter):
    def __init__(self, surface: pygame.Surface, scale: float, mouse: Point | None) -> None:
        super().__init__(surface, scale)
        self.mouse = mouse
        self.hotspots: list[Hotspot] = []

    def over(self, box: Box) -> bool:
        return self.mouse is not None and box.holds(self.mouse)

    def card(self, box: Box, colour: Colour | None = None) -> None:
        self.rect(*box, colour or theme.panel, radius=10)

    def floating_card(self, box: Box, border: Colour | None = None) -> None:
        self.card(box.inset(-1, -1, -1, -1), border or theme.hover)
        self.card(box, theme.panel if theme.is_light else theme.page)

    def fitted(
        self, text: str, x: float, y: float, room: float, colour: Colour | None = None
    ) -> None:
        self.text(self.shorten(text, SMALL, room), x, y, SMALL, colour or theme.muted)

    def paragraph(self, text: str, box: Box, colour: Colour, size: float = TEXT) -> None:
        """As large as fits, up to `size`."""
        while size > 10 and len(self.wrap(text, size, box.width)) * size * 1.3 > box.height:
            size -= 0.5
        lines, most = self.wrap(text, size, box.width), max(1, int(box.height / size / 1.3))
        lines[most - 1 :] = [self.shorten(" ".join(lines[most - 1 :]), size, box.width)]
        for number, line in enumerate(lines):
            self.text(line, box.x, box.y + size * 1.3 * (number + 0.5), size, colour)

    def first_that_fits(self, room: float, *texts: str, size: float = SMALL) -> str:
        return next((text for text in texts if self.width_of(text, size) <= room), "")

    def button_width(self, label: str) -> float:
        return self.width_of(label, TEXT, True) + 20

    def button(
        self,
        box: Box,
        label: str,
        click: Callable[[], object],
        tip: str = "",
        *,
        on: bool = False,
        menu: bool = False,
        accent: Colour | None = None,
        name: str = "",
    ) -> None:
        """`menu` adds an arrow, which takes 12 more units."""
        accent = accent or theme.blue
        ink = theme.on_accent if on else theme.ink
        self.rect(
            *box, accent if on else theme.hover if self.over(box) else theme.control, radius=7
        )
        words = box.inset(4, 0, 16 if menu else 4, 0)
        shown = self.shorten(label, TEXT, words.width, on)
        self.text(shown, *words.centre, TEXT, ink, align="center", bold=on)
        if menu:
            self.arrow(box.right - 13, box.centre[1], 1, ink if on else theme.muted)
        self.hotspots.append(Hotspot(name or label, box, tip, click))

    def chip(self, box: Box, label: str, click: Callable[[], object], *, on: bool) -> None:
        """A small, quiet button, for one of a row of tabs."""
        self.rect(
            *box, theme.hover if on else theme.control if self.over(box) else theme.grid, radius=6
        )
        label = self.shorten(label, SMALL, box.width)
        self.text(label, *box.centre, SMALL, theme.ink if on else theme.muted, align="center")
        self.hotspots.append(Hotspot(label, box, click=click))

    def undo_sign(self, x: float, y: float, colour: Colour) -> None:
        """An arrow that turns back on itself. The typeface has none."""
        angles = np.linspace(-2.4, 2.4, 16)
        self.curve(x + 4.5 * np.cos(angles), y + 4.5 * np.sin(angles), colour, 1)
        self.polygon([(x - 5.5, y - 6), (x - 5.5, y - 1), (x - 0.5, y - 1.5)], colour)

    def arrow(self, x: float, y: float, down: int, colour: Colour) -> None:
        self.polygon([(x - 4, y - 2 * down), (x + 4, y - 2 * down), (x, y + 2.5 * down)], colour)

    def slider(
        self,
        name: str,
        box: Box,
        position: float,
        move: Callable[[float, bool], object],
        tip: str = "",
        colour: Colour | None = None,
    ) -> None:
        """`move` hears the position, from 0 to 1, and whether the knob has been let go."""
        track = box.inset(6, box.height / 2 - 2, 6, box.height / 2 - 2)
        filled = track.width * min(max(position, 0), 1)
        self.rect(*track, theme.control, radius=2)
        self.rect(track.x, track.y, filled, track.height, colour or theme.blue, radius=2)
        self.circle(track.x + filled, box.centre[1], 7 if self.over(box) else 6, theme.ink)

        def drag(pointer: Point, done: bool) -> None:
            move(min(max((pointer[0] - track.x) / track.width, 0), 1), done)

        self.hotspots.append(Hotspot(name, box, tip, drag=drag))
