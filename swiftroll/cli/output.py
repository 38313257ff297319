"""Standard output and error, made safe to print to."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from swiftroll.errors import UserError


class _Output(io.TextIOWrapper):
    """A full disk or a closed pipe behind it is a UserError."""

    def write(self, text: str) -> int:
        with self._explained():
            return super().write(text)

    def flush(self) -> None:
        with self._explained():
            super().flush()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # What is still buffered would fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            raise UserError(f"Cannot write to standard output: {error.strerror}.") from None


def prepare_streams() -> None:
    if sys.stderr is None:
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    if sys.stdout is None:
        raise UserError("Cannot write to standard output: it is closed.")
    # A legacy code page must not turn "×" into a crash.
    sys.stderr.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.stdout = _Output(sys.stdout.buffer, sys.stdout.encoding, "replace", line_buffering=True)
