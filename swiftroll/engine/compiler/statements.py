"""Translates statements, and keeps track of which variables are sure to have a value."""

import ast
import inspect
import re
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from swiftroll.engine.compiler.arithmetic import FUNCTIONS
from swiftroll.engine.compiler.calls import Calls
from swiftroll.engine.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    Kind,
    ListKind,
    NotKnownYet,
    ObjectKind,
    TupleKind,
    Unsupported,
    settled,
)
from swiftroll.engine.compiler.values import Value, load, store
from swiftroll.engine.settings import Settings

_INTO_ARRAY: dict[Kind | None, type] = {BOOL: bool, INT: int, FLOAT: float}
_RULE_TEST = re.compile(r"self\.rules\.(?P<name>\w+)(?: == '(?P<choice>\w+)')?")


class Statements(Calls):
    def translate(self) -> None:
        function = self.function
        for name, given in function.parameters.items():
            if isinstance(given, Kind):
                self.assign(ast.Name(name), Value(f"v_{name}", settled(given)))
        if self.statements(function.body):
            with self.attempt(function.body[-1]):
                self._return(ast.Return(None))

    def attempt(self, node: ast.stmt) -> AbstractContextManager[None]:
        return self.translator.at(self.function, node)

    def statements(self, nodes: list[ast.stmt]) -> bool:
        """Whether what follows them can be reached."""
        for node in nodes:
            goes_on = not isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue)
            with self.attempt(node):
                visit = getattr(self, f"_{type(node).__name__.lower()}", None)
                if visit is None:
                    raise Unsupported(f"it uses `{ast.unparse(node).splitlines()[0][:50]}`")
                goes_on &= visit(node) is not False
            if not goes_on:
                return False
        return True

    # Assignment

    def _assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        if len(node.targets) > 1:
            value = self.function.keep(value)
        for target in node.targets:
            self.assign(target, value)

    def _annassign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))

    def assign(self, target: ast.expr, value: Value) -> None:
        function = self.function
        if isinstance(target, ast.Name):
            kind = self.kinds.widen(function.variables.get(target.id), value.kind)
            function.variables[target.id] = kind
            if (code := function.convert(value, kind).code) != f"v_{target.id}":
                function.emit(f"v_{target.id} = {code}")
            function.assigned.add(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            for part, item in zip(target.elts, self._unpack(value, len(target.elts)), strict=True):
                self.assign(part, item)
        else:
            value = function.name_for(value)
            self._store(target, *self._target(target), value)

    def _unpack(self, value: Value, count: int) -> list[Value]:
        """All are worked out before any is assigned, so that `a, b = b, a` swaps."""
        keep, kind = self.function.keep, value.kind
        if isinstance(kind, TupleKind) and len(kind.items) == count:
            return [keep(item) for item in self.function.items(value)]
        items = keep(self.list_of(value))
        assert isinstance(kind, ListKind)
        self.function.emit(f"provided({self._length_of(items.code, kind)} == {count}, 0)")
        places = (self.place(items, [Value(str(at), INT)]) for at in range(count))
        return [keep(load(place, kind.item)) for place in places]

    def _target(self, target: ast.expr) -> tuple[ListKind | ObjectKind, str]:
        """What holds the target, and a variable with the object's or the item's address."""
        if isinstance(target, ast.Attribute):
            owner = self.value(target.value)
            if owner.kind is NONE:
                raise NotKnownYet(f"`{ast.unparse(target.value)}` is always None")
            if isinstance(owner.kind, ObjectKind) and _takes_writes(owner.kind.cls, target.attr):
                return owner.kind, self.function.name_for(Value(self.address(owner), INT)).code
        elif isinstance(target, ast.Subscript):
            owner, indices = self.indexed(target)
            if isinstance(owner.kind, ListKind) and owner.kind.cls is not tuple:
                return owner.kind, self.function.keep(Value(self.place(owner, indices), INT)).code
        raise Unsupported(f"it assigns to `{ast.unparse(target)[:50]}`")

    def _store(self, target: ast.expr, owner: ListKind | ObjectKind, at: str, value: Value) -> None:
        self.mark_changed(owner)
        if isinstance(value.kind, TupleKind) and value.kind.cls is list:
            raise Unsupported("it makes a new list. One from `start` can be cleared and filled")
        if isinstance(owner, ObjectKind):
            assert isinstance(target, ast.Attribute)
            kind = self.kinds.field(owner, target.attr, value.kind)
            at = f"{at} + {owner.offset(target.attr)}"
        else:
            if owner.cls is np.ndarray:
                value = FUNCTIONS[_INTO_ARRAY[owner.item]](value)
            self.kinds.hold(owner, value.kind)
            kind = settled(owner.item)
        value = self.function.convert(value, kind)
        name = self.function.name_for(value).code if isinstance(kind, TupleKind) else value.code
        self.function.emit(*store(at, name, kind))

    def _augassign(self, node: ast.AugAssign) -> None:
        target = node.target
        if isinstance(target, ast.Name):
            return self.assign(target, self._binop(ast.BinOp(target, node.op, node.value)))
        owner, at = self._target(target)
        if isinstance(owner, ObjectKind):
            assert isinstance(target, ast.Attribute)
            kind = self.kinds.field(owner, target.attr)
            before = load(f"{at} + {owner.offset(target.attr)}", kind)
        else:
            before = load(at, owner.item)
        self._store(target, owner, at, self.binary(node.op, before, self.value(node.value)))

    # Flow

    def _if(self, node: ast.If) -> bool:
        function, test = self.function, "False"
        with self.attempt(node):
            test = self.condition(node.test)
        if (taken := self._settled_by_rules(node.test)) is not None:
            function.emit(f"provided({test} == {taken}, 0)")
            return self.statements(node.body if taken else node.orelse)
        before, outcomes = function.assigned, []
        for header, body in ((f"if {test}:", node.body), ("else:", node.orelse)):
            function.assigned = set(before)
            with function.block(header) if body else nullcontext():
                if self.statements(body):
                    outcomes.append(function.assigned)
        function.assigned = set.intersection(*outcomes) if outcomes else before
        return bool(outcomes)

    def _settled_by_rules(self, test: ast.expr) -> bool | None:
        """Whether a test of a rule that holds for a whole run, such as the senses, is true.

        Only that branch is translated, so the other may return another number of observations.
        """
        found = _RULE_TEST.fullmatch(ast.unparse(test))
        me = self.function.parameters.get("self")
        if not (found and isinstance(me, ObjectKind) and me.samples):
            return None
        rules = getattr(me.samples[0], "rules", None)
        spec = rules.specs().get(found["name"]) if isinstance(rules, Settings) else None
        if not (spec and spec.restart):
            return None
        value = getattr(rules, found["name"])
        return bool(value) if found["choice"] is None else value == found["choice"]

    def _while(self, node: ast.While) -> bool:
        test = "False"
        with self.attempt(node):
            test = self.condition(node.test)
        self._repeat(node, test, None, [])
        return test != "True" or any(isinstance(part, ast.Break) for part in ast.walk(node))

    def _for(self, node: ast.For) -> None:
        self._repeat(node, *self.loop(node.iter))

    def _repeat(
        self, node: ast.While | ast.For, test: str, item: Value | None, advance: list[str]
    ) -> None:
        function, before = self.function, set(self.function.assigned)
        with function.block(f"while {test}:"):
            if item and isinstance(node, ast.For):
                self.assign(node.target, item)
            function.emit(*advance)
            self.statements(node.body)
        if test == "True":
            # All that comes before the first way out has happened.
            before |= _assigned_before_break(node.body)
        function.assigned = set(before)
        if node.orelse:
            with function.block("else:"):
                self.statements(node.orelse)
            function.assigned = before

    def _return(self, node: ast.Return) -> None:
        function = self.function
        value = self.value(node.value) if node.value else Value("0", NONE)
        if value.kind is NONE and function.python.__name__ == "step" and value.code == "0":
            value = Value("0", INT)  # A step that returns nothing has earned nothing.
        function.returns = self.kinds.widen(function.returns, value.kind)
        function.emit(f"return {function.convert(value, function.returns).code}")

    def _expr(self, node: ast.Expr) -> None:
        if not isinstance(node.value, ast.Constant):
            self.function.emit(self.value(node.value).code)

    def _assert(self, node: ast.Assert) -> None:
        self.function.emit(f"provided({self.condition(node.test)}, 0)")

    def _raise(self, node: ast.Raise) -> None:
        self.function.emit("raise ArithmeticError")

    def _delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript):
                raise Unsupported(f"it deletes `{ast.unparse(target)[:50]}`")
            owner, (index, *_) = self.indexed(target)
            self.function.emit(self.list_method(self.list_of(owner), "pop", [index]).code)

    def _pass(self, node: ast.Pass | ast.Break | ast.Continue) -> None:
        self.function.emit(ast.unparse(node))

    _break = _continue = _pass


def _takes_writes(cls: type, name: str) -> bool:
    return inspect.getattr_static(cls, "__setattr__") is object.__setattr__ and not hasattr(
        getattr(cls, name, None), "__set__"
    )


def _assigned_before_break(body: list[ast.stmt]) -> set[str]:
    names: set[str] = set()
    for node in body:
        if any(isinstance(part, ast.Break) for part in ast.walk(node)):
            break
        targets = node.targets if isinstance(node, ast.Assign) else []
        parts = (part for target in targets for part in ast.walk(target))
        names |= {part.id for part in parts if isinstance(part, ast.Name)}
    return names
