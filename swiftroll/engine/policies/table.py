"""Tables of action values: each input is sorted into bins, and each mix of bins is a state."""

import copy
import math
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from swiftroll.engine import noise
from swiftroll.engine.actions import Actions, ActionSpace, Declared
from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.compiler.jit import part
from swiftroll.engine.policies import brains
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policies.brains import Block, is_deciding
from swiftroll.engine.policies.grid import (
    MAX_MENU,
    Grid,
    Menu,
    run_bins,
    serve,
    state_of,
    usable_range,
)
from swiftroll.engine.policy import Heatmap, Policy, Turn, Twin, read_array

MAX_TABLE = 1_000_000
"""Values in one table, which a champion file must hold as text."""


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
    menu: Floats
    q: Floats
    owners: Ints

    @property
    def scratch_size(self) -> int:
        return 2 * len(self.q)


@brains.act.register(Lookups)
def _look_up(brains: Any, block: Block, clock: int, status: Ints, actions: Floats) -> None:
    luck = block.scratch[-2 * len(brains.q) :].view(np.float64)
    for lane in range(len(status)):
        if is_deciding(status[lane]):
            # Ties are broken by the course and the frame, so that a champion repeats its score.
            for action in range(len(brains.q)):
                key = noise.scramble(noise.key_of(block.courses[lane], action), 0)
                luck[action] = noise.uniform(key, block.frames[lane] + clock)
            table, state = (
                brains.owners[block.players[lane]],
                state_of(brains.axes, block.scratch[lane :: len(status)]),
            )
            serve(brains.menu, best_action(brains.q[:, table, state], luck), actions, lane)


class Tables(Policy):
    """Greedy players. `q` is (actions, tables, states), and player p reads table `owners[p]`."""

    kind = "table"
    first_value = 0.0
    """What its cells began with. Only the window asks."""

    def __init__(self, grid: Grid, menu: Menu, q: Floats, owners: Ints) -> None:
        self.grid = grid
        self.menu = menu
        self.q = q
        self.owners = owners

    def __len__(self) -> int:
        return len(self.owners)

    def act(self, observations: Floats, turn: Turn) -> Actions:
        actor = Actor(self.brains(side_by_side=False), self.menu.space, len(self), turn.seeds)
        everyone = np.ones(observations.shape[1:], bool)
        return actor.decide(observations, observations[:0], everyone, turn.frame)[0]

    def brains(self, *, side_by_side: bool) -> Lookups:
        return Lookups(self.grid.axes, self.menu.actions, np.ascontiguousarray(self.q), self.owners)

    def select(self, rows: Ints) -> Self:
        kept, owners = np.unique(self.owners[rows], return_inverse=True)
        q = self.q if len(kept) == self.q.shape[1] else self.q.take(kept, axis=1)
        chosen = copy.copy(self)
        chosen.q, chosen.owners = q, owners
        return chosen

    def action_values(self, row: int, observations: Floats) -> Floats:
        return self.q[:, self.owners[row], [self.grid.state(one) for one in observations.T]]

    def explain(
        self, row: int, observation: Floats, along: int | None, memory: Floats | None = None
    ) -> Heatmap:
        grid = self.grid
        along = int(np.argmax(grid.bins)) if along is None else along
        state, stride = grid.state(observation), int(grid.strides[along])
        current = state // stride % grid.bins[along]
        states = state + stride * (np.arange(grid.bins[along]) - current)
        table = self.q[:, self.owners[row]]
        marks, names = grid.marks(along), self.menu.names
        shown = Heatmap(table[:, states], along, marks, current, names, self.first_value)
        if grid.states != 2 * grid.bins[along]:
            return shown
        other = next(i for i, count in enumerate(grid.bins) if count == 2 and i != along)
        rest = np.setdiff1d(np.arange(grid.states), states)
        twin = replace(shown, values=table[:, rest])
        return replace(shown, twin=Twin(other, grid.marks(other), int(rest[0] > states[0]), twin))

    def to_data(self) -> Data:
        grid = self.grid
        return {
            "bins": list(grid.bins),
            "low": grid.low,
            "high": grid.high,
            "one_hot": [[run.start, run.stop] for run in grid.one_hot],
            "steps": self.menu.steps,
            "first_value": self.first_value,
            "values": self.q[:, self.owners[0]],
        }

    @classmethod
    def from_data(cls, data: Data, inputs: int, actions: Declared) -> Self:
        counts = read_array("bins", data["bins"], (inputs,))
        if (counts < 1).any() or (counts % 1).any():
            raise ValueError("bins must be whole numbers from 1 up")
        bins = [int(count) for count in counts]
        one_hot = [range(inputs)[start:stop] for start, stop in data["one_hot"]]
        if any(not run or bins[run.start : run.stop] != run_bins(run) for run in one_hot):
            raise ValueError("bins do not fit one_hot")
        if len({index for run in one_hot for index in run}) < sum(map(len, one_hot)):
            raise ValueError("the runs of one_hot overlap")
        if type(data["steps"]) is not int or not 2 <= data["steps"] <= MAX_MENU:
            raise ValueError(f"steps must be a whole number from 2 to {MAX_MENU:,}")
        menu = Menu(ActionSpace.of(actions), data["steps"])
        if math.prod(bins) * menu.size > MAX_TABLE or menu.size > MAX_MENU:
            raise ValueError(f"bins must make a table of at most {MAX_TABLE:,} values")
        ends: list[Any] = [
            read_array(end, data[end], (inputs,)).tolist() for end in ("low", "high")
        ]
        if not all(usable_range(low, high) for low, high in zip(*ends, strict=True)):
            raise ValueError("each input's low must lie below its high")
        q = read_array("values", data["values"], (menu.size, math.prod(bins)))
        table = cls(Grid(bins, ends[0], ends[1], one_hot), menu, q[:, None], np.zeros(1, np.intp))
        table.first_value = float(read_array("first_value", data.get("first_value", 0), ()))
        return table
