"""Draws a slice of a table: a row per action, a column per bin of one input."""

from collections.abc import Sequence

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.policy import Heatmap
from swiftroll.ui.drawing.gui import SMALL, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme

AXIS, HEADING = 30, 17
LEAST_ROW, MOST_ROW = 17, 56
MOST_BINS = 64


def draw_heatmap(gui: Gui, box: Box, heatmap: Heatmap, inputs: Sequence[str]) -> None:
    """Both slices of a table that has only two, if there is room."""
    heatmap = _cropped(heatmap, max(4, int((box.height - AXIS) // 14)), int(box.width // 44))
    actions = heatmap.actions
    margin = min(max(gui.width_of(action, SMALL) for action in actions), box.width * 0.65) + 8
    room = box.inset(0, 0, 0, AXIS)
    if (twin := heatmap.twin) and room.height >= 2 * (HEADING + LEAST_ROW * len(actions)):
        for place, half in enumerate(room.rows(1, 1, gap=0)):
            now = place != twin.place
            heading = f"{inputs[twin.input]} = {twin.centres[place]:.3g}"
            gui.fitted(
                heading,
                half.x + margin,
                half.y + 8,
                half.width - margin,
                theme.ink if now else theme.muted,
            )
            shown = heatmap if now else twin.heatmap
            _cells(gui, half.inset(0, HEADING, 0, 0), margin, shown, actions, now)
    else:
        spare = max(0, room.height - MOST_ROW * len(actions)) / 2
        room = room.inset(0, spare, 0, spare)
        _cells(gui, room, margin, heatmap, actions, now=True)
    _axis(gui, room.inset(margin, 0, 0, 0), heatmap, inputs[heatmap.input])


def _cropped(heatmap: Heatmap, rows: int, columns: int) -> Heatmap:
    """Of too large a slice, the best actions, and the page of bins that the player is on."""
    values, count = heatmap.values, len(heatmap.centres)
    if len(values) <= rows and count <= MOST_BINS:
        return heatmap
    best = np.sort(np.argsort(-values[:, heatmap.current], kind="stable")[:rows])
    size = count if count <= MOST_BINS else max(columns - 2, 2)
    first = min(heatmap.current // size * size, count - size)
    return Heatmap(
        values[best, first : first + size],
        heatmap.input,
        heatmap.centres[first : first + size],
        heatmap.current - first,
        [heatmap.actions[action] for action in best],
        heatmap.first_value,
    )


def _cells(
    gui: Gui, box: Box, margin: float, heatmap: Heatmap, actions: Sequence[str], now: bool
) -> None:
    """If the player is in this slice `now`, its best action is marked."""
    rows, bins = heatmap.values.shape
    width, height = (box.width - margin) / bins, box.height / rows
    gap = min(2, width / 6)
    shades = shades_of(heatmap)
    best = int(heatmap.values[:, heatmap.current].argmax()) if now else None
    for action, values in enumerate(heatmap.values.tolist()):
        y = box.y + (rows - 1 - action) * height
        label = gui.shorten(actions[action], SMALL, margin - 7)
        gui.text(
            label,
            box.x,
            y + height / 2,
            SMALL,
            theme.ink if action == best else theme.muted,
            optional=True,
        )
        for column, value in enumerate(values):
            cell = Box(box.x + margin + column * width, y, width - gap, height - 2)
            shade = shades[action][column]
            fill = theme.signed(shade) if shade else theme.grid
            gui.rect(*cell, fill, radius=4 * (width > 12))
            if gui.over(cell):
                still = "" if shade else "\nIt still has the value that it began with."
                where = f"{actions[action]}, at {figure(heatmap.centres[column])}"
                gui.hotspots.append(Hotspot("chart", cell, f"{where}: {figure(value)}{still}"))
            if shade and height >= 15 and width > 20:
                text = gui.first_that_fits(cell.width - 1, *_spellings(value))
                ink = theme.on_accent if abs(shade) > 0.6 else theme.ink
                gui.text(text, *cell.centre, SMALL, ink, align="center")
            if (action, column) == (best, heatmap.current):
                gui.rect(*cell, theme.ink, radius=4, outline=2)


def _spellings(value: float) -> list[str]:
    """From the longest to the shortest. A small reward is not rounded away."""
    if abs(value) >= 9.95:
        return [f"{value:.0f}"]
    text = f"{value:.1g}" if abs(value) < 0.1 else f"{value:.1f}"
    return [text, text.replace("0.", ".") if abs(value) < 0.95 else f"{value:.0f}"]


def _axis(gui: Gui, grid: Box, heatmap: Heatmap, name: str) -> None:
    bins, y = len(heatmap.centres), grid.bottom + 8
    width = grid.width / bins
    stride = int(np.ceil(38 / width))
    for column in range(stride // 2, bins, stride):
        x = min(grid.x + (column + 0.5) * width, grid.right - 8)
        colour = theme.ink if column == heatmap.current else theme.muted
        label = f"{round(float(heatmap.centres[column]), 2):.4g}"
        gui.text(label, x, y, SMALL, colour, align="center", optional=True)
    name = gui.shorten(name, SMALL, grid.width)
    gui.text(name, grid.centre[0], y + 15, SMALL, theme.muted, align="center")


def shades_of(heatmap: Heatmap) -> list[list[float]]:
    """From -1 to 1, with each value's own sign. 0 is for a cell that still has its first value.

    Values of one sign often lie close together, so their spread is what sets their strength.
    """
    values, shades = heatmap.values, np.zeros(heatmap.values.shape)
    learned = values != np.float32(heatmap.first_value)
    for sign, side in ((1, learned & (values >= 0)), (-1, learned & (values < 0))):
        if len(sizes := abs(values[side])):
            above_least = (sizes - sizes.min()) / np.ptp(sizes) if np.ptp(sizes) else 0.6
            shades[side] = sign * (0.25 + 0.75 * above_least)
    return [row.tolist() for row in shades]
