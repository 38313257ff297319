"""A game's inputs and actions as Gymnasium's spaces, and an agent's actions as the game's.

A `shape` is the axes that come first: none for one player, or one for a team or a vector.
"""

from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.error import InvalidAction
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Tuple

from swiftroll.engine.actions import Actions, ActionSpace, Axis, Part
from swiftroll.engine.game import Game

Shape = tuple[int, ...]


def observation_space(game: Game, shape: Shape = ()) -> Space[Any]:
    # An input's declared range is only where it usually stays, and a space must hold it always.
    # Huge finite limits would not do: whatever rescales by them turns each input into a constant.
    return Box(-np.inf, np.inf, (*shape, len(game.inputs)), np.float32)


def action_space(actions: ActionSpace, shape: Shape = ()) -> Space[Any]:
    """A Box for axes, a MultiDiscrete for choices, and for a mix a Tuple with each part."""
    first = actions.parts[0]
    if not actions.has_parts:
        return _space_like(first, first.low, first.high, shape)
    if _is_mixed(actions):
        return Tuple(_space_like(part, part.low, part.high, shape) for part in actions.parts)
    low, high = zip(*((part.low, part.high) for part in actions.parts), strict=True)
    return _space_like(first, low, high, (*shape, len(low)))


def _is_mixed(actions: ActionSpace) -> bool:
    return len(set(map(type, actions.parts))) > 1


def _space_like(part: Part, low: Any, high: Any, shape: Shape) -> Space[Any]:
    if isinstance(part, Axis):
        return Box(np.full(shape, low, np.float32), np.full(shape, high, np.float32))
    return MultiDiscrete(np.full(shape, high) + 1) if shape else Discrete(high + 1)


class ActionReader:
    """Checks an agent's action. An axis is clipped to its range, as in Gymnasium's own tasks."""

    def __init__(self, actions: ActionSpace, shape: Shape = ()) -> None:
        self._actions, self._shape = actions, shape
        parts = actions.parts
        self._parts_last = actions.has_parts and not _is_mixed(actions)
        self._sizes = _sizes((*shape, len(parts)) if self._parts_last else (len(parts), *shape))
        self._indices = 0 if actions.has_parts or shape else len(actions.names)
        self._low = np.array([[part.low] for part in parts], float)
        self._high = np.array([[part.high] for part in parts], float)
        self._is_axis = np.array([[isinstance(part, Axis)] for part in parts])

    def read(self, action: Any) -> Actions:
        """In the game's form, with one last axis for all who act."""
        if isinstance(action, int | np.integer) and 0 <= action < self._indices:
            return np.array([action], np.intp)  # The usual case, and far quicker.
        try:
            given = np.asarray(action).astype(float, casting="same_kind")
        except TypeError, ValueError:
            raise self._refusal(action) from None
        if _sizes(given.shape) != self._sizes:
            raise self._refusal(action)
        parts = len(self._low)
        columns = given.reshape(-1, parts).T if self._parts_last else given.reshape(parts, -1)
        clipped = np.minimum(np.maximum(columns, self._low), self._high)
        # An option must be whole and in range as it was given. NaN equals nothing.
        if (np.where(self._is_axis, columns, np.rint(clipped)) != columns).any():
            raise self._refusal(action)
        return self._actions.from_columns(clipped)

    def _refusal(self, action: Any) -> InvalidAction:
        return InvalidAction(f"{action!r} is not in {action_space(self._actions, self._shape)}")


def _sizes(shape: Shape) -> list[int]:
    """Axes of length one leave no doubt, so a bare number will do for a Box that holds one."""
    return [size for size in shape if size != 1]
