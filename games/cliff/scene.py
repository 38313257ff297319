"""The board, with what the followed player expects of each square painted on it."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from swiftroll import Canvas, Controls, Scene, View
from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.scene import RED, Colour, Cue, Point, Sketch, mix
from swiftroll.errors import UserError

from .rules import COLUMNS, GOAL, ROWS, SENSES, START, STEP_X, STEP_Y, Cliff, fewest_steps, is_cliff

SIDE, TOP = 80, 44
"""A square's side, and the sky above the board."""
SKY, PATH, WORST, BEST = (206, 226, 238), (236, 233, 222), (250, 190, 140), (150, 208, 240)
ROCK, STONE, ABYSS, FOAM = (120, 98, 84), (92, 98, 112), (20, 38, 68), (52, 86, 134)
PEN, FAINT, MARK = (28, 36, 52), (96, 104, 120), (214, 40, 120)
KEYS = ("up", "right", "down", "left")
OBSERVATIONS = np.array(SENSES, np.float32).T


class CliffScene(Scene[PlainBatch]):
    size = (COLUMNS * SIDE, TOP + ROWS * SIDE)
    hint = "Each press of an arrow key, or of W, A, S or D, is one step"
    takes_turns = True
    sketch = Sketch(
        rule="walls",
        invitation="Draw walls",
        hint="Drag over the squares to block. Start on a wall to rub walls out.",
        reset="No walls",
    )

    def draw(self, canvas: Canvas, game: PlainBatch, view: View) -> None:
        walker: Cliff = game.world(view.focus, view.course)
        walls = self.rules.walls
        canvas.backdrop(("cliff", walls), partial(_paint_land, walls=walls))
        advice = view.advise(OBSERVATIONS) if view.advise and view.human is None else None
        if advice:
            open_squares = [square for square in range(START + 1) if square not in walls]
            _paint_advice(canvas, open_squares, *advice)
            if advice.values is not None and walker.frame:
                _mark_last_move(canvas, walker)
        if walker.fell:
            left, top = _corner(START + 1)
            canvas.rect(left, top, SIDE * (GOAL - START - 1), SIDE, RED, alpha=0.35)
        rows, columns = np.divmod(game.column("square", view.course), COLUMNS)
        # Those on one square stand round its value, each in a place of its own.
        turn = 2.4 * view.numbers + 0.8
        x, y = (columns + 0.5) * SIDE, TOP + (rows + 0.5) * SIDE
        canvas.players(x + 27 * np.cos(turn), y + 27 * np.sin(turn), 10, alpha=0.8)
        canvas.text(f"score {walker.points:,}".replace("-", "−"), 14, 22, 20, PEN, align="left")

    def action(self, controls: Controls) -> int:
        return next((move for move, key in enumerate(KEYS) if key in controls.pressed), 0)

    def cues(self, game: PlainBatch, view: View) -> list[Cue]:
        return ["crash"] if game.world(view.focus, view.course).fell else []

    def player_name(self, player: int) -> str:
        return f"walker {player + 1}"

    def draw_stroke(self, canvas: Canvas, stroke: Sequence[Point]) -> None:
        _paint_land(canvas, self._walls_after(stroke))

    def sketched(self, stroke: Sequence[Point]) -> tuple[int, ...]:
        walls = self._walls_after(stroke)
        if fewest_steps(walls) is None:
            raise UserError("Those walls leave no way to the flag. Leave a gap.")
        return walls

    def _walls_after(self, stroke: Sequence[Point]) -> tuple[int, ...]:
        # A quick hand leaves gaps between the points that the mouse reports.
        between = (np.linspace(start, end, 24).tolist() for start, end in pairwise(stroke))
        points = [*stroke[:1], *(point for line in between for point in line)]
        cells = [(int(x // SIDE), int((y - TOP) // SIDE)) for x, y in points]
        touched = [y * COLUMNS + x for x, y in cells if 0 <= x < COLUMNS and 0 <= y < ROWS - 1]
        walls = set(self.rules.walls)
        rubbing_out = bool(touched) and touched[0] in walls
        return tuple(sorted(walls - set(touched) if rubbing_out else walls | set(touched)))


def _corner(square: int) -> Point:
    return square % COLUMNS * SIDE, TOP + square // COLUMNS * SIDE


def _tile(canvas: Canvas, square: int, colour: Colour) -> None:
    left, top = _corner(square)
    canvas.rect(left + 2, top + 2, SIDE - 4, SIDE - 4, colour, radius=8)


def _paint_land(canvas: Canvas, walls: Sequence[int]) -> None:
    canvas.fill(SKY)
    canvas.rect(0, TOP, COLUMNS * SIDE, ROWS * SIDE, mix(PATH, ROCK, 0.3))
    for square in range(COLUMNS * ROWS):
        left, top = _corner(square)
        if is_cliff(square):
            canvas.rect(left, top, SIDE, SIDE, ABYSS)
            drops = [12 + (square * 7 + tooth * 5) % 14 for tooth in range(4)]
            edge = [(left + 20 * tooth + 10, top + drop) for tooth, drop in enumerate(drops)]
            ends = (left + SIDE, top + 12), (left + SIDE, top), (left, top), (left, top + 12)
            canvas.polygon([*edge, *ends], ROCK)
            canvas.rect(left + square * 13 % 40, top + 62 + square % 3 * 5, 30, 3, FOAM, radius=1)
        elif square in walls:
            _tile(canvas, square, STONE)
            for course in range(1, 4):
                canvas.rect(left + 2, top + 20 * course, SIDE - 4, 2, PEN, alpha=0.4)
                canvas.rect(left + 26 + course % 2 * 26, top + 20 * course, 2, 18, PEN, alpha=0.4)
        else:
            _tile(canvas, square, PATH)
    left, top = _corner(GOAL)
    canvas.rect(left + 28, top + 14, 4, 52, PEN)
    canvas.polygon([(left + 32, top + 14), (left + 62, top + 26), (left + 32, top + 38)], RED)


def _paint_advice(canvas: Canvas, squares: list[int], actions: Ints, values: Floats | None) -> None:
    """Each square's best value, and an arrow for each action that has it."""
    if values is None:
        for square in squares:
            _arrow(canvas, square, int(actions[square]), PEN)
        return
    best, is_tried = values.max(axis=0), np.ptp(values, axis=0) > 0
    low, high = best[squares].min(), best[squares].max()
    for square in squares:
        left, top = _corner(square)
        if is_tried[square]:
            _tile(canvas, square, mix(WORST, BEST, (best[square] - low) / max(high - low, 1e-6)))
            winners = np.flatnonzero(values[:, square] == best[square]).tolist()
            for move in winners:
                _arrow(canvas, square, move, PEN if len(winners) == 1 else FAINT)
        number = f"{best[square]:.{int(abs(best[square]) < 99.9)}f}".replace("-", "−")
        ink = PEN if is_tried[square] else FAINT
        canvas.text(number, left + SIDE / 2, top + SIDE / 2, 16, ink, bold=True, optional=True)


def _arrow(canvas: Canvas, square: int, move: int, colour: Colour, size: float = 8) -> None:
    left, top = _corner(square)
    along = complex(STEP_X[move], STEP_Y[move])
    base = complex(left + SIDE / 2, top + SIDE / 2) + along * (30 - size / 2)
    corners = base + along * size * 1.1, base + along * size * 1j, base - along * size * 1j
    canvas.polygon([(corner.real, corner.imag) for corner in corners], colour)


def _mark_last_move(canvas: Canvas, walker: Cliff) -> None:
    """That is the cell of the table which has just been updated."""
    left, top = _corner(walker.came_from)
    canvas.rect(left + 1, top + 1, SIDE - 2, SIDE - 2, MARK, radius=8, outline=3)
    _arrow(canvas, walker.came_from, walker.last_move, MARK, size=10)
