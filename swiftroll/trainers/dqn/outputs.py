"""Which of a Q-network's outputs stands for which action."""

from itertools import pairwise

import numpy as np

from swiftroll.engine.actions import Actions, ActionSpace, Choice, cut
from swiftroll.engine.arrays import Floats, Ints


class Outputs:
    """Each part of an action has a run of outputs: one for each option, or step of an axis."""

    def __init__(self, space: ActionSpace, steps: int) -> None:
        choices: list[Choice] = [cut(part, steps) for part in space.parts]
        self._space, self.parts = space, len(choices)
        self._values = np.concatenate([one.values for one in choices])
        ends = np.cumsum([0, *(len(one.options) for one in choices)])
        self._runs = list(pairwise(ends.tolist()))
        self._firsts, self._counts = ends[:-1, None], np.diff(ends)[:, None]

    def best(self, q: Floats) -> Ints:
        """From (outputs, batch) values, the highest output of each part: (parts, batch)."""
        return np.array([first + q[first:stop].argmax(axis=0) for first, stop in self._runs])

    def random(self, count: int, rng: np.random.Generator) -> Ints:
        return np.asarray(self._firsts + rng.random((self.parts, count)) * self._counts, int)

    def actions_for(self, chosen: Ints) -> Actions:
        return self._space.from_columns(self._values[chosen])

    def chosen_for(self, actions: Actions) -> Ints:
        """Undo `actions_for`."""
        columns = zip(self._runs, self._space.to_columns(actions), strict=True)
        return np.array(
            [first + self._values[first:stop].searchsorted(part) for (first, stop), part in columns]
        )
