"""The buttons over a stage that a person can draw on."""

from functools import partial

from swiftroll.ui import drawn_rule
from swiftroll.ui.activities.views import SketchView
from swiftroll.ui.drawing.gui import Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.workbench import Workbench

HEIGHT = 28
MARGIN = 7


def draw_sketch_bar(
    gui: Gui, stage: Box, view: SketchView, bench: Workbench, *, trains: bool
) -> Box:
    """Returns the part of the stage that it covers."""
    sketch, right = view.sketch, stage.right - MARGIN

    def take(label: str) -> Box:
        nonlocal right
        width = gui.button_width(label)
        right -= width + MARGIN
        return Box(right + MARGIN, stage.y + MARGIN, width, HEIGHT)

    if not view.is_open:
        place = take(sketch.invitation)
        gui.button(place, sketch.invitation, bench.toggle_sketch, f"{sketch.invitation} (D)")
        return place
    bar = Box(stage.x, stage.y, stage.width, HEIGHT + 2 * MARGIN)
    keep, reset = partial(drawn_rule.keep, bench), partial(drawn_rule.reset, bench)
    gui.card(bar)
    gui.hotspots.append(Hotspot("sketch bar", bar, click=lambda: None))
    gui.button(take("Close"), "Close", bench.toggle_sketch, "Leave all as it was (D or Esc)")
    gui.button(take(sketch.reset), sketch.reset, reset, f"{sketch.reset} (Shift+D)")
    if view.can_keep:
        label = "Train on it" if trains else "Keep it"
        tip = "From the next generation. It is saved with the run" if trains else label
        gui.button(take(label), label, keep, f"{tip} (Enter)", on=True, accent=theme.yellow)
    notes = ("A try-out: nobody learns. Draw again, or", "A try-out") if view.can_keep else ()
    room = right - bar.x - 14
    gui.fitted(gui.first_that_fits(room, *notes), bar.x + 14, bar.centre[1], room)
    return bar
