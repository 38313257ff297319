"""What a check has found, and where in the user's code."""

import inspect
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from swiftroll import registry
from swiftroll.errors import UserError

UNSEEDED = (
    r"\b(np|numpy)\.random\.(?!default_rng|Generator|SeedSequence)\w+\(|(?<![\w.])random\.\w+\("
    r"|default_rng\(\s*\)|\btime\.\w+\("
)


class Finding(Exception):
    """A mistake in `part` of a class: a method or an attribute. `clue` may pick out its line."""

    def __init__(self, kind: type, part: str, message: str, clue: str = "") -> None:
        super().__init__(f"{where(kind, part, clue)}: {message}")


def where(kind: type, part: str, clue: str = "") -> str:
    owner = next((base for base in kind.__mro__ if part in vars(base)), kind)
    owner = kind if owner.__module__.startswith("swiftroll.engine") else owner
    path = Path(inspect.getfile(owner))
    lines = path.read_text("utf-8", "replace").splitlines()
    code = [line.partition("#")[0] for line in lines]

    def search(pattern: str, start: int = 0) -> int | None:
        return next((i for i in range(start, len(code)) if re.search(pattern, code[i])), None)

    top = search(rf"^\s*class {owner.__name__}\b") or 0
    line = search(rf"^\s*(def {part}\(|(self\.)?{part}\s*[:=])", top) or top
    if clue:
        line = search(clue, line) or search(clue) or line
    return f"{path.name}, line {line + 1}"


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
