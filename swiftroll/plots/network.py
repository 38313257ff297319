"""A network from left to right, with each weight as a link's colour and width."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from swiftroll.engine.actions import ActionSpace, Choice
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.policy import Diagram

from .picture import BLUE, GREY, RED, Picture, beside, entitle, legend_below, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_LINKS, MAX_LOOPS = 150, 14
"""Beyond these, only the strongest are drawn. Links are counted by the column that they enter."""
MAX_LABELS = 32
CLEARANCE = 0.07
"""Enough room between a neuron and a link that passes it, as a share of the height."""
POINTS_PER_INCH = 72


def output_names(space: ActionSpace, outputs: int) -> list[str]:
    if space.has_parts:
        return [
            name
            for part in space.parts
            for name in (
                [f"{part.name}: {option}" for option in part.labels]
                if isinstance(part, Choice)
                else [part.name]
            )
        ]
    names = space.names
    if outputs == len(names):
        return names
    if len(names) == 2**outputs:  # The readout `keys`.
        return [names[2**key] for key in range(outputs)]
    return [" / ".join(names)] * outputs


@dataclass(frozen=True)
class NetworkPicture(Picture):
    diagram: Diagram
    inputs: Sequence[str]
    outputs: Sequence[str]
    title: str

    @cached_property
    def _columns(self) -> list[Ints]:
        columns = self.diagram.columns
        return [np.flatnonzero(columns == column) for column in np.unique(columns)]

    @property
    def _tallest(self) -> int:
        return max(map(len, self._columns))

    @property
    def size(self) -> tuple[float, float]:
        return min(5.5 + 0.7 * len(self._columns), 12), min(
            max(1.2 + 0.36 * self._tallest, 3.2), 7.5
        )

    @cached_property
    def _places(self) -> Floats:
        """(nodes, 2), with x and y from 0 to 1."""
        diagram, columns = self.diagram, self._columns
        places = np.zeros((len(diagram.columns), 2))
        for index, nodes in enumerate(columns):
            hidden = 0 < index < len(columns) - 1
            if hidden:  # Near those that it reads, so that fewer links cross.
                nodes = np.array(sorted(nodes, key=lambda node: -self._pull(node, places)))
            places[nodes, 0] = index / max(len(columns) - 1, 1)
            places[nodes, 1] = 1 - (np.arange(len(nodes)) + 0.5) / len(nodes)
        for nodes in columns[1:-1]:
            for node in nodes.tolist():
                places[node, 1] += self._sidestep(node, places, 0.3 / len(nodes))
        return places

    def _sidestep(self, node: int, places: Floats, most: float) -> float:
        """Out of the way of links that skip its column, which would seem to end at it."""
        (x, y), forward = places[node], ~self.diagram.delayed
        starts, ends = places[self.diagram.sources[forward]], places[self.diagram.targets[forward]]
        passing = (starts[:, 0] < x) & (x < ends[:, 0])
        (left, first), (right, last) = starts[passing].T, ends[passing].T
        heights = first + (last - first) * _eased((x - left) / (right - left))
        steps = np.array(sorted(np.linspace(-most, most, 21), key=abs))
        room = np.abs(y + steps[:, None] - heights).min(axis=1, initial=CLEARANCE)
        return float(steps[room.argmax()])

    def _pull(self, node: int, places: Floats) -> float:
        diagram = self.diagram
        sources = diagram.sources[(diagram.targets == node) & ~diagram.delayed]
        return round(float(places[sources, 1].mean()), 6) if len(sources) else 0.5

    def draw(self, axes: Axes) -> None:
        diagram = self.diagram
        height = axes.get_window_extent().height / axes.figure.dpi * POINTS_PER_INCH
        counts = np.bincount(diagram.columns)[diagram.columns]
        widths = np.clip(0.55 * height / counts, 1.5, 15)
        entered = np.where(diagram.delayed, -1, diagram.columns[diagram.targets])
        layers = [entered == column for column in np.unique(diagram.columns)]
        links = np.concatenate([self._strongest(layer, MAX_LINKS) for layer in layers])
        loops = self._strongest(diagram.delayed, MAX_LOOPS)
        self._draw_links(axes, links)
        self._draw_loops(axes, loops, widths)
        x, y = self._places.T
        axes.scatter(
            x, y, widths**2, color=axes.get_facecolor(), edgecolors=GREY, zorder=4, clip_on=False,
            linewidths=np.minimum(widths / 8, 1.5).tolist(),
        )  # fmt: skip
        self._label(axes, self._columns[0], self.inputs, -1)
        self._label(axes, self._columns[-1], self.outputs, 1)
        axes.set(xlim=(-0.02, 1.02), ylim=(0, 1))
        axes.set_axis_off()
        self._explain(axes, len(links), len(loops))

    def _strongest(self, kind: Bools, most: int) -> Ints:
        """The weakest of them first, so that they lie underneath."""
        chosen = np.flatnonzero(kind)
        return chosen[np.argsort(np.abs(self.diagram.weights[chosen]), kind="stable")][-most:]

    def _look(self, link: int) -> tuple[tuple[str, float], float]:
        """Its colour, with opacity, and its width."""
        weight = float(self.diagram.weights[link])
        level = abs(weight) / self._largest
        return (BLUE if weight > 0 else RED, 0.2 + 0.7 * level**0.7), 0.6 + 2.6 * level**1.3

    @cached_property
    def _largest(self) -> float:
        return float(np.abs(self.diagram.weights).max(initial=1e-9))

    def _draw_links(self, axes: Axes, links: Ints) -> None:
        from matplotlib.collections import LineCollection

        along = np.linspace(0, 1, 32)
        s_curve = np.stack([along, _eased(along)], axis=1)
        starts = self._places[self.diagram.sources[links], None]
        ends = self._places[self.diagram.targets[links], None]
        looks = [self._look(link) for link in links.tolist()]
        curves = LineCollection(
            list(starts + (ends - starts) * s_curve),
            colors=[colour for colour, _ in looks],
            linewidths=[width for _, width in looks],
        )
        axes.add_collection(curves)

    def _draw_loops(self, axes: Axes, loops: Ints, widths: Floats) -> None:
        from matplotlib.patches import Circle, FancyArrowPatch
        from matplotlib.transforms import Affine2D, ScaledTranslation

        in_points = Affine2D().scale(1 / POINTS_PER_INCH) + axes.figure.dpi_scale_trans
        for loop in loops.tolist():
            source, target = self.diagram.sources[loop], self.diagram.targets[loop]
            start, end = tuple(self._places[source]), tuple(self._places[target])
            (colour, _), width = self._look(loop)
            look: dict[str, Any] = {
                "edgecolor": colour,
                "linewidth": 0.6 + width / 3,
                "zorder": 3,
                "clip_on": False,
            }
            look |= {"linestyle": (0, (2.5, 1.5))}
            radius = widths[target] / 2
            if source == target:
                at_node = in_points + ScaledTranslation(start[0], start[1], axes.transData)  # type: ignore[arg-type]
                ring = Circle(
                    (0, 1.3 * radius), 0.9 * radius, fill=False, transform=at_node, **look
                )
                axes.add_artist(ring)
            else:
                arrow = FancyArrowPatch(
                    start, end, connectionstyle="arc3,rad=0.45", arrowstyle="-|>", facecolor=colour,
                    mutation_scale=9, shrinkA=radius, shrinkB=radius + 1, **look,
                )  # fmt: skip
                axes.add_artist(arrow)

    def _label(self, axes: Axes, nodes: Ints, names: Sequence[str], side: int) -> None:
        every = -(-len(nodes) // MAX_LABELS)
        for node, name in list(zip(nodes, names, strict=False))[::every]:
            beside(
                axes, shortened(name), tuple(self._places[node]), (13 * side, 0), va="center",
                ha="left" if side > 0 else "right", size="medium" if len(nodes) < 17 else "small",
            )  # fmt: skip

    def _explain(self, axes: Axes, links: int, loops: int) -> None:
        from matplotlib.lines import Line2D

        delayed = self.diagram.delayed
        hidden = sum(map(len, self._columns[1:-1]))
        counts = [
            _counted(hidden, hidden, "hidden neuron"),
            _counted(links, int((~delayed).sum()), "link"),
        ]
        keys = [
            Line2D([], [], color=BLUE, linewidth=2, label="positive weight"),
            Line2D([], [], color=RED, linewidth=2, label="negative weight"),
        ]
        if loops:
            counts.append(_counted(loops, int(delayed.sum()), "loop"))
            keys.append(
                Line2D([], [], color=GREY, linestyle="--", label="memory, a decision later")
            )
        entitle(axes, self.title, ", ".join(counts))
        legend_below(axes, keys, [str(key.get_label()) for key in keys])


def _eased(along: Floats) -> Floats:
    """An S from 0 to 1."""
    return along**2 * (3 - 2 * along)


def _counted(drawn: int, total: int, noun: str) -> str:
    words = f"{total:,} {noun}{'' if total == 1 else 's'}"
    return words if drawn == total else f"the strongest {drawn} of {words}"
