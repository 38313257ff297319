"""Sprites: the figures from their text file, and the landscape from a few sine waves."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.scene import Sprite
from swiftroll.paths import ASSETS

from .rules import WIDTH

Pixels = NDArray[np.uint8]
CELL = 2
OUTLINE = (20, 22, 34)
PALETTE = {
    # Greys, which a tint colours.
    "+": (255, 255, 255), "o": (255, 255, 255), "#": (226, 226, 226), "-": (168, 168, 168),
    "^": (140, 140, 140), "@": OUTLINE,
    # Cacti.
    "G": (112, 214, 140), "g": (62, 170, 112), "d": (38, 120, 96), "f": (255, 130, 170),
    "y": (255, 226, 140),
    # Pterodactyls.
    "p": (240, 120, 104), "q": (186, 76, 88), "r": (255, 190, 110), "w": (186, 76, 88),
    "W": (255, 176, 140),
}  # fmt: skip
POSES = (
    ("upright", "legs 1"),
    ("upright", "legs 2"),
    ("ducking", "ducking legs 1"),
    ("ducking", "ducking legs 2"),
    ("upright", "legs tucked"),
)
RUNNING, DUCKING, JUMPING = 0, 2, 4
"""Places in `POSES`. The first two are each followed by their other stride."""
POSE_WIDTH, POSE_HEIGHT = 66, 50
"""Every pose is centred on the upright dino, in a frame that a ducking one also fits."""


@cache
def _sheet() -> dict[str, list[str]]:
    text = (ASSETS / "sprites" / "dino.txt").read_text(encoding="utf-8")
    return {name: rows.split() for name, rows in re.findall(r"^\[(.+)\]([^\[]+)", text, re.M)}


def _paint(rows: list[str], only: str = "") -> Pixels:
    inks = {mark: (*colour, 255) for mark, colour in PALETTE.items() if mark in only or not only}
    # Smoothing blends in the colour of empty pixels, so they are not left black.
    cells = [[inks.get(mark, (255, 255, 255, 0)) for mark in row] for row in rows]
    return np.array(cells, np.uint8).repeat(CELL, axis=0).repeat(CELL, axis=1)


def _outlined(pixels: Pixels) -> Pixels:
    """One pixel larger on every side."""
    pixels = np.pad(pixels, ((1, 1), (1, 1), (0, 0)))
    solid = pixels[:, :, 3] > 0
    near = np.any([np.roll(solid, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    pixels[~solid] = (*OUTLINE, 0)
    pixels[near & ~solid, 3] = 255
    return pixels


def _framed(pixels: Pixels, margin: int) -> Sprite:
    height, width, _ = pixels.shape
    left = 11 - margin
    below = 1 - margin
    pads = (POSE_HEIGHT - height - below, below), (left, POSE_WIDTH - width - left), (0, 0)
    return Sprite(np.pad(pixels, pads))


@cache
def dinos() -> list[Sprite]:
    sheet = _sheet()
    return [_framed(_outlined(_paint(sheet[top] + sheet[legs])), 1) for top, legs in POSES]


@cache
def eyes() -> list[Sprite]:
    """The whites of each pose's eye, to lay over a tinted dino."""
    sheet = _sheet()
    return [_framed(_paint(sheet[top] + sheet[legs], only="o"), 0) for top, legs in POSES]


@cache
def small_dinos() -> list[Sprite]:
    """Each pose at a sixth of its size, in white."""
    small = []
    for pose in dinos():
        height, width = (side // 6 for side in pose.pixels.shape[:2])
        cover = pose.pixels[: 6 * height, : 6 * width, 3].reshape(height, 6, width, 6)
        pixels = np.full((height, width, 4), 255, np.uint8)
        pixels[:, :, 3] = (cover.mean(axis=(1, 3)) * 1.3).clip(0, 255)
        small.append(Sprite(pixels))
    return small


@cache
def figure(name: str) -> Sprite:
    return Sprite(_outlined(_paint(_sheet()[name])))


@cache
def plain(name: str) -> Sprite:
    return Sprite(_paint(_sheet()[name]))


def _strip(shades: NDArray[np.floating]) -> Sprite:
    """Cells from 0 (empty) to 1 (white), one stage wide. One more column hides the seam."""
    shades = np.concatenate([shades, shades[:, :1]], axis=1).repeat(CELL, 0).repeat(CELL, 1)
    grey = 255 * np.where(shades > 0, shades, 1)
    return Sprite(np.stack([grey, grey, grey, 255 * (shades > 0)], axis=2).astype(np.uint8))


def _waves(*waves: tuple[int, float]) -> NDArray[np.floating]:
    """A skyline that repeats with the stage, from (crests, height) pairs."""
    angle = np.linspace(0, 2 * np.pi, WIDTH // CELL, endpoint=False)
    return np.asarray(sum(height * np.sin(crests * (angle + crests)) for crests, height in waves))


@cache
def mesas() -> Sprite:
    heights = np.clip(13 + _waves((3, 15), (5, 9), (11, 3)), 5, 25 + 4 * np.sign(_waves((1, 1))))
    level = np.arange(30, 0, -1)[:, None]
    strata = np.where(np.isin(level, (12, 13, 19, 23)), 0.95, 1.0)
    return _strip(np.where(level <= heights.round(), strata, 0))


@cache
def dunes() -> Sprite:
    heights = (7 + _waves((2, 2.5), (5, 2), (9, 0.7))).round()
    level = np.arange(13, 0, -1)[:, None]
    return _strip(np.select([level == heights, level < heights], [1.0, 0.92]))


@cache
def ground() -> Sprite:
    rng = np.random.default_rng(0)
    rows = np.array([1.0, 0.9, 0.9, 0.9, 0.9, 0.8, 0.8, 0.8, 0.7, 0.7, 0.7, 0.7])
    shades = np.tile(rows[:, None], WIDTH // CELL)
    for row, column, length in rng.integers((1, 0, 1), (len(rows), WIDTH // CELL, 5), (130, 3)):
        shades[row, column : column + length] = rows[row] + (0.1 if length > 2 else -0.16)
    return _strip(shades)
