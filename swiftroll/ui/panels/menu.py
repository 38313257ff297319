"""A drop-down list, for the mouse or the arrow keys."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme

ROW = 30
MAX_WIDTH = 860
SIDE = 62


@dataclass(frozen=True)
class Item:
    label: str
    choose: Callable[[], object]
    note: str = ""
    current: bool = False
    side: tuple[str, Callable[[], object]] | None = None
    """A second thing to do with it: a button's label, and what that does."""


class Menu:
    def __init__(self, items: list[Item], anchor: Box) -> None:
        self.items = items
        self.anchor = anchor
        self.selected = next((place for place, item in enumerate(items) if item.current), 0)

    def move(self, step: int) -> None:
        self.selected = (self.selected + step) % len(self.items)

    def draw(self, gui: Gui, screen: Box, choose: Callable[[Item], None]) -> None:
        count = min(len(self.items), int((screen.height - 70) // ROW))
        first = max(0, self.selected - count + 1)
        items = self.items[first : first + count]
        labels = min(max(gui.width_of(item.label, TEXT) for item in items), 360) + 1
        notes = max(gui.width_of(item.note, SMALL) + 20 * bool(item.note) for item in items)
        side = SIDE * any(item.side for item in items)
        width = min(
            max(labels + notes + side + 44, self.anchor.width), MAX_WIDTH, screen.width - 20
        )
        height = count * ROW + 10
        box = Box(
            min(self.anchor.x, screen.right - width - 10),
            min(self.anchor.bottom + 4, screen.bottom - height - 10),
            width,
            height,
        )
        gui.floating_card(box)
        gui.hotspots.append(Hotspot("menu", box, scroll=self.move))
        for place, item in enumerate(items):
            row = Box(box.x + 5, box.y + 5 + place * ROW, width - 10, ROW)
            if gui.over(row) or (first + place == self.selected and not gui.over(box)):
                gui.rect(*row, theme.control, radius=6)
            label, y = gui.shorten(item.label, TEXT, labels), row.centre[1]
            gui.text(label, row.x + 10, y, TEXT, theme.blue if item.current else theme.ink)
            gui.fitted(
                item.note, row.x + labels + 30, y, row.width - labels - side - 34, theme.muted
            )
            gui.hotspots.append(Hotspot(item.label, row, click=partial(choose, item)))
            if item.side:
                button, second = (
                    Box(row.right - SIDE, row.y + 3, SIDE - 3, ROW - 6),
                    Item(*item.side),
                )
                name = f"{second.label} {item.label}"
                gui.button(
                    button, second.label, partial(choose, second), "Or press Right", name=name
                )
