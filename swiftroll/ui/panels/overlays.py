"""What floats above the panels: messages, tooltips and the list of keys."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from swiftroll.engine.scene import BLUE, INK, RED, Point
from swiftroll.ui.activities.messages import Messages
from swiftroll.ui.controls.keys import Shortcut
from swiftroll.ui.drawing import theme
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box

LINE = 18


def draw_message(gui: Gui, screen: Box, messages: Messages) -> None:
    message = messages.current
    if message is None:
        return
    label = f"{message.offer[0]} (Enter)" if message.offer else ""
    button = gui.button_width(label) + 10 if label else 0
    room = min(600, screen.width - 120 - button)
    lines = [line for part in message.text.split("\n") for line in gui.wrap(part, TEXT, room)][:8]
    width = max(gui.width_of(line, TEXT) for line in lines) + 32 + button
    height = LINE * len(lines) + 24
    box = Box((screen.width - width) / 2, screen.bottom - 76 - height, width, height)
    gui.floating_card(box, RED if message.error else BLUE)
    for index, line in enumerate(lines):
        gui.text(line, box.x + 16, box.y + 12 + LINE * (index + 0.5), TEXT, INK)
    gui.hotspots.append(Hotspot("message", box, click=messages.dismiss))
    if label:
        place = Box(box.right - button, box.centre[1] - 14, button - 10, 28)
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
            line, x + 10, y + 6 + LINE * (index + 0.5), SMALL + 1, theme.SOFT if index else INK
        )


def draw_keys(
    gui: Gui, screen: Box, keys: Sequence[Shortcut], hint: str, close: Callable[[], None]
) -> None:
    rows, pitch = math.ceil(len(keys) / 2), 25
    width, height = min(820, screen.width - 30), rows * pitch + 92
    box = Box((screen.width - width) / 2, (screen.height - height) / 2, width, height)
    gui.rect(*screen, theme.PAGE, alpha=0.75)
    gui.floating_card(box)
    gui.text("Keys", box.x + 24, box.y + 28, 18, INK, bold=True)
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
            gui.rect(*row, theme.CONTROL, radius=6)
        gui.text(names, row.x + 8, row.centre[1], TEXT, BLUE, bold=True)
        meaning = gui.shorten(meaning, TEXT, row.width - 112)
        gui.text(meaning, row.x + 108, row.centre[1], TEXT, theme.SOFT)
