"""Finds the line of the user's code that a finding is about."""

import ast
import inspect
import re
from pathlib import Path
from typing import Any

from swiftroll.engine.plain.game import World

Clue = str | int
"""A pattern that the line matches, or the line's number."""

UNSEEDED = (
    r"\b(np|numpy)\.random\.(?!default_rng|Generator|SeedSequence)\w+\(|(?<![\w.])random\.\w+\("
    r"|(?<![\w.])(?<!def )(random|randint|randrange|uniform|choice|shuffle|gauss)\("
    r"|default_rng\(\s*\)|\btime\.\w+\("
)


def where(kind: type, part: str, clue: Clue = "") -> str:
    """The file and line of `part`, a method or attribute of the class, or of the clue near it."""
    owner = next((base for base in kind.__mro__ if part in vars(base)), kind)
    owner = kind if owner is object or owner.__module__.startswith("swiftroll.engine") else owner
    path = Path(inspect.getfile(owner))
    if isinstance(clue, int):
        return f"{path.name}, line {clue}"
    lines = path.read_text("utf-8", "replace").splitlines()
    code = [line.partition("#")[0] for line in lines]

    def search(pattern: str, start: int = 0) -> int | None:
        return next((i for i in range(start, len(code)) if re.search(pattern, code[i])), None)

    top = search(rf"^\s*class {owner.__name__}\b") or 0
    line = search(rf"^\s*(def {part}\(|(self\.)?{part}\s*[:=])", top) or top
    if clue:
        line = search(clue, line) or search(clue) or line
    return f"{path.name}, line {line + 1}"


def returning(kind: type, method: str, item: int | None = None) -> Clue:
    """The line that gives the method's result, or one item of it. No clue if there are several."""
    function = inspect.unwrap(getattr(kind, method))
    lines, first = inspect.getsourcelines(function)
    results = [
        node.value
        for node in ast.walk(ast.parse(Path(inspect.getfile(function)).read_bytes()))
        if isinstance(node, ast.Return) and node.value and 0 <= node.lineno - first < len(lines)
    ]
    if len(results) != 1:
        return ""
    result = results[0]
    if isinstance(result, ast.Tuple | ast.List) and item is not None and item < len(result.elts):
        result = result.elts[item]
    return result.lineno


def array_of_observations(kind: Any) -> str:
    """What an array game's `observe` calls the array that it fills."""
    return list(inspect.signature(kind.observe).parameters)[-1]


def input_clue(kind: type, index: int) -> Clue:
    """Where `observe` gives this input, in a game of either style."""
    if issubclass(kind, World):
        return returning(kind, "observe", index)
    return rf"{array_of_observations(kind)}\[{index}\]"
