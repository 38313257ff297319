"""A run's settings files while the window is open: what they change, and saving back to them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from swiftroll.config import reader, writer
from swiftroll.config.resolve import entries_of
from swiftroll.config.source import LOCAL_CONFIGS, Source
from swiftroll.config.watch import Watcher
from swiftroll.errors import squash
from swiftroll.store import files
from swiftroll.store.opening import source_of
from swiftroll.store.saved_run import SavedRun


class Save(NamedTuple):
    changes: dict[str, Any]
    own: bool
    """It is of the run's own config.yaml, which describes the live run and never its past."""


def _is_own(watcher: Watcher) -> bool:
    """Not told by its path, which changes when the run's folder is renamed."""
    return watcher.source.locate is not None


class Editor:
    """`source` gathers the edits too, so that loading it gives the settings for a restart."""

    def __init__(self, saved: SavedRun, source: Source) -> None:
        self._saved = saved
        self._watcher = Watcher(source)
        own = source_of(saved)
        self._others = [Watcher(own)] if own.path != source.path else []
        self._waiting: dict[str, Any] = {}
        """Saved in a file, but refused or in need of a restart. Each later save offers it again."""

    @property
    def source(self) -> Source:
        return self._watcher.source

    def follow(self, original: Editor) -> None:
        """After a fork, go on watching the file that the person has been editing."""
        watchers = original._watcher, *original._others
        self._others += [one for one in watchers if not _is_own(one)]
        self._waiting = original._waiting

    def poll(self) -> Save | None:
        """What a save of one of the files asks for, with what earlier saves still wait for."""
        for watcher in (self._watcher, *self._others):
            changes, own = watcher.poll(), _is_own(watcher)
            if watcher is self._watcher:
                self._forget(changes)
            if own and changes:
                # The run writes each of its edits there, and those are no news.
                now = self._saved.run.upcoming.values | self._waiting
                changes = self._saved.by_hand(changes)
                changes = {key: value for key, value in changes.items() if now.get(key) != value}
            if changes:
                if watcher is not self._watcher:
                    self.remember(changes)
                self._waiting |= changes
                return Save(dict(self._waiting), own)
        return None

    def settle(self, keys: Iterable[str]) -> None:
        """These no longer wait."""
        for key in keys:
            self._waiting.pop(key, None)

    def remember(self, changes: dict[str, Any]) -> None:
        self._forget(changes)
        self._watcher.source = self.source.with_overrides(entries_of(changes, "Tune"))

    def _forget(self, changes: dict[str, Any]) -> None:
        keys = set(map(squash, changes))
        kept = tuple(entry for entry in self.source.overrides if squash(entry.key) not in keys)
        self._watcher.source = replace(self.source, overrides=kept)

    def save(self) -> Path:
        """Write the settings into the source file. A packaged one is copied to ./configs first."""
        source = self.source
        path = source.path
        if path is None or source.installed:
            path = LOCAL_CONFIGS / f"{source.name.replace('/', '-')}.yaml"
        original = path if path.exists() else source.path
        if original:
            values = source.load(window=True).values
            given = {squash(entry.key) for entry in source.overrides}
            changes = {key: value for key, value in values.items() if squash(key) in given}
            content = writer.patch(reader.read_bytes(original), changes)
        else:
            content = writer.render_for_editing(source.entries()).encode()
        with files.writing(path):
            path.parent.mkdir(exist_ok=True)
        files.write(path.resolve(), content)
        self._watcher = Watcher(replace(source, path=path, overrides=()))
        return path
