"""Translates calls: the game's own functions, new objects, and what is built in."""

import ast
import dataclasses
import inspect
import random
import sys
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from swiftroll.engine.compiler.arithmetic import FUNCTIONS
from swiftroll.engine.compiler.kinds import (
    FLOAT,
    REAL,
    ObjectKind,
    TupleKind,
    Unrepeatable,
    Unsupported,
)
from swiftroll.engine.compiler.sequences import Sequences
from swiftroll.engine.compiler.values import Static, Value, store, tuple_of
from swiftroll.engine.plain.stream import Stream

_BEST = "_best = 0; _any = False", "assert _any; return _best"
_REDUCTIONS = {
    any: ("pass", "return False", "if _element: return True"),
    all: ("pass", "return True", "if not _element: return False"),
    sum: ("_total = 0", "return _total", "_total += _element"),
    min: (*_BEST, "_best = min(_best, _element) if _any else _element; _any = True"),
    max: (*_BEST, "_best = max(_best, _element) if _any else _element; _any = True"),
}
"""What comes before, after and inside the loop that each stands for."""


class Calls(Sequences):
    def _call(self, node: ast.Call) -> Value | Static:
        called = self.anything(node.func)
        if not isinstance(called, Static):
            raise Unsupported(f"it calls `{ast.unparse(node.func)[:50]}`")
        thing, receiver = called
        if thing is super and not node.args:
            return self._super()
        if thing in _REDUCTIONS and len(node.args) == 1 and not node.keywords:
            return self._reduction(thing, node.args[0])
        if isinstance(thing, MethodType) and isinstance(thing.__self__, type):
            receiver, thing = Static(thing.__self__), thing.__func__
        self._refuse_randomness(thing, node)
        arguments = self._tuple(ast.Tuple(node.args)).parts or () if node.args else ()
        named = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        if isinstance(thing, str) and isinstance(receiver, Value) and not named:
            return self.list_method(receiver, thing, list(arguments))
        if thing is Stream.next and isinstance(receiver, Value):
            assert isinstance(receiver.kind, ObjectKind)
            self.mark_changed(receiver.kind)
            return Value(f"draw(H, {receiver.code})", FLOAT)
        try:
            return self._apply(thing, [*([receiver] if receiver else []), *arguments], named)
        except TypeError:
            raise Unsupported(f"it calls `{ast.unparse(node)[:50]}`") from None

    def _apply(self, thing: Any, given: list[Any], named: dict[str, Value]) -> Value | Static:
        """Raises TypeError for what it does not know, or wrong arguments."""
        if thing in FUNCTIONS and not named:
            return FUNCTIONS[thing](*given)
        if thing is len:
            return self.length(*given)
        if thing is type and isinstance(given[0].kind, ObjectKind):
            return Static(given[0].kind.cls)
        if thing.__class__ is FunctionType and not _is_library(thing):
            return self.translator.call(thing, self._bind(thing, given, named))
        if isinstance(thing, type) and hasattr(thing, "_fields"):
            return tuple_of(self._bind(thing, given, named), thing)
        if isinstance(thing, type) and not _is_library(thing):
            return self._new(thing, given, named)
        raise TypeError

    def _bind(self, thing: Any, given: list[Any], named: dict[str, Value]) -> list[Any]:
        signature = inspect.signature(thing, follow_wrapped=False)
        bound = signature.bind(*given, **named).arguments
        if [name for name in bound if name in named] != list(named):
            raise Unsupported("it gives named arguments out of order")
        return [
            bound[name] if name in bound else self.known(parameter.default)
            for name, parameter in signature.parameters.items()
        ]

    def _refuse_randomness(self, thing: Any, node: ast.Call) -> None:
        if isinstance(getattr(thing, "__self__", None), random.Random | np.random.RandomState):
            raise Unrepeatable(
                f"`{ast.unparse(node.func)}` makes the game unrepeatable. Use self.random()"
            )

    def _super(self) -> Static:
        python = self.function.python
        cls = (python.__closure__ or ())[python.__code__.co_freevars.index("__class__")]
        me = self.value(ast.Name(python.__code__.co_varnames[0]))
        assert isinstance(me.kind, ObjectKind | TupleKind)
        return Static(super(cls.cell_contents, me.kind.cls), me)

    def _new(self, cls: type, given: list[Any], named: dict[str, Value]) -> Value:
        """Takes a cell from the world's pool, and runs `__init__` on it."""
        kind = self.kinds.of_class(cls)
        if "__slots__" in vars(cls) or hasattr(cls, "__post_init__"):
            raise TypeError
        kind.created = kind.written = True
        arguments = self._bind(cls, given, named)
        values = {name: self.known(getattr(cls, name)) for name in _defaults(kind)}
        initialise = inspect.getattr_static(cls, "__init__")
        made_by_dataclass = initialise.__code__.co_filename == "<string>" if (
            isinstance(initialise, FunctionType)
        ) else False  # fmt: skip
        lines, names = ["new = allocate(H, W)"], [f"p{i}" for i in range(len(arguments))]
        passed = [Value(name, one.kind) for name, one in zip(names, arguments, strict=True)]
        if made_by_dataclass:
            values |= dict(zip(inspect.signature(cls).parameters, passed, strict=True))
        for name, value in values.items():
            assert isinstance(value, Value)
            field = self.kinds.field(kind, name, value.kind)
            lines.append(f"f_{name} = {self.function.convert(value, field).code}")
            lines += store(f"new + {kind.offset(name)}", f"f_{name}", field)
        if isinstance(initialise, FunctionType) and not made_by_dataclass:
            lines.append(self.translator.call(initialise, [Value("new", kind), *passed]).code)
        codes = [argument.code for argument in arguments]
        return self.translator.raw([*lines, "return new"], codes, kind, names)

    def _reduction(self, function: Any, node: ast.expr) -> Value:
        """`any(... for ...)` and its kin, as a function of the variables that it uses."""
        before, after, inside = _REDUCTIONS[function]
        element, headers = "_item", [f"for _item in {ast.unparse(node)}:"]
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            element, headers = ast.unparse(node.elt), []
            for part in node.generators:
                headers.append(f"for {ast.unparse(part.target)} in {ast.unparse(part.iter)}:")
                headers += [f"if {ast.unparse(test)}:" for test in part.ifs]
            if isinstance(node, ast.ListComp) and function in (any, all):
                raise Unsupported("it makes a new list. Leave out the square brackets")
        used = sorted({part.id for part in ast.walk(node) if isinstance(part, ast.Name)})
        names = [name for name in used if name in self.function.assigned]
        body = [*headers, f"_element = {element}", inside]
        nested = [" " * min(depth, len(headers)) + line for depth, line in enumerate(body)]
        source = "\n ".join([f"def reduce({', '.join(names)}):", before, *nested, after])
        arguments = [self.value(ast.Name(name)) for name in names]
        result = self.helper(self.translator.parse(source), arguments)
        if function is sum and result.kind in REAL:
            raise Unsupported("it takes the sum of floats, which each Python rounds differently")
        return result


def _defaults(kind: ObjectKind) -> list[str]:
    """The fields that a new object has from its class."""
    cls = kind.cls
    made = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    if any(part.default_factory is not dataclasses.MISSING for part in made):
        raise TypeError
    return [name for name in kind.fields if hasattr(cls, name)]


def _is_library(thing: Any) -> bool:
    top = (thing.__module__ or "").partition(".")[0]
    return top in sys.stdlib_module_names or top == "numpy"
