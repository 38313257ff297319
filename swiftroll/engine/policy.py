"""What a policy is: senses in, actions out, for a whole batch of players."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np

from swiftroll.engine.arrays import Bools, Data, Floats, Ints


class Turn(Protocol):
    """The moment at which a policy is asked."""

    @property
    def frame(self) -> int: ...

    @property
    def seeds(self) -> Sequence[int]: ...

    @property
    def deciding(self) -> Bools | None: ...

    @property
    def training(self) -> bool:
        """If so, rounding may depend on the number of courses, though not on that of players."""


@dataclass(frozen=True)
class Diagram:
    """One player's network at one moment. The inputs are the first nodes, the outputs the last."""

    columns: Ints
    values: Floats
    sources: Ints
    targets: Ints
    weights: Floats


@dataclass(frozen=True)
class Heatmap:
    """A slice of one player's table: action values along one input, with the others as they are."""

    values: Floats
    """(actions, bins)"""
    input: int
    centres: Floats
    """The input's value in the middle of each bin."""
    current: int
    twin: "Twin | None" = None


class Twin(NamedTuple):
    """The other slice, where all that is left of a table is one input with two bins."""

    input: int
    centres: Floats
    place: int
    """Which of the two bins it is."""
    heatmap: Heatmap


class Policy(ABC):
    """A batch of brains. A player's action must not depend on who else is in the batch."""

    kind: ClassVar[str]
    kinds: ClassVar[dict[str, type["Policy"]]] = {}

    def __init_subclass__(cls) -> None:
        # One that acts in its own way must not come back from a file as its parent.
        if "kind" not in vars(cls) and "act" in vars(cls):
            cls.kind = cls.__name__
        if "kind" in vars(cls):
            Policy.kinds[cls.kind] = cls

    @abstractmethod
    def __len__(self) -> int:
        """The number of players."""

    @abstractmethod
    def act(self, senses: Floats, turn: Turn) -> Ints:
        """(inputs, players, courses) to a new (players, courses) array of actions."""

    @abstractmethod
    def select(self, rows: Ints) -> Self:
        """These players alone. A row may be named more than once."""

    @abstractmethod
    def to_data(self) -> Data:
        """The first player, as all that it needs to play alone."""

    @classmethod
    @abstractmethod
    def from_data(cls, data: Data, inputs: int, actions: int) -> Self:
        """Undo `to_data`, where arrays may have become lists. A misfit raises ValueError."""

    def frozen(self) -> "Policy":
        """The same players, neither exploring nor learning, and safe to play on the side."""
        return self

    def explain(self, row: int, senses: Floats, along: int | None) -> Diagram | Heatmap | None:
        """One player's reasoning about `senses` (inputs,). `along` picks a heat map's input."""
        return None


def read_array(name: str, value: object, shape: tuple[int, ...]) -> Floats:
    """Stored numbers as float32, checked, for `from_data`."""
    try:
        with np.errstate(over="ignore"):
            array = np.array(value, dtype=np.float32)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be numbers of shape {shape}") from None
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds a value that is not a finite number")
    return array
