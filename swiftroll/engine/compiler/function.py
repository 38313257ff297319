"""One function being translated: its variables, and the lines written for it so far."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import NamedTuple

from swiftroll.engine.compiler.kinds import BOOL, INT, REAL, Kind, TupleKind, Unsupported, settled
from swiftroll.engine.compiler.values import Static, Value, real, tuple_of, whole
from swiftroll.engine.playing.fingerprint import SOURCE


@dataclass
class Function:
    python: FunctionType
    """Whose globals it sees."""
    body: list[ast.stmt]
    parameters: dict[str, Kind | Static]
    is_written: bool
    """False for a helper, whose lines are in no file."""
    variables: dict[str, Kind | None] = field(default_factory=dict)
    returns: Kind | None = None
    name: str = ""
    lines: list[str] = field(default_factory=list)
    assigned: set[str] = field(default_factory=set)
    """The variables that are sure to have a value by now."""
    finished: bool = False
    _depth: int = 1
    _temporaries: int = 0

    def begin(self, name: str) -> None:
        self.name, self.lines, self.finished = name, [], False
        self._depth, self._temporaries, self.assigned = 1, 0, set()

    def where(self, node: ast.stmt) -> str:
        # The name of a notebook's cell would tell nobody anything.
        file = self.python.__code__.co_filename
        is_own = file == self.python.__globals__.get("__file__")
        return f"{Path(file).name if is_own else self.python.__qualname__}, line {node.lineno}"

    def emit(self, *lines: str) -> None:
        self.lines += ["    " * self._depth + line for line in lines]

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.emit(header)
        self._depth += 1
        written = len(self.lines)
        try:
            yield
        finally:
            if len(self.lines) == written:
                self.emit("pass")
            self._depth -= 1

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def keep(self, value: Value) -> Value:
        """Work a value out now, on a line of its own, to be used any number of times."""
        name = self.temporary()
        self.emit(f"{name} = {value.code}")
        return Value(name, value.kind)

    def name_for(self, value: Value) -> Value:
        """As `keep`, for a value that is used before any variable can change."""
        return value if value.code.isidentifier() or value.code.isdecimal() else self.keep(value)

    def twice(self, code: str) -> tuple[str, str]:
        """Code for the first use of a value inside an expression, and for later uses."""
        if code.isidentifier() or code.isdecimal():
            return code, code
        name = self.temporary()
        return f"({name} := {code})", name

    def items(self, value: Value) -> list[Value]:
        """A tuple's items, which must then be used in order, the first of them always."""
        assert isinstance(value.kind, TupleKind)
        if value.parts is not None:
            return list(value.parts)
        first, later = self.twice(value.code)
        kinds = enumerate(value.kind.items)
        return [Value(f"{later if i else first}[{i}]", settled(kind)) for i, kind in kinds]

    def convert(self, value: Value, kind: Kind | None) -> Value:
        """To a kind that is at least as wide."""
        kind = settled(kind)
        if isinstance(kind, TupleKind) and kind != settled(value.kind):
            return tuple_of(
                list(map(self.convert, self.items(value), kind.items, strict=True)), kind.cls
            )
        if kind in REAL:
            return Value(real(value), kind)
        return Value(whole(value) if (value.kind, kind) == (BOOL, INT) else value.code, kind)


def definition_of(python: FunctionType) -> ast.FunctionDef:
    code = python.__code__
    unusual = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR
    definition = outline_of(python).functions.get((code.co_name, code.co_firstlineno))
    if definition and not code.co_flags & unusual:
        return definition
    raise Unsupported(f"it calls {python.__qualname__}, which is not a plain function in a file")


class Outline(NamedTuple):
    """Of one source file."""

    functions: dict[tuple[str, int], ast.FunctionDef]
    """By name and first line."""
    changed_globals: set[str]


def outline_of(python: FunctionType) -> Outline:
    source = python.__globals__.get(SOURCE)
    return _outline(source or "".join(linecache.getlines(python.__code__.co_filename)))


@lru_cache(maxsize=32)
def _outline(source: str | bytes) -> Outline:
    outline = Outline({}, set())
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            outline.functions[node.name, first] = node
        elif isinstance(node, ast.Global | ast.Nonlocal):
            outline.changed_globals.update(node.names)
    return outline
