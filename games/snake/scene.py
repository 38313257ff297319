"""How Snake looks, sounds and is steered: a wall of boards beside the followed snake's."""

from itertools import product

import numpy as np

from swiftroll import Canvas, Controls, Scene, View
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.scene import BLUE, GREEN, INK, MUTED, ORANGE, YELLOW, Colour, Cue

from . import art, wall
from .keys import TurnQueue
from .rules import RIGHT, STEP_X, STEP_Y, WALL, Snake
from .wall import Place

STARVING = 0.75
"""The share of the hunger limit from which a snake is warned."""
MILESTONE = 10
LEAD = 3
"""Apples by which a snake must be ahead to take the large board. With 1, that would flicker."""
CLICK_PITCH = 40
"""A click counts only near a target, so a board is strewn with them."""


class SnakeScene(Scene[PlainBatch]):
    size = (wall.WIDTH, wall.HEIGHT)
    hint = "Steer with the arrow keys, or W, A, S and D. Eat before the bar runs out"

    def __init__(self, game: PlainBatch) -> None:
        super().__init__(game)
        self._steered: PlainBatch | None = None
        self._heading = RIGHT
        self._turns = TurnQueue()

    def draw(self, canvas: Canvas, game: PlainBatch, view: View) -> None:
        self._note_heading(game, view)
        if game.players == 1:
            place = wall.ALONE
        elif game.players == 2 and view.human is not None:
            place = wall.PAIR[0]
            self._draw_large(canvas, wall.PAIR[1], game, view, 1 - view.focus)
        else:
            place = wall.LEADER
            _draw_wall(canvas, game, view)
        self._draw_large(canvas, place, game, view, view.focus)

    def _draw_large(
        self, canvas: Canvas, place: Place, game: PlainBatch, view: View, row: int
    ) -> None:
        snake: Snake = game.world(row, view.course)
        art.LargeBoard(canvas, place, snake).draw(_colour(view, row), sight=view.human is None)
        _make_clickable(canvas, place, row)

        x, y, side = place
        name = "you" if row == view.human else self.player_name(row)
        if place is wall.PAIR[1]:
            name = "rival"
        if game.players > 1:
            canvas.text(name, x, y - 28, 18, YELLOW if row == view.human else MUTED, align="left")
        apples = f"{snake.apples} apple{'' if snake.apples == 1 else 's'}"
        canvas.text(apples, x + side, y - 30, min(28, side / 9), INK, align="right", bold=True)

        if snake.over:
            ink = ORANGE if art.is_dead(snake) else GREEN
            canvas.text(_ending(snake), x + side / 2, y + side + 22, 16, ink)
            return
        hunger = snake.hunger / snake.rules.hunger_limit
        colour = ORANGE if hunger >= STARVING else GREEN
        canvas.text("food", x, y + side + 21, 14, MUTED, align="left")
        canvas.rect(x + 44, y + side + 18, side - 44, 8, art.GRAVE, radius=4)
        canvas.rect(x + 44, y + side + 18, (side - 44) * (1 - hunger), 8, colour, radius=4)

    def _note_heading(self, game: PlainBatch, view: View) -> None:
        """`action` is not shown the game, and must know which way the person's snake faces."""
        if view.human is not None:
            if game is not self._steered:
                self._steered, self._turns = game, TurnQueue()
            self._heading = game.world(view.human, view.course).heading

    def action(self, controls: Controls) -> int:
        return self._turns.action(self._heading, controls)

    def leading_row(self, game: PlainBatch, view: View) -> int:
        apples = np.where(view.alive, game.column("apples", view.course), -LEAD)
        return int(apples.argmax()) if apples.max() >= apples[view.focus] + LEAD else view.focus

    def cues(self, game: PlainBatch, view: View) -> list[Cue]:
        self._note_heading(game, view)
        snake: Snake = game.world(view.focus, view.course)
        if snake.apples and not snake.hunger:
            return ["point" if snake.apples % MILESTONE else "won"]
        starving = snake.hunger >= STARVING * snake.rules.hunger_limit
        return ["land"] if starving and snake.hunger % 2 else []

    def verdict(self, game: PlainBatch, view: View) -> str | None:
        snake: Snake = game.world(view.focus, view.course)
        return _ending(snake) if game.players == 1 and snake.over else None


def _draw_wall(canvas: Canvas, game: PlainBatch, view: View) -> None:
    rows = wall.seating(view.alive, game.column("frame", view.course))
    most = game.column("apples", view.course).max()
    for row, place in zip(rows, wall.SMALL, strict=False):
        snake: Snake = game.world(row, view.course)
        art.draw_small(canvas, place, snake, _colour(view, row))
        _make_clickable(canvas, place, row)
        x, y, side = place
        if row == view.focus:
            canvas.rect(x - 2, y - 2, side + 4, side + 4, BLUE, radius=7, outline=2)
        if snake.apples:
            ink = YELLOW if snake.apples == most else MUTED if snake.over else INK
            width = 7 + 7.5 * len(count := str(snake.apples))
            canvas.rect(x + side - width, y + side - 15, width, 15, art.PUPIL, alpha=0.75)
            canvas.text(count, x + side - width / 2, y + side - 8, 13, ink, bold=True)


def _colour(view: View, row: int) -> Colour:
    """A player's own, made light enough to stand out from the lawn."""
    return YELLOW if row == view.human else art.mixed(view.colours[row].tolist(), art.WHITE, 0.15)


def _make_clickable(canvas: Canvas, place: Place, row: int) -> None:
    count = round(place.side / CLICK_PITCH)
    offsets = [place.side * (index + 0.5) / count for index in range(count)]
    for across, down in product(offsets, offsets):
        canvas.target(row, place.x + across, place.y + down)


def _ending(snake: Snake) -> str:
    if art.is_full(snake):
        return "The board is full"
    if snake.hunger >= snake.rules.hunger_limit:
        return "Starved"
    ahead = snake.board[snake.x + STEP_X[snake.heading], snake.y + STEP_Y[snake.heading]]
    return "Hit the wall" if ahead == WALL else "Bit itself"
