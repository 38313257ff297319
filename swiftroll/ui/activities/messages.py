"""What the window has to say, one message at a time."""

import textwrap
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from swiftroll.config.writer import describe

LONGEST_EDIT = 90


def in_brief(changes: Mapping[str, object]) -> str:
    """Edits in words. A drawn rule would fill the screen."""
    edits = (describe({key: value}) for key, value in changes.items())
    return ", ".join(textwrap.shorten(edit, LONGEST_EDIT, placeholder=" …") for edit in edits)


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
        self._offer: Message | None = None

    @property
    def current(self) -> Message | None:
        return self._news or self._offer

    @property
    def _news(self) -> Message | None:
        return self._latest if self._latest and time.monotonic() < self._latest.until else None

    @property
    def complaining(self) -> bool:
        return self._latest is not None and self._latest.error

    def say(self, text: str) -> None:
        self._latest = Message(text, time.monotonic() + 3 + len(text) / 25)

    def complain(self, text: str) -> None:
        """Stays until it is dismissed or replaced."""
        self._latest = Message(text, float("inf"), error=True)

    def offer(self, text: str, label: str, accept: Callable[[], None]) -> None:
        """Stays until it is answered. Other messages only cover it for a while."""
        self._latest, self._offer = None, Message(text, float("inf"), offer=(label, accept))

    def accept(self) -> None:
        message = self.current
        self.dismiss()
        if message and message.offer:
            message.offer[1]()

    def dismiss(self) -> None:
        if not self._news:
            self._offer = None
        self._latest = None

    def clear(self) -> None:
        self._latest = self._offer = None
