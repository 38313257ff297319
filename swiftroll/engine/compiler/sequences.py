"""Translates what is done with lists, tuples and arrays: indexing, looping and list methods."""

import ast
from typing import NamedTuple

import numpy as np

from swiftroll.engine.compiler.expressions import Expressions
from swiftroll.engine.compiler.kinds import (
    INT,
    NONE,
    Kind,
    ListKind,
    ObjectKind,
    TupleKind,
    Unsupported,
    describe,
    settled,
    slots,
)
from swiftroll.engine.compiler.values import (
    Static,
    Value,
    constant_of,
    load,
    store,
    tuple_of,
    whole,
)

# The methods of a list, in the Python that is compiled. `remove` and `pop` close the gap.
_HELPERS = ast.parse("""
def contains(items, wanted):
    for item in items:
        if item == wanted:
            return True
    return False

def index(items, wanted):
    for place, item in enumerate(items):
        if item == wanted:
            return place
    raise ValueError

def count(items, wanted):
    return sum(1 for item in items if item == wanted)

def remove(items, wanted):
    items.pop(items.index(wanted))
""")
HELPERS = {node.name: node for node in _HELPERS.body if isinstance(node, ast.FunctionDef)}


class Loop(NamedTuple):
    """A `for` as a `while`: go on while `test`, take `item`, then run `advance`."""

    test: str
    item: Value
    advance: list[str]


class Sequences(Expressions):
    def contains(self, collection: Value, item: Value) -> str:
        return self.helper(HELPERS["contains"], [collection, item]).code

    def helper(self, definition: ast.FunctionDef, arguments: list[Value]) -> Value:
        return self.translator.call(self.function.python, list(arguments), definition)

    def length(self, value: Value) -> Value:
        if isinstance(value.kind, TupleKind):
            return Value(f"len({value.code})", INT)
        return Value(f"H[{self.list_of(value).code}]", INT)

    def _length_of(self, name: str, kind: Kind) -> str:
        """For a list or a tuple that is in a variable."""
        fixed = kind.fixed_length if isinstance(kind, ListKind) else None
        return self.length(Value(name, kind)).code if fixed is None else str(fixed)

    def mark_changed(self, kind: ListKind | ObjectKind) -> None:
        self.kinds.changed |= not kind.written
        kind.written = True
        self.translator.changes.append((kind, self.translator.where))

    def list_of(self, value: Value) -> Value:
        if not isinstance(value.kind, ListKind):
            raise Unsupported(f"it uses {describe(value.kind)} as a list")
        return value

    # Indexing

    def _subscript(self, node: ast.Subscript) -> Value:
        owner, indices = self.indexed(node)
        if isinstance(owner.kind, TupleKind):
            place, count = constant_of(indices[0]), len(owner.kind.items)
            if place is not None and -count <= place < count:
                return Value(f"{owner.code}[{place % count}]", settled(owner.kind.items[place]))
            items, kind = self._uniform(owner)
            return Value(f"{items.code}[index({whole(indices[0])}, {count})]", kind)
        if isinstance(owner.kind, ListKind):
            return self.loaded(self.place(owner, indices), settled(owner.kind.item))
        raise Unsupported(f"it indexes {describe(owner.kind)}")

    def indexed(self, node: ast.Subscript) -> tuple[Value, list[Value]]:
        """What is indexed, and by what. For an array, `grid[y][x]` is `grid[y, x]`."""
        if isinstance(node.value, ast.Subscript):
            outer, before = self.indexed(node.value)
            if isinstance(outer.kind, ListKind) and len(before) < outer.kind.dimensions:
                return outer, [*before, self.value(node.slice)]
        if isinstance(node.slice, ast.Slice):
            raise Unsupported("it takes a slice")
        owner, index = self.value(node.value), self.value(node.slice)
        is_array = isinstance(owner.kind, ListKind) and owner.kind.cls is np.ndarray
        several = is_array and isinstance(index.kind, TupleKind) and index.kind.cls is not list
        return owner, self.function.items(index) if several else [index]

    def place(self, owner: Value, indices: list[Value]) -> str:
        """The address of an item, with every index checked."""
        kind = owner.kind
        assert isinstance(kind, ListKind)
        if len(indices) != kind.dimensions:
            raise Unsupported("it uses part of an array")
        if kind.cls is np.ndarray and any(index.kind is not INT for index in indices):
            raise Unsupported("it indexes an array with what is not a whole number")
        needs_length = kind.fixed_length is None or indices[1:]
        first, start = self.function.twice(owner.code) if needs_length else (owner.code, "")
        flat = f"index({whole(indices[0])}, {self._length_of(start, kind)})"
        for axis, index in enumerate(indices[1:], 1):
            length = f"H[{start} + {axis}]"
            flat = f"({flat} * {length} + index({whole(index)}, {length}))"
        size = slots(kind.item)
        return f"{first} + {kind.header} + {flat}" + (f" * {size}" if size > 1 else "")

    def _uniform(self, value: Value) -> tuple[Value, Kind]:
        """A tuple with all items of one kind, which can then be indexed by a variable."""
        assert isinstance(value.kind, TupleKind)
        kind = value.kind.items[0]
        for item in value.kind.items:
            kind = self.kinds.join(kind, item)
        wanted = TupleKind((kind,) * len(value.kind.items), value.kind.cls)
        return self.function.convert(value, wanted), kind

    # Looping

    def loop(self, node: ast.expr) -> Loop:
        """Writes the lines that come before the loop."""
        called = self.anything(node.func) if isinstance(node, ast.Call) else None
        if isinstance(node, ast.Call) and isinstance(called, Static) and not node.keywords:
            if called.thing is range:
                return self._range(*map(self.value, node.args))
            if called.thing is reversed and len(node.args) == 1:
                return self._over(self.value(node.args[0]), backward=True)
            if called.thing is enumerate:
                inner = self.loop(node.args[0])
                start = self.value(node.args[1]) if node.args[1:] else Value("0", INT)
                count = self.function.keep(Value(whole(start), INT))
                advance = [*inner.advance, f"{count.code} = add({count.code}, 1)"]
                return Loop(inner.test, tuple_of([count, inner.item]), advance)
            if called.thing is zip:
                tests, items, advances = zip(*map(self.loop, node.args), strict=True)
                lines = [line for advance in advances for line in advance]
                return Loop(" and ".join(tests), tuple_of(list(items)), lines)
        return self._over(self.value(node))

    def _range(self, *bounds: Value) -> Loop:
        start, stop = (Value("0", INT), *bounds)[-2:] if len(bounds) < 3 else bounds[:2]
        step = constant_of(bounds[2]) if len(bounds) > 2 else 1
        if not step:
            raise Unsupported("a range's step is not a fixed number")
        at, stop = (self.function.keep(Value(whole(end), INT)) for end in (start, stop))
        test = f"{at.code} {'<' if step > 0 else '>'} {stop.code}"
        return Loop(test, at, [f"{at.code} = add({at.code}, {step})"])

    def _over(self, collection: Value, *, backward: bool = False) -> Loop:
        kind = collection.kind
        if isinstance(kind, TupleKind):
            collection, item_kind = self._uniform(collection)
        elif not isinstance(kind, ListKind) or kind.dimensions > 1:
            raise Unsupported(f"it loops over {describe(kind)}")
        items = self.function.keep(collection)
        length = self._length_of(items.code, items.kind)
        at = self.function.keep(Value(f"{length} - 1" if backward else "0", INT)).code
        if isinstance(kind, TupleKind):
            item = Value(f"{items.code}[{at}]", item_kind)
        else:
            item = load(f"{items.code} + {kind.header} + {at} * {slots(kind.item)}", kind.item)
        # Like Python, it looks at the length each time, since the loop may change it.
        test = f"0 <= {at} < {length}" if backward else f"{at} < {length}"
        return Loop(test, item, [f"{at} += {-1 if backward else 1}"])

    # Methods

    def list_method(self, owner: Value, name: str, arguments: list[Value]) -> Value:
        kind = owner.kind
        assert isinstance(kind, ListKind)
        counts = {"append": (1,), "insert": (2,), "pop": (0, 1), "clear": (0,)}
        if kind.cls is not np.ndarray and name in HELPERS and len(arguments) == 1:
            return self.helper(HELPERS[name], [owner, *arguments])
        if kind.cls is not list or len(arguments) not in counts.get(name, ()):
            raise Unsupported(f"it uses .{name} of {describe(kind)}")
        self.mark_changed(kind)
        self.kinds.changed |= not kind.resized
        kind.resized = True
        if name in ("append", "insert"):
            self.kinds.hold(kind, arguments[-1].kind)
            arguments[-1] = self.function.convert(arguments[-1], kind.item)
        if name == "clear":
            return self.translator.raw(["H[a] = 0", "return 0"], [owner.code], NONE)
        size, item = slots(kind.item), settled(kind.item)
        at, after = f"a + 2 + i * {size}", f"a + 2 + (i + 1) * {size}"
        if name == "pop":
            place = whole(arguments[0]) if arguments else "-1"
            lines = ["i = index(b, H[a])", f"item = {load(at, item).code}", "H[a] -= 1"]
            lines += [f"shift_items(H, {after}, {at}, (H[a] - i) * {size})"]
            # An address left behind would keep its object from being collected.
            lines += [f"H[a + 2 + H[a] * {size}] = 0", "return item"]
            return self.translator.raw(lines, [owner.code, place], item)
        lines = ["i = end = lengthen(H, a)"]
        if name == "insert":
            lines += ["i = min_int(max_int(c + end if c < 0 else c, 0), end)"]
            lines += [f"shift_items(H, {at}, {after}, (end - i) * {size})"]
        codes = [owner.code, arguments[-1].code, *map(whole, arguments[:-1])]
        return self.translator.raw([*lines, *store(at, "b", item), "return 0"], codes, NONE)
