"""Worlds as 64-bit slots in one array.

The heap starts with what no play changes, held once: the rules, global tables, a course's track.
Then comes a region for each world: a pool of cells for new objects, the world, and all it changes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Ints
from swiftroll.engine.compiler.jit import compile_kernel, compiled
from swiftroll.engine.compiler.kinds import (
    Kind,
    ListKind,
    ObjectKind,
    TupleKind,
    settled,
)
from swiftroll.engine.compiler.translator import Translator

Slots = NDArray[np.int64]
FULL = 1
"""The slot that is set when a list or the pool of new objects has run out of room."""
POOL_HEADER = 3
"""A region starts with its size, its pool's number of cells, and how many of them are free."""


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
