"""Mistakes that the user can mend. The terminal prints them without a traceback."""

import difflib
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Bad input, with a message that names the cause."""


class GameError(UserError):
    """A game has broken its contract, so its run cannot go on."""


class SettingError(UserError):
    """A bad setting. `key` lets the config reader add the file and line."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(key, message)
        self.key = key
        self.message = message

    def __str__(self) -> str:
        return self.message


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Turn a ValueError into this setting's error. Its words must read on from the key."""
    try:
        yield
    except ValueError as error:
        raise SettingError(key, f"{key} {error}") from None


def squash(name: str) -> str:
    """Drop what people vary when they type a name: `Q-Learning` is `qlearning`."""
    plain = unicodedata.normalize("NFKC", name).lower()
    return plain.replace("-", "").replace("_", "").replace(" ", "")


def match(name: str, known: Iterable[str]) -> str | None:
    """The known spelling of `name`, if it has one."""
    wanted = squash(name)
    return next((candidate for candidate in known if squash(candidate) == wanted), None)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else all of them."""
    names = list(known)
    nearest = difflib.get_close_matches(name.lower()[:100], names, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {', '.join(names)}."
