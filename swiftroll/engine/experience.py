"""Turns frames into decisions and their consequences, for trainers that learn as they play."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Outcome


class Experience(NamedTuple):
    """The decisions that played out in one frame. The last axis has one entry for each."""

    players: Ints
    before: Floats
    """(inputs, decisions)"""
    actions: Ints
    rewards: Floats
    """All that was earned between this decision and the next."""
    after: Floats
    died: Bools
    """Running out of time is not a death."""


class Recorder:
    """Holds each player's open decision until it must decide again, or dies."""

    def __init__(self, senses: Floats, learn: Callable[[Experience], None]) -> None:
        self._learn = learn
        self._before = np.zeros_like(senses)
        self._actions = np.zeros(senses.shape[1:], np.intp)
        self._earned = np.zeros(senses.shape[1:], np.float32)
        self._open = np.zeros(senses.shape[1:], bool)

    def decided(self, who: Bools, senses: Floats, actions: Ints) -> None:
        np.copyto(self._before, senses, where=who)
        np.copyto(self._actions, actions, where=who)
        self._earned[who] = 0
        self._open |= who

    def played(self, outcome: Outcome, senses: Floats, players: Ints) -> None:
        self._earned += outcome.reward
        if outcome.replaced is not None:
            self.ended(outcome.replaced)
        due: Bools = self._open
        if outcome.deciding is not None:
            due = due & (outcome.deciding | outcome.died)
        cells = np.flatnonzero(due)
        if len(cells):
            self._open.put(cells, False)
            self._learn(
                Experience(
                    players[cells // due.shape[1]],
                    self._before.reshape(len(senses), -1).take(cells, axis=1),
                    self._actions.take(cells),
                    self._earned.take(cells),
                    senses.reshape(len(senses), -1).take(cells, axis=1),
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
