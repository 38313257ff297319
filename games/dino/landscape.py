"""The desert behind the game, by day and by night. Daylight is muted, to suit a dark window."""

import math
from typing import NamedTuple

import numpy as np

from swiftroll.engine.scene import Canvas, Colour, Sprite

from . import art
from .rules import WIDTH

HEIGHT = 190
HORIZON = 166
SKY_BANDS = 14
DAY_LENGTH = 40_000
"""In pixels run, which is 1,000 points."""
DUSK, DAWN, TWILIGHT = 0.5, 0.9, 0.1
"""As shares of a day: when each begins, and how long it takes."""
SHADES = 24
"""A fade goes in this many steps, so that it reuses its tinted sprites."""


class Light(NamedTuple):
    zenith: Colour
    haze: Colour
    mesas: Colour
    dunes: Colour
    ground: Colour
    clouds: Colour
    figures: Colour


LIGHTS = np.array([
    Light((44, 88, 146), (128, 170, 190), (104, 128, 164), (132, 118, 128), (178, 142, 108),
          (214, 228, 240), (255, 255, 255)),
    Light((46, 48, 104), (204, 122, 106), (112, 76, 112), (92, 64, 94), (138, 96, 88),
          (226, 156, 150), (255, 236, 226)),
    Light((13, 16, 36), (40, 50, 92), (29, 36, 70), (27, 31, 56), (62, 64, 92),
          (62, 72, 112), (206, 216, 245)),
])  # fmt: skip
"""Day, twilight and night."""


def time_of_day(distance: float) -> float:
    return distance / DAY_LENGTH % 1


def draw_landscape(canvas: Canvas, distance: float, time: float) -> Light:
    """Returns the light that falls on it."""
    fade = np.interp(time, (DUSK, DUSK + TWILIGHT, DAWN, DAWN + TWILIGHT), (0, 1, 1, 0))
    darkness = round(fade * SHADES) / SHADES
    shares = np.maximum(1 - abs(2 * darkness - np.arange(3)), 0)
    light = Light(*map(tuple, np.tensordot(shares, LIGHTS, 1).round().astype(int).tolist()))

    band = HORIZON / SKY_BANDS
    for index, colour in enumerate(np.linspace(light.zenith, light.haze, SKY_BANDS, dtype=int)):
        canvas.rect(0, index * band, WIDTH, band + 1, tuple(colour.tolist()))
    if darkness > 0.5:
        _stars(canvas, distance, 2 * darkness - 1)
    _orbit(canvas, art.plain("sun"), ((time + 0.12) % 1) / 0.7, (255, 232, 170))
    _orbit(canvas, art.plain("moon"), (time - 0.53) / 0.45, (226, 232, 250))
    for cloud in range(5):
        x = (cloud * 173 - distance * (0.05 + 0.015 * (cloud % 3))) % (WIDTH + 120) - 60
        sprite = art.plain(f"cloud {1 + cloud % 2}")
        canvas.sprite(sprite, x, 38 + cloud * 37 % 56, tint=light.clouds, alpha=0.8)
    _scroll(canvas, art.mesas(), distance * 0.06, HORIZON + 1, light.mesas)
    _scroll(canvas, art.dunes(), distance * 0.25, HORIZON + 1, light.dunes)
    _scroll(canvas, art.ground(), distance, HEIGHT, light.ground)
    return light


def _stars(canvas: Canvas, distance: float, brightness: float) -> None:
    for star in range(40):
        x, y = (star * star * 37 - distance * 0.004) % WIDTH, 4 + star * 53 % 112
        twinkle = 0.65 + 0.35 * math.sin(distance / 160 + star * 2.4)
        side = 2 if star % 5 == 0 else 1
        canvas.rect(x, y, side, side, (226, 232, 250), alpha=brightness * twinkle)


def _orbit(canvas: Canvas, sprite: Sprite, progress: float, tint: Colour) -> None:
    """From rising at 0 to setting at 1."""
    if 0 <= progress <= 1:
        x, y = 470 - 330 * progress, HORIZON - 146 * math.sin(math.pi * progress) ** 0.7
        canvas.sprite(sprite, x, y, tint=tint)


def _scroll(canvas: Canvas, strip: Sprite, travelled: float, bottom: float, tint: Colour) -> None:
    for x in (0, WIDTH):
        canvas.sprite(strip, x - travelled % WIDTH, bottom - len(strip.pixels), tint=tint)
