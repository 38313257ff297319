"""The last generation's breeding, a step at a time, over the whole window."""

from functools import partial

from swiftroll.engine.teaching import Breeding, Cloud
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing.gui import TEXT, Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.births import draw_birth
from swiftroll.ui.panels.cloud import draw_cloud


class BreedingPanel(Panel):
    title = "Breeding"

    def available(self, view: WindowView) -> bool:
        return view.breeding is not None

    def redraw_key(self, view: WindowView) -> object:
        return view.breeding and view.breeding.moment

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        tour, bench, right = view.breeding, self.bench, box.right
        assert tour
        buttons = [
            ("Close", bench.toggle_tour, "Back to the game (E or Esc)"),
            ("Next generation", bench.skip, "Play this one out, and see its children (N)"),
        ]
        if isinstance(tour.story, Breeding):
            buttons.append(("Another child", partial(bench.other_child, 1), "Up and Down"))
        for label, click, tip in buttons:
            width = gui.button_width(label)
            gui.button(Box(right - width, box.y, width, 24), label, click, tip)
            right -= width + 6
        if tour.story:
            text = f"how generation {tour.generation - 1:,} made generation {tour.generation:,}"
            room = right - box.x
            gui.fitted(gui.first_that_fits(room, text), box.x, box.centre[1], room)

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        tour = view.breeding
        assert tour
        if tour.story is None:
            text = f"Generation {tour.generation:,} is playing. Its children come next."
            gui.text(text, *box.centre, TEXT + 3, theme.muted, align="center")
            return
        places = Box(box.x, box.y + 4, box.width, 28).columns(*[1] * len(tour.steps), gap=4)
        for step, (name, place) in enumerate(zip(tour.steps, places, strict=True)):
            click = partial(self.bench.go_to_step, step)
            gui.button(place, f"{step + 1}. {name}", click, "Left and Right", on=step == tour.step)
        words, picture = Box(box.x, box.y + 40, box.width, 42), box.inset(0, 86, 0, 4)
        if isinstance(tour.story, Cloud):
            told = draw_cloud(gui, picture, tour.story, tour.step)
        else:
            told = draw_birth(gui, picture, tour, tour.story)
        gui.paragraph(told, words, theme.ink, 16)
