"""A translated expression, and the ways to load, store and convert one.

Compiled code sees memory as 64-bit slots: `H[a]` is slot a as an integer, and `F[a]` as a float.
"""

import math
from typing import Any, NamedTuple

from swiftroll.engine.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    NUMBERS,
    REAL,
    WHOLE,
    Kind,
    ListKind,
    ObjectKind,
    TupleKind,
    Unsupported,
    describe,
    settled,
    slots,
)


class Value(NamedTuple):
    code: str
    kind: Kind
    parts: tuple[Value, ...] | None = None
    """A tuple's items, where it is written out."""


class Static(NamedTuple):
    """What is known while translating: a module, a class, or a function and its `self`."""

    thing: Any
    receiver: Value | Static | None = None


def literal(number: Any) -> str:
    if isinstance(number, float) and not math.isfinite(number):
        return f"({number:+} )".replace("inf", "math.inf").replace("nan", "math.nan")
    return f"({number!r})" if repr(number).startswith("-") else repr(number)


def constant_of(value: Value) -> int | None:
    """A whole number that is known while translating."""
    digits = value.code.strip("()")
    return int(digits) if value.kind is INT and digits.lstrip("-").isdecimal() else None


def tuple_of(items: list[Value], cls: type = tuple) -> Value:
    code = f"({''.join(f'{item.code}, ' for item in items)})"
    return Value(code, TupleKind(tuple(item.kind for item in items), cls), tuple(items))


def load(address: str, kind: Kind | None) -> Value:
    kind, address = settled(kind), address.removesuffix(" + 0").removesuffix(" * 1")
    if isinstance(kind, TupleKind):
        return tuple_of([load(*part) for part in _places(address, kind)], kind.cls)
    if kind is BOOL:
        return Value(f"(H[{address}] != 0)", kind)
    return Value(f"{'F' if kind in REAL else 'H'}[{address}]", kind)


def store(address: str, name: str, kind: Kind) -> list[str]:
    """The lines that store the variable `name`, which is of this kind."""
    if isinstance(kind, TupleKind):
        places = enumerate(_places(address, kind))
        return [line for i, (at, item) in places for line in store(at, f"{name}[{i}]", item)]
    return [f"{'F' if kind in REAL else 'H'}[{address}] = {name}"]


def _places(address: str, kind: TupleKind) -> list[tuple[str, Kind]]:
    offsets = (sum(map(slots, kind.items[:index])) for index in range(len(kind.items)))
    return [(f"{address} + {at}", item) for at, item in zip(offsets, kind.items, strict=True)]


def number(value: Value) -> Value:
    if value.kind not in NUMBERS:
        raise Unsupported(f"it does arithmetic with {describe(value.kind)}")
    return value


def whole(value: Value) -> str:
    if value.kind not in WHOLE:
        raise Unsupported(f"it needs a whole number, and has {describe(value.kind)}")
    if value.code in ("True", "False"):
        return str(int(value.code == "True"))
    return value.code if value.kind is INT else f"as_int({value.code})"


def real(value: Value) -> str:
    if number(value).kind in REAL:
        return value.code
    known = constant_of(value)
    if known is not None and abs(known) < 2**53:
        return literal(float(known))
    return f"as_float({whole(value)})"


def truth(value: Value) -> str:
    kind = value.kind
    if kind is BOOL:
        return value.code
    if isinstance(kind, ListKind) and kind.cls in (list, tuple):
        return f"(H[{value.code}] != 0)"
    plain = isinstance(kind, ObjectKind) and not {"__bool__", "__len__"} & set(dir(kind.cls))
    if not (plain or kind in NUMBERS or kind is NONE):
        raise Unsupported(f"it asks whether {describe(kind)} is true")
    return f"({value.code} != {'0.0' if kind in (FLOAT, *REAL) else '0'})"
