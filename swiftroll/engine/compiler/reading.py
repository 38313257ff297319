"""Reads a world back from a heap, as Python objects."""

from typing import Any

import numpy as np

from swiftroll.engine.compiler.heap import Image, Slots
from swiftroll.engine.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    REAL,
    SYMBOL,
    Kind,
    ListKind,
    ObjectKind,
    TupleKind,
    settled,
    slots,
)
from swiftroll.engine.plain.stream import Stream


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
            if kind.cls is np.ndarray:
                return np.frombuffer(np.array(items).tobytes())  # Read-only, as it was packed.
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
