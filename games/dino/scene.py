"""How Dino looks, sounds and is steered. It also draws an edited copy of the rules."""

import numpy as np

from swiftroll.engine.arrays import Ints
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.scene import INK, ORANGE, YELLOW, Canvas, Colour, Controls, Cue, Scene, View

from . import art
from .landscape import HEIGHT, draw_landscape, time_of_day
from .rules import (
    DINO_HEIGHT,
    DINO_WIDTH,
    DINO_X,
    DUCK,
    GROUND_Y,
    JUMP,
    SPECIES,
    WIDTH,
    Dino,
    Obstacle,
)

SKY = 32
"""What the stage adds above the game's own 600 × 150."""
STRIDE, WINGBEAT = 5, 10
"""Frames for which a picture is held."""
FAST_FORWARD = 60
HERD_LEFT, HERD_PITCH, HERD_ACROSS, HERD_DOWN = 104, 9, 42, 6
FEW = 20
MILESTONE = 100
PICTURED = [(species.name, species.width, species.height, species.boxes) for species in SPECIES]
"""The obstacles that have sprites."""


class DinoScene(Scene[PlainBatch]):
    size = (WIDTH, HEIGHT)
    hint = "Jump with Up or space, and hold it to go higher. Duck or drop with Down"

    def __init__(self, game: PlainBatch) -> None:
        super().__init__(game)
        self._drawn: int | None = None
        self._time = 0.0
        self._was_jumping = False
        self._milestones = 0

    def draw(self, canvas: Canvas, game: PlainBatch, view: View) -> None:
        world = _world_on_stage(game, view)
        # At full speed, days would pass as a strobe light. The sun stands still instead.
        if self._drawn is None or world.frame - self._drawn < FAST_FORWARD:
            self._time = time_of_day(world.distance)
        self._drawn = world.frame
        light = draw_landscape(canvas, world.distance, self._time)

        for obstacle in world.obstacles:
            _draw_obstacle(canvas, obstacle, world.frame, light.figures)
        ahead = [one for one in world.obstacles if DINO_X - one.width < one.x < WIDTH]
        if ahead and view.human is None:
            _mark(canvas, ahead[0])
        _draw_dinos(canvas, game, view, world.frame)
        canvas.text(f"{world.frame:,} frames", WIDTH - 8, 13, 13, INK, align="right", bold=True)
        chrome = f"Chrome's score {world.points:,}"
        canvas.text(chrome, WIDTH - 8, 29, 8, INK, align="right", optional=True)
        canvas.text(f"speed {world.speed:.1f}", WIDTH - 8, 41, 8, INK, align="right", optional=True)

    def action(self, controls: Controls) -> int:
        # A tap can begin and end between two frames.
        keys = controls.held | controls.pressed
        jump = "up" in keys or "space" in keys or controls.pointer_held
        return JUMP * jump + DUCK * ("down" in keys)

    def cues(self, game: PlainBatch, view: View) -> list[Cue]:
        world: Dino = game.world(view.focus, view.course)
        jumping, milestones = world.jumping, world.points // MILESTONE
        cues: list[Cue] = []
        if jumping != self._was_jumping:
            cues.append("jump" if jumping else "land")
        if milestones > self._milestones:
            cues.append("point")
        self._was_jumping, self._milestones = jumping, milestones
        return cues if view.alive[view.focus] else []


def _world_on_stage(game: PlainBatch, view: View) -> Dino:
    """The followed dino's. That stops when it is hit, and then it is the one that got furthest."""
    row = view.focus if view.alive[view.focus] else int(game.column("frame", view.course).argmax())
    world: Dino = game.world(row, view.course)
    return world


def _draw_obstacle(canvas: Canvas, obstacle: Obstacle, frame: int, tint: Colour) -> None:
    species, top = obstacle.species, SKY + obstacle.y
    if (species.name, species.width, species.height, list(species.boxes)) not in PICTURED:
        for x, y, width, height in map(obstacle.box, range(len(species.boxes))):
            canvas.rect(obstacle.x + x, top + y, width, height, ORANGE)
        return
    for unit in range(obstacle.size):
        look = frame // WINGBEAT if species.name == "pterodactyl" else unit + obstacle.size
        sprite = art.figure(f"{species.name} {1 + look % 2}")
        canvas.sprite(sprite, obstacle.x + unit * species.width, top, tint=tint)


def _mark(canvas: Canvas, obstacle: Obstacle) -> None:
    """Corners around the obstacle that the inputs describe, and a tape along its distance."""
    x, y = obstacle.x, SKY + obstacle.y
    left, right = x - 3, x + obstacle.width + 3
    top, bottom = y - 3, y + obstacle.height + 3
    for edge, across in ((left, left), (right, right - 5)):
        for level, down in ((top, top), (bottom, bottom - 5)):
            canvas.rect(across, level, 6, 1, YELLOW)
            canvas.rect(edge, down, 1, 6, YELLOW)
    for dash in range(DINO_X, x - 3, 6):
        canvas.rect(dash, HEIGHT - 9, 3, 1, YELLOW)
    if x > DINO_X:
        for end in (DINO_X, x):
            canvas.rect(end, HEIGHT - 11, 1, 5, YELLOW)


def _draw_dinos(canvas: Canvas, game: PlainBatch, view: View, frame: int) -> None:
    jumping, ducking, tops = (
        game.column(name, view.course) for name in ("jumping", "ducking", "y")
    )
    stride = frame // STRIDE % 2
    upright = np.where(jumping, art.JUMPING, art.RUNNING + stride)
    poses = np.where(ducking, art.DUCKING + stride, upright)
    x, y = DINO_X + DINO_WIDTH / 2, SKY + tops + DINO_HEIGHT // 2
    if view.population > FEW:
        _draw_herd(canvas, view, poses, GROUND_Y - tops)
    canvas.players(x, y, DINO_WIDTH / 2, sprites=art.dinos(), poses=poses)

    front = view.focus if view.human is None else view.human
    left, top = x - art.POSE_WIDTH / 2, y[front] - art.POSE_HEIGHT / 2
    world: Dino = game.world(front, view.course)
    crashed = world.over and world.frame == frame
    if crashed and view.human is None:
        canvas.sprite(
            art.dinos()[poses[front]], left, top, tint=tuple(view.colours[front].tolist())
        )
    if crashed or view.alive[front]:
        canvas.sprite(art.eyes()[poses[front]], left, top)


def _draw_herd(canvas: Canvas, view: View, poses: Ints, heights: Ints) -> None:
    """All dinos share one x and hide each other, so each has a small copy in the sky."""
    count = min(view.population, HERD_ACROSS * HERD_DOWN)
    across = max(min(count, HERD_ACROSS), 1)
    width, height = across * HERD_PITCH + 6, -(-count // across) * HERD_PITCH + 8
    canvas.rect(HERD_LEFT - 3, 2, width, height, (14, 18, 30), radius=4, alpha=0.6)
    rows = np.flatnonzero(view.alive)
    row_of, small = (
        dict(zip(view.numbers[rows].tolist(), rows.tolist(), strict=True)),
        art.small_dinos(),
    )
    for player in range(count):
        down, along = divmod(player, across)
        x, y = HERD_LEFT + along * HERD_PITCH, 7.0 + down * HERD_PITCH
        if (row := row_of.get(player)) is None:
            canvas.sprite(small[art.JUMPING], x - 1, y, alpha=0.13)
            continue
        y -= heights[row] / 24
        canvas.sprite(small[poses[row]], x - 1, y, tint=tuple(view.colours[row].tolist()))
        canvas.target(row, x + 4, y + 4)
        if row == view.focus:
            canvas.circle(x + 4.5, y + 4, 7, INK, outline=1)
