"""A comparison's pictures: for the report, as files of their own, and in a notebook."""

import io
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from swiftroll.plots.picture import (
    COLOURS,
    GREY,
    Picture,
    entitle,
    legend_below,
    mark_ceiling,
    score_axes,
    shortened,
)

from .job import POINTS
from .summary import Standing, Summary, short_count

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

# Markers differ as well as colours.
MARKERS = (("o", "●"), ("s", "■"), ("^", "▲"), ("D", "◆"), ("v", "▼"))
INK, GRID = "#3c4454", "#e6e9ef"
MAX_LABEL = 70


class Style(NamedTuple):
    colour: str
    marker: str
    glyph: str


def styles(summaries: list[Summary]) -> dict[str, Style]:
    """By label, so that an arm looks the same in every game."""
    arms = {arm.label: arm for summary in summaries for arm in summary.group.arms}
    chosen = {}
    for baseline, colours in ((False, COLOURS), (True, (GREY,))):
        labels = [label for label, arm in arms.items() if arm.is_baseline == baseline]
        for index, label in enumerate(labels):
            chosen[label] = Style(colours[index % len(colours)], *MARKERS[index % len(MARKERS)])
    return chosen


def svg(drawing: Picture, *, transparent: bool = False) -> str:
    import matplotlib

    # Without the user's own style, and with the same ids each time, so that it repeats exactly.
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rc("svg", fonttype="none", hashsalt="swiftroll")
        for group in ("text", "xtick", "ytick"):
            matplotlib.rc(group, color=INK)
        matplotlib.rc("axes", labelcolor=INK)
        text, blank = io.StringIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
        drawing.figure().savefig(text, format="svg", metadata=blank, transparent=transparent)
    return text.getvalue()


@dataclass(frozen=True)
class Curves(Picture):
    summary: Summary
    looks: dict[str, Style]
    bare: bool = False
    """With no title or legend. The report has those in HTML, where names can wrap."""

    @property
    def _legend_columns(self) -> int:
        longest = max(len(standing.arm.label) for standing in self.summary.standings)
        return max(1, 110 // (longest + 10))

    @property
    def size(self) -> tuple[float, float]:
        rows = -(-len(self.summary.standings) // self._legend_columns)
        return (9, 3.9) if self.bare else (8, 4.2 + 0.2 * rows)

    def draw(self, axes: Axes) -> None:
        summary = self.summary
        lines = [self._draw_arm(axes, standing) for standing in reversed(summary.standings)]
        if (ceiling := _ceiling(summary)) is not None:
            mark_ceiling(axes, ceiling)
        axes.set_xlim(0, summary.group.steps * 1.02)
        score_axes(axes, "game steps of training", summary.setup.kind.unit)
        axes.xaxis.set_major_formatter(lambda value, _: short_count(value))
        if not self.bare:
            note = "The champion so far, on the test courses: the mean of seeds, with a 95 % band"
            entitle(axes, summary.setup.title, note)
            labels = [shortened(standing.arm.label, MAX_LABEL) for standing in summary.standings]
            legend_below(axes, lines[::-1], labels, self._legend_columns)

    def _draw_arm(self, axes: Axes, standing: Standing) -> Artist:
        style, curve = self.looks[standing.arm.label], standing.curve()
        steps = [self.summary.group.steps * part / POINTS for part, _ in curve]
        if bands := [band for _, scores in curve if (band := standing.band(scores))]:
            low, high = zip(*bands, strict=True)
            axes.fill_between(steps, low, high, color=style.colour, alpha=0.12, linewidth=0)
        means = [fmean(scores) for _, scores in curve]
        line = "--" if standing.arm.is_baseline else "-"
        return axes.plot(steps, means, line, color=style.colour, marker=style.marker, ms=4.5, lw=2)[
            0
        ]


@dataclass(frozen=True)
class Scores(Picture):
    """The report's `score_strip`s, as one figure."""

    summary: Summary
    looks: dict[str, Style]

    @property
    def size(self) -> tuple[float, float]:
        return 8, 1.3 + 0.38 * len(self.summary.standings)

    def draw(self, axes: Axes) -> None:
        standings = self.summary.standings
        for row, one in enumerate(standings):
            colour = self.looks[one.arm.label].colour
            if one.interval:
                axes.plot(
                    one.interval, (row, row), color=colour, alpha=0.22, lw=12, solid_capstyle="butt"
                )
            axes.plot(
                one.scores, [row] * len(one.scores), "o", color=colour, ms=5, fillstyle="none"
            )
            axes.plot(one.mean, row, "|", color=colour, ms=18, markeredgewidth=2.5)
        score_axes(axes, self.summary.setup.kind.unit, "")
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.8g}")
        labels = [shortened(one.arm.label, MAX_LABEL) for one in standings]
        axes.set_yticks(range(len(labels)), labels, parse_math=False)
        axes.set_ylim(len(labels) - 0.5, -0.5)
        entitle(
            axes,
            self.summary.setup.title,
            "Each seed's final score, their mean, and its 95 % interval",
        )


def _ceiling(summary: Summary) -> float | None:
    """If all runs share one throughout, and it would not squash the curves flat."""
    ceilings = {ceiling for standing in summary.standings for ceiling in standing.ceilings}
    ceiling = ceilings.pop() if len(ceilings) == 1 else None
    return ceiling if ceiling and summary.standings[0].mean > ceiling / 4 else None


def score_strip(summary: Summary, standing: Standing, style: Style) -> str:
    """Each seed as a ring, the interval as a bar and the mean as a tick, on one shared scale."""
    least, most = summary.extent
    span = most - least or 1

    def x(value: float) -> float:
        return round(8 + 284 * (value - least) / span, 1)

    parts = [f'<path d="M8 12H292" stroke="{GRID}"/>']
    if interval := standing.interval:
        bar = f"M{x(interval[0])} 12H{x(interval[1])}"
        parts.append(f'<path d="{bar}" stroke="{style.colour}" stroke-width="12" opacity=".22"/>')
    parts += [f'<circle cx="{x(score)}" cy="12" r="3"/>' for score in standing.scores]
    parts.append(f'<path d="M{x(standing.mean)} 2V22" stroke-width="2.5"/>')
    return (
        f'<svg viewBox="0 0 300 24" fill="none" stroke="{style.colour}" aria-hidden="true">'
        f"{''.join(parts)}</svg>"
    )
