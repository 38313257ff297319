"""The canvas that scenes draw on, in the window or off screen."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.game import Game
from swiftroll.engine.scene import (
    BACKDROP,
    BLUE,
    CROWD_ALPHA,
    INK,
    MAX_CROWD,
    YELLOW,
    Canvas,
    Colour,
    Point,
    Scene,
    Sprite,
    View,
)
from swiftroll.ui.drawing import surfaces
from swiftroll.ui.drawing.painter import Align, Painter, opacity
from swiftroll.ui.drawing.theme import DARK

WHITE = (255, 255, 255)
FINE_ENOUGH = 850
"""The width in pixels from which smoothing a backdrop costs more than it shows."""
_backdrops: dict[Hashable, pygame.Surface] = {}
"""The latest, by its key and size. A canvas lasts for only one frame."""


class StageCanvas(Painter):
    """Fits a scene of `size` to the whole of `surface`."""

    def __init__(self, surface: pygame.Surface, size: Point, view: View) -> None:
        super().__init__(surface, surface.width / size[0])
        self.view, self._size = view, size
        self.targets: list[tuple[int, float, float]] = []
        """The rows that a click can follow, and where they are."""

    def fill(self, colour: Colour) -> None:
        self.surface.fill(colour)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = INK,
        *,
        align: Align = "center",
        bold: bool = False,
        optional: bool = False,
    ) -> None:
        super().text(text, x, y, size, colour, align=align, bold=bold, optional=optional)

    def _place(self, letters: pygame.Rect) -> pygame.Rect:
        return letters.clamp(self.surface.get_rect().inflate(-8, -8))

    def sprite(
        self, sprite: Sprite, x: float, y: float, *, tint: Colour | None = None, alpha: float = 1
    ) -> None:
        image = surfaces.sprite(sprite, self.scale, tint or WHITE, opacity(alpha))
        self.surface.blit(image, (round(x * self.scale), round(y * self.scale)))

    def picture(self, pixels: NDArray[np.uint8]) -> None:
        image = pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "RGB")
        place = image.get_rect().fit(self.surface.get_rect())
        self.surface.blit(pygame.transform.smoothscale(image, place.size), place)

    def backdrop(self, key: Hashable, paint: Callable[[Canvas], None]) -> None:
        image = _backdrops.get((key, self.surface.size))
        if image is None:
            # Painted twice as large and then shrunk, long curves come out smooth.
            zoom = 2 if self.surface.width < FINE_ENOUGH else 1
            large = pygame.Surface([zoom * side for side in self.surface.size], 0, self.surface)
            paint(StageCanvas(large, self._size, self.view))
            image = pygame.transform.smoothscale(large, self.surface.size)
            _backdrops.clear()
            _backdrops[key, image.size] = image
        self.surface.blit(image)

    def target(self, row: int, x: float, y: float) -> None:
        self.targets.append((row, x, y))

    def players(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: float,
        *,
        sprites: Sequence[Sprite] = (),
        poses: Ints | None = None,
        alpha: float = CROWD_ALPHA,
        as_dots: bool = False,
    ) -> None:
        view = self.view
        xs, ys, pose_of, _ = np.broadcast_arrays(x, y, 0 if poses is None else poses, view.alive)
        size = max(1, round(2 * radius * self.scale) / 2)
        line = 2 / min(self.scale, 1.5)

        def paint(rows: Sequence[int] | Ints, alpha: float, colour: Colour | None = None) -> None:
            rows = np.asarray(rows, int)
            blits, level = [], opacity(alpha)
            places = (rows, xs[rows], ys[rows], pose_of[rows], view.colours[rows])
            for row, at_x, at_y, pose, own in zip(*(part.tolist() for part in places), strict=True):
                tint = colour or tuple(own)
                if sprites:
                    image = surfaces.sprite(sprites[pose], self.scale, tint, level)
                else:
                    image = surfaces.disc(size, 0, tint, level)
                left, top = (
                    at_x * self.scale - image.width / 2,
                    at_y * self.scale - image.height / 2,
                )
                blits.append((image, (round(left), round(top))))
                self.targets.append((row, at_x, at_y))
            self.surface.fblits(blits)

        shown = view.alive & ~np.isnan(xs)
        others = shown.copy()
        others[view.focus] = False
        if as_dots:
            self._dots(np.flatnonzero(others)[:MAX_CROWD], xs, ys, radius)
            others[:] = False
        solid = others & view.veterans & (view.human is None)
        paint(np.flatnonzero(others & ~solid)[:MAX_CROWD], alpha)
        for row in [*np.flatnonzero(solid)[:MAX_CROWD][::-1].tolist(), view.focus]:
            if row == view.human or not shown[row]:
                continue
            paint([row], 1)
            if view.veterans[row] and not sprites:
                self.circle(xs[row], ys[row], radius, WHITE, outline=line)
        at_x, at_y = xs[view.focus], ys[view.focus]
        if view.human is not None and not np.isnan(at_x):
            paint([view.human], 1, YELLOW)
            if sprites:
                self.text(
                    "you", at_x, at_y - radius * 1.4, radius * 0.5, YELLOW, bold=True, optional=True
                )
            else:
                self.text("you", at_x, at_y, radius * 0.7, DARK.on_accent, bold=True, optional=True)
        elif shown[view.focus] and len(view.alive) > 1:
            self.circle(at_x, at_y, radius * 1.35, BLUE, outline=line)

    def _dots(self, rows: Ints, xs: Floats, ys: Floats, radius: float) -> None:
        """Each has a place of its own inside its ball, so those who play alike fill one ball."""
        view, size = self.view, max(1.5, round(0.32 * radius * self.scale) / 2)
        numbers = view.numbers[rows]
        offsets = 0.86 * radius * np.sqrt(numbers * 0.7549 % 1) * np.exp(2.4j * numbers)
        places = (xs[rows] + 1j * ys[rows] + offsets) * self.scale - size * (1 + 1j)
        blits = []
        for row, place in zip(rows.tolist()[::-1], places.tolist()[::-1], strict=True):
            corner = round(place.real), round(place.imag)
            blits.append((surfaces.disc(size, 0, tuple(view.colours[row].tolist())), corner))
            if view.veterans[row]:
                blits.append((surfaces.disc(size, 1, WHITE), corner))
            self.targets.append((row, float(xs[row]), float(ys[row])))
        self.surface.fblits(blits)


def draw_scene(surface: pygame.Surface, scene: Scene[Any], game: Game, view: View) -> StageCanvas:
    canvas = StageCanvas(surface, scene.size, view)
    canvas.fill(BACKDROP)
    scene.draw(canvas, game, view)
    return canvas


def surface_for(scene: Scene[Any], longest_side: int) -> pygame.Surface:
    scale = longest_side / max(scene.size)
    return pygame.Surface([round(side * scale) for side in scene.size], depth=32)


def render(scene: Scene[Any], game: Game, view: View, longest_side: int) -> NDArray[np.uint8]:
    """A scene as (height, width, 3) RGB bytes. It needs no display."""
    surface = surface_for(scene, longest_side)
    draw_scene(surface, scene, game, view)
    pixels = np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8)
    return pixels.reshape(surface.height, surface.width, 3).copy()
