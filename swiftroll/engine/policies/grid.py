"""How a table numbers its states and its actions, when both are made of several numbers."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from os.path import commonprefix

import numpy as np

from swiftroll.engine.actions import ActionSpace, cut
from swiftroll.engine.arrays import Floats
from swiftroll.engine.compiler.jit import part

MAX_MENU = 10_000


class Grid:
    """An input's bins are evenly spaced marks from `low` to `high`. A value takes the nearest.

    A run of `one_hot` inputs is one dimension. Its first input has a bin for each, and the rest 1.
    """

    def __init__(
        self,
        bins: Sequence[int],
        low: Sequence[float],
        high: Sequence[float],
        one_hot: Sequence[range] = (),
    ) -> None:
        self.bins, self.one_hot = tuple(bins), tuple(one_hot)
        self.low = np.array(low, np.float32)
        self.high = np.array(high, np.float32)
        self.states = math.prod(bins)
        self.axes = _axes(bins, self.low, self.high)
        """For `state_of`. Strides are whole numbers small enough to be exact."""
        self.strides = self.axes[3].astype(int)
        for run in one_hot:
            # Each is 0 or 1, and moves the state on by its own place in the run.
            self.axes[:3, run] = [[0], [1], [1]]
            self.axes[3, run] = self.strides[run.start] * np.arange(len(run))

    @property
    def bins_by_dimension(self) -> list[int]:
        inside = {index for run in self.one_hot for index in run[1:]}
        return [count for index, count in enumerate(self.bins) if index not in inside]

    def state(self, observation: Floats) -> int:
        return state_of(self.axes, observation)

    def marks(self, sense: int) -> Floats:
        low, high, count = float(self.low[sense]), float(self.high[sense]), self.bins[sense]
        if any(run.start == sense for run in self.one_hot):
            return np.arange(count, dtype=float)
        return np.linspace(low, high, count) if count > 1 else np.array([(low + high) / 2])


class Menu:
    """The actions that a table chooses among: every mix of its parts' options and steps."""

    def __init__(self, space: ActionSpace, steps: int) -> None:
        """Each axis is cut into `steps` evenly spaced values, from its low to its high."""
        self.space, self.steps = space, steps
        self._choices = [cut(one, steps) for one in space.parts]
        self._counts = [len(one.options) for one in self._choices]
        self.size = math.prod(self._counts)

    @cached_property
    def actions(self) -> Floats:
        """(parts, size)"""
        return np.array(list(product(*(one.values for one in self._choices)))).T.copy()

    @cached_property
    def axes(self) -> Floats:
        """With these, `state_of` gives an action's number on the menu."""
        low, high = np.array([(one.low, one.high) for one in self.space.parts], float).T
        return _axes(self._counts, low, np.where(high > low, high, 1))

    @cached_property
    def names(self) -> list[str]:
        return [", ".join(mix) for mix in product(*(one.labels for one in self._choices))]


def dimension_names(inputs: Sequence[str], one_hot: Sequence[range]) -> list[str]:
    """The inputs' names, but a run's first is named by what the whole run's names share."""
    names = list(inputs)
    for run in one_hot:
        shared = commonprefix(names[run.start : run.stop]).rstrip(" =:[(")  # noqa: RUF071
        names[run.start] = shared or f"{inputs[run.start]} to {inputs[run.stop - 1]}"
    return names


def run_bins(run: range) -> list[int]:
    """The bins of a run of one-hot inputs."""
    return [len(run)] + [1] * (len(run) - 1)


def _axes(bins: Sequence[int], low: Floats, high: Floats) -> Floats:
    last = np.array(bins, low.dtype) - 1
    strides = np.cumprod([1, *bins[:0:-1]])[::-1]
    return np.array([low, last / (high - low), last, strides], low.dtype)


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
def serve(menu: Floats, number: int, actions: Floats, play: int) -> None:
    """Give this play that action of `Menu.actions`."""
    for at in range(len(menu)):
        actions[at, play] = menu[at, number]


def usable_range(low: float, high: float) -> bool:
    """Whether float32 can cut it into bins."""
    return 1e-6 * max(abs(low), 1e-6) < high - low < 1e30
