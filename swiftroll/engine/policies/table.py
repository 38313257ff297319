"""Tables of action values: each input is sorted into bins, and each mix of bins is a state."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from swiftroll.engine import noise
from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.compiler.jit import part
from swiftroll.engine.policies import brains
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policies.brains import Block, is_deciding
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
        last = np.array(bins, np.float32) - 1
        self.axes = np.array(
            [self.low, last / (self.high - self.low), last, self.strides], np.float32
        )
        """For `state_of`. Strides are whole numbers small enough to be exact."""

    def state(self, observation: Floats) -> int:
        return state_of(self.axes, observation)

    def marks(self, sense: int) -> Floats:
        low, high, count = float(self.low[sense]), float(self.high[sense]), self.bins[sense]
        return np.linspace(low, high, count) if count > 1 else np.array([(low + high) / 2])


@part
def state_of(axes: Floats, observation: Floats) -> int:
    state = np.float32(0)
    for at in range(axes.shape[1]):
        low, scale, last, stride = axes[0, at], axes[1, at], axes[2, at], axes[3, at]
        if last:
            mark = np.rint((observation[at] - low) * scale)
            state += min(max(mark, np.float32(0)), last) * stride
    return int(state)


@part
def best_action(values: Floats, luck: Floats) -> int:
    """The action of highest value. Among equals, the one with the most luck.

    A plain argmax would always take the first of them, and pass that habit off as learning.
    """
    best = 0
    for action in range(1, len(values)):
        ahead = values[action] > values[best]
        if ahead or (values[action] == values[best] and luck[action] > luck[best]):
            best = action
    return best


class Lookups(NamedTuple):
    """`Tables`, for compiled code."""

    axes: Floats
    q: Floats
    owners: Ints

    @property
    def scratch_size(self) -> int:
        return 2 * len(self.q)


@brains.act.register(Lookups)
def _look_up(brains: Any, block: Block, clock: int, status: Ints, actions: Ints) -> None:
    luck = block.scratch[-2 * len(brains.q) :].view(np.float64)
    for lane in range(len(actions)):
        if is_deciding(status[lane]):
            # Ties are broken by the course and the frame, so that a champion repeats its score.
            for action in range(len(brains.q)):
                key = noise.scramble(noise.key_of(block.courses[lane], action), 0)
                luck[action] = noise.uniform(key, block.frames[lane] + clock)
            table, state = (
                brains.owners[block.players[lane]],
                state_of(brains.axes, block.scratch[lane :: len(actions)]),
            )
            actions[lane] = best_action(brains.q[:, table, state], luck)


class Tables(Policy):
    """Greedy players. `q` is (actions, tables, states), and player p reads table `owners[p]`."""

    kind = "table"

    def __init__(self, grid: Grid, q: Floats, owners: Ints) -> None:
        self.grid = grid
        self.q = q
        self.owners = owners

    def __len__(self) -> int:
        return len(self.owners)

    def act(self, observations: Floats, turn: Turn) -> Ints:
        actor = Actor(self.brains(side_by_side=False), len(observations), len(self), turn.seeds)
        return actor.act(observations, np.ones(observations.shape[1:], bool), turn.frame)

    def brains(self, *, side_by_side: bool) -> Lookups:
        return Lookups(self.grid.axes, np.ascontiguousarray(self.q), self.owners)

    def select(self, rows: Ints) -> Self:
        kept, owners = np.unique(self.owners[rows], return_inverse=True)
        q = self.q if len(kept) == self.q.shape[1] else self.q.take(kept, axis=1)
        return type(self)(self.grid, q, owners)

    def explain(self, row: int, observation: Floats, along: int | None) -> Heatmap:
        grid = self.grid
        along = int(np.argmax(grid.bins)) if along is None else along
        state, stride = grid.state(observation), int(grid.strides[along])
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
