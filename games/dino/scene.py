"""How Dino looks, sounds and is steered."""

import numpy as np

from swiftroll.engine.arrays import Ints
from swiftroll.engine.scene import INK, YELLOW, Canvas, Colour, Controls, Cue, Scene, View

from . import art
from .body import DUCK, JUMP
from .course import WIDTH
from .landscape import HEIGHT, draw_landscape, time_of_day
from .obstacles import DINO_HEIGHT, DINO_WIDTH, DINO_X, PTERODACTYL, Kind
from .rules import Dino

SKY = 32
"""What the stage adds above the game's own 600 × 150."""
STRIDE, WINGBEAT = 5, 10
"""Frames for which a picture is held."""
FAST_FORWARD = 60
MAX_DOTS = 300
MILESTONE = 100


class DinoScene(Scene[Dino]):
    size = (WIDTH, HEIGHT)
    hint = "Jump with Up or space, and hold it to go higher. Duck or drop with Down"

    def __init__(self, game: Dino) -> None:
        super().__init__(game)
        self._drawn: int | None = None
        self._time = 0.0
        self._was_jumping = False
        self._milestones = 0

    def draw(self, canvas: Canvas, game: Dino, view: View) -> None:
        # At full speed, days would pass as a strobe light. The sun stands still instead.
        if self._drawn is None or game.frame - self._drawn < FAST_FORWARD:
            self._time = time_of_day(game.distance)
        self._drawn = game.frame
        light = draw_landscape(canvas, game.distance, self._time)

        obstacles = game.obstacles(view.course)
        for kind, x in obstacles:
            _draw_obstacle(canvas, kind, x, game.frame, light.figures)
        ahead = [(kind, x) for kind, x in obstacles if DINO_X - kind.width < x < WIDTH]
        if ahead and view.human is None:
            _mark(canvas, *ahead[0])
        _draw_dinos(canvas, game, view)
        canvas.text(f"{game.points:05}", WIDTH - 10, 15, 16, INK, align="right", bold=True)
        canvas.text(f"speed {game.speed:.1f}", WIDTH - 10, 30, 8, INK, align="right")

    def action(self, controls: Controls) -> int:
        # A tap can begin and end between two frames.
        keys = controls.held | controls.pressed
        jump = "up" in keys or "space" in keys or controls.pointer_held
        return JUMP * jump + DUCK * ("down" in keys)

    def cues(self, game: Dino, view: View) -> list[Cue]:
        jumping = bool(game.pace.moves.jumping[game.state[view.focus, view.course]])
        milestones = game.points // MILESTONE
        cues: list[Cue] = []
        if jumping != self._was_jumping:
            cues.append("jump" if jumping else "land")
        if milestones > self._milestones:
            cues.append("point")
        self._was_jumping, self._milestones = jumping, milestones
        return cues if view.alive[view.focus] else []


def _draw_obstacle(canvas: Canvas, kind: Kind, x: int, frame: int, tint: Colour) -> None:
    species = kind.species
    for unit in range(kind.size):
        look = frame // WINGBEAT if species is PTERODACTYL else unit + kind.size
        sprite = art.figure(f"{species.name} {1 + look % 2}")
        canvas.sprite(sprite, x + unit * species.width, SKY + kind.y, tint=tint)


def _mark(canvas: Canvas, kind: Kind, x: int) -> None:
    """Corners around the obstacle that the inputs describe, and a tape along its distance."""
    left, right = x - 3, x + kind.width + 3
    top, bottom = SKY + kind.y - 3, SKY + kind.y + kind.species.height + 3
    for edge, across in ((left, left), (right, right - 5)):
        for level, down in ((top, top), (bottom, bottom - 5)):
            canvas.rect(across, level, 6, 1, YELLOW)
            canvas.rect(edge, down, 1, 6, YELLOW)
    for dash in range(DINO_X, x - 3, 6):
        canvas.rect(dash, HEIGHT - 9, 3, 1, YELLOW)
    if x > DINO_X:
        for end in (DINO_X, x):
            canvas.rect(end, HEIGHT - 11, 1, 5, YELLOW)


def _draw_dinos(canvas: Canvas, game: Dino, view: View) -> None:
    moves, state = game.pace.moves, game.state[:, view.course]
    stride = game.frame // STRIDE % 2
    upright = np.where(moves.jumping[state], art.JUMPING, art.RUNNING + stride)
    poses = np.where(moves.ducking[state], art.DUCKING + stride, upright)
    x, y = DINO_X + DINO_WIDTH / 2, SKY + moves.y[state] + DINO_HEIGHT // 2
    if len(state) > 1:
        _draw_dots(canvas, view, y + 12 * moves.ducking[state])
    canvas.players(x, y, DINO_WIDTH / 2, sprites=art.dinos(), poses=poses)

    front = view.focus if view.human is None else view.human
    left, top = x - art.POSE_WIDTH / 2, y[front] - art.POSE_HEIGHT / 2
    crashed = game.hit[front, view.course] and not view.alive[front]
    if crashed and view.human is None:
        canvas.sprite(
            art.dinos()[poses[front]], left, top, tint=tuple(view.colours[front].tolist())
        )
    if crashed or view.alive[front]:
        canvas.sprite(art.eyes()[poses[front]], left, top)


def _draw_dots(canvas: Canvas, view: View, y: Ints) -> None:
    """All dinos share one x and hide each other, so each also trails a dot at its own height."""
    rows = np.flatnonzero(view.alive)[:MAX_DOTS]
    # Places follow a low-discrepancy sequence, which spreads any number of dots evenly.
    across = 3 + 34 * (rows * 0.7549 % 1)
    down = y[rows] - 7 + 14 * (rows * 0.5698 % 1)
    for row, dot_x, dot_y, colour in zip(
        rows.tolist(), across.tolist(), down.tolist(), view.colours[rows].tolist(), strict=True
    ):
        canvas.circle(dot_x, dot_y, 1.1, tuple(colour))
        canvas.target(row, dot_x, dot_y)
