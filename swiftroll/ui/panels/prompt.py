"""One line of typed text."""

from collections.abc import Callable

from swiftroll.ui.drawing.gui import TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme

LONGEST = 200


class Prompt:
    """The text that it opens with is selected, so that typing replaces it."""

    def __init__(
        self, title: str, text: str, anchor: Box, submit: Callable[[str], object], hint: str = ""
    ) -> None:
        self.title, self.text, self.anchor, self.submit, self.hint = (
            title,
            text,
            anchor,
            submit,
            hint,
        )
        self._is_selected = True

    def type(self, letters: str) -> None:
        self.text = (("" if self._is_selected else self.text) + letters)[:LONGEST]
        self._is_selected = False

    def rub_out(self) -> None:
        self.text, self._is_selected = "" if self._is_selected else self.text[:-1], False

    def deselect(self) -> None:
        self._is_selected = False

    def draw(self, gui: Gui, screen: Box) -> None:
        width, height = 320, 112
        x = min(max(self.anchor.right - width, 10), screen.right - width - 10)
        box = Box(x, min(self.anchor.bottom + 4, screen.bottom - height - 10), width, height)
        gui.floating_card(box, theme.blue)
        gui.hotspots.append(Hotspot("prompt", box, click=self.deselect))
        gui.fitted(self.title, box.x + 12, box.y + 16, width - 24, theme.ink)
        field, shown = Box(box.x + 10, box.y + 30, width - 20, 30), self.text
        gui.rect(*field, theme.control, radius=6)
        while gui.width_of(shown, TEXT) > field.width - 20:
            shown = shown[1:]
        taken = gui.width_of(shown, TEXT)
        if self._is_selected:
            gui.rect(field.x + 6, field.y + 5, taken + 4, 20, theme.blue, radius=3)
        ink = theme.on_accent if self._is_selected else theme.ink
        gui.text(shown, field.x + 8, field.centre[1], TEXT, ink)
        gui.rect(field.x + 10 + taken, field.y + 6, 1.5, 18, theme.ink)
        words = f"{self.hint} Enter sets it, and Esc leaves it."
        gui.paragraph(words, Box(box.x + 12, field.bottom + 4, width - 24, 44), theme.muted, 12)
