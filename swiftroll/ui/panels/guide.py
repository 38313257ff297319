"""The strip of words above the stage: a lesson's step, or a game's introduction."""

from functools import partial

from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing.gui import SMALL, TITLE, Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Part


class Guide(Part):
    def redraw_key(self, view: WindowView) -> object:
        return view.guide

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        guide = view.guide
        assert guide
        gui.card(box, theme.blue)
        gui.card(box.inset(1, 1, 1, 1))
        room, buttons = box.inset(14, 7, 140, 4), Box(box.right - 130, box.y + 36, 120, 30)
        if guide.steps:
            back, on = buttons.columns(1, 1, gap=4)
            place, is_last = (
                f"Step {guide.step + 1} of {guide.steps}",
                guide.step + 1 == guide.steps,
            )
            gui.text(place, buttons.centre[0], box.y + 19, SMALL, theme.muted, align="center")
            gui.button(back, "Back", partial(self.bench.turn_lesson, -1), "Backspace")
            gui.button(on, "Next", partial(self.bench.turn_lesson, 1), "Enter", on=not is_last)
        else:
            room = box.inset(14, 7, 96, 4)
            close = Box(box.right - 82, box.centre[1] - 15, 70, 30)
            gui.button(close, "Got it", self.bench.toggle_introduction, "A shows it again", on=True)
        title = gui.shorten(guide.title, TITLE, room.width / 3, True)
        gui.text(title, room.x, room.y + 10, TITLE, theme.blue, bold=True)
        beside = room.inset(gui.width_of(title, TITLE, True) + 12, 0, 0, 0)
        gui.paragraph(guide.question, beside._replace(height=21), theme.ink, TITLE)
        gui.paragraph(guide.text, room.inset(0, 21, 0, 0), theme.soft, TITLE)
