"""One Q-update: what happened, and the formula with its real numbers."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import SupportsFloat

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import figure
from swiftroll.engine.scene import Colour
from swiftroll.engine.teaching import Update
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel

LEAST_CELL = 96
Term = tuple[str, str, Colour]
"""Its symbol, its number, and the colour that it has wherever it is shown."""


def number(value: SupportsFloat) -> str:
    return figure(round(float(value), 4)).replace("-", "−")


def formula(update: Update) -> list[Term]:
    def sign(text: str) -> Term:
        return text, text, theme.muted

    alpha = "α", number(update.learning_rate), theme.soft
    target: list[Term] = [("reward", number(update.reward), theme.green)]
    if not update.died:
        best = "max Q′", number(update.next_values.max()), theme.purple
        target += [sign("+"), ("γ", number(update.discount), theme.soft), sign("×"), best]
    if np.ptp(update.targets):
        target = [
            (f"mean of {len(update.targets)} targets", number(fmean(update.targets)), theme.green)
        ]
    old = "old Q", number(update.values[update.choice.action]), theme.blue
    return [
        *(("new Q", number(update.new_value), theme.yellow), sign("="), sign("(1 −"), alpha),
        *(sign(") ×"), old, sign("+"), alpha, sign("× ("), *target, sign(")")),
    ]


class UpdatePanel(Panel):
    title = "Q-update"

    def available(self, view: WindowView) -> bool:
        return view.update is not None

    def redraw_key(self, view: WindowView) -> object:
        return view.update

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        assert view.update
        close, step = Box(box.right - 56, box.y, 56, 24), Box(box.right - 164, box.y, 104, 24)
        gui.button(close, "Close", self.bench.toggle_tour, "Back to the panels (E or Esc)")
        tip = "Play on to its next update ( . ). P plays on by itself."
        gui.button(step, "Next update", partial(self.bench.step, 1), tip, on=True)
        room = box.width - 170
        gui.fitted(gui.first_that_fits(room, view.update.player_name), box.x, box.centre[1], room)

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        assert view.update
        if not (update := view.update.latest):
            gui.paragraph("Next update plays on until this player has learned.", box, theme.muted)
            return
        box = box._replace(height=min(box.height, 300))
        chose, before, came, after, sum_up = box.rows(1, 1.25, 1, 1.25, 2.4, gap=1)
        choice, action = update.choice, update.actions[update.choice.action]
        how = "It explored" if choice.explored else "Its best guess"
        note = f"{how}  ·  ε = {choice.epsilon:.2g}"
        ink = theme.orange if choice.explored else theme.soft
        gui.text(note, chose.right, chose.centre[1], TEXT, ink, align="right", bold=choice.explored)
        chose = chose.inset(0, 0, gui.width_of(note, TEXT, True) + 10, 0)
        _line(gui, chose, [*(f"At {state}, it chose {action}" for state in update.state), action])
        _cells(gui, before, update, update.values, choice.action, theme.blue, update.new_value)
        earned = f"It earned {number(update.reward)}"
        if update.died:
            _line(gui, came, [f"{earned}, and its play ended. Nothing follows.", earned])
        else:
            _line(gui, came, [f"{earned}, and came to {state}" for state in update.next_state])
            best = int(update.next_values.argmax())
            _cells(gui, after, update, update.next_values, best, theme.purple)
        _formula(gui, sum_up.inset(0, 5, 0, 0), formula(update))


def _line(gui: Gui, box: Box, texts: Sequence[str]) -> None:
    gui.text(
        gui.first_that_fits(box.width, *texts, size=TEXT), box.x, box.centre[1], TEXT, theme.ink
    )


def _cells(
    gui: Gui,
    box: Box,
    update: Update,
    values: Floats,
    marked: int,
    colour: Colour,
    new: float | None = None,
) -> None:
    """A state's row of the table. Of too many actions, the marked one and the best."""
    others = [action for action in np.argsort(-values).tolist() if action != marked]
    shown = sorted([marked, *others[: max(0, int(box.width // LEAST_CELL) - 2)]])
    widths = [1.6 if action == marked else 1 for action in shown]
    for action, cell in zip(shown, box.columns(*widths, gap=4), strict=True):
        gui.rect(*cell, theme.grid, radius=6)
        y, right = cell.centre[1], cell.right - 8
        texts = [(number(values[action]), colour if action == marked else theme.soft)]
        if action == marked:
            gui.rect(*cell, colour, radius=6, outline=2)
            texts += [] if new is None else [("to", theme.muted), (number(new), theme.yellow)]
        for text, ink in reversed(texts):
            gui.text(text, right, y, TEXT, ink, align="right", bold=action == marked)
            right -= gui.width_of(text, TEXT, action == marked) + 5
        room = right - cell.x - 8
        gui.fitted(gui.first_that_fits(room, update.actions[action]), cell.x + 8, y, room)


def _formula(gui: Gui, box: Box, terms: Sequence[Term]) -> None:
    def widths(size: float) -> list[float]:
        small = max(SMALL, size * 0.7)
        return [max(gui.width_of(a, small), gui.width_of(b, size, True)) + 4 for a, b, _ in terms]

    size = min(22, box.height * 0.42)
    while size > 10 and sum(widths(size)) > box.width:
        size -= 1
    x = box.centre[0] - sum(widths(size)) / 2
    for (symbol, value, colour), width in zip(terms, widths(size), strict=True):
        middle, y, small = x + width / 2, box.centre[1], max(SMALL, size * 0.7)
        gui.text(symbol, middle, y - small * 0.8, small, colour, align="center")
        gui.text(value, middle, y + size * 0.55, size, colour, align="center", bold=True)
        x += width
