"""One board with its snake and apple, large or small."""

from functools import cache
from itertools import pairwise
from math import hypot

import numpy as np

from swiftroll.engine.scene import INK, MUTED, YELLOW, Canvas, Colour, Point, Sprite

from .rules import EMPTY, STEP_X, STEP_Y, WALL, Snake, on_board
from .wall import Place

LAWN, STRIPE, SHADOW = (24, 52, 48), (28, 60, 54), (15, 35, 34)
GRAVE, BONE = (25, 29, 40), (66, 73, 92)
APPLE, APPLE_SHADE, LEAF, STALK = (244, 76, 78), (186, 44, 62), (132, 214, 96), (150, 104, 66)
WHITE, PUPIL = (255, 255, 255), (18, 22, 32)
GIRTH = 0.72
"""Of a square. The rest keeps the coils apart."""
SIGHT_LINES = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1))


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def is_full(snake: Snake) -> bool:
    return not (snake.board == EMPTY).any()


def is_dead(snake: Snake) -> bool:
    return snake.over and not is_full(snake)


def bends_of(snake: Snake) -> list[tuple[int, int]]:
    """The tail, the squares where it turns, and the head. A straight stretch is then one shape."""
    board, head_x, head_y = snake.board.tolist(), snake.x, snake.y
    x, y = snake.tail_x, snake.tail_y
    bends, before = [], EMPTY
    # Edited rules may leave arrows that lead nowhere.
    for _ in range(snake.board.size):
        arrow = board[x][y]
        if arrow >= EMPTY or (x == head_x and y == head_y):
            break
        if arrow != before:
            bends.append((x, y))
        x, y, before = x + STEP_X[arrow], y + STEP_Y[arrow], arrow
    return [*bends, (x, y)]


def squares_of(snake: Snake) -> list[tuple[int, int]]:
    """From the tail to the head."""
    bends = bends_of(snake)
    squares = bends[:1]
    for (x, y), (to_x, to_y) in pairwise(bends):
        steps = abs(to_x - x) + abs(to_y - y)
        step_x, step_y = (to_x - x) // steps, (to_y - y) // steps
        squares += [(x + step * step_x, y + step * step_y) for step in range(1, steps + 1)]
    return squares


@cache
def _checks(squares: int, side: int) -> Sprite:
    index = np.arange(side) * squares // side
    pixels = np.zeros((side, side, 4), np.uint8)
    pixels[...] = (*LAWN, 255)
    pixels[(index[:, None] + index) % 2 == 1] = (*STRIPE, 255)
    return Sprite(pixels)


@cache
def _tile(side: int, corner: int = 5) -> Sprite:
    """A white square with round corners. Tinted, it is several times as quick as a `rect`."""
    beyond = np.maximum(abs(np.arange(side) + 0.5 - side / 2) - (side / 2 - corner), 0)
    pixels = np.full((side, side, 4), 255, np.uint8)
    pixels[..., 3] = 255 * np.clip(corner + 0.5 - np.hypot(beyond[:, None], beyond), 0, 1)
    return Sprite(pixels)


def draw_small(canvas: Canvas, place: Place, snake: Snake, colour: Colour) -> None:
    """Plain shapes and few of them, since dozens of these are drawn in each frame."""
    dead, cell = is_dead(snake), (place.side - 4) / snake.rules.size
    left, top = place.x + 2 - cell / 2, place.y + 2 - cell / 2
    canvas.sprite(_tile(round(place.side)), place.x, place.y, tint=GRAVE if dead else STRIPE)
    canvas.polygon(_outline(snake, left, top, cell), BONE if dead else colour)
    head = left + snake.x * cell, top + snake.y * cell
    if dead:
        _draw_cross(canvas, *head, 3, APPLE_SHADE, 2)
    elif not snake.over:
        canvas.circle(left + snake.apple_x * cell, top + snake.apple_y * cell, cell * 0.45, APPLE)
        canvas.circle(*head, cell * 0.5, INK)


def _outline(snake: Snake, left: float, top: float, cell: float) -> list[Point]:
    """Up one side of the snake and down the other. One polygon is quicker than many bars."""
    board, reach = snake.board.tolist(), 0.26 * cell
    one_side, other_side = [], []
    before = board[snake.tail_x][snake.tail_y] % 4
    for x, y in bends_of(snake):
        after = board[x][y] % 4
        # A corner lies to the side of both the way in and the way out.
        out_x = -reach * (STEP_Y[before] or STEP_Y[after])
        out_y = reach * (STEP_X[before] or STEP_X[after])
        at_x, at_y, before = left + x * cell, top + y * cell, after
        one_side.append((at_x + out_x, at_y + out_y))
        other_side.append((at_x - out_x, at_y - out_y))
    return one_side + other_side[::-1]


def _draw_cross(
    canvas: Canvas, x: float, y: float, reach: float, colour: Colour, width: float
) -> None:
    for slope in (-reach, reach):
        canvas.line((x - reach, y - slope), (x + reach, y + slope), colour, width)


class LargeBoard:
    """Draws in the board's own squares."""

    def __init__(self, canvas: Canvas, place: Place, snake: Snake) -> None:
        self.canvas, self.place, self.snake = canvas, place, snake
        self.cell = place.side / snake.rules.size
        self.dead = is_dead(snake)

    def draw(self, colour: Colour, *, sight: bool) -> None:
        canvas, snake, (x, y, side) = self.canvas, self.snake, self.place
        canvas.rect(x - 4, y - 4, side + 8, side + 8, BONE if self.dead else SHADOW, radius=7)
        if self.dead:
            canvas.rect(x, y, side, side, GRAVE, radius=3)
            colour = mixed(BONE, MUTED, 0.35)
        else:
            canvas.sprite(_checks(snake.rules.size, round(side)), x, y)
        # The rules have no walls inside the board, but a copy of them may.
        for at_x, at_y in (np.argwhere(snake.board[1:-1, 1:-1] == WALL) + 1).tolist():
            self._stretch((at_x, at_y), (at_x, at_y), 0.94, BONE, roundness=0.15)
        if sight and not snake.over:
            self._draw_sight()
        if not is_full(snake):
            self._draw_apple()
        self._draw_body(colour)
        self._draw_head(colour)

    def _at(self, x: float, y: float) -> Point:
        return self.place.x + (x - 0.5) * self.cell, self.place.y + (y - 0.5) * self.cell

    def _disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.canvas.circle(*self._at(x, y), radius * self.cell, colour)

    def _stretch(
        self, start: Point, end: Point, girth: float, colour: Colour, roundness: float = 0.5
    ) -> None:
        x, y = self._at(min(start[0], end[0]) - girth / 2, min(start[1], end[1]) - girth / 2)
        width, height = ((abs(b - a) + girth) * self.cell for a, b in zip(start, end, strict=True))
        self.canvas.rect(x, y, width, height, colour, radius=girth * roundness * self.cell)

    def _draw_sight(self) -> None:
        """A dot on each free square that it sees."""
        snake, colour = self.snake, mixed(LAWN, YELLOW, 0.55)
        for ahead, right in SIGHT_LINES:
            step_x, step_y = on_board(snake.heading, ahead, right)
            for steps in range(1, snake.look(ahead, right)):
                self._disc(snake.x + steps * step_x, snake.y + steps * step_y, 0.06, colour)

    def _draw_apple(self) -> None:
        x, y = self.snake.apple_x, self.snake.apple_y + 0.05
        for drop, radius, colour in (
            (0.08, 0.3, SHADOW),
            (0, 0.3, APPLE_SHADE),
            (-0.03, 0.26, APPLE),
        ):
            for side in (-0.09, 0.08):
                self._disc(x + side, y + drop, radius, colour)
        self._disc(x - 0.17, y - 0.11, 0.07, mixed(APPLE, WHITE, 0.7))
        self.canvas.line(self._at(x, y - 0.22), self._at(x - 0.04, y - 0.44), STALK, self.cell / 14)
        leaf = (
            (0.01, -0.32),
            (0.07, -0.46),
            (0.19, -0.51),
            (0.3, -0.48),
            (0.23, -0.36),
            (0.12, -0.31),
        )
        self.canvas.polygon([self._at(x + across, y + down) for across, down in leaf], LEAF)

    def _draw_body(self, colour: Colour) -> None:
        squares = squares_of(self.snake)
        trunk = squares[1:] or squares
        tip, root = squares[0], trunk[0]
        bends = [root, *bends_of(self.snake)[1:]]
        # A darker copy, a little lower, makes it look round.
        for drop, shade in ((0.09, mixed(colour, PUPIL, 0.55)), (0, colour)):
            for (x, y), (to_x, to_y) in pairwise(bends):
                # The lower copy shows only below level stretches, and round the tail's root.
                if not drop or y == to_y or (x, y) == root:
                    self._stretch((x, y + drop), (to_x, to_y + drop), GIRTH, shade)
            across_x, across_y = root[1] - tip[1], root[0] - tip[0]
            outline = ((root, 0.32), (tip, 0.11), (tip, -0.11), (root, -0.32))
            self.canvas.polygon(
                [self._at(x + across_x * by, y + drop + across_y * by) for (x, y), by in outline],
                shade,
            )
            self._disc(tip[0], tip[1] + drop, 0.13, shade)
        # Counted from the head, so that the pattern travels with the snake.
        light, dark = mixed(colour, WHITE, 0.5), mixed(colour, PUPIL, 0.25)
        for index, (x, y) in enumerate(reversed(trunk[:-1])):
            self._disc(x, y, *((0.09, dark) if index % 2 else (0.16, light)))

    def _draw_head(self, colour: Colour) -> None:
        snake, cell = self.snake, self.cell
        forward_x, forward_y = STEP_X[snake.heading], STEP_Y[snake.heading]

        def spot(ahead: float, right: float) -> Point:
            return (
                snake.x + ahead * forward_x - right * forward_y,
                snake.y + ahead * forward_y + right * forward_x,
            )

        to_x, to_y = snake.apple_x - snake.x, snake.apple_y - snake.y
        distance = hypot(to_x, to_y) or 1
        if distance < 2.5 and not snake.over:
            for start, end in (
                ((0.4, 0), (0.72, 0)),
                *(((0.72, 0), (0.86, s)) for s in (-0.1, 0.1)),
            ):
                self.canvas.line(self._at(*spot(*start)), self._at(*spot(*end)), APPLE, cell / 16)
        for drop, shade in ((0.09, mixed(colour, PUPIL, 0.55)), (0, colour)):
            for ahead, radius in ((-0.03, 0.45), (0.17, 0.34)):
                x, y = spot(ahead, 0)
                self._disc(x, y + drop, radius, shade)
        for side in (-1, 1):
            self._disc(*spot(0.38, 0.1 * side), 0.03, mixed(colour, PUPIL, 0.6))
            x, y = spot(0, 0.23 * side)
            self._disc(x, y, 0.17, WHITE)
            if self.dead:
                _draw_cross(self.canvas, *self._at(x, y), 0.09 * cell, PUPIL, cell / 18)
            else:
                self._disc(x + 0.06 * to_x / distance, y + 0.06 * to_y / distance, 0.09, PUPIL)
