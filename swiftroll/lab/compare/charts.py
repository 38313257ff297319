"""The report's pictures, as SVG. Names stay in the HTML around them, where they can wrap."""

import io
from statistics import fmean
from typing import NamedTuple

from .job import POINTS
from .summary import Standing, Summary, short_count

# Okabe and Ito's colours, which survive colour blindness. Markers differ as well.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
MARKERS = (("o", "●"), ("s", "■"), ("^", "▲"), ("D", "◆"), ("v", "▼"))
GREY, INK, GRID = "#7b8494", "#3c4454", "#e6e9ef"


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


def learning_curves(summary: Summary, looks: dict[str, Style]) -> str:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter

    # Without the user's own style, and with the same ids each time, so the page repeats exactly.
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(
            {"svg.fonttype": "none", "svg.hashsalt": summary.group.game, "font.size": 10}
        )
        figure = Figure((9, 3.9), layout="constrained")
        axes, budget = figure.subplots(), summary.group.steps
        for standing in reversed(summary.standings):
            style, curve = looks[standing.arm.label], standing.curve()
            steps = [budget * part / POINTS for part, _ in curve]
            if bands := [band for _, scores in curve if (band := standing.band(scores))]:
                low, high = zip(*bands, strict=True)
                axes.fill_between(steps, low, high, color=style.colour, alpha=0.12, linewidth=0)
            means = [fmean(scores) for _, scores in curve]
            line = "--" if standing.arm.is_baseline else "-"
            axes.plot(steps, means, line, color=style.colour, marker=style.marker, ms=4.5, lw=2)
        if (ceiling := _ceiling(summary)) is not None:
            axes.axhline(ceiling, color=INK, linewidth=0.8, linestyle=":")
            axes.annotate(
                "best possible", (0, ceiling), (4, 4), textcoords="offset points", color=INK
            )
            axes.set_ylim(top=axes.get_ylim()[1] + 0.03 * abs(ceiling))
        axes.set_xlim(0, budget * 1.02)
        axes.set_xlabel("game steps of training", color=INK)
        axes.set_ylabel(summary.setup.kind.unit, color=INK, parse_math=False)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: short_count(value)))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.8g}"))
        axes.tick_params(colors=INK, length=0, pad=6)
        axes.grid(axis="y", color=GRID)
        axes.set_axisbelow(True)
        axes.spines[:].set_visible(False)
        text = io.StringIO()
        blank = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=blank, transparent=True)
    return "<svg" + text.getvalue().partition("<svg")[2]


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
