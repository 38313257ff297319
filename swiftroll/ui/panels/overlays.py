"""What floats above the panels: messages, tooltips and the list of keys."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from swiftroll.engine.scene import Point
from swiftroll.ui.activities.messages import Messages
from swiftroll.ui.controls.keys import Shortcut
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme

LINE = 18


def draw_message(gui: Gui, screen: Box, stage: Box, messages: Messages) -> None:
    message = messages.current
    if message is None:
        return
    label = f"{message.offer[0]} (Enter)" if message.offer else ""
    # A long error is worth more than what it hides.
    room = 600 if len(message.text) > 240 else min(600, max(stage.width - 44, 200))
    lines = [line for part in message.text.split("\n") for line in gui.wrap(part, TEXT, room)][:9]
    button = gui.button_width(label) if label else 0
    width = max(button, *(gui.width_of(line, TEXT) for line in lines)) + 28
    height = LINE * len(lines) + 20 + 34 * bool(label)
    x = min(max(stage.centre[0] - width / 2, 10), screen.width - width - 10)
    box = Box(x, max(stage.bottom - 8 - height, 10), width, height)
    gui.floating_card(box, theme.red if message.error else theme.blue)
    for index, line in enumerate(lines):
        gui.text(line, box.x + 14, box.y + 10 + LINE * (index + 0.5), TEXT, theme.ink)
    gui.hotspots.append(
        Hotspot("message", box._replace(height=height - 40 * bool(label)), click=messages.dismiss)
    )
    if label:
        place = Box(box.right - button - 10, box.bottom - 38, button, 28)
        gui.button(place, label, messages.accept, on=True)


def draw_tooltip(gui: Gui, screen: Box, tip: str, mouse: Point) -> None:
    lines = [line for part in tip.split("\n") for line in gui.wrap(part, SMALL + 1, 300)]
    width = max(gui.width_of(line, SMALL + 1) for line in lines) + 20
    height = LINE * len(lines) + 12
    x = mouse[0] + 14 if mouse[0] + width + 20 < screen.right else mouse[0] - width - 10
    y = mouse[1] + 20 if mouse[1] + height + 26 < screen.bottom else mouse[1] - height - 16
    gui.floating_card(Box(x, y, width, height))
    for index, line in enumerate(lines):
        gui.text(
            line,
            x + 10,
            y + 6 + LINE * (index + 0.5),
            SMALL + 1,
            theme.soft if index else theme.ink,
        )


def draw_keys(
    gui: Gui, screen: Box, keys: Sequence[Shortcut], hint: str, close: Callable[[], None]
) -> None:
    rows = math.ceil(len(keys) / 2)
    pitch = min(25, (screen.height - 100) / rows)
    width, height = min(820, screen.width - 30), rows * pitch + 92
    box = Box((screen.width - width) / 2, (screen.height - height) / 2, width, height)
    gui.rect(*screen, theme.page, alpha=0.75)
    gui.floating_card(box)
    gui.text("Keys", box.x + 24, box.y + 28, 18, theme.ink, bold=True)
    gui.fitted("or click a line", box.x + 78, box.y + 29, 200)
    gui.fitted(f"When you play: {hint}" if hint else "", box.x + 24, box.bottom - 22, width - 48)

    def run(action: Callable[[], object]) -> None:
        close()
        action()

    columns = box.inset(16, 50, 16, 0).columns(1, 1)
    for index, (names, meaning, actions, _) in enumerate(keys):
        column = columns[index // rows]
        row = Box(column.x, column.y + index % rows * pitch, column.width, pitch)
        gui.hotspots.append(Hotspot(meaning, row, click=partial(run, next(iter(actions.values())))))
        if gui.over(row):
            gui.rect(*row, theme.control, radius=6)
        gui.text(names, row.x + 8, row.centre[1], TEXT, theme.blue, bold=True)
        meaning = gui.shorten(meaning, TEXT, row.width - 112)
        gui.text(meaning, row.x + 108, row.centre[1], TEXT, theme.soft)
