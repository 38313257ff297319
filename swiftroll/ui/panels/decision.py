"""Draws the action that a network has chosen: a pill for each option, and a gauge for each axis."""

from typing import NamedTuple

from swiftroll.engine.actions import ActionSpace, Axis, Choice, nearest_to_zero
from swiftroll.engine.scene import BLUE, INK, MUTED, ORANGE
from swiftroll.ui.drawing import theme
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui
from swiftroll.ui.drawing.layout import Box

LEAST_ROW, MOST_ROW, MOST_PITCH = 20, 34, 46
VALUE_WIDTH = 38


class Option(NamedTuple):
    name: str
    chosen: bool


class Gauge(NamedTuple):
    axis: Axis
    value: float


Row = Option | Gauge


def rows_of(space: ActionSpace, action: list[float], height: float) -> list[Row]:
    """A row for each output. If those do not fit, only the options that were chosen."""
    rows: list[Row] = []
    for part, value in zip(space.parts, action, strict=True):
        if isinstance(part, Choice):
            prefix = f"{part.name}: " * space.has_parts
            rows += [Option(prefix + name, at == value) for at, name in enumerate(part.options)]
        else:
            rows.append(Gauge(part, value))
    if len(rows) * LEAST_ROW > height:
        rows = [row for row in rows if isinstance(row, Gauge) or row.chosen]
    return rows[: max(1, int(height // LEAST_ROW))]


def width_for(gui: Gui, space: ActionSpace) -> float:
    """The same whatever is chosen, so that the network stands still."""
    widths = [
        gui.width_of(part.name, SMALL) + VALUE_WIDTH + 14
        if isinstance(part, Axis)
        else max(gui.button_width(f"{part.name}: " * space.has_parts + one) for one in part.options)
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
            gui.rect(*pill, BLUE if on else theme.CONTROL, radius=7)
            label = gui.shorten(row.name, TEXT, box.width - 6, on)
            ink = theme.DARK if on else theme.SOFT
            gui.text(label, *pill.centre, TEXT, ink, align="center", bold=on)


def _gauge(gui: Gui, pill: Box, axis: Axis, value: float) -> None:
    """It fills from zero, or from the end that is nearest to zero."""
    rest = nearest_to_zero(axis)
    start, end = (
        pill.x + 4 + (pill.width - 8) * (one - axis.low) / (axis.high - axis.low)
        for one in (rest, value)
    )
    gui.rect(*pill, theme.CONTROL, radius=7)
    bar = pill.inset(0, pill.height - 6, 0, 2) if pill.height >= 24 else pill.inset(0, 2, 0, 2)
    colour = ORANGE if value < rest else BLUE
    if pill.height < 24:
        colour = theme.mix(theme.CONTROL, colour, 0.45)  # It lies behind the words.
    gui.rect(start - 0.5, bar.y, 1, bar.height, MUTED)
    gui.rect(min(start, end), bar.y, abs(end - start), bar.height, colour, radius=2)
    y = pill.centre[1] - 3 * (pill.height >= 24)
    gui.fitted(axis.name, pill.x + 6, y, pill.width - VALUE_WIDTH - 10, theme.SOFT)
    gui.text(short_number(value), pill.right - 6, y, SMALL, INK, align="right")


def short_number(value: float) -> str:
    """Signed, in five characters."""
    return f"{value:+.2f}" if abs(value) < 9.99 else f"{max(-9999, min(value, 9999)):+.0f}"
