"""The keyboard and mouse, as a scene wants them."""

import pygame

from swiftroll.engine.scene import Controls, Point

GAME_KEYS = {
    pygame.K_LEFT: "left",
    pygame.K_a: "left",
    pygame.K_RIGHT: "right",
    pygame.K_d: "right",
    pygame.K_UP: "up",
    pygame.K_w: "up",
    pygame.K_DOWN: "down",
    pygame.K_s: "down",
    pygame.K_SPACE: "space",
}


class Hands:
    """Presses and clicks wait here for the next game frame, so that a quick tap is not lost."""

    def __init__(self) -> None:
        self.pointer: Point | None = None
        self.button_held = False
        self._held: set[int] = set()
        self._pressed: set[str] = set()
        self._moved = self._clicked = False

    def press(self, key: int) -> None:
        self._held.add(key)
        self._pressed.add(GAME_KEYS[key])

    def release(self, key: int) -> None:
        self._held.discard(key)

    def point(self, pointer: Point | None) -> None:
        self._moved |= pointer != self.pointer
        self.pointer = pointer

    def click(self) -> None:
        self._clicked = self.button_held = True

    def take(self) -> Controls:
        pressed = frozenset(self._pressed)
        controls = Controls(
            held=pressed | {GAME_KEYS[key] for key in self._held},
            pressed=pressed,
            pointer=self.pointer,
            pointer_moved=self._moved,
            pointer_held=self.button_held or self._clicked,
            clicked=self._clicked,
        )
        self._pressed.clear()
        self._moved = self._clicked = False
        return controls
