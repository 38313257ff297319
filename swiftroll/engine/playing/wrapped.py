"""A game that wraps a task from elsewhere, which has its own observations and actions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from swiftroll.engine.actions import Actions
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Outcome

Choose = Callable[[Floats, Ints, int], Floats | None]
"""As `TaskActor.choose`."""


class Leaf(NamedTuple):
    """A part of an observation that holds no other parts."""

    path: tuple[Any, ...]
    """The keys and indices that lead to it."""
    options: tuple[range, ...] = ()
    """If it is discrete: the values that each of its numbers can take, and which become one-hot."""


class ActionArray(NamedTuple):
    """What a task takes if its action has parts. `low` and `high` have a number for each."""

    shape: tuple[int, ...]
    dtype: str
    low: Floats
    high: Floats

    @property
    def is_whole(self) -> bool:
        return np.dtype(self.dtype).kind != "f"


@dataclass(frozen=True, eq=False)
class Translation:
    """What lies between a policy and the task. `export/task.py` repeats its arithmetic."""

    flatten: Callable[[Any], Floats]
    leaves: tuple[Leaf, ...]
    """In the order in which they are flattened."""
    low: Floats
    high: Floats
    """The flattened observations that become the inputs -1 and 1."""
    first_action: Any
    """The task's number for the policy's action 0. With parts, an array of one for each."""
    action_array: ActionArray | None
    has_doubles: bool
    """Whether any part of an observation is declared as float64."""

    def inputs(self, observation: Any) -> Floats:
        """One of the task's own observations, as the policy's float32 inputs."""
        return np.asarray(self.scaled(self.flatten(observation)), np.float32)

    def scaled(self, flattened: Any) -> Any:
        """Along the last axis."""
        return 2 * (flattened - self.low) / (self.high - self.low) - 1

    def action(self, action: Any) -> Any:
        """One player's action, an index or a (parts,) array, as the task's `step` takes it."""
        return self.actions(np.reshape(action, (-1, 1)))[0]

    def actions(self, actions: Actions) -> list[Any]:
        """The same for (parts, plays), where an index counts as one part."""
        if (array := self.action_array) is None:
            return (actions[0].astype(int) + self.first_action).tolist()  # type: ignore[no-any-return]
        values = np.clip(actions.T.astype(float) + self.first_action, array.low, array.high)
        values = (np.rint(values) if array.is_whole else values).astype(array.dtype, order="C")
        if array.shape:
            return list(values.reshape(-1, *array.shape))
        return [row.reshape(()) for row in values]


@runtime_checkable
class WrapsTask(Protocol):
    """Each of its plays has an environment of its own, which is slow and may hold resources."""

    def wrapped_classes(self) -> tuple[Any, ...]:
        """With the function that makes it, if any. Their code is part of the game's fingerprint."""
        ...

    def rules_that_keep_inputs(self) -> Mapping[str, Any]:
        """With these, the inputs are scaled as they are now, whatever else is changed."""
        ...

    def translation(self) -> Translation: ...

    def how_it_runs(self) -> str: ...

    def most_plays(self) -> int:
        """How many to have going at once, where there is a choice."""
        ...

    def play_only(self, plays: Bools) -> None:
        """Start these of its (players, courses), and leave the others out."""

    def play_on(self, choose: Choose, frames: int, seconds: float) -> tuple[int, Outcome]:
        """Play and count up to this many frames. Returns the steps, and who has ended in them."""
        ...

    def finish(self) -> None:
        """No play goes on, so their environments are free."""

    @classmethod
    def close_idle(cls) -> None:
        """Close the environments that wait to be used again."""

    @classmethod
    def trained_rules(cls, rules: Mapping[str, Any], inputs: Sequence[str]) -> Mapping[str, Any]:
        """A stored champion's rules, with any that only the names of its inputs hold."""
        ...
