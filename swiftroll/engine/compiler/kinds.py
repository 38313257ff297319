"""What a value can be in compiled code. Kinds only ever widen, until the whole game fits them."""

from dataclasses import dataclass, field
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from swiftroll.engine.actions import MAX_PARTS
from swiftroll.engine.plain.stream import Stream

MAX_INLINE = 4
"""A tuple of up to this many numbers is a value, like a number. A longer one is a list."""


class Unsupported(Exception):
    """Why a game cannot be compiled."""

    where = ""
    rank = 1
    """Of several, the lowest is reported."""


class Unrepeatable(Unsupported):
    """The game draws on randomness that its course does not fix."""

    rank = 0


class NotKnownYet(Unsupported):
    """A kind is missing, which code further on may still supply."""

    rank = 2


class Scalar(Enum):
    BOOL = "a truth value"
    INT = "a whole number"
    MIXED = "a number that is not always whole"
    """Kept as a float, and checked for as long as a whole number would be exact in one."""
    FLOAT = "a float"
    SYMBOL = "text"
    """Or an enum's member. It is kept as its number in a list of all that there are."""
    NONE = "None"

    __hash__ = object.__hash__  # An enum's own is slow, and packing looks kinds up all the time.


BOOL, INT, MIXED, FLOAT, SYMBOL, NONE = Scalar
WHOLE, REAL = (BOOL, INT), (MIXED, FLOAT)
NUMBERS = WHOLE + REAL
SCALARS: dict[type, Scalar] = {
    **dict.fromkeys((bool, np.bool_), BOOL),
    **dict.fromkeys((int, np.int64), INT),
    **dict.fromkeys((float, np.float64), FLOAT),
    str: SYMBOL,
    type(None): NONE,
}
_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType, MethodType)


@dataclass(frozen=True)
class TupleKind:
    items: tuple[Kind, ...]
    cls: type = tuple


@dataclass(eq=False)
class ListKind:
    """A list, a long tuple or a numpy array. Lists that may stand in one place are merged."""

    cls: type
    item: Kind | None = None
    dimensions: int = 1
    written: bool = False
    resized: bool = False
    length: int | None = None
    """If it is short, and the same in every sample. Loops over it can then be unrolled."""
    merged: ListKind | None = None

    @property
    def fixed_length(self) -> int | None:
        return None if self.resized else self.length

    @property
    def header(self) -> int:
        """Slots before the items: a length and a capacity, or an array's shape."""
        return max(2, self.dimensions)


@dataclass(eq=False)
class ObjectKind:
    """All objects of one class. Only the attributes that compiled code uses become fields."""

    cls: type
    samples: list[Any] = field(default_factory=list)
    fields: dict[str, Kind | None] = field(default_factory=dict)
    written: bool = False
    optional: bool = False
    created: bool = False
    """Whether compiled code makes new ones."""

    def offset(self, name: str) -> int:
        kinds = list(self.fields.values())
        return sum(map(slots, kinds[: list(self.fields).index(name)]))

    @property
    def size(self) -> int:
        return 4 if self.cls is Stream else max(1, sum(map(slots, self.fields.values())))


Kind = Scalar | TupleKind | ListKind | ObjectKind


def slots(kind: Kind | None) -> int:
    """The 64-bit slots that a value takes. A list or an object is held by its address."""
    return sum(map(slots, kind.items)) if isinstance(kind, TupleKind) else 1


def settled(kind: Kind | None) -> Kind:
    if kind is None:
        raise NotKnownYet("this never gets a value that can be compiled")
    while isinstance(kind, ListKind) and kind.merged:
        kind = kind.merged
    if isinstance(kind, TupleKind):
        return TupleKind(tuple(map(settled, kind.items)), kind.cls)
    return kind


def describe(kind: Kind) -> str:
    if isinstance(kind, Scalar):
        return kind.value
    size = f" of {len(kind.items)}" if isinstance(kind, TupleKind) else ""
    return f"a {kind.cls.__name__}{size}"


def is_inline(value: tuple[Any, ...]) -> bool:
    short = 0 < len(value) <= MAX_INLINE or type(value) is not tuple
    return short and all(type(item) in SCALARS and item is not None for item in value)


def is_frozen_vector(value: Any) -> bool:
    """An action with parts is such an array. It cannot change, so it is a value like a tuple."""
    if type(value) is not np.ndarray or value.flags.writeable:
        return False
    return value.dtype == float and value.ndim == 1 and 0 < len(value) <= MAX_PARTS


class Kinds:
    """All that is known of one game's values."""

    def __init__(self, unrolled: int) -> None:
        self.unrolled = unrolled
        """Lists up to this long may have their length compiled in."""
        self.objects: dict[type, ObjectKind] = {}
        self.seen: dict[int, tuple[Any, ListKind | ObjectKind]] = {}
        """Each sampled list and object, by id."""
        self.uses_numpy = False
        self.changed = False

    def of(self, value: Any) -> Kind:
        """The kind of a Python value, which becomes a sample of that kind."""
        self.uses_numpy |= isinstance(value, np.generic | np.ndarray)
        if type(value) in SCALARS:
            if type(value) is int and not -(2**63) <= value < 2**63:
                raise Unsupported("a whole number is past 64 bits")
            return SCALARS[type(value)]
        if isinstance(value, Enum):
            return SYMBOL
        if id(value) in self.seen:
            return settled(self.seen[id(value)][1])
        if isinstance(value, tuple) and is_inline(value):
            return TupleKind(tuple(map(self.of, value)), type(value))
        if is_frozen_vector(value):
            return TupleKind((FLOAT,) * len(value), np.ndarray)
        if type(value) in (list, tuple, np.ndarray):
            return self._of_list(value)
        if not hasattr(value, "__dict__") and not hasattr(value, "_fields"):
            raise Unsupported(f"it uses a {type(value).__name__}")
        if isinstance(value, _CODE):
            raise Unsupported("it keeps a function or a class as a value")
        kind = self.of_class(type(value))
        self.seen[id(value)] = value, kind
        kind.samples.append(value)
        for name in list(kind.fields):
            self._sample_field(kind, name, value)
        return kind

    def of_class(self, cls: type) -> ObjectKind:
        if cls not in self.objects:
            hooks = ("__getattribute__", "__setattr__", "__new__")
            unusual = any(getattr(cls, hook) is not getattr(object, hook) for hook in hooks)
            # These three are only ever read, unless a write to them is refused where it is made.
            frozen = issubclass(cls, tuple) or hasattr(cls, "model_fields")
            if unusual and not frozen and not hasattr(cls, "__dataclass_fields__"):
                raise Unsupported(f"it uses a {cls.__name__}")
            self.objects[cls] = ObjectKind(cls)
        return self.objects[cls]

    def _of_list(self, value: Any) -> Kind:
        kind = ListKind(type(value))
        if isinstance(value, np.ndarray):
            if value.dtype.type not in SCALARS or not value.ndim or not value.flags.owndata:
                what = f"of {value.dtype}" if value.flags.owndata else "that is a view of another"
                raise Unsupported(f"it uses an array {what}")
            kind.item, kind.dimensions = SCALARS[value.dtype.type], value.ndim
        kind.length = len(value) if 0 < len(value) <= self.unrolled else None
        self.seen[id(value)] = value, kind
        for item in value if kind.item is None else ():
            self.hold(kind, self.of(item))
        return settled(kind)

    def field(self, kind: ObjectKind, name: str, stored: Kind | None = None) -> Kind:
        """The kind of an attribute, widened to hold `stored` too."""
        if name not in kind.fields:
            kind.fields[name], self.changed = None, True
        try:
            for sample in list(kind.samples) if kind.fields[name] is None else ():
                self._sample_field(kind, name, sample)
        except Unsupported:
            del kind.fields[name]
            self.changed = False
            raise
        kind.fields[name] = self.widen(kind.fields[name], stored)
        return settled(kind.fields[name])

    def _sample_field(self, kind: ObjectKind, name: str, sample: Any) -> None:
        if not hasattr(sample, name):
            raise Unsupported(f"{name} is not set at the start")
        found = self.of(getattr(sample, name))
        kind.fields[name] = self.widen(kind.fields[name], found)

    def hold(self, kind: ListKind, item: Kind | None) -> None:
        """Widen a list's items."""
        root = settled(kind)
        assert isinstance(root, ListKind)
        root.item = self.widen(root.item, item)

    def widen(self, known: Kind | None, new: Kind | None) -> Kind | None:
        if new is None:
            return known
        wider = new if known is None else self.join(known, new)
        self.changed |= known is None or wider != settled(known)
        return wider

    def join(self, one: Kind, other: Kind) -> Kind:
        """The narrowest kind that holds both."""
        one, other = settled(one), settled(other)
        if one == other:
            return one
        if one in NUMBERS and other in NUMBERS:
            return INT if one in WHOLE and other in WHOLE else MIXED
        for first, second in ((one, other), (other, one)):
            if isinstance(first, ObjectKind) and second is NONE:
                self.changed |= not first.optional
                first.optional = True
                return first
        if isinstance(one, TupleKind) and isinstance(other, TupleKind):
            if (one.cls, len(one.items)) == (other.cls, len(other.items)):
                return TupleKind(
                    tuple(map(self.join, one.items, other.items, strict=True)), one.cls
                )
        elif isinstance(one, ListKind) and isinstance(other, ListKind) and _alike(one, other):
            one.item = self.widen(one.item, other.item)
            other.merged, self.changed = one, True
            one.written |= other.written
            one.resized |= other.resized
            one.length = one.length if one.length == other.length else None
            return one
        raise Unsupported(f"one value is both {describe(one)} and {describe(other)}")


def _alike(one: ListKind, other: ListKind) -> bool:
    same_items = one.cls is not np.ndarray or one.item == other.item
    return (one.cls, one.dimensions) == (other.cls, other.dimensions) and same_items
