"""Worlds packed into a heap, and played by their game's machine code."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from swiftroll.engine.arrays import Ints
from swiftroll.engine.compiler.heap import FULL, Image, Slots
from swiftroll.engine.compiler.jit import compiled
from swiftroll.engine.compiler.kernel import FAILED, call_kernel
from swiftroll.engine.compiler.kinds import BOOL, NUMBERS, REAL
from swiftroll.engine.compiler.reading import Reader
from swiftroll.engine.plain.game import World
from swiftroll.engine.plain.lanes import Lanes


class Fault(Exception):
    """Compiled code met something that only Python can decide. The heap is spoilt."""

    def __init__(self, heap: Slots) -> None:
        self.out_of_room = bool(heap[FULL])


@dataclass(frozen=True)
class CompiledWorlds:
    image: Image
    heap: Slots
    regions: Slots
    """Where in the heap each world lies."""
    which: Ints
    """Which of the image's worlds each began as."""

    @classmethod
    def of(cls, image: Image, which: Ints) -> Self:
        return cls(image, *image.heap(which), which)

    def play(self, task: int, lanes: Lanes, firsts: Ints, stride: int) -> None:
        """As `InterpretedWorlds.play`. Raises Fault."""
        kernel, head = self.image.kernel(), self.image.head
        if _play(kernel, self.heap, head, self.regions, firsts, stride, task, *lanes) == FAILED:
            raise Fault(self.heap)

    def view(self, index: int) -> World:
        world: World = self._reader(index).view()
        return world

    def column(self, name: str, indices: slice) -> np.ndarray:
        layout = self.image.layout
        offset, kind = layout.fields[layout.world].get(name, (0, None))
        if kind not in NUMBERS:
            return np.array(
                [getattr(self.view(i), name) for i in range(len(self.regions))[indices]]
            )
        slots = self.heap[self.regions[indices] + self.image.head + offset]
        return slots.view(float) if kind in REAL else slots != 0 if kind is BOOL else slots

    def unpack(self) -> list[World]:
        return [self._reader(index).whole() for index in range(len(self.regions))]

    def _reader(self, index: int) -> Reader:
        return Reader(self.image, self.heap, self.regions.item(index), self.which.item(index))

    def select(self, indices: Ints) -> Self:
        return replace(self, regions=self.regions[indices], which=self.which[indices])

    def copy(self) -> Self:
        return replace(self, heap=self.heap.copy())


@compiled
def _play(
    kernel: int,
    heap: Slots,
    head: int,
    regions: Slots,
    firsts: Ints,
    stride: int,
    task: int,
    observations: np.ndarray,
    actions: np.ndarray,
    rewards: np.ndarray,
    status: np.ndarray,
    scores: np.ndarray,
    fitness: np.ndarray,
) -> int:
    # Arrays are quicker to hand to numba one by one than in a tuple.
    lanes = Lanes(observations, actions, rewards, status, scores, fitness)
    return call_kernel(kernel, heap, head, regions, firsts, stride, task, lanes)
