"""Turns frames into decisions and their consequences, for trainers that learn as they play."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from swiftroll.engine.actions import Actions, ActionSpace
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Outcome


class Transitions(NamedTuple):
    """The decisions that played out in one frame. The last axis has one entry for each."""

    players: Ints
    before: Floats
    """The observation that it was made on: (inputs, decisions)."""
    actions: Actions
    """Indices into a list of actions, or else (parts, decisions)."""
    rewards: Floats
    """All that was earned between this decision and the next."""
    after: Floats
    died: Bools
    """Running out of time is not a death."""


class Decisions(NamedTuple):
    """Each play's latest decision. The last two axes are (players, courses)."""

    before: Floats
    actions: Floats
    earned: Floats
    is_open: Bools
    """Whether its consequences are still to come."""


class Recorder:
    """Holds each player's open decision until it must decide again, or dies."""

    def __init__(
        self, observations: Floats, space: ActionSpace, learn: Callable[[Transitions], None]
    ) -> None:
        self.learn, self._space, plays = learn, space, observations.shape[1:]
        self.decisions = Decisions(
            np.zeros_like(observations),
            np.zeros((len(space.parts), *plays)),
            np.zeros(plays, np.float32),
            np.zeros(plays, bool),
        )

    def decided(self, who: Bools, observations: Floats, actions: Actions) -> None:
        before, chosen, earned, is_open = self.decisions
        np.copyto(before, observations, where=who)
        np.copyto(chosen, actions, where=who)
        earned[who] = 0
        is_open |= who

    def played(self, outcome: Outcome, observations: Floats, players: Ints) -> None:
        before, chosen, earned, is_open = self.decisions
        earned += outcome.reward
        if outcome.replaced is not None:
            self.ended(outcome.replaced)
        due = is_open if outcome.deciding is None else is_open & (outcome.deciding | outcome.died)
        cells = np.flatnonzero(due)
        if len(cells):
            is_open.put(cells, False)
            self.learn(
                Transitions(
                    players.take(cells // due.shape[1]),
                    before.reshape(len(before), -1).take(cells, axis=1),
                    self._space.from_columns(chosen.reshape(len(chosen), -1).take(cells, axis=1)),
                    earned.take(cells),
                    observations.reshape(len(before), -1).take(cells, axis=1),
                    outcome.died.take(cells),
                )
            )

    def ended(self, who: Bools) -> None:
        self.decisions.is_open[who] = False

    def keep(self, rows: Ints) -> None:
        self.decisions = Decisions._make(values.take(rows, axis=-2) for values in self.decisions)
