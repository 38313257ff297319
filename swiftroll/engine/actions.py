"""What a player can do: pick one action from a list, or set each part of an action."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Floats
from swiftroll.engine.compiler import jit
from swiftroll.errors import GameError

MAX_PARTS = 256


class Axis(NamedTuple):
    """A continuous part of an action, such as steering: any number from `low` to `high`."""

    name: str
    low: float = -1.0
    high: float = 1.0


class Choice(NamedTuple):
    """A part of an action that is one of a few options. The game gets the option's index."""

    name: str
    options: Sequence[str]

    @property
    def low(self) -> float:
        return 0

    @property
    def high(self) -> float:
        return len(self.options) - 1

    @property
    def labels(self) -> Sequence[str]:
        """Its options, to show."""
        return self.options

    @property
    def values(self) -> list[float]:
        """What the game gets for each option."""
        count = len(self.options)
        return [float(option_value(index, count, self.low, self.high)) for index in range(count)]


class Steps(Choice):
    """An axis as a Q-learner takes it: a few evenly spaced values, each written as an option."""

    @property
    def low(self) -> float:
        return float(self.options[0])

    @property
    def high(self) -> float:
        return float(self.options[-1])

    @property
    def labels(self) -> Sequence[str]:
        return [f"{value:+.3g}" for value in self.values]


@jit.part
def option_value(index: Any, count: int, low: float, high: float) -> Any:
    return np.minimum(low + index * ((high - low) / max(count - 1, 1)), high)


Part = Axis | Choice
Declared = Sequence[str] | Sequence[Part]
"""A game's `actions`."""
Actions = NDArray[Any]
"""(players, courses) indices into a list of names, or else (parts, players, courses) floats."""


@dataclass(frozen=True)
class ActionSpace:
    """A game's actions, checked. A list of names counts as a single `Choice`."""

    parts: tuple[Part, ...]
    has_parts: bool
    """Whether the game declared parts, and so is given an array in place of one index."""

    @classmethod
    def of(cls, actions: Declared) -> Self:
        if isinstance(actions, Part):
            raise GameError(f"actions must be a tuple. Write ({type(actions).__name__}(...),).")
        parts = [one for one in actions if isinstance(one, Part)]
        if not parts:
            return cls((Choice("action", tuple(map(str, actions))),), has_parts=False)
        if len(parts) < len(actions):
            raise GameError(
                "actions mixes names with parts. Put the names in a part of their own, such as "
                'Choice("gun", ("hold", "fire")).'
            )
        if len(parts) > MAX_PARTS:
            raise GameError(f"actions has {len(parts):,} parts. The limit is {MAX_PARTS}.")
        return cls(tuple(map(_checked, parts)), has_parts=True)

    @property
    def has_axes(self) -> bool:
        return any(isinstance(part, Axis) for part in self.parts)

    @property
    def names(self) -> list[str]:
        """A champion stores them, so that it is refused once its game's actions have changed."""
        first = self.parts[0]
        if isinstance(first, Choice) and not self.has_parts:
            return list(first.options)
        return [
            f"{part.name} ({', '.join(part.options)})"
            if isinstance(part, Choice)
            else f"{part.name} ({part.low:.9g} to {part.high:.9g})"
            for part in self.parts
        ]

    def from_columns(self, columns: Floats) -> Actions:
        """(parts, ...) numbers, in the form that the game takes."""
        return columns if self.has_parts else columns[0].astype(np.intp)

    def to_columns(self, actions: Actions) -> Floats:
        return np.asarray(actions if self.has_parts else actions[None], float)

    def idle(self, *shape: int) -> Actions:
        """Each part as near to zero as its range allows."""
        if not self.has_parts:
            return np.zeros(shape, np.intp)
        return np.array([np.full(shape, nearest_to_zero(part), float) for part in self.parts])

    def random(self, rng: np.random.Generator, *shape: int) -> Actions:
        columns = [
            rng.integers(len(part.options), size=shape)
            if isinstance(part, Choice)
            else rng.uniform(part.low, part.high, shape)
            for part in self.parts
        ]
        return self.from_columns(np.array(columns, float))

    def nearest(self, action: Any) -> Actions:
        """What a person's keys have asked for, with each part brought within its range."""
        try:
            values = np.array(action, float).reshape(len(self.parts))
        except TypeError, ValueError:
            values = np.array([math.nan])
        if np.isnan(values).any():
            wanted = f"{len(self.parts)} numbers" if self.has_parts else "an action's number"
            raise GameError(f"action must return {wanted}, not {action!r:.40}.")
        return self.from_columns(values.clip(*np.array([(p.low, p.high) for p in self.parts]).T))

    def holds(self, action: object) -> bool:
        """Whether this is one player's action."""
        values = np.array(action, object)
        if values.shape != ((len(self.parts),) if self.has_parts else ()):
            return False
        return all(map(_allows, self.parts, values.ravel().tolist(), strict=True))


def cut(part: Part, steps: int) -> Choice:
    if isinstance(part, Choice):
        return part
    return Steps(part.name, tuple(map(repr, np.linspace(part.low, part.high, steps).tolist())))


def in_steps(actions: Declared, steps: int) -> Declared:
    """The same actions, with each axis cut into this many values. 0 leaves them whole."""
    parts = parts_of(actions)
    return tuple(cut(part, steps) for part in parts) if parts and steps else actions


def nearest_to_zero(part: Part) -> float:
    return min(max(0.0, part.low), part.high)


def parts_of(actions: Declared) -> tuple[Part, ...]:
    """Empty for a list of names."""
    space = ActionSpace.of(actions)
    return space.parts if space.has_parts else ()


def _allows(part: Part, value: Any) -> bool:
    if not (isinstance(value, Real | np.bool_) and part.low <= float(value) <= part.high):
        return False
    return isinstance(part, Axis) or float(value).is_integer()


def _checked(part: Part) -> Part:
    if isinstance(part, Choice):
        if isinstance(part.options, str) or not len(part.options):
            raise GameError(f"The action {part.name!r} needs a sequence of names as its options.")
        return type(part)(part.name, tuple(map(str, part.options)))
    ends: list[Any] = [part.low, part.high]
    if not (all(isinstance(end, Real) for end in ends) and 0 < part.high - part.low < math.inf):
        raise GameError(
            f"The action {part.name!r} runs from {part.low!r} to {part.high!r}. Its range must be "
            "finite and rise."
        )
    return Axis(part.name, float(part.low), float(part.high))
