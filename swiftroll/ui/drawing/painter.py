"""Smooth shapes and text in scaled coordinates, so that one layout is sharp on any screen."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pygame

from swiftroll.engine.arrays import Floats
from swiftroll.engine.scene import INK, Colour, Point
from swiftroll.ui.drawing import surfaces

Align = Literal["left", "center", "right"]
MIN_TEXT_PIXELS = 10


class Painter:
    """`scale` is pixels per unit, and `origin` is the pixel at (0, 0)."""

    def __init__(self, surface: pygame.Surface, scale: float, origin: Point = (0, 0)) -> None:
        self.surface = surface
        self.scale = scale
        self.origin = origin
        self.written: list[tuple[str, pygame.Rect]] = []
        """Every text drawn, with the pixels that its letters take."""

    def pixel(self, x: float, y: float) -> Point:
        return self.origin[0] + x * self.scale, self.origin[1] + y * self.scale

    def pixels(self, x: float, y: float, width: float, height: float) -> pygame.Rect:
        left, top = map(round, self.pixel(x, y))
        right, bottom = map(round, self.pixel(x + width, y + height))
        return pygame.Rect(left, top, right - left, bottom - top)

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        colour: Colour,
        *,
        radius: float = 0,
        outline: float = 0,
        alpha: float = 1,
    ) -> None:
        box = self.pixels(x, y, width, height)
        if box.width <= 0 or box.height <= 0:
            return
        edge = max(1, round(outline * self.scale)) if outline else 0
        corner = min(max(round(radius * self.scale), edge), box.width // 2, box.height // 2)
        if alpha >= 1:
            _rounded(self.surface, box, colour, corner, edge)
            return
        layer = pygame.Surface(box.size, pygame.SRCALPHA)
        _rounded(layer, layer.get_rect(), colour, corner, edge)
        layer.set_alpha(round(255 * max(alpha, 0)))
        self.surface.blit(layer, box)

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        colour: Colour,
        *,
        outline: float = 0,
        alpha: float = 1,
    ) -> None:
        size = max(0.5, round(2 * radius * self.scale) / 2)
        edge = max(1, round(2 * outline * self.scale) / 2) if outline else 0
        self._centre(surfaces.disc(size, edge, colour, opacity(alpha)), x, y)

    def _centre(self, image: pygame.Surface, x: float, y: float) -> None:
        left, top = self.pixel(x, y)
        self.surface.blit(image, (round(left - image.width / 2), round(top - image.height / 2)))

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        thickness = max(1, round(width * self.scale))
        pygame.draw.aaline(self.surface, colour, self.pixel(*start), self.pixel(*end), thickness)

    def curve(self, x: Floats, y: Floats, colour: Colour, width: float = 2) -> None:
        points = np.stack([x, y], axis=1) * self.scale + self.origin
        if len(points) == 1:
            self.circle(x[0], y[0], width * 1.5, colour)
        elif len(points):
            # Thin lines side by side are smooth, and one call each however many points there are.
            reach = max(0, width * self.scale - 1) / 2
            for shift in np.linspace(-reach, reach, round(2 * reach) + 2):
                for offset in ((0, shift), (shift, 0)):
                    pygame.draw.aalines(self.surface, colour, False, (points + offset).tolist())

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        corners = [self.pixel(x, y) for x, y in points]
        pygame.draw.polygon(self.surface, colour, corners)
        pygame.draw.aalines(self.surface, colour, True, corners)

    def width_of(self, text: str, size: float, bold: bool = False) -> float:
        return surfaces.text(text, self._text_pixels(size), INK, bold).width / self.scale

    def shorten(self, text: str, size: float, room: float, bold: bool = False) -> str:
        if self.width_of(text, size, bold) <= max(room, 0):
            return text
        font = surfaces.font(self._text_pixels(size), bold)
        text = text[: max(0, int(len(text) * room / self.width_of(text, size, bold)) + 2)]
        while text and font.size(f"{text}…")[0] > room * self.scale:
            text = text[:-1]
        return f"{text.rstrip()}…" if text else ""

    def wrap(self, text: str, size: float, room: float) -> list[str]:
        font = surfaces.font(self._text_pixels(size), False)
        lines: list[str] = []
        for word in text.split():
            if lines and font.size(f"{lines[-1]} {word}")[0] <= room * self.scale:
                lines[-1] += f" {word}"
            else:
                lines.append(self.shorten(word, size, room))
        return lines

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = INK,
        *,
        align: Align = "left",
        bold: bool = False,
        optional: bool = False,
    ) -> None:
        """Centred on `y`. `optional` text is left out where it would overlap other text."""
        height = self._text_pixels(size)
        image = surfaces.text(text, height, colour, bold)
        left, middle = self.pixel(x, y)
        left -= image.width * {"left": 0, "center": 0.5, "right": 1}[align]
        letters = self._place(
            pygame.Rect(round(left), round(middle - height / 2), image.width, height)
        )
        if not text or (optional and any(letters.colliderect(box) for _, box in self.written)):
            return
        self.surface.blit(image, (letters.x, letters.centery - round(image.height * 0.52)))
        self.written.append((text, letters))

    def _place(self, letters: pygame.Rect) -> pygame.Rect:
        return letters

    def _text_pixels(self, size: float) -> int:
        return max(MIN_TEXT_PIXELS, round(size * self.scale))


def opacity(alpha: float) -> int:
    """In 16 steps, so that a fade reuses its surfaces."""
    return 17 * round(15 * min(max(alpha, 0), 1))


def _rounded(
    surface: pygame.Surface, box: pygame.Rect, colour: Colour, corner: int, edge: int
) -> None:
    left, top, right, bottom = box.left, box.top, box.right - corner, box.bottom - corner
    across, down = box.width - 2 * corner, box.height - 2 * corner
    rim = edge or corner
    strips = [
        (left + corner, top, across, rim),
        (left + corner, box.bottom - rim, across, rim),
        (left, top + corner, edge or box.width, down),
        (box.right - edge, top + corner, edge, down),
    ]
    for strip in strips:
        surface.fill(colour, surface.get_clip().clip(strip))
    if corner:
        disc = surfaces.disc(corner, edge, colour)
        for x, from_x in ((left, 0), (right, corner)):
            for y, from_y in ((top, 0), (bottom, corner)):
                surface.blit(disc, (x, y), (from_x, from_y, corner, corner))
