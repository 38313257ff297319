"""Draws a slice of a table: a row per action, a column per bin of one input."""

from collections.abc import Sequence

import numpy as np

from swiftroll.engine.policy import Heatmap
from swiftroll.engine.scene import INK, MUTED
from swiftroll.ui import theme
from swiftroll.ui.layout import Box
from swiftroll.ui.pen import SMALL, Pen


def draw_heatmap(pen: Pen, box: Box, heatmap: Heatmap, actions: Sequence[str], axis: str) -> None:
    margin = min(max(pen.width_of(action, SMALL) for action in actions), box.width / 4) + 8
    grid = box.inset(margin, 0, 0, 30)
    rows, bins = heatmap.values.shape
    width, height = grid.width / bins, min(grid.height / rows, 56)
    top = grid.y + (grid.height - height * rows) / 2
    gap = min(2, width / 6)
    shades = _shades(heatmap)
    best = int(heatmap.values[:, heatmap.current].argmax())
    for action, values in enumerate(heatmap.values.tolist()):
        y = top + (rows - 1 - action) * height
        label = pen.shorten(actions[action], SMALL, margin - 7)
        pen.text(
            label, box.x, y + height / 2, SMALL, INK if action == best else MUTED, optional=True
        )
        for column, value in enumerate(values):
            cell = Box(grid.x + column * width, y, width - gap, height - 2)
            shade = shades[action][column]
            pen.rect(
                *cell,
                theme.signed(shade) if abs(shade) > 0.1 else theme.GRID,
                radius=4 * (width > 12),
            )
            text = f"{value:+.1f}" if abs(value) < 10 else f"{value:+.0f}"
            if height >= 15 and width > 26 and pen.width_of(text, SMALL) < cell.width - 2:
                ink = theme.DARK if abs(shade) > 0.6 else INK
                pen.text(text, *cell.centre, SMALL, ink, align="center")
            if (action, column) == (best, heatmap.current):
                pen.rect(*cell, INK, radius=4, outline=2)
    base = top + height * rows + 8
    stride = int(np.ceil(38 / width))
    for column in range(stride // 2, bins, stride):
        x = min(grid.x + (column + 0.5) * width, box.right - 8)
        colour = INK if column == heatmap.current else MUTED
        label = f"{round(float(heatmap.centres[column]), 2):.3g}"
        pen.text(label, x, base, SMALL, colour, align="center", optional=True)
    pen.text(
        pen.shorten(axis, SMALL, grid.width),
        grid.centre[0],
        base + 15,
        SMALL,
        MUTED,
        align="center",
    )


def _shades(heatmap: Heatmap) -> list[list[float]]:
    """From -1 to 1. Where all values share a sign, their spread is what tells."""
    values = heatmap.values
    low, high = float(values.min()), float(values.max())
    if low > 0:
        shades = 2 * (values - low) / max(high - low, 1e-6) - (high > low)
    else:
        shades = np.where(values > 0, values / max(high, 1e-6), values / max(-low, 1e-6))
    result: list[list[float]] = shades.tolist()
    return result
