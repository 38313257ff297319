"""The keyboard and mouse, as a scene wants them."""

from swiftroll.engine.scene import Controls, Point

GAME_KEYS = {
    "left": "left",
    "a": "left",
    "right": "right",
    "d": "right",
    "up": "up",
    "w": "up",
    "down": "down",
    "s": "down",
    "space": "space",
}
"""From a key's name to the control that a scene sees."""


class PlayerInput:
    """Presses and clicks wait here for the next game frame, so that a quick tap is not lost."""

    def __init__(self) -> None:
        self.pointer: Point | None = None
        self.button_held = False
        self._held: dict[int, str] = {}
        self._pressed: set[str] = set()
        self._moved = self._clicked = False

    @property
    def has_presses(self) -> bool:
        return bool(self._pressed)

    def press(self, scancode: int, control: str) -> None:
        self._held[scancode] = control
        self._pressed.add(control)

    def release(self, scancode: int) -> None:
        self._held.pop(scancode, None)

    def point(self, pointer: Point | None) -> None:
        self._moved |= pointer != self.pointer
        self.pointer = pointer

    def click(self) -> None:
        self._clicked = self.button_held = True

    def take(self) -> Controls:
        pressed = frozenset(self._pressed)
        controls = Controls(
            held=pressed | set(self._held.values()),
            pressed=pressed,
            pointer=self.pointer,
            pointer_moved=self._moved,
            pointer_held=self.button_held or self._clicked,
            clicked=self._clicked,
        )
        self._pressed.clear()
        self._moved = self._clicked = False
        return controls
