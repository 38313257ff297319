"""Packs started worlds into slots."""

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from swiftroll.engine.compiler.expressions import FIRST_CONSTANT
from swiftroll.engine.compiler.heap import Image, Layout
from swiftroll.engine.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    MIXED,
    NONE,
    REAL,
    SCALARS,
    SYMBOL,
    Kind,
    ListKind,
    ObjectKind,
    TupleKind,
    settled,
    slots,
)
from swiftroll.engine.plain.stream import Stream

_FITS = {BOOL: (BOOL,), INT: (BOOL, INT), MIXED: (BOOL, INT, FLOAT), FLOAT: (FLOAT,), NONE: (NONE,)}
_AS_FLOAT, _AS_INT = struct.Struct("d"), struct.Struct("q")


class Misfit(Exception):
    """A world holds a value that the game was not translated for."""


def _is_exactly(value: Any, cls: type) -> bool:
    return type(value) is cls


class Section:
    """Slots that are being filled."""

    def __init__(self, start: int) -> None:
        self.slots = [0] * start
        self.addresses: dict[int, int] = {}
        self.originals: dict[int, Any] = {}
        """The Python object behind each address. It has the attributes that are not fields."""
        self.links: list[int] = []
        """The slots that hold an address inside this section, and so change when it is moved."""


class Packer:
    def __init__(self, layout: Layout, spare: int) -> None:
        """`spare` is the room for more items in each list that grows, and for new objects."""
        self.layout, self.spare = layout, spare
        self.shared = self.region = Section(FIRST_CONSTANT + len(layout.translator.constants))

    def pack(self, worlds: Sequence[Any], source: str) -> Image:
        layout, translator = self.layout, self.layout.translator
        for place, constant in enumerate(translator.constants, FIRST_CONSTANT):
            self._put(self.shared, place, constant, translator.kinds.of(constant))
        head, sections = layout.head(self.spare), []
        for world in worlds:
            self.region = Section(head)
            self._add(self.region, world, layout.world)
            sections.append(self.region)
        size = max(len(section.slots) for section in sections)
        regions, links = (
            np.zeros((len(worlds), size), np.int64),
            np.zeros((len(worlds), size), bool),
        )
        try:
            for row, section in enumerate(sections):
                regions[row, : len(section.slots)] = section.slots
                links[row, section.links] = True
            shared = np.array(self.shared.slots, np.int64)
        except OverflowError:
            raise Misfit from None
        if head:
            regions[:, :2] = size, self.spare
        originals = [section.originals for section in sections]
        return Image(layout, source, head, shared, regions, links, self.shared.originals, originals)

    def _put(self, section: Section, at: int, value: Any, kind: Kind) -> None:
        if kind is INT and type(value) is int:
            section.slots[at] = value
        elif kind in _FITS:
            found = SCALARS.get(type(value))
            if found not in _FITS[kind] or (kind is MIXED and found is INT and abs(value) >= 2**53):
                raise Misfit
            whole = _AS_INT.unpack(_AS_FLOAT.pack(value))[0] if kind in REAL else int(value or 0)
            section.slots[at] = whole
        elif kind is SYMBOL:
            if self.layout.translator.kinds.of(value) is not SYMBOL:
                raise Misfit
            section.slots[at] = self.layout.translator.symbol(value)
        elif isinstance(kind, TupleKind):
            if not (_is_exactly(value, kind.cls) and len(value) == len(kind.items)):
                raise Misfit
            for item, item_kind in zip(value, kind.items, strict=True):
                self._put(section, at, item, item_kind)
                at += slots(item_kind)
        elif value is not None or not (isinstance(kind, ObjectKind) and kind.optional):
            assert isinstance(kind, ListKind | ObjectKind)
            home = self.region if self.layout.changes(kind) else self.shared
            section.slots[at] = home.addresses.get(id(value)) or self._add(home, value, kind)
            if home is not self.shared:
                section.links.append(at)

    def _add(self, section: Section, value: Any, kind: ListKind | ObjectKind) -> int:
        if not _is_exactly(value, kind.cls):
            raise Misfit
        if isinstance(kind, ListKind) and kind.fixed_length not in (None, len(value)):
            raise Misfit
        at = section.addresses[id(value)] = len(section.slots)
        section.originals[at] = value
        if isinstance(value, Stream):
            halves = [*divmod(value.state, 2**64), *divmod(value.increment, 2**64)]
            section.slots += [half - (half >> 63 << 64) for half in halves]
        elif isinstance(kind, ObjectKind):
            section.slots += [0] * kind.size
            for name, (offset, field) in self.layout.fields[kind].items():
                if not hasattr(value, name):
                    raise Misfit
                self._put(section, at + offset, getattr(value, name), field)
        elif isinstance(value, np.ndarray):
            if (value.ndim, SCALARS.get(value.dtype.type)) != (kind.dimensions, kind.item):
                raise Misfit
            bits = value.ravel().view(np.int64) if kind.item is FLOAT else value.ravel().astype(int)
            section.slots += [*value.shape, 0][: kind.header] + bits.tolist()
        else:
            capacity, size = len(value) + self.spare * kind.resized, slots(kind.item)
            section.slots += [len(value), capacity] + [0] * (capacity * size)
            if len(value) and kind.item is None:
                raise Misfit
            if floats := _floats_in(value, kind.item):
                bits = np.array(floats).view(np.int64)
                section.slots[at + 2 : at + 2 + len(bits)] = bits.tolist()
            else:
                for index, item in enumerate(value):
                    self._put(section, at + 2 + index * size, item, settled(kind.item))
        return at


def _floats_in(items: Sequence[Any], kind: Kind | None) -> list[float]:
    """Those of a list of points, which are far quicker to pack at once. Empty for any other."""
    if not (isinstance(kind, TupleKind) and set(kind.items) == {FLOAT}):
        return []
    if set(map(type, items)) != {kind.cls} or set(map(len, items)) != {len(kind.items)}:
        return []
    floats = [number for item in items for number in item]
    return floats if set(map(type, floats)) == {float} else []
