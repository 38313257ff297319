"""The cars as sprites, and the land that a track runs through."""

import math
from functools import cache

import numpy as np

from swiftroll import Canvas
from swiftroll.engine.scene import INK, RED, Colour, Sprite

from .layout import HEIGHT, ROAD_WIDTH, WIDTH, Loop, beside, distances, neighbour, points_of

POSES = 72
"""The directions that a car can be drawn in."""
SPRITE_SIZE = 34
EDGE = ROAD_WIDTH / 2
GRASS, MOWN, GRAVEL = (30, 62, 53), (33, 68, 57), (104, 98, 82)
ASPHALT, PAINT, BARRIER = (52, 57, 72), (92, 100, 120), (150, 162, 184)
SHADOW, WATER, SHORE = (21, 45, 41), (38, 88, 122), (52, 108, 132)
LEAVES = ((40, 96, 70), (48, 108, 72), (36, 88, 76), (78, 112, 62))

# Rounded boxes, from the ground up: centre x and y, half length and width, corner radius, and
# lightness. The nose points along x, each is mirrored across it, and a player's colour tints all.
CAR = (
    (-7.5, 6.2, 3.2, 1.9, 1.0, 0.10),  # Tyres
    (7.0, 5.8, 2.6, 1.6, 1.0, 0.10),
    (12.3, 0.0, 1.3, 6.6, 0.6, 0.80),  # Front wing
    (5.0, 0.0, 9.0, 2.5, 2.4, 1.00),  # Nose
    (-3.5, 0.0, 7.5, 4.9, 3.6, 1.00),  # Body
    (-12.2, 0.0, 1.7, 6.2, 0.6, 0.80),  # Rear wing
    (-0.5, 0.0, 3.4, 2.1, 2.0, 0.14),  # Cockpit
    (-1.4, 0.0, 1.3, 1.3, 1.3, 0.95),  # Helmet
)


@cache
def car_sprites() -> list[Sprite]:
    return [_car(math.tau * pose / POSES) for pose in range(POSES)]


def _car(heading: float) -> Sprite:
    y, x = np.mgrid[:SPRITE_SIZE, :SPRITE_SIZE] - (SPRITE_SIZE - 1) / 2
    along = x * math.cos(heading) + y * math.sin(heading)
    across = abs(y * math.cos(heading) - x * math.sin(heading))
    light, cover = np.zeros_like(x), np.zeros_like(x)
    for middle_x, middle_y, length, width, radius, lightness in CAR:
        beyond = abs(along - middle_x) - length + radius, abs(across - middle_y) - width + radius
        outside = np.hypot(*np.maximum(beyond, 0)) - radius
        part = np.clip(0.5 - outside, 0, 1)
        light, cover = light + part * (lightness - light), cover + part * (1 - cover)
    grey = light / np.maximum(cover, 1e-6)
    return Sprite((255 * np.dstack([grey, grey, grey, cover])).astype(np.uint8))


def paint_circuit(canvas: Canvas, centre: Loop) -> None:
    """All that stands still. Its scenery comes from the track's shape, so it never changes."""
    paint_grass(canvas)
    _scenery(canvas, centre)
    _band(canvas, centre + 3, EDGE + 14, SHADOW)
    _band(canvas, centre, EDGE + 13, BARRIER)
    _band(canvas, centre, EDGE + 10.5, GRAVEL)
    _kerbs(canvas, centre)
    _band(canvas, centre, EDGE + 1, INK)
    _band(canvas, centre, EDGE - 1, ASPHALT)
    middle = points_of(centre)
    for gate in range(3, len(middle) - 2, 3):
        canvas.line(middle[gate], middle[gate + 1], PAINT, 2)
    _start_line(canvas, centre)


def paint_grass(canvas: Canvas) -> None:
    canvas.fill(GRASS)
    for x in range(0, WIDTH, 100):
        canvas.rect(x, 0, 50, HEIGHT, MOWN)


def _band(canvas: Canvas, centre: Loop, reach: float, colour: Colour) -> None:
    left, right = points_of(beside(centre, -reach)), points_of(beside(centre, reach))
    canvas.polygon([*left, left[0], right[0], *right[::-1]], colour)


def _kerbs(canvas: Canvas, centre: Loop) -> None:
    """Red and white, on both sides of each tight bend."""
    bend = distances(centre, (neighbour(centre, -2) + neighbour(centre, 2)) / 2)
    left, right = points_of(beside(centre, -EDGE - 8)), points_of(beside(centre, EDGE + 8))
    for gate in np.flatnonzero(bend + np.roll(bend, 1) > 7).tolist():
        corners = [left[gate - 1], left[gate], right[gate], right[gate - 1]]
        canvas.polygon(corners, RED if gate % 2 else INK)


def _start_line(canvas: Canvas, centre: Loop) -> None:
    across = beside(centre, 1)[0] - centre[0]
    axes = np.array([(across[1], -across[0]), across])

    def patch(corners: Loop, colour: Colour) -> None:
        canvas.polygon(points_of(centre[0] + corners @ axes), colour)

    square, size = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]), ROAD_WIDTH / 10
    for row in range(2):
        for column in range(-5, 5):
            if (row + column) % 2:
                patch(size * (square + np.array([row, column])), INK)
    patch(np.array([(24.0, -11), (36, 0), (24, 11), (28, 0)]), BARRIER)


def _scenery(canvas: Canvas, centre: Loop) -> None:
    """A pond where there is most room, and clumps of trees."""
    rng = np.random.default_rng(int(centre.sum()))
    clumps = rng.uniform(0, (WIDTH, HEIGHT), (46, 1, 2))
    spots = (clumps + rng.normal(0, 30, (46, 6, 2))).reshape(-1, 2)
    room = distances(spots[:, None], centre[::2]).min(axis=1) - EDGE - 16
    from_border = np.minimum(spots - (0, 70), (WIDTH, HEIGHT) - spots).min(axis=1)
    pond_room = np.minimum(room, from_border)
    pond, size = spots[pond_room.argmax()], min(0.7 * pond_room.max(), 75)
    if size > 25:
        turn = np.linspace(0, math.tau, 48, endpoint=False)[:, None]
        wobble = 1 + 0.16 * np.sin(turn * (2, 3) + rng.uniform(0, 6, 2)).sum(axis=1, keepdims=True)
        outline = wobble * np.hstack([np.cos(turn), np.sin(turn)])
        canvas.polygon(points_of(pond + size * outline), SHORE)
        canvas.polygon(points_of(pond + (size - 5) * outline), WATER)
        room = np.minimum(room, distances(spots, pond) - 1.3 * size)
    for index, (x, y) in enumerate(spots[room > 18].tolist()):
        _tree(canvas, x, y, 10 + 2 * (index % 5), LEAVES[index % len(LEAVES)])


def _tree(canvas: Canvas, x: float, y: float, radius: float, leaves: Colour) -> None:
    canvas.circle(x + 4, y + 5, radius, SHADOW)
    canvas.circle(x, y, radius, leaves)
    canvas.circle(x - radius / 4, y - radius / 4, radius * 0.55, (170, 220, 140), alpha=0.14)
