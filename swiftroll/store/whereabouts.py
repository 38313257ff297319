"""Knowing an open run's folder by what it is, and not by its name, which a person may change."""

import os
from contextlib import suppress
from pathlib import Path

from swiftroll.store.folders import LOCK


class Whereabouts:
    """Of a locked folder. The lock keeps its file open, so no new file can take its number."""

    def __init__(self, folder: Path) -> None:
        self._stats = folder.stat(), (folder / LOCK).stat()

    def is_at(self, folder: Path) -> bool:
        try:
            return all(
                map(
                    os.path.samestat,
                    self._stats,
                    (folder.stat(), (folder / LOCK).stat()),
                    strict=True,
                )
            )
        except FileNotFoundError, NotADirectoryError, PermissionError:
            return False

    def find_beside(self, old: Path) -> Path | None:
        """Its new path, if it was only renamed."""
        with suppress(OSError):
            return next(filter(self.is_at, old.parent.iterdir()), None)
        return None
