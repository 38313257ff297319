"""Notices when a config file has been saved, and works out what the edit changed."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from swiftroll.config import reader
from swiftroll.config.resolve import resolve
from swiftroll.config.source import Source
from swiftroll.errors import UserError, squash

POLL_SECONDS = 0.25


class Watcher:
    """Only what was edited counts: the file's other lines do not undo `--set` or a slider."""

    def __init__(self, source: Source, *, window: bool = True) -> None:
        self.source = source
        self._window = window
        self._seen = self._handled = self._read()
        self._next_poll = 0.0
        try:
            self._good = reader.parse(self._seen, "")
        except UserError:
            self._good = []

    @property
    def source(self) -> Source:
        return self._source.followed()

    @source.setter
    def source(self, source: Source) -> None:
        self._source = source

    def _read(self) -> bytes:
        path = self.source.path
        try:
            return reader.read_bytes(path) if path else b""
        except UserError:
            return b""

    def poll(self, apply: Callable[[dict[str, Any]], object] = lambda _: None) -> dict[str, Any]:
        """The settings edited since the last good save. A broken save raises UserError, once.

        A save that `apply` refuses is not a good one, so its other edits come again with the next.
        """
        if time.monotonic() < self._next_poll:
            return {}
        self._next_poll = time.monotonic() + POLL_SECONDS
        before, self._seen = self._seen, self._read()
        # Editors empty or rename the file as they save, so wait until it reads the same twice.
        if self._seen != before or self._seen == self._handled:
            return {}
        self._handled = self._seen
        entries = reader.parse(self._seen, str(self.source.path))
        if not entries:
            return {}
        old, new = dict(_leaves(self._good)), dict(_leaves(entries))
        touched = {key for key in old | new if old.get(key) != new.get(key)}
        overrides = [entry for entry in self.source.overrides if not _meets(entry.key, touched)]
        config = resolve([*self.source.implied, *entries, *overrides], window=self._window)
        changes = {key: value for key, value in config.values.items() if _meets(key, touched)}
        apply(changes)
        self._good = entries
        return changes


def _leaves(entries: Iterable[reader.Entry]) -> Iterator[tuple[str, str]]:
    """Each key of a mapping counts by itself. `repr` tells 1 from true."""

    def below(key: str, value: object) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict):
            for name, item in value.items():
                yield from below(f"{key}.{name}", item)
        else:
            yield key, repr(value)

    for entry in entries:
        yield from below(squash(entry.key), entry.value)


def _meets(key: str, touched: Iterable[str]) -> bool:
    """Whether one of them is this key, lies inside it, or holds it."""
    mine = f"{squash(key)}."
    others = (f"{squash(other)}." for other in touched)
    return any(other.startswith(mine) or mine.startswith(other) for other in others)
