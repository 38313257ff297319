"""Small surfaces that are made once and blitted many times: text, discs and sprites."""

import math
from functools import lru_cache

import numpy as np
import pygame

from swiftroll.engine.scene import Colour, Sprite
from swiftroll.paths import ASSETS

FONTS = ASSETS / "fonts"


@lru_cache(maxsize=64)
def font(size: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(FONTS / f"NotoSans-{'Bold' if bold else 'Regular'}.ttf", size)


@lru_cache(maxsize=1024)
def text(words: str, size: int, colour: Colour, bold: bool) -> pygame.Surface:
    return font(size, bold).render(words.replace("\0", ""), True, colour)


@lru_cache(maxsize=128)
def _white_disc(radius: float, outline: float) -> pygame.Surface:
    side = 2 * math.ceil(radius)
    offsets = np.arange(side, dtype=np.float32) + 0.5 - side / 2
    distance = np.hypot(offsets[:, None], offsets)
    cover = np.clip(radius + 0.5 - distance, 0, 1)
    if outline:
        cover *= np.clip(distance - (radius - outline) + 0.5, 0, 1)
    surface = pygame.Surface((side, side), pygame.SRCALPHA)
    surface.fill((255, 255, 255, 0))
    pygame.surfarray.pixels_alpha(surface)[:] = 255 * cover
    return surface


@lru_cache(maxsize=2048)
def disc(radius: float, outline: float, colour: Colour, alpha: int = 255) -> pygame.Surface:
    """A smooth disc or ring."""
    return _tinted(_white_disc(radius, outline), colour, alpha)


@lru_cache(maxsize=256)
def _scaled(art: Sprite, scale: float) -> pygame.Surface:
    height, width, _ = art.pixels.shape
    surface = pygame.Surface((width, height), pygame.SRCALPHA)
    pygame.surfarray.pixels3d(surface)[:] = art.pixels[:, :, :3].swapaxes(0, 1)
    pygame.surfarray.pixels_alpha(surface)[:] = art.pixels[:, :, 3].T
    # Whole steps keep the pixels square and crisp. Only the remainder is smoothed.
    blocky = pygame.transform.scale_by(surface, math.ceil(scale))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return pygame.transform.smoothscale(blocky, size)


@lru_cache(maxsize=2048)
def sprite(art: Sprite, scale: float, tint: Colour, alpha: int) -> pygame.Surface:
    return _tinted(_scaled(art, scale), tint, alpha)


def _tinted(white: pygame.Surface, colour: Colour, alpha: int) -> pygame.Surface:
    wash = pygame.Surface(white.get_size(), pygame.SRCALPHA)
    wash.fill((*colour, alpha))
    wash.blit(white, (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
    return wash


def forget() -> None:
    """Free what was made for another window size."""
    for made in (font, text, _white_disc, disc, _scaled, sprite):
        made.cache_clear()
