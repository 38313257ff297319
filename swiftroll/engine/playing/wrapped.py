"""A game that wraps a task from elsewhere, which has its own units and action numbers."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from swiftroll.engine.arrays import Floats


class Translation(NamedTuple):
    """What lies between a policy and the task."""

    low: Floats
    high: Floats
    """The observations that become the inputs -1 and 1."""
    first_action: int
    """The task's number for the policy's action 0."""

    def inputs(self, observations: Floats) -> Floats:
        """Scale along the last axis. An exported champion repeats this arithmetic."""
        return 2 * (observations - self.low) / (self.high - self.low) - 1


@runtime_checkable
class WrapsTask(Protocol):
    def wrapped_classes(self) -> tuple[type, ...]:
        """Their code is part of the game's fingerprint."""
        ...

    def translation(self) -> Translation: ...

    @classmethod
    def trained_rules(cls, rules: Mapping[str, Any], inputs: Sequence[str]) -> Mapping[str, Any]:
        """A stored champion's rules, with any that only the names of its inputs hold."""
        ...
