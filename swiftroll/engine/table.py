"""Tables of action values: the senses are sorted into bins, and each mix of bins is a state."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from swiftroll.engine import noise
from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.policy import Heatmap, Policy, Turn, Twin, read_array

MAX_TABLE = 1_000_000
"""Values in one table, which a champion file must hold as text."""


class Grid:
    """An input's bins are evenly spaced marks from `low` to `high`. A value takes the nearest."""

    def __init__(self, bins: Sequence[int], low: Sequence[float], high: Sequence[float]) -> None:
        self.bins = tuple(bins)
        self.low = np.array(low, np.float32)
        self.high = np.array(high, np.float32)
        self.states = math.prod(bins)
        self.strides = np.array([math.prod(bins[index + 1 :]) for index in range(len(bins))])
        self._used = np.flatnonzero(np.array(bins) > 1)
        used = self._used[:, None]
        self._last = np.array(bins, np.float32)[used] - 1
        self._low = self.low[used]
        self._scale = self._last / (self.high - self.low)[used]
        # Sums of whole numbers this small are exact in float32, in whatever order.
        self._strides = self.strides[self._used].astype(np.float32)

    def state(self, senses: Floats) -> Ints:
        """(inputs, ...) senses to (...) state numbers."""
        marks = senses.reshape(len(senses), -1)[self._used] - self._low
        marks *= self._scale
        np.rint(marks, out=marks)
        np.maximum(marks, 0, out=marks)
        np.minimum(marks, self._last, out=marks)
        states: Ints = self._strides.dot(marks).astype(np.intp)
        return states.reshape(senses.shape[1:])

    def marks(self, sense: int) -> Floats:
        low, high, count = float(self.low[sense]), float(self.high[sense]), self.bins[sense]
        return np.linspace(low, high, count) if count > 1 else np.array([(low + high) / 2])


def best_action(values: Floats, luck: Floats) -> Ints:
    """The action of highest value, along the first axis. Among equals, the luckiest.

    A plain argmax would always take the first of them, and pass that habit off as learning.
    """
    actions: Ints = np.where(values == values.max(axis=0), luck, -1).argmax(axis=0)
    return actions


class Tables(Policy):
    """Greedy players. `q` is (actions, tables, states), and player p reads table `owners[p]`."""

    kind = "table"

    def __init__(self, grid: Grid, q: Floats, owners: Ints) -> None:
        self.grid = grid
        self.q = q
        self.owners = owners
        self._keys: tuple[Sequence[int], noise.Keys] | None = None

    def __len__(self) -> int:
        return len(self.owners)

    def values(self, senses: Floats) -> Floats:
        """Each action's value in the present state: (actions, players, courses)."""
        cells = self.grid.state(senses) + self.grid.states * self.owners[:, None]
        return self.q.reshape(len(self.q), -1).take(cells, axis=1)

    def act(self, senses: Floats, turn: Turn) -> Ints:
        # Ties are broken by the course and the frame, so that a champion repeats its score.
        if self._keys is None or self._keys[0] is not turn.seeds:
            keys = noise.scramble(noise.keys_of(turn.seeds, len(self.q)), 0)
            self._keys = turn.seeds, keys.T[:, None].copy()
        return best_action(self.values(senses), noise.uniform(self._keys[1], turn.frame))

    def select(self, rows: Ints) -> Self:
        kept, owners = np.unique(self.owners[rows], return_inverse=True)
        q = self.q if len(kept) == self.q.shape[1] else self.q.take(kept, axis=1)
        return type(self)(self.grid, q, owners)

    def explain(self, row: int, senses: Floats, along: int | None) -> Heatmap:
        grid = self.grid
        along = int(np.argmax(grid.bins)) if along is None else along
        state, stride = int(grid.state(senses)), int(grid.strides[along])
        current = state // stride % grid.bins[along]
        states = state + stride * (np.arange(grid.bins[along]) - current)
        table = self.q[:, self.owners[row]]
        shown = Heatmap(table[:, states], along, grid.marks(along), current)
        if grid.states != 2 * grid.bins[along]:
            return shown
        other = next(i for i, count in enumerate(grid.bins) if count == 2 and i != along)
        rest = np.setdiff1d(np.arange(grid.states), states)
        twin = replace(shown, values=table[:, rest])
        return replace(shown, twin=Twin(other, grid.marks(other), int(rest[0] > states[0]), twin))

    def to_data(self) -> Data:
        grid = self.grid
        values = self.q[:, self.owners[0]]
        return {"bins": list(grid.bins), "low": grid.low, "high": grid.high, "values": values}

    @classmethod
    def from_data(cls, data: Data, inputs: int, actions: int) -> Self:
        counts = read_array("bins", data["bins"], (inputs,))
        if (counts < 1).any() or (counts % 1).any():
            raise ValueError("bins must be whole numbers from 1 up")
        bins = [int(count) for count in counts]
        if math.prod(bins) * actions > MAX_TABLE:
            raise ValueError(f"bins must make a table of at most {MAX_TABLE:,} values")
        ends: list[Any] = [
            read_array(end, data[end], (inputs,)).tolist() for end in ("low", "high")
        ]
        if not all(usable_range(low, high) for low, high in zip(*ends, strict=True)):
            raise ValueError("each input's low must lie below its high")
        q = read_array("values", data["values"], (actions, math.prod(bins)))
        return cls(Grid(bins, *ends), q[:, None], np.zeros(1, np.intp))


def usable_range(low: float, high: float) -> bool:
    """Whether float32 can cut it into bins."""
    return 1e-6 * max(abs(low), 1e-6) < high - low < 1e30
