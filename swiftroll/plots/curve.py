"""A run's scores, generation by generation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from swiftroll.engine.figures import figure
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.history import Generation

from .picture import BLUE, GREY, RED, SKY, Picture, entitle, legend_below, mark_ceiling, score_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_MARKED_EDITS = 30


@dataclass(frozen=True)
class LearningCurve(Picture):
    history: Sequence[Generation]
    champion: Champion

    def draw(self, axes: Axes) -> None:
        from matplotlib.ticker import MaxNLocator

        rows, champion, setup = self.history, self.champion, self.champion.setup
        generations = [row.generation for row in rows]
        best, median = [row.best for row in rows], [row.median for row in rows]
        dot = "o" if len(rows) == 1 else ""
        axes.fill_between(generations, median, best, color=SKY, alpha=0.15, linewidth=0)
        axes.plot(generations, best, color=BLUE, linewidth=1.3, marker=dot, label="best")
        axes.plot(generations, median, color=SKY, linewidth=1.3, marker=dot, label="median")
        axes.step(
            generations, [row.champion for row in rows], where="post", color=RED, linewidth=2.2,
            marker=dot, label="champion, on unseen courses",
        )  # fmt: skip
        edits = [row.generation for row in rows[1:] if row.edit]
        for generation in edits if len(edits) <= MAX_MARKED_EDITS else ():
            label = "settings changed" if generation == edits[0] else None
            axes.axvline(generation, color=GREY, linewidth=0.8, linestyle="--", label=label)
        # Far above the curves, it would squash them flat.
        if setup.ceiling and champion.score > setup.ceiling / 4:
            mark_ceiling(axes, setup.ceiling)
        score_axes(axes, "generation", setup.kind.unit)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
        legend_below(axes, *axes.get_legend_handles_labels())
        note = f"The champion is from generation {champion.generation}"
        entitle(
            axes,
            f"{setup.title}, by {champion.trainer}",
            f"{note}, and scores {figure(champion.score)}",
        )
