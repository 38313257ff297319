"""Worlds as 64-bit slots in one array, and back again as Python objects.

The heap starts with what no play changes, held once: the rules, global tables, a course's track.
Then comes a region for each world: a pool of cells for new objects, the world, and all it changes.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Ints
from swiftroll.engine.compiler.expressions import FIRST_CONSTANT
from swiftroll.engine.compiler.jit import compile_kernel, compiled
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
from swiftroll.engine.compiler.translator import Translator
from swiftroll.engine.plain.stream import Stream

Slots = NDArray[np.int64]
FULL = 1
"""The slot that is set when a list or the pool of new objects has run out of room."""
POOL_HEADER = 3
"""A region starts with its size, its pool's number of cells, and how many of them are free."""
_FITS = {BOOL: (BOOL,), INT: (BOOL, INT), MIXED: (BOOL, INT, FLOAT), FLOAT: (FLOAT,), NONE: (NONE,)}
_AS_FLOAT, _AS_INT = struct.Struct("d"), struct.Struct("q")


class Misfit(Exception):
    """A world holds a value that the game was not translated for."""


class Layout:
    """Where things lie, for one translation of a game."""

    def __init__(self, translator: Translator, world: ObjectKind) -> None:
        self.translator = translator
        self.world = world
        objects = translator.kinds.objects.values()
        self.cell_size = max((kind.size for kind in objects if kind.created), default=0)
        self.changes = cache(lambda kind: any(part.written for part in _reach(kind, set())))
        """Whether a play can change a list or object of this kind, or anything in it."""
        self.fields = {
            kind: {name: (kind.offset(name), settled(one)) for name, one in kind.fields.items()}
            for kind in objects
        }
        self.views = {kind: _view_class(kind, self.fields[kind]) for kind in objects}

    def head(self, spare: int) -> int:
        """The slots of a region that lie before its world."""
        return POOL_HEADER + spare * (1 + self.cell_size) if self.cell_size else 0


def _reach(kind: Kind | None, seen: set[Kind]) -> Iterator[ListKind | ObjectKind]:
    kind = kind and settled(kind)
    if isinstance(kind, TupleKind):
        for item in kind.items:
            yield from _reach(item, seen)
    elif isinstance(kind, ListKind | ObjectKind) and kind not in seen:
        seen.add(kind)
        yield kind
        for part in [kind.item] if isinstance(kind, ListKind) else kind.fields.values():
            yield from _reach(part, seen)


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


@dataclass(frozen=True)
class Image:
    """Some worlds, packed and ready to be copied for any number of players."""

    layout: Layout
    source: str
    """The translated game that can play them."""
    head: int
    shared: Slots
    regions: Slots
    """(worlds, slots)"""
    links: NDArray[np.bool_]
    shared_originals: dict[int, Any]
    originals: list[dict[int, Any]]

    def kernel(self) -> int:
        """The address of the game's machine code. The first call compiles or loads it."""
        return compile_kernel(self.source)

    def heap(self, which: Ints) -> tuple[Slots, Slots]:
        """A heap with a copy of each of these worlds, and the address of each copy's region."""
        size = self.regions.shape[1]
        heap = np.empty(len(self.shared) + len(which) * size, np.int64)
        heap[: len(self.shared)] = self.shared
        starts = len(self.shared) + size * np.arange(len(which))
        regions = heap[len(self.shared) :].reshape(-1, size)
        _copy_regions(self.regions, self.links, which, starts, regions)
        return heap, starts


@compiled
def _copy_regions(
    originals: Slots, links: Bools, which: Ints, starts: Slots, copies: Slots
) -> None:
    for row in range(len(copies)):
        for slot in range(copies.shape[1]):
            moved_by = starts[row] if links[which[row], slot] else 0
            copies[row, slot] = originals[which[row], slot] + moved_by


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
            for index, item in enumerate(value):
                self._put(section, at + 2 + index * size, item, settled(kind.item))
        return at


class Reader:
    """One world of a heap as Python objects. Each attribute is read when it is first asked for."""

    def __init__(self, image: Image, heap: Slots, start: int, which: int) -> None:
        self.image, self.heap, self.start = image, heap, start
        self.floats = heap.view(float)
        self.originals = image.originals[which]
        self._made: dict[int, Any] = {}

    def view(self) -> Any:
        """Good until the heap is next stepped."""
        return self.read_at(self.start + self.image.head, self.image.layout.world)

    def whole(self) -> Any:
        """Real objects of the game's own classes, which no longer need the heap."""
        world, done = self.view(), 0
        while done < len(self._made):
            waiting, done = list(self._made.values())[done:], len(self._made)
            for thing in waiting:
                if "_reader" in getattr(thing, "__dict__", ()):
                    cls = type(thing).__bases__[0]
                    for name in self.image.layout.translator.kinds.objects[cls].fields:
                        getattr(thing, name)
                    del vars(thing)["_reader"], vars(thing)["_address"]
                    object.__setattr__(thing, "__class__", cls)
        return world

    def read(self, at: int, kind: Kind) -> Any:
        if kind in REAL:
            return self.floats.item(at)
        if kind is INT:
            return self.heap.item(at)
        if isinstance(kind, TupleKind):
            sizes = list(map(slots, kind.items))
            items = [self.read(at + sum(sizes[:i]), item) for i, item in enumerate(kind.items)]
            return tuple(items) if kind.cls is tuple else kind.cls(*items)
        slot = self.heap.item(at)
        if kind is SYMBOL:
            return self.image.layout.translator.symbols[slot]
        if isinstance(kind, ListKind | ObjectKind):
            return self.read_at(slot, kind) if slot else None
        return None if kind is NONE else bool(slot) if kind is BOOL else slot

    def read_at(self, at: int, kind: ListKind | ObjectKind) -> Any:
        if at < len(self.image.shared):
            return self.image.shared_originals[at]
        if at not in self._made:
            self._made[at] = self._make(at, kind)
        return self._made[at]

    def _make(self, at: int, kind: ListKind | ObjectKind) -> Any:
        heap, original = self.heap, self.originals.get(at - self.start)
        if isinstance(kind, ListKind) and kind.cls is np.ndarray:
            assert isinstance(original, np.ndarray)
            bits = heap[at + kind.header :][: original.size].reshape(original.shape)
            return bits.view(float).copy() if kind.item is FLOAT else bits.astype(original.dtype)
        if isinstance(kind, ListKind):
            places = range(at + 2, at + 2 + heap.item(at) * slots(kind.item), slots(kind.item))
            item = settled(kind.item) if places else NONE
            if item is BOOL:
                return kind.cls(heap[places.start : places.stop].astype(bool).tolist())
            return kind.cls([self.read(place, item) for place in places])
        fields = self.image.layout.fields[kind]
        if kind.cls is Stream:
            stream = Stream.__new__(Stream)
            high, low, step_high, step_low = heap[at : at + 4].view(np.uint64).tolist()
            stream.state, stream.increment = high << 64 | low, step_high << 64 | step_low
            return stream
        if isinstance(original, tuple):
            changed = {name: self.read(at + offset, one) for name, (offset, one) in fields.items()}
            return original._replace(**changed)  # type: ignore[attr-defined]
        thing: Any = object.__new__(self.image.layout.views[kind])
        others, own = getattr(original, "__dict__", {}), vars(thing)
        for name in others.keys() - fields.keys():
            own[name] = others[name]
        own["_reader"], own["_address"] = self, at
        return thing


class _Field:
    """Reads an attribute from the heap. From then on the object has it like any other."""

    def __init__(self, name: str, offset: int, kind: Kind) -> None:
        self.name, self.offset, self.kind = name, offset, kind

    def __get__(self, thing: Any, owner: type) -> Any:
        if thing is None:
            return getattr(owner.__bases__[0], self.name)
        value = vars(thing)[self.name] = thing._reader.read(thing._address + self.offset, self.kind)
        return value


def _view_class(kind: ObjectKind, fields: dict[str, tuple[int, Kind]]) -> type:
    if not any(part.written for part in _reach(kind, set())) or issubclass(kind.cls, tuple):
        return kind.cls
    readers = {name: _Field(name, *place) for name, place in fields.items()}
    return type(kind.cls.__name__, (kind.cls,), readers)
