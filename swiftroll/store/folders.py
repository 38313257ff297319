"""Claiming a folder for a run, so that no two processes ever write to the same one."""

import itertools
import re
import time
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from swiftroll.errors import UserError
from swiftroll.store import files, pasting, record
from swiftroll.store.archive import RUNS, is_run

LOCK = ".lock"
_LITTER = (LOCK, ".ds_store", ".localized", "icon\r", "desktop.ini", "thumbs.db", ".directory")


def lock(folder: Path) -> BaseFileLock:
    """The operating system frees it when the process ends, even by a kill."""
    held = FileLock(folder / LOCK, thread_local=False)
    with files.writing(folder):
        try:
            held.acquire(timeout=0)
        except Timeout:
            raise UserError(f"{folder} is in use by another swiftroll. Close that first.") from None
    return held


def claim_new(out: Path | None, name: str) -> tuple[Path, BaseFileLock]:
    """An empty, locked folder: `out`, or a new one under ./runs."""
    folder = out or dated_folder(RUNS, name)
    _refuse_used(folder)
    with files.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    held = lock(folder)
    _refuse_used(folder)
    return folder, held


def dated_folder(parent: Path, name: str) -> Path:
    stem = re.sub(r"[^\w-]+", "-", name) + time.strftime("-%Y%m%d-%H%M%S")
    with files.writing(parent):
        parent.mkdir(parents=True, exist_ok=True)
        for number in itertools.count(1):
            folder = parent / (stem if number == 1 else f"{stem}-{number}")
            try:
                folder.mkdir()
            except FileExistsError:
                continue
            break
    return folder


def is_empty(folder: Path, *ignored: str) -> bool:
    """Missing, or with nothing in it but a lock, a file manager's notes and the `ignored` names."""
    if not folder.is_dir():
        return not folder.exists()
    return all(
        path.name.lower() in _LITTER or path.name.startswith("._") or path.name in ignored
        for path in folder.iterdir()
    )


def _refuse_used(folder: Path) -> None:
    if is_run(folder):
        raise UserError(
            f"{folder} already holds a run. To start a new one, choose another --out. "
            f"To resume it: {pasting.command('train', folder)}"
        )
    if not is_empty(folder, f".{record.NAME}.part"):
        raise UserError(
            f"{folder} already holds other files. Choose a new or empty folder for --out. "
            "To resume a run, give its folder in place of the game."
        )
