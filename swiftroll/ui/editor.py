"""A run's settings files while the window is open: what they change, and saving back to them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from swiftroll.config import reader, writer
from swiftroll.config.resolve import entries_of
from swiftroll.config.source import LOCAL_CONFIGS, Source
from swiftroll.config.watch import Watcher
from swiftroll.errors import squash
from swiftroll.store import files
from swiftroll.store.opening import source_of
from swiftroll.store.saved_run import SavedRun


class Editor:
    """`source` gathers the edits too, so that loading it gives the settings for a restart."""

    def __init__(self, saved: SavedRun, source: Source) -> None:
        self._saved = saved
        self._watcher = Watcher(source)
        own = source_of(saved)
        self._own_watcher = Watcher(own) if own.path != source.path else None

    @property
    def source(self) -> Source:
        return self._watcher.source

    def poll(self) -> dict[str, Any]:
        """What a save of the source file, or of the run's own config.yaml, has changed."""
        changes = self._watcher.poll()
        self._forget(changes)
        if self._own_watcher and (own := self._really(self._own_watcher.poll())):
            self.remember(own)
            changes |= own
        return self._really(changes)

    def _really(self, changes: dict[str, Any]) -> dict[str, Any]:
        current = self._saved.run.upcoming.values if changes else {}
        return {key: value for key, value in changes.items() if current.get(key) != value}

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
