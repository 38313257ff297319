"""A table of action values as a heat map, with a row for each action."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.policies.grid import dimension_names
from swiftroll.engine.policies.table import Tables

from .picture import BLUE, GREY, RED, Picture, beside, entitle, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_LABELS = 24
MAX_SLICES = 4
GAP = 0.035
"""Between two blocks, as a share of the whole width."""


class Block(NamedTuple):
    name: str
    dimension: int
    values: Floats
    """(actions, that input's bins)"""


@dataclass(frozen=True)
class TablePicture(Picture):
    """A small table is shown whole. A larger one has a block for each input, with averages."""

    tables: Tables
    inputs: Sequence[str]
    title: str

    @cached_property
    def _dimensions(self) -> list[int]:
        """The inputs that the table tells apart."""
        return [index for index, bins in enumerate(self.tables.grid.bins) if bins > 1] or [0]

    @cached_property
    def _values(self) -> Floats:
        """(actions, states). NaN where all actions are equal, as they are before any visit."""
        q = self.tables.q[:, self.tables.owners[0]]
        return np.where(np.ptp(q, axis=0) > 0, q, np.nan)

    @property
    def size(self) -> tuple[float, float]:
        return min(7 + 0.6 * len(self._dimensions), 12), min(2 + 0.4 * len(self._values), 7.5)

    def _slices(self) -> list[Block]:
        """Every state, side by side. Empty if there is no simple way to lay them out."""
        bins = self.tables.grid.bins
        *others, main = sorted(self._dimensions, key=bins.__getitem__)
        if not others:
            return [Block(self._name(main), main, self._values)]
        if len(others) > 1 or bins[others[0]] > MAX_SLICES:
            return []
        other, name = others[0], f"{self._name(main)}, with\n{self._name(others[0])}"
        cube = self._values.reshape(-1, *(bins[one] for one in self._dimensions))
        slices = np.moveaxis(cube, 1 + self._dimensions.index(other), 0)
        return [
            Block(f"{name} = {_number(mark)}", main, values)
            for mark, values in zip(self.tables.grid.marks(other).tolist(), slices, strict=True)
        ]

    def _averages(self, dimension: int) -> Block:
        values, grid = self._values, self.tables.grid
        # A state's worth would drown out what matters here: which action is better in it.
        lead = (values - values.mean(axis=0)).reshape(
            len(values), -1, grid.bins[dimension], grid.strides[dimension]
        )
        learned = np.isfinite(lead).sum(axis=(1, 3))
        means = np.where(learned, np.nansum(lead, axis=(1, 3)) / np.maximum(learned, 1), np.nan)
        return Block(self._name(dimension), dimension, means)

    def draw(self, axes: Axes) -> None:
        from matplotlib.colors import CenteredNorm, LinearSegmentedColormap, Normalize

        whole = self._slices()
        blocks = whole or list(map(self._averages, self._dimensions))
        known = np.concatenate([block.values[np.isfinite(block.values)] for block in blocks])
        known = known if len(known) else np.array([-1.0, 1.0])
        low, high = float(known.min()), float(known.max())
        scale = Normalize(low, high) if whole else CenteredNorm(0, max(-low, high))
        shades = ["#f7f7f7", BLUE] if whole else [RED, "#f7f7f7", BLUE]
        colours = LinearSegmentedColormap.from_list("", shades).with_extremes(bad=(GREY, 0.3))
        rows = np.arange(len(self._values) + 1) - 0.5
        ticks: dict[float, str] = {}
        width = (1 + GAP) / len(blocks)
        for place, (name, dimension, block) in enumerate(blocks):
            edges = place * width + np.linspace(0, max(width - GAP, width / 2), block.shape[1] + 1)
            mesh = axes.pcolormesh(edges, rows, block, cmap=colours, norm=scale)
            centres, learned = (edges[1:] + edges[:-1]) / 2, np.isfinite(block[0])
            dot = np.clip(250 * width / len(centres), 1.5, 5)
            best = block[:, learned].argmax(axis=0)
            axes.scatter(centres[learned], best, dot**2, "#222222", linewidths=0)
            ticks |= self._ticks(dimension, centres, max(2, 9 // len(blocks)))
            beside(
                axes, name,
                (edges.mean(), 0), (0, -22), xycoords=axes.get_xaxis_transform(), ha="center",
                va="top", size="small" if len(blocks) > 4 else "medium",
            )  # fmt: skip
        names, every = self.tables.menu.names, -(-len(self._values) // MAX_LABELS)
        axes.set_xticks(list(ticks), list(ticks.values()), fontsize="x-small", color=GREY)
        axes.set_yticks(
            range(0, len(names), every), map(shortened, names[::every]), parse_math=False
        )
        axes.set(xlim=(0, 1), ylim=(rows[-1], rows[0]))
        axes.tick_params(length=0, pad=5)
        axes.grid(False)
        axes.spines[:].set_visible(False)
        label = "value" if whole else "lead over the mean action"
        key = axes.figure.colorbar(mesh, ax=axes, pad=0.03, aspect=14)
        key.set_label(label, size="small")
        key.ax.tick_params(length=0, labelsize="small")
        key.ax.spines[:].set_visible(False)
        states = f"{np.isfinite(self._values[0]).sum():,} of {self._values.shape[1]:,} states"
        note = "A dot marks the best action" + ("" if whole else ", averaged over the other inputs")
        entitle(axes, self.title, f"It has learned {states}. {note}.")

    def _name(self, dimension: int) -> str:
        name = dimension_names(self.inputs, self.tables.grid.one_hot)[dimension]
        return shortened(name, max(8, 90 // len(self._dimensions)))

    def _ticks(self, dimension: int, centres: Floats, most: int) -> dict[float, str]:
        marks = self.tables.grid.marks(dimension)
        shown = np.linspace(0, len(marks) - 1, len(marks) if len(marks) <= 2 * most - 2 else most)
        places = np.rint(shown).astype(int)
        return {centres.item(at): _number(marks.item(at)) for at in places.tolist()}


def _number(mark: float) -> str:
    return f"{mark:.0f}" if abs(mark) >= 100 else f"{round(mark, 6) + 0:.3g}"
