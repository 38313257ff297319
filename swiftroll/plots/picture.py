"""What all pictures share. None of them changes matplotlib's backend or style."""

import io
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import LayoutEngine

# Okabe and Ito's colours, which survive colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
BLUE, RED, SKY = COLOURS[0], COLOURS[1], COLOURS[5]
GREY = "#7b8494"
SCREEN_DPI = 96
Png = tuple[bytes, dict[str, int]]
"""As IPython takes it: the file, and the size to show it at."""


class Picture(ABC):
    @property
    def size(self) -> tuple[float, float]:
        """In inches, for a figure of its own."""
        return 7.5, 4

    @abstractmethod
    def draw(self, axes: Axes) -> None:
        """Names come from users, so no text may be parsed as mathematics."""

    def plot(self, axes: Axes | None) -> Axes:
        if axes is None:
            from matplotlib import pyplot

            axes = pyplot.figure(figsize=self.size, layout=_layout()).subplots()
        self.draw(axes)
        return axes

    def figure(self) -> Figure:
        """One that pyplot does not know of, so that a notebook does not show it a second time."""
        from matplotlib.figure import Figure

        figure = Figure(self.size, layout=_layout())
        self.draw(figure.subplots())
        return figure

    def png(self) -> Png:
        content = io.BytesIO()
        self.figure().savefig(content, format="png", dpi=2 * SCREEN_DPI)
        return content.getvalue(), {"width": round(self.size[0] * SCREEN_DPI)}


def _layout() -> LayoutEngine:
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    return ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.1)


def entitle(axes: Axes, title: str, note: str) -> None:
    axes.set_title(title, loc="left", fontweight="bold", pad=21, parse_math=False)
    beside(axes, note, (0, 1), (0, 8), xycoords="axes fraction", color=GREY, fontsize="small")


def beside(
    axes: Axes, text: str, point: tuple[float, float], gap: tuple[float, float], **style: Any
) -> None:
    """Write at a gap, in points, from a point."""
    axes.annotate(
        text, point, gap, textcoords="offset points", parse_math=False, annotation_clip=False,
        **style,
    )  # fmt: skip


def legend_below(
    axes: Axes, keys: Sequence[Artist], labels: Sequence[str], columns: int = 4
) -> None:
    from matplotlib.transforms import ScaledTranslation

    inches = 0.45 if axes.axison else 0  # Room for the numbers and the name of the x axis.
    lowered = axes.transAxes + ScaledTranslation(0, -inches, axes.figure.dpi_scale_trans)
    legend = axes.legend(
        keys, labels, loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=lowered,
        ncols=columns, frameon=False, fontsize="small",
    )  # fmt: skip
    for text in legend.get_texts():
        text.set_parse_math(False)


def score_axes(axes: Axes, x_label: str, unit: str) -> None:
    """A chart with scores going up."""
    axes.set_xlabel(x_label, parse_math=False)
    axes.set_ylabel(unit, parse_math=False)
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.8g}")
    axes.tick_params(length=0, pad=6)
    axes.grid(axis="y", color=GREY, alpha=0.2)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)


def mark_ceiling(axes: Axes, ceiling: float) -> None:
    axes.axhline(ceiling, color=GREY, linewidth=0.8, linestyle=":")
    place = axes.get_yaxis_transform()
    beside(axes, "best possible", (0, ceiling), (4, 4), xycoords=place, color=GREY, size="small")
    low, high = axes.get_ylim()
    axes.set_ylim(top=max(high, ceiling + 0.08 * (high - low)))


def shortened(name: str, length: int = 28) -> str:
    return name if len(name) <= length else f"{name[: length - 1]}…"
