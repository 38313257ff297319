"""Controls that are drawn and made clickable in one call."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from swiftroll.engine.scene import BLUE, INK, MUTED, Colour, Point
from swiftroll.ui.drawing import theme
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.painter import Painter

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

    def card(self, box: Box, colour: Colour = theme.PANEL) -> None:
        self.rect(*box, colour, radius=10)

    def floating_card(self, box: Box, border: Colour = theme.HOVER) -> None:
        self.card(box.inset(-1, -1, -1, -1), border)
        self.card(box, theme.PAGE)

    def fitted(self, text: str, x: float, y: float, room: float, colour: Colour = MUTED) -> None:
        self.text(self.shorten(text, SMALL, room), x, y, SMALL, colour)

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
        accent: Colour = BLUE,
    ) -> None:
        """`menu` adds an arrow, which takes 12 more units."""
        ink = theme.DARK if on else INK
        self.rect(
            *box, accent if on else theme.HOVER if self.over(box) else theme.CONTROL, radius=7
        )
        words = box.inset(4, 0, 16 if menu else 4, 0)
        shown = self.shorten(label, TEXT, words.width, on)
        self.text(shown, *words.centre, TEXT, ink, align="center", bold=on)
        if menu:
            self.arrow(box.right - 13, box.centre[1], 1, ink if on else MUTED)
        self.hotspots.append(Hotspot(label, box, tip, click))

    def arrow(self, x: float, y: float, down: int, colour: Colour) -> None:
        self.polygon([(x - 4, y - 2 * down), (x + 4, y - 2 * down), (x, y + 2.5 * down)], colour)

    def slider(
        self,
        name: str,
        box: Box,
        position: float,
        move: Callable[[float, bool], object],
        tip: str = "",
        colour: Colour = BLUE,
    ) -> None:
        """`move` hears the position, from 0 to 1, and whether the knob has been let go."""
        track = box.inset(6, box.height / 2 - 2, 6, box.height / 2 - 2)
        filled = track.width * min(max(position, 0), 1)
        self.rect(*track, theme.CONTROL, radius=2)
        self.rect(track.x, track.y, filled, track.height, colour, radius=2)
        self.circle(track.x + filled, box.centre[1], 7 if self.over(box) else 6, INK)

        def drag(pointer: Point, done: bool) -> None:
            move(min(max((pointer[0] - track.x) / track.width, 0), 1), done)

        self.hotspots.append(Hotspot(name, box, tip, drag=drag))
