"""A person names directions on the screen, and a snake can only turn left or right."""

from swiftroll import Controls

from .rules import DOWN, LEFT, RIGHT, STRAIGHT, TURN_LEFT, TURN_RIGHT, UP

DIRECTIONS = {"up": UP, "right": RIGHT, "down": DOWN, "left": LEFT}
MAX_WAITING = 3


class TurnQueue:
    """Turns wait for a move each, so that two quick presses make a U-turn."""

    def __init__(self) -> None:
        self._waiting: list[int] = []
        self._held: frozenset[str] = frozenset()

    def action(self, heading: int, controls: Controls) -> int:
        # A key that went down during the countdown is held, but was never heard as pressed.
        keys = (controls.pressed | (controls.held - self._held)) & DIRECTIONS.keys()
        self._held = controls.held
        self._add(heading, [DIRECTIONS[key] for key in sorted(keys)])
        if not self._waiting:
            return STRAIGHT
        return {1: TURN_RIGHT, 3: TURN_LEFT}.get((self._waiting.pop(0) - heading) % 4, STRAIGHT)

    def _add(self, heading: int, wanted: list[int]) -> None:
        """Presses within one move come in no order, but only a quarter turn can come next."""
        while len(self._waiting) < MAX_WAITING:
            last = self._waiting[-1] if self._waiting else heading
            turns = [direction for direction in wanted if (direction - last) % 2]
            if not turns:
                return
            wanted.remove(turns[0])
            self._waiting.append(turns[0])
