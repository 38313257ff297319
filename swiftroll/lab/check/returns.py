"""Checks all that a plain game's methods return, before the engine turns it into arrays."""

import math
from numbers import Real
from typing import Any

import numpy as np

from swiftroll.engine.game import has_fitness
from swiftroll.engine.plain.game import TeamGame

from .findings import Finding
from .source import returning


class Returns:
    def __init__(self, kind: Any) -> None:
        self.kind = kind
        self.only_none = not issubclass(kind, TeamGame)
        """Whether `step` has yet to return a reward."""

    def checked_game(self) -> Any:
        """A subclass that plays as the game does, and raises a Finding at the first bad value."""
        kind, step = self.kind, self._team_step if issubclass(self.kind, TeamGame) else self._step
        methods = {
            "observe": lambda world, *player: self._observe(world, *player),
            "step": lambda world, action: step(world, action),
            "score": lambda world, *player: self._number("score", world, *player),
            "__module__": kind.__module__,
        }
        if has_fitness(kind):
            methods["fitness"] = lambda world, *player: self._number("fitness", world, *player)
        return type(kind.__name__, (kind,), methods)

    def _observe(self, world: Any, *player: int) -> Any:
        seen, count = self.kind.observe(world, *player), len(world.inputs)
        is_sequence = isinstance(seen, tuple | list) or np.ndim(seen) > 0
        if not (len(seen) == count if is_sequence else count == 1):
            got = f"{len(seen)}" if is_sequence else f"{seen!r:.40}"
            message = f"observe must return {count} numbers, one for each of inputs, not {got}."
            raise Finding(self.kind, "observe", message, returning(self.kind, "observe"))
        for index, value in enumerate(seen if is_sequence else [seen]):
            if problem := _problem(value, world):
                message = f"the input {world.inputs[index].name!r} {problem}"
                raise Finding(self.kind, "observe", message, returning(self.kind, "observe", index))
        return seen

    def _step(self, world: Any, action: Any) -> Any:
        reward = self.kind.step(world, action)
        if reward is not None:
            self.only_none = False
            if problem := _problem(reward, world):
                message = f"the reward that step returns {problem}"
                raise Finding(self.kind, "step", message, returning(self.kind, "step"))
        return reward

    def _team_step(self, world: Any, actions: list[Any]) -> None:
        if self.kind.step(world, actions) is not None:
            message = "a team's step returns nothing. Put each reward in self.rewards[player]."
            raise Finding(self.kind, "step", message, returning(self.kind, "step"))
        for name in ("rewards", "out", "deciding", "replaced"):
            values = getattr(world, name)
            if not isinstance(values, list | np.ndarray) or len(values) != len(actions):
                message = f"self.{name} must stay a list with an item for each place in the team."
                raise Finding(self.kind, "step", message, rf"self\.{name}\b(?!\[)")
        for reward in world.rewards:
            if problem := _problem(reward, world):
                raise Finding(self.kind, "step", f"a reward {problem}", r"self\.rewards\b")

    def _number(self, method: str, world: Any, *player: int) -> Any:
        number = getattr(self.kind, method)(world, *player)
        if problem := _problem(number, world):
            raise Finding(self.kind, method, f"the {method} {problem}")
        return number


def _problem(value: Any, world: Any) -> str | None:
    """What keeps this from being a finite number."""
    if not isinstance(value, Real | np.bool_):
        return f"must be a number, not {value!r:.40}."
    return None if math.isfinite(value) else f"is NaN or infinite in frame {world.frame}."
