"""What a key press means on any keyboard layout, and the repeat of a key that is held."""

import string
import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pygame

REPEAT_AFTER = 0.35
REPEAT_EVERY = 0.04
SIGNS = frozenset(string.punctuation + string.digits)
US_LAYOUT = {
    **dict(enumerate(string.ascii_lowercase + "1234567890", pygame.KSCAN_A)),
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
    pygame.KSCAN_COMMA: ",",
    pygame.KSCAN_PERIOD: ".",
    pygame.KSCAN_SLASH: "/",
}
"""By scancode, which is a key's position."""
Action = Callable[[], object]


class Shortcut(NamedTuple):
    label: str
    meaning: str
    keys: dict[str, Action]
    """By pygame's name for the key, after `ctrl+` or `shift+`, or by the sign typed."""
    repeats: Callable[[], bool] = lambda: False
    """Whether holding the key does it again and again."""


def names_of(press: pygame.Event) -> list[str]:
    """The names that a press goes by, such as `[`, `shift+r` or `ctrl+s`, the likeliest first."""
    key = _key_name(press)
    sign = [press.unicode] if press.unicode in SIGNS else []
    if press.mod & (pygame.KMOD_ALT | pygame.KMOD_MODE):
        # AltGr, Windows' Ctrl+Alt and macOS' Option type a key's third sign. Plain Alt does not.
        return [] if press.unicode == key or press.mod & pygame.KMOD_GUI else sign
    if press.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return [f"ctrl+{key}"]
    # AZERTY's digit keys type signs unless Shift is held, and still count as digits.
    if sign and not key.isdigit():
        return sign
    return [*sign, f"shift+{key}" if press.mod & pygame.KMOD_SHIFT else key]


def _key_name(press: pygame.Event) -> str:
    """A letter of another alphabet stands for what a US keyboard has in its place."""
    letter = chr(press.key) if press.key <= sys.maxunicode else " "
    # Vowels are marks, not letters, in scripts such as Thai and Devanagari.
    if unicodedata.category(letter)[0] in "LM" and "LATIN" not in unicodedata.name(letter, ""):
        return US_LAYOUT.get(press.scancode, "")
    return pygame.key.name(press.key)


@dataclass
class HeldKey:
    """pygame's own repeat is for all keys or none, and piles up presses during a slow frame."""

    scancode: int
    action: Action
    wait: float = REPEAT_AFTER

    def advance(self, seconds: float) -> None:
        self.wait -= seconds
        if self.wait <= 0:
            self.wait = REPEAT_EVERY
            self.action()
