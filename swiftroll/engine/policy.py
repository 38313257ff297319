"""What a policy is: observations in, actions out, for a whole batch of players."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol, Self, cast, runtime_checkable

import numpy as np

from swiftroll.engine.actions import Actions, Declared, Part
from swiftroll.engine.arrays import Bools, Data, Floats, Ints
from swiftroll.errors import UserError


class Turn(Protocol):
    """The moment at which a policy is asked."""

    @property
    def frame(self) -> int: ...

    @property
    def seeds(self) -> Sequence[int]: ...

    @property
    def deciding(self) -> Bools | None: ...


@dataclass(frozen=True)
class Diagram:
    """One player's network at one moment. The inputs are the first nodes, the outputs the last."""

    columns: Ints
    values: Floats
    sources: Ints
    targets: Ints
    weights: Floats
    delayed: Bools
    """The loops: links that carry their source's value from the decision before."""
    parts: tuple[Part, ...] = ()
    """Those of an action, as the outputs stand for them."""
    action_values: Floats | None = None
    """What each output is expected to earn, if the outputs are Q-values."""


@dataclass(frozen=True)
class Heatmap:
    """A slice of one player's table: action values along one input, with the others as they are."""

    values: Floats
    """(actions, bins)"""
    input: int
    centres: Floats
    """The input's value in the middle of each bin."""
    current: int
    actions: Sequence[str]
    first_value: float
    """What every cell held before it had learned anything."""
    twin: Twin | None = None


class Twin(NamedTuple):
    """The other slice, where all that is left of a table is one input with two bins."""

    input: int
    centres: Floats
    place: int
    """Which of the two bins it is."""
    heatmap: Heatmap


class Policy(ABC):
    """A batch of players' brains. It keeps no state, so it can be asked at any time by anyone.

    A player's action must not depend on who else is in the batch.
    """

    @abstractmethod
    def __len__(self) -> int:
        """The number of players."""

    @abstractmethod
    def act(self, observations: Floats, turn: Turn) -> Actions:
        """(inputs, players, courses) observations to a new array of actions, with no memory."""

    @abstractmethod
    def select(self, rows: Ints) -> Self:
        """These players alone. A row may be named more than once."""

    @property
    def memory_size(self) -> int:
        """How many numbers each play carries from one decision to the next."""
        return 0

    def decide(self, observations: Floats, memory: Floats, turn: Turn) -> tuple[Actions, Floats]:
        """The actions and a new memory. It is (memory_size, players, courses), and 0 at first."""
        return self.act(observations, turn), memory

    def blank_memory(self, courses: int) -> Floats:
        return np.zeros((self.memory_size, len(self), courses), np.float32)

    def __init_subclass__(cls) -> None:
        # One that acts in its own way must not come back from a file as its parent.
        if "kind" in vars(cls) or _acts(cls):
            cls.kind = vars(cls).get("kind", cls.__name__)
            KINDS[cls.kind] = cls

    kind: ClassVar[str]
    """Its name in a champion's file."""


KINDS: dict[str, type[Policy]] = {}


def _acts(kind: type) -> bool:
    return "act" in vars(kind) or "decide" in vars(kind)


# What follows is optional. A policy has it by defining the method.


@runtime_checkable
class Storable(Protocol):
    """Only such a policy can be a saved run's champion."""

    def to_data(self) -> Data:
        """The first player, as all that it needs to play alone."""

    @classmethod
    def from_data(cls, data: Data, inputs: int, actions: Declared) -> Policy:
        """Undo `to_data`, where arrays may have become lists. A misfit raises ValueError."""


@runtime_checkable
class Explains(Protocol):
    def explain(
        self, row: int, observation: Floats, along: int | None, memory: Floats | None = None
    ) -> Diagram | Heatmap:
        """One player's reasoning about an observation. `along` picks a heat map's input."""


@runtime_checkable
class HasValues(Protocol):
    def action_values(self, row: int, observations: Floats) -> Floats:
        """What one player expects to earn: from (inputs, cases) to (actions, cases)."""


@runtime_checkable
class Explores(Protocol):
    def frozen(self) -> Policy:
        """The same players, neither exploring nor learning, and safe to play on the side."""


class Compiles(Protocol):
    def brains(self, *, side_by_side: bool) -> object:
        """The same as `act`, in the form that `policies.brains` runs."""


@runtime_checkable
class LearnsCompiled(Protocol):
    def learner(self, learn: object, plays: int) -> object:
        """The same as `act` and `learn` together, for `playing.lockstep`. None if it is not."""


class Joins(Protocol):
    def joined(self, others: Sequence[Self]) -> Self | None:
        """Its players and then theirs, as one batch. None if their shapes are too unlike."""


def joined(policies: Sequence[Policy]) -> Policy | None:
    first, *others = policies
    if "joined" not in vars(type(first)) or any(type(one) is not type(first) for one in others):
        return None
    return cast(Policy | None, cast(Joins, first).joined(cast(Sequence[Joins], others)))


def data_of(policy: Policy) -> Data:
    if not isinstance(policy, Storable):
        raise UserError(f"{type(policy).__name__} needs to_data and from_data, to be saved.")
    return policy.to_data()


def explanation(
    policy: Policy, row: int, observation: Floats, along: int | None, memory: Floats | None = None
) -> Diagram | Heatmap | None:
    return policy.explain(row, observation, along, memory) if isinstance(policy, Explains) else None


def frozen(policy: Policy) -> Policy:
    return policy.frozen() if isinstance(policy, Explores) else policy


def brains_of(policy: Policy, *, side_by_side: bool) -> object:
    """None unless the class that gave the policy its `act` also gave it its `brains`."""
    owner = next(filter(_acts, type(policy).__mro__))
    if "brains" in vars(owner):
        return cast(Compiles, policy).brains(side_by_side=side_by_side)
    return None


def read_array(name: str, value: object, shape: tuple[int, ...]) -> Floats:
    """Stored numbers as float32, checked, for `from_data`."""
    try:
        with np.errstate(over="ignore"):
            array = np.array(value, dtype=np.float32)
    except TypeError, ValueError, OverflowError:
        raise ValueError(f"{name} must be numbers of shape {shape}") from None
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds a value that is not a finite number")
    return array
