"""Translates expressions: names, attributes, operators and comparisons."""

import ast
import builtins
import inspect
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from swiftroll.engine.compiler import arithmetic
from swiftroll.engine.compiler.function import Function, outline_of
from swiftroll.engine.compiler.kinds import (
    BOOL,
    NONE,
    NUMBERS,
    SYMBOL,
    WHOLE,
    Kind,
    Kinds,
    ListKind,
    NotKnownYet,
    ObjectKind,
    TupleKind,
    Unsupported,
    describe,
    settled,
)
from swiftroll.engine.compiler.values import (
    Static,
    Value,
    literal,
    load,
    number,
    real,
    truth,
    tuple_of,
    whole,
)

if TYPE_CHECKING:
    from swiftroll.engine.compiler.translator import Translator

FIRST_CONSTANT = 2
"""The heap's slot for the address of the first constant. Slot 0 is None's address."""
_ORDER = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_MISSING = object()


class Expressions:
    def __init__(self, translator: Translator, function: Function) -> None:
        self.translator = translator
        self.function = function
        self.kinds: Kinds = translator.kinds

    def anything(self, node: ast.expr) -> Value | Static:
        visit = getattr(self, f"_{type(node).__name__.lower()}", None)
        if visit is None:
            raise Unsupported(f"it uses `{ast.unparse(node)[:50]}`")
        found: Value | Static = visit(node)
        return found

    def value(self, node: ast.expr) -> Value:
        found = self.anything(node)
        if isinstance(found, Static):
            raise Unsupported(f"it uses `{ast.unparse(node)[:50]}` as a value")
        return found

    def condition(self, node: ast.expr) -> str:
        if isinstance(node, ast.BoolOp):
            word = " and " if isinstance(node.op, ast.And) else " or "
            return f"({word.join(map(self.condition, node.values))})"
        return truth(self.value(node))

    # Names and constants

    def known(self, thing: Any) -> Value | Static:
        """A Python value that stays as it is while the game is played."""
        if callable(thing) or isinstance(thing, ModuleType):
            return Static(thing)
        kind = self.kinds.of(thing)
        if kind is SYMBOL:
            return Value(str(self.translator.symbol(thing)), kind)
        if isinstance(kind, TupleKind):
            return tuple_of([self._constant(ast.Constant(item)) for item in thing], kind.cls)
        if isinstance(kind, ListKind | ObjectKind):
            return Value(f"H[{FIRST_CONSTANT + self.translator.constant(thing)}]", kind)
        plain = thing.item() if isinstance(thing, np.generic) else thing
        return Value("0" if kind is NONE else literal(plain), kind)

    def _watched(self, name: str, read: Callable[[], Any]) -> Value | Static:
        self.translator.watch(name, read)
        return self.known(read())

    def _constant(self, node: ast.Constant) -> Value:
        found = self.known(node.value)
        assert isinstance(found, Value)
        return found

    def _name(self, node: ast.Name) -> Value | Static:
        function, python, name = self.function, self.function.python, node.id
        if isinstance(given := function.parameters.get(name), Static):
            return given
        if name in function.variables or name in python.__code__.co_varnames:
            if name not in function.assigned:
                failed = name not in function.variables
                raise (NotKnownYet if failed else Unsupported)(
                    f"{name} may be read before it has a value"
                )
            return Value(f"v_{name}", settled(function.variables.get(name)))
        if name in outline_of(python).changed_globals:
            raise Unsupported(f"it uses {name}, a global that the game changes")
        if name in python.__code__.co_freevars:
            cell = (python.__closure__ or ())[python.__code__.co_freevars.index(name)]
            return self._watched(name, lambda: cell.cell_contents)
        if name in python.__globals__:
            return self._watched(name, lambda: python.__globals__.get(name))
        if name not in vars(builtins):
            raise Unsupported(f"{name} is not defined")
        return Static(vars(builtins)[name])

    # Attributes

    def _attribute(self, node: ast.Attribute) -> Value | Static:
        owner, name = self.anything(node.value), node.attr
        if isinstance(owner, Static):
            if isinstance(owner.thing, super):
                return Static(getattr(owner.thing, name, None), owner.receiver)
            if not hasattr(owner.thing, name):
                raise Unsupported(f"there is no `{ast.unparse(node)}`")
            found = getattr(owner.thing, name)
            if callable(found):
                return Static(found)
            return self._watched(name, lambda: getattr(owner.thing, name))
        kind = owner.kind
        if isinstance(kind, ListKind):
            return Static(name, owner)
        if kind is NONE:
            raise NotKnownYet(f"`{ast.unparse(node.value)}` is always None")
        if isinstance(kind, TupleKind) and name in getattr(kind.cls, "_fields", ()):
            place = kind.cls._fields.index(name)  # type: ignore[attr-defined]
            return Value(f"{owner.code}[{place}]", settled(kind.items[place]))
        if not isinstance(kind, ObjectKind | TupleKind):
            raise Unsupported(f"it uses .{name} of {describe(kind)}")
        if (method := self._method(owner, kind, name)) is not None:
            return method
        if isinstance(kind, TupleKind):
            raise Unsupported(f"it uses .{name} of {describe(kind)}")
        field = self.kinds.field(kind, name)
        return self.loaded(f"{self.address(owner)} + {kind.offset(name)}", field)

    def loaded(self, address: str, kind: Kind) -> Value:
        """As `load`, working the address out only once."""
        if not isinstance(kind, TupleKind):
            return load(address, kind)
        first, later = self.function.twice(address)
        return Value(f"({first}, {load(later, kind).code})[1]", kind)

    def _method(
        self, owner: Value, kind: ObjectKind | TupleKind, name: str
    ) -> Value | Static | None:
        """What the class has by this name, unless it is data."""
        found = inspect.getattr_static(kind.cls, name, _MISSING)
        samples = kind.samples if isinstance(kind, ObjectKind) else ()
        if isinstance(found, property) and isinstance(found.fget, FunctionType):
            return self.translator.call(found.fget, [owner])
        if any(name in getattr(sample, "__dict__", ()) for sample in samples):
            return None
        if isinstance(found, FunctionType):
            return Static(found, owner._replace(code=self.address(owner)))
        if isinstance(found, staticmethod | classmethod):
            return Static(getattr(kind.cls, name))
        if hasattr(found, "__get__") and name not in getattr(kind.cls, "_fields", ()):
            raise Unsupported(f"{name} is neither a plain attribute, a method nor a property")
        if found is not _MISSING and isinstance(kind, ObjectKind):
            self.translator.watch(name, lambda: inspect.getattr_static(kind.cls, name))
        return None

    def address(self, owner: Value) -> str:
        """Checked, if it may be None."""
        if isinstance(owner.kind, ObjectKind) and owner.kind.optional and owner.code != "v_self":
            first, later = self.function.twice(owner.code)
            return f"provided({first} != 0, {later})"
        return owner.code

    # Operators

    def binary(self, operator: ast.operator, left: Value, right: Value) -> Value:
        bitwise = isinstance(operator, ast.BitAnd | ast.BitOr | ast.BitXor)
        if left.kind is right.kind is BOOL and self.kinds.uses_numpy and not bitwise:
            raise Unsupported("it does arithmetic with two truth values, which may be numpy's")
        return arithmetic.binary(operator, left, right)

    def _binop(self, node: ast.BinOp) -> Value:
        return self.binary(node.op, self.value(node.left), self.value(node.right))

    def _unaryop(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return Value(f"(not {self.condition(node.operand)})", BOOL)
        if isinstance(node.op, ast.Invert):
            raise Unsupported("it uses ~")
        operand = number(self.value(node.operand))
        return arithmetic.negative(operand) if isinstance(node.op, ast.USub) else operand

    def _boolop(self, node: ast.BoolOp) -> Value:
        *others, result = map(self.value, node.values)
        for value in reversed(others):
            first, later = self.function.twice(value.code)
            test, kept = truth(value._replace(code=first)), value._replace(code=later)
            if isinstance(node.op, ast.And):
                result = self._choice(test, result, kept)
            else:
                # What is always None is never the result of an `or`.
                result = self._choice(test, result if value.kind is NONE else kept, result)
        return result

    def _ifexp(self, node: ast.IfExp) -> Value:
        test = self.condition(node.test)
        return self._choice(test, self.value(node.body), self.value(node.orelse))

    def _choice(self, test: str, then: Value, otherwise: Value) -> Value:
        kind = self.kinds.join(then.kind, otherwise.kind)
        then, otherwise = (self.function.convert(value, kind) for value in (then, otherwise))
        return Value(f"({then.code} if {test} else {otherwise.code})", kind)

    def _tuple(self, node: ast.Tuple | ast.List) -> Value:
        items: list[Value] = []
        for element in node.elts:
            if not isinstance(element, ast.Starred):
                items.append(self.value(element))
            elif isinstance((spread := self.value(element.value)).kind, TupleKind):
                items += self.function.items(spread)
            else:
                raise Unsupported(f"it spreads {describe(spread.kind)} with *")
        if not items:
            raise Unsupported("it makes a new list. One from `start` can be cleared and filled")
        return tuple_of(items, tuple if isinstance(node, ast.Tuple) else list)

    _list = _tuple

    # Comparisons

    def _compare(self, node: ast.Compare) -> Value:
        left, tests = self.value(node.left), []
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            right = following = self.value(operand)
            if operand is not node.comparators[-1]:
                first, later = self.function.twice(right.code)
                right, following = Value(first, right.kind), Value(later, right.kind)
            tests.append(self._comparison(operator, left, right))
            left = following
        return Value(f"({' and '.join(tests)})", BOOL)

    def _comparison(self, operator: ast.cmpop, left: Value, right: Value) -> str:
        if type(operator) in _ORDER:
            return _of_numbers(number(left), _ORDER[type(operator)], number(right))
        if isinstance(operator, ast.In | ast.NotIn):
            test = self.contains(right, left)
        else:
            test = self.equal(left, right, identical=isinstance(operator, ast.Is | ast.IsNot))
        return f"(not {test})" if isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot) else test

    def contains(self, collection: Value, item: Value) -> str:
        raise NotImplementedError

    def equal(self, left: Value, right: Value, *, identical: bool = False) -> str:
        if left.kind in NUMBERS and right.kind in NUMBERS and not identical:
            return _of_numbers(left, "==", right)
        kind = self.kinds.join(left.kind, right.kind)
        if isinstance(kind, TupleKind) and kind.cls is not np.ndarray and not identical:
            pairs = zip(self.function.items(left), self.function.items(right), strict=True)
            return f"({' & '.join(self.equal(*pair) for pair in pairs)})"
        by_address = isinstance(kind, ObjectKind) and _compares_by_address(kind.cls)
        is_reference = isinstance(kind, ObjectKind | ListKind)
        if kind in (SYMBOL, NONE) or by_address or (is_reference and identical):
            return f"({left.code} == {right.code})"
        raise Unsupported(f"it compares {describe(kind)}")


def _of_numbers(left: Value, sign: str, right: Value) -> str:
    convert = whole if left.kind in WHOLE and right.kind in WHOLE else real
    return f"({convert(left)} {sign} {convert(right)})"


def _compares_by_address(cls: type) -> bool:
    return inspect.getattr_static(cls, "__eq__") is object.__eq__
