"""Draws the action that a network has chosen: a pill for each option, and a gauge for each axis."""

from typing import NamedTuple

from swiftroll.engine.actions import ActionSpace, Axis, Choice, nearest_to_zero
from swiftroll.engine.arrays import Floats
from swiftroll.engine.scene import mix
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme

LEAST_ROW, MOST_ROW, MOST_PITCH = 20, 34, 46
VALUE_WIDTH = 38


class Option(NamedTuple):
    name: str
    chosen: bool
    q: float | None = None


class Gauge(NamedTuple):
    axis: Axis
    value: float


Row = Option | Gauge


def rows_of(space: ActionSpace, action: list[float], q: Floats | None, height: float) -> list[Row]:
    """A row for each output. If those do not fit, only the options that were chosen."""
    rows: list[Row] = []
    for part, value in zip(space.parts, action, strict=True):
        if isinstance(part, Choice):
            chosen = (one == value for one in part.values)
            rows += map(Option, _labels(space, part), chosen, strict=True)
        else:
            rows.append(Gauge(part, value))
    if q is not None:
        options = [row for row in rows if isinstance(row, Option)]
        rows = [row._replace(q=value) for row, value in zip(options, q.tolist(), strict=True)]
    if len(rows) * LEAST_ROW > height:
        rows = [row for row in rows if isinstance(row, Gauge) or row.chosen]
    return rows[: max(1, int(height // LEAST_ROW))]


def _labels(space: ActionSpace, part: Choice) -> list[str]:
    return [f"{part.name}: " * space.has_parts + name for name in part.labels]


def width_for(gui: Gui, space: ActionSpace, *, with_q: bool) -> float:
    """The same whatever is chosen, so that the network stands still."""
    widths = [
        gui.width_of(part.name, SMALL) + VALUE_WIDTH + 14
        if isinstance(part, Axis)
        else max(map(gui.button_width, _labels(space, part))) + VALUE_WIDTH * with_q
        for part in space.parts
    ]
    return max(widths)


def draw_decision(gui: Gui, box: Box, rows: list[Row]) -> None:
    pitch = min(box.height / len(rows), MOST_PITCH)
    height = min(pitch, MOST_ROW) - 4
    for place, row in enumerate(rows):
        middle = box.centre[1] + (place - (len(rows) - 1) / 2) * pitch
        pill = Box(box.x, middle - height / 2, box.width, height)
        if isinstance(row, Gauge):
            _gauge(gui, pill, *row)
        else:
            on = row.chosen
            gui.rect(*pill, theme.blue if on else theme.control, radius=7)
            ink = theme.on_accent if on else theme.soft
            if row.q is not None:
                gui.text(_q_text(row.q), pill.right - 6, middle, SMALL, ink, align="right")
                pill = pill.inset(0, 0, VALUE_WIDTH + 2, 0)
            fits = gui.button_width(row.name) <= pill.width + 1
            name = row.name if fits else row.name.rpartition(": ")[2]  # Without its part's name.
            label = gui.shorten(name, TEXT, pill.width - 6, on)
            gui.text(label, *pill.centre, TEXT, ink, align="center", bold=on)


def _gauge(gui: Gui, pill: Box, axis: Axis, value: float) -> None:
    """It fills from zero, or from the end that is nearest to zero."""
    rest = nearest_to_zero(axis)
    start, end = (
        pill.x + 4 + (pill.width - 8) * (one - axis.low) / (axis.high - axis.low)
        for one in (rest, value)
    )
    gui.rect(*pill, theme.control, radius=7)
    bar = pill.inset(0, pill.height - 6, 0, 2) if pill.height >= 24 else pill.inset(0, 2, 0, 2)
    colour = theme.orange if value < rest else theme.blue
    if pill.height < 24:
        colour = mix(theme.control, colour, 0.45)  # It lies behind the words.
    gui.rect(start - 0.5, bar.y, 1, bar.height, theme.muted)
    gui.rect(min(start, end), bar.y, abs(end - start), bar.height, colour, radius=2)
    y = pill.centre[1] - 3 * (pill.height >= 24)
    gui.fitted(axis.name, pill.x + 6, y, pill.width - VALUE_WIDTH - 10, theme.soft)
    gui.text(short_number(value), pill.right - 6, y, SMALL, theme.ink, align="right")


def _q_text(value: float) -> str:
    """Actions often differ only in the third or fourth digit."""
    return f"{value:.{2 if abs(value) < 100 else 1}f}" if abs(value) < 1000 else f"{value:.0e}"


def short_number(value: float) -> str:
    """Signed, in five characters."""
    return f"{value:+.2f}" if abs(value) < 9.99 else f"{max(-9999, min(value, 9999)):+.0f}"
