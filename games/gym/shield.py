"""What stands around every call into a task, so that the task cannot upset the program."""

import io
import sys
import sysconfig
import threading
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from swiftroll.errors import GameError, UserError

from . import offscreen
from .luck import GlobalGenerator

MAX_PRINTED_LINES = 20
_ONE_THREAD_AT_A_TIME = threading.RLock()
_LIBRARIES = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<frozen")


class Shield:
    """Inside it a task can import the modules in `folders`, and its errors become one line.

    It prints to standard error, gets pygame's stand-ins, and only borrows the `generators`.
    """

    def __init__(
        self, name: str, folders: Sequence[str], generators: Sequence[GlobalGenerator]
    ) -> None:
        self.name, self.folders, self.generators = name, folders, generators
        self._printer = _Printer(name)
        self._outside: list[tuple[Any, bool, list[Any]]] = []

    def __enter__(self) -> None:
        if "pygame" in sys.modules:
            offscreen.get_ready()
        _ONE_THREAD_AT_A_TIME.acquire()
        luck = [(generator, generator.get_state()) for generator in self.generators]
        self._outside.append((sys.stdout, offscreen.this_thread.in_task, luck))
        sys.stdout, offscreen.this_thread.in_task = self._printer, True
        sys.path += self.folders

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            sys.stdout, offscreen.this_thread.in_task, luck = self._outside.pop()
            for generator, state in luck:
                generator.set_state(state)
            for folder in self.folders:
                del sys.path[-1 - sys.path[::-1].index(folder)]
        finally:
            _ONE_THREAD_AT_A_TIME.release()
        if isinstance(error, Exception | SystemExit) and not isinstance(
            error, UserError | MemoryError
        ):
            raise GameError(f"{self.name}: {in_one_line(error)}") from error


def in_one_line(error: BaseException) -> str:
    """Its cause, after the last place in it that is someone's own code."""
    text = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    here = str(Path(__file__).parent)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith((*_LIBRARIES, here)):
            return f"{Path(frame.filename).name}, line {frame.lineno}: {text}"
    return text


class _Printer(io.TextIOBase):
    """A "Game over!" from each of a million plays would bury all else, and spoil `eval --json`."""

    def __init__(self, name: str) -> None:
        self._name, self._room = name, MAX_PRINTED_LINES

    def write(self, text: str) -> int:
        if self._room > 0:
            self._room -= text.count("\n")
            notice = f"({self._name} prints more, which is not shown.)\n" * (self._room <= 0)
            print(text + notice, end="", file=sys.stderr)
        return len(text)
