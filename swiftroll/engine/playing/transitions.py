"""Turns frames into decisions and their consequences, for trainers that learn as they play."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Outcome


class Transitions(NamedTuple):
    """The decisions that played out in one frame. The last axis has one entry for each."""

    players: Ints
    before: Floats
    """The observation that it was made on: (inputs, decisions)."""
    actions: Ints
    rewards: Floats
    """All that was earned between this decision and the next."""
    after: Floats
    died: Bools
    """Running out of time is not a death."""


class Recorder:
    """Holds each player's open decision until it must decide again, or dies."""

    def __init__(self, observations: Floats, learn: Callable[[Transitions], None]) -> None:
        self._learn = learn
        self._before = np.zeros_like(observations)
        self._actions = np.zeros(observations.shape[1:], np.intp)
        self._earned = np.zeros(observations.shape[1:], np.float32)
        self._open = np.zeros(observations.shape[1:], bool)

    def decided(self, who: Bools, observations: Floats, actions: Ints) -> None:
        if np.count_nonzero(self._open):
            np.copyto(self._before, observations, where=who)
            np.copyto(self._actions, actions, where=who)
            self._earned[who] = 0
        else:
            # No earlier decision has to be kept, and whole arrays are far quicker to copy.
            self._before[...], self._actions[...], self._earned[...] = observations, actions, 0
        self._open |= who

    def played(self, outcome: Outcome, observations: Floats, players: Ints) -> None:
        self._earned += outcome.reward
        if outcome.replaced is not None:
            self.ended(outcome.replaced)
        due: Bools = self._open
        if outcome.deciding is not None:
            due = due & (outcome.deciding | outcome.died)
        (cells,) = due.ravel().nonzero()
        if len(cells):
            self._open ^= due
            self._learn(
                Transitions(
                    players.take(cells // due.shape[1]),
                    self._before.reshape(len(observations), -1).take(cells, axis=1),
                    self._actions.take(cells),
                    self._earned.take(cells),
                    observations.reshape(len(observations), -1).take(cells, axis=1),
                    outcome.died.take(cells),
                )
            )

    def ended(self, who: Bools) -> None:
        self._open &= ~who

    def keep(self, rows: Ints) -> None:
        self._before = self._before.take(rows, axis=1)
        self._actions = self._actions[rows]
        self._earned = self._earned[rows]
        self._open = self._open[rows]
