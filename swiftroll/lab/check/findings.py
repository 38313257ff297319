"""What a check has found."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from swiftroll import registry
from swiftroll.errors import UserError

from .source import Clue, where


class Finding(Exception):
    """A mistake in `part` of a class: a method or an attribute. `clue` may pick out its line."""

    def __init__(self, kind: type, part: str, message: str, clue: Clue = "") -> None:
        super().__init__(f"{where(kind, part, clue)}: {message}")


class Findings:
    def __init__(self) -> None:
        self.found: list[str] = []

    @contextmanager
    def noting(self, kind: type, part: str, doing: str) -> Iterator[None]:
        """Keep a finding, or any error, and go on to the next check."""
        try:
            yield
        except Finding as finding:
            self.add(finding)
        except Exception as error:
            cause = str(error) if isinstance(error, UserError) else _summary(error)
            blamed = registry.blame(error) or f"{where(kind, part)}: {cause}"
            self.found.append(f"{blamed} (while {doing})")

    def add(self, finding: Finding) -> None:
        self.found.append(str(finding))

    def passes(self, kind: type, part: str, doing: str, check: Callable[[], object]) -> bool:
        before = len(self.found)
        with self.noting(kind, part, doing):
            check()
        return len(self.found) == before


def _summary(error: Exception) -> str:
    return traceback.format_exception_only(error)[-1].strip()
