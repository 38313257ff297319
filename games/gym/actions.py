"""A task's action space as a game's actions."""

from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from swiftroll.engine.actions import MAX_PARTS, Axis, Choice, Declared
from swiftroll.engine.playing.wrapped import ActionArray
from swiftroll.errors import GameError

from .observations import place_name
from .scale import UNBOUNDED

MAX_OPTIONS = 1024


class TaskActions(NamedTuple):
    declared: Declared
    first: Any
    array: ActionArray | None


def actions_of(space: Any, reach: float = 1.0) -> TaskActions:
    """`reach` stands in for a limit that a Box lacks. Raises GameError for other spaces."""
    if isinstance(space, spaces.Discrete):
        _check_size(1, int(space.n))
        first = int(space.start)
        return TaskActions([f"action {first + index}" for index in range(space.n)], first, None)
    if not isinstance(space, spaces.Box | spaces.MultiDiscrete | spaces.MultiBinary):
        raise GameError(
            f"it acts through a {type(space).__name__}. Only Gymnasium's Discrete, Box, "
            "MultiDiscrete and MultiBinary actions can be learned"
        )
    _check_size(int(np.prod(space.shape)), int(np.sum(getattr(space, "nvec", 0))))
    names = [place_name(("action",), index) for index in np.ndindex(space.shape)]
    parts: Declared
    if isinstance(space, spaces.Box):
        first_of_each, (low, high) = np.zeros(len(names), int), _limits(space, reach)
        # An axis needs some length. What it gives is clipped to the task's own limits.
        parts = tuple(
            map(
                Axis, names, low.tolist(), np.where(high > low, high, low + 1).tolist(), strict=True
            )
        )
    else:
        counts = np.broadcast_to(getattr(space, "nvec", 2), space.shape).ravel().astype(int)
        first_of_each = np.broadcast_to(getattr(space, "start", 0), space.shape).ravel().astype(int)
        low, high = first_of_each, first_of_each + counts - 1
        parts = tuple(
            Choice(name, [str(value) for value in range(least, most + 1)])
            for name, least, most in zip(names, low, high, strict=True)
        )
    shape = tuple(map(int, space.shape))
    return TaskActions(parts, first_of_each, ActionArray(shape, str(space.dtype), low, high))


def _check_size(parts: int, options: int) -> None:
    if not 0 < parts <= MAX_PARTS:
        raise GameError(f"its action has {parts:,} parts, and the limit is {MAX_PARTS}")
    if options > MAX_OPTIONS:
        raise GameError(f"it has {options:,} discrete actions, and the limit is {MAX_OPTIONS:,}")


def _limits(box: Any, reach: float) -> tuple[Any, Any]:
    low, high = box.low.ravel().astype(float), box.high.ravel().astype(float)
    return (
        np.where(low < -UNBOUNDED, np.minimum(high, 0) - reach, low),
        np.where(high > UNBOUNDED, np.maximum(low, 0) + reach, high),
    )
