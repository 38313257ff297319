"""Translates a whole game, again and again until no kind has to widen any more."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from swiftroll.engine.compiler.function import Function, definition_of
from swiftroll.engine.compiler.kinds import Kind, Kinds, Unsupported, settled
from swiftroll.engine.compiler.statements import Statements
from swiftroll.engine.compiler.values import Static, Value

MAX_PASSES = 50
_PLAIN = "swiftroll.engine.plain"


class Translator:
    def __init__(self, kinds: Kinds) -> None:
        self.kinds = kinds
        self.symbols: list[Any] = []
        """Each text and enum member. Its place here stands for it."""
        self.constants: list[Any] = []
        """The global lists and objects that the code names."""
        self.sources: dict[str, str] = {}
        """Each function's new name and text, with those that it calls before it."""
        self.where = ""
        """The line being translated."""
        self.changes: list[tuple[Kind, str]] = []
        """Each kind of list or object that is changed, and where."""
        self._watched: list[tuple[str, Callable[[], Any], Any]] = []
        self._functions: dict[object, Function] = {}
        self._begun: dict[object, Function] = {}
        self._parsed: dict[str, ast.FunctionDef] = {}
        self._problems: list[Unsupported] = []

    def settle(self, translate: Callable[[], str]) -> str:
        """Repeat `translate` until it learns nothing new. Raises Unsupported."""
        for _ in range(MAX_PASSES):
            self.sources, self._begun, self._problems, self._watched = {}, {}, [], []
            self.kinds.changed = False
            with self.attempt():
                text = translate()
            if not self.kinds.changed:
                break
        else:
            self.note(Unsupported("its values nest without end"))
        if self._problems:
            raise min(self._problems, key=lambda problem: problem.rank)
        return text

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """What fails is noted and skipped: once more kinds are known, it may succeed."""
        try:
            yield
        except Unsupported as problem:
            self.note(problem)

    def note(self, problem: Unsupported) -> None:
        problem.where = problem.where or self.where
        self._problems.append(problem)

    def where_changed(self, kind: Kind) -> str:
        """A line that changes a list or an object of this kind."""
        places = [where for changed, where in self.changes if settled(changed) == settled(kind)]
        return next(iter(places), "")

    @contextmanager
    def at(self, function: Function, node: ast.stmt) -> Iterator[None]:
        """A problem belongs to the innermost line around it that the game's author wrote."""
        outer = self.where
        if function.is_written and not function.python.__module__.startswith(_PLAIN):
            self.where = function.where(node)
        with self.attempt():
            yield
        self.where = outer

    def call(
        self,
        python: FunctionType,
        arguments: Sequence[Value | Static],
        helper: ast.FunctionDef | None = None,
    ) -> Value:
        """A function is translated once for each mix of kinds that it is given.

        `helper` is code of the translator's own, to be read as if it stood inside `python`.
        """
        given = [one if isinstance(one, Static) else settled(one.kind) for one in arguments]
        key = python, helper, *given
        if key not in self._functions:
            definition = helper or definition_of(python)
            listed = definition.args
            names = [one.arg for one in (*listed.posonlyargs, *listed.args, *listed.kwonlyargs)]
            parameters = dict(zip(names, given, strict=True))
            self._functions[key] = Function(python, definition.body, parameters, not helper)
        function = self._functions[key]
        if key not in self._begun:
            self._begun[key] = function
            self._translate(function, helper.name if helper else python.__name__)
        if not function.finished:
            raise Unsupported(f"{python.__name__} calls itself")
        codes = [one.code for one in arguments if isinstance(one, Value)]
        return Value(
            f"{function.name}({', '.join(['H, F, W', *codes])})", settled(function.returns)
        )

    def _translate(self, function: Function, name: str) -> None:
        function.begin(f"{name.strip('_')}_{len(self._begun)}")
        Statements(self, function).translate()
        function.finished = True
        names = [f"v_{key}" for key, one in function.parameters.items() if isinstance(one, Kind)]
        self._define(function.name, names, function.lines)

    def raw(
        self, lines: list[str], arguments: list[str], returns: Kind, names: Sequence[str] = "abc"
    ) -> Value:
        """A call of lines that are translated already, and know their arguments by `names`."""
        lines, names = [f"    {line}" for line in lines], names[: len(arguments)]
        text = _source("NAME", names, lines)
        same = (name for name, old in self.sources.items() if old == text.replace("NAME", name, 1))
        name = next(same, f"helper_{len(self.sources)}")
        self._define(name, names, lines)
        return Value(f"{name}({', '.join(['H, F, W', *arguments])})", returns)

    def _define(self, name: str, parameters: Sequence[str], lines: list[str]) -> None:
        self.sources[name] = _source(name, parameters, lines)

    def parse(self, source: str) -> ast.FunctionDef:
        """The same text gives the same definition, so that its kinds carry over between passes."""
        if source not in self._parsed:
            (definition,) = ast.parse(source).body
            assert isinstance(definition, ast.FunctionDef)
            self._parsed[source] = definition
        return self._parsed[source]

    def symbol(self, thing: Any) -> int:
        if thing not in self.symbols:
            self.symbols.append(thing)
        return self.symbols.index(thing)

    def constant(self, thing: Any) -> int:
        if not any(known is thing for known in self.constants):
            self.constants.append(thing)
        return next(place for place, known in enumerate(self.constants) if known is thing)

    def watch(self, name: str, read: Callable[[], Any]) -> None:
        """Remember a global or a class's attribute that has been taken for a constant."""
        self._watched.append((name, read, read()))

    def changed_constant(self) -> str | None:
        return next((name for name, read, value in self._watched if read() is not value), None)


def _source(name: str, parameters: Sequence[str], lines: list[str]) -> str:
    return "\n".join([f"def {name}({', '.join(['H, F, W', *parameters])}):", *lines, ""])
