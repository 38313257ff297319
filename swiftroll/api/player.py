"""One policy in one episode that somebody else steps."""

from typing import Any

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policy import Policy, brains_of
from swiftroll.errors import UserError


class Player:
    """Keeps what an `Episode` would: the memory, the course and the frame. It is a `Turn`."""

    def __init__(self, setup: GameSetup, policy: Policy) -> None:
        self._setup, self._policy = setup, policy
        self._names = [sense.name for sense in setup.sample.inputs]
        self._brains = brains_of(policy, side_by_side=False) if setup.compile else None
        self.deciding = np.ones((1, 1), bool)
        self.reset(0)

    def reset(self, course: int) -> None:
        self.seeds, self.frame = [course], 0
        self._memory = self._policy.blank_memory(1)
        space = self._setup.action_space
        self._actor = Actor(self._brains, space, 1, self.seeds) if self._brains else None

    def act(self, observation: Any) -> int | Floats:
        given = self._checked(observation), self._memory
        if self._actor:
            actions, self._memory = self._actor.decide(*given, self.deciding, self.frame)
        else:
            actions, self._memory = self._policy.decide(*given, self)
        self.frame += 1
        return actions[:, 0, 0] if self._setup.action_space.has_parts else int(actions[0, 0])

    def _checked(self, observation: Any) -> Floats:
        """As (inputs, one player, one course)."""
        try:
            values = np.array(observation, np.float32, ndmin=1)
        except TypeError, ValueError:
            raise self._refusal(f"{observation!r:.60}") from None
        if values.shape != (len(self._names),):
            raise self._refusal(f"an array of shape {values.shape}")
        if not np.isfinite(values).all():
            raise self._refusal("NaN, None or infinity")
        return values[:, None, None]

    def _refusal(self, given: str) -> UserError:
        names = ", ".join(self._names[:8]) + ", ..." * (len(self._names) > 8)
        return UserError(
            f"An observation of {self._setup.title} is one number for each of its "
            f"{len(self._names)} inputs ({names}), and not {given}."
        )
