"""What the window has to say, one message at a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    text: str
    until: float
    error: bool = False
    offer: tuple[str, Callable[[], None]] | None = None
    """A button's label, and what it does."""


class Messages:
    def __init__(self) -> None:
        self._latest: Message | None = None

    @property
    def current(self) -> Message | None:
        return self._latest if self._latest and time.monotonic() < self._latest.until else None

    def say(self, text: str) -> None:
        self._latest = Message(text, time.monotonic() + 3 + len(text) / 25)

    def complain(self, text: str) -> None:
        """Stays until it is dismissed or replaced."""
        self._latest = Message(text, float("inf"), error=True)

    def offer(self, text: str, label: str, accept: Callable[[], None]) -> None:
        self._latest = Message(text, float("inf"), offer=(label, accept))

    def accept(self) -> None:
        message, self._latest = self.current, None
        if message and message.offer:
            message.offer[1]()

    def dismiss(self) -> None:
        self._latest = None
