"""Lays out a track's centre line, at random or from a drawing. A loop is an array of (x, y)."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Loop = NDArray[np.float64]

WIDTH, HEIGHT = 1000, 950
TOP_LEFT, BOTTOM_RIGHT = (60, 125), (WIDTH - 60, HEIGHT - 60)
"""The centre line stays between these, which leaves room for the road and the dashboard."""
SPACING = 16
"""From one point of the centre line to the next."""
ROAD_WIDTH = 68
CLEARANCE = 96
"""The least distance between the middles of two stretches of road."""
TIGHTEST_RADIUS = 50
SHORTEST, LONGEST = 800, 8000
TOO_SMALL = "That loop is too small or too thin to drive. Make it larger."
TOO_LONG = "That line is too long to fit as a road. Make one simple loop."


class BadTrack(ValueError):
    """Why a loop cannot be driven, in words for whoever drew it."""


def random_loop(rng: np.random.Generator) -> Loop:
    """A round trip through some random places. Nearly every try can be driven."""
    while True:
        corners = untangled(random_places(rng))
        try:
            return starting_on_a_straight(drivable(with_corners_cut(corners, rng)))
        except BadTrack:
            continue


def random_places(rng: np.random.Generator) -> list[Point]:
    """Near some of the crossings of a grid, which keeps them apart."""
    lines = int(rng.integers(4, 6))
    grid = list(itertools.product(range(lines), repeat=2))
    crossings = rng.permutation(grid)[: rng.integers(3 * lines - 1, 4 * lines + 1)]
    shares = (crossings + rng.uniform(0, 0.4, crossings.shape)) / (lines - 0.6)
    return points_of(TOP_LEFT + shares * np.subtract(BOTTOM_RIGHT, TOP_LEFT))


def untangled(trip: list[Point]) -> list[Point]:
    """Reverse any part of the trip whose reversal shortens it (2-opt). That undoes crossings."""
    improved = True
    while improved:
        improved = False
        for i, j in itertools.combinations(range(len(trip)), 2):
            a, b, c, d = trip[i - 1], trip[i], trip[j - 1], trip[j]
            if math.dist(a, c) + math.dist(b, d) < math.dist(a, b) + math.dist(c, d) - 1:
                trip[i:j], improved = trip[i:j][::-1], True
    return trip


def with_corners_cut(corners: list[Point], rng: np.random.Generator) -> Loop:
    """Each corner becomes a curve of its own size: some are hairpins, and some are sweepers."""
    corner, size = np.array(corners), rng.uniform(0.15, 0.5, (len(corners), 1))
    way_in, way_out = size * (neighbour(corner, -1) - corner), size * (neighbour(corner) - corner)
    curves = [corner + (1 - t) ** 2 * way_in + t**2 * way_out for t in np.linspace(0, 1, 7)]
    return np.stack(curves, axis=1).reshape(-1, 2)


def starting_on_a_straight(loop: Loop) -> Loop:
    chords = distances(neighbour(loop, -3), neighbour(loop, 12))
    return neighbour(loop, int(chords.argmax()))


def closed(stroke: Sequence[Point]) -> Loop:
    """A stroke of the mouse as a loop, without the ends that overshoot where they meet."""
    points = np.array(stroke, float).reshape(-1, 2)
    if not SHORTEST <= length_of(points) <= 2 * LONGEST:
        raise BadTrack(TOO_SMALL if length_of(points) < SHORTEST else TOO_LONG)
    gap = math.dist(points[0], points[-1])
    if gap > length_of(points) / 4:
        raise BadTrack("That is not a loop. End near where you began.")
    points = evenly_spaced(points)
    points = points[: len(points) - int(gap / SPACING)]  # What was drawn, without the way back.
    ends = len(points) // 5
    gaps = distances(points[:ends, None], points[::-1][:ends])
    first, from_last = np.unravel_index(gaps.argmin(), gaps.shape)
    return points[first : len(points) - from_last] if gaps.min() < ROAD_WIDTH / 2 else points


def drivable(points: Loop) -> Loop:
    """The loop with even spacing, on the field, and its sharp corners eased. Raises BadTrack."""
    loop = points.clip(TOP_LEFT, BOTTOM_RIGHT)
    if length_of(loop) > LONGEST:
        raise BadTrack(TOO_LONG)
    for _ in range(400):
        if length_of(loop) < SHORTEST:
            raise BadTrack(TOO_SMALL)
        loop = evenly_spaced(loop)
        # On a circle, the middle of a point's two neighbours is spacing² / (2 × radius) from it.
        middle = (neighbour(loop, -1) + neighbour(loop)) / 2
        sharp = distances(loop, middle) > (length_of(loop) / len(loop)) ** 2 / (2 * TIGHTEST_RADIUS)
        if not sharp.any():
            break
        eased = sharp | neighbour(sharp) | neighbour(sharp, -1)
        loop[eased] += 0.7 * (middle - loop)[eased]
    if sharp.any() or touches_itself(loop):
        raise BadTrack("The road would cross or touch itself. Leave more room between its parts.")
    return loop


def touches_itself(loop: Loop) -> bool:
    """Whether two points are close, though more than a hairpin's length apart along the road."""
    first, second = np.nonzero(distances(loop[:, None], loop) < CLEARANCE)
    along = np.minimum((first - second) % len(loop), (second - first) % len(loop))
    return bool(along.max() * SPACING > math.pi * TIGHTEST_RADIUS)


def evenly_spaced(loop: Loop) -> Loop:
    ring = np.vstack([loop, loop[:1]])
    along = np.append(0, distances(ring[:-1], ring[1:]).cumsum())
    wanted = np.linspace(0, along[-1], round(along[-1] / SPACING), endpoint=False)
    return np.column_stack([np.interp(wanted, along, values) for values in ring.T])


def beside(loop: Loop, offset: float) -> Loop:
    """The loop that runs this far to the driver's right, or to the left if it is negative."""
    ahead = neighbour(loop) - neighbour(loop, -1)
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
    to_the_right: Loop = np.column_stack([-ahead[:, 1], ahead[:, 0]])
    return loop + offset * to_the_right


def neighbour(loop: NDArray[Any], steps: int = 1) -> NDArray[Any]:
    """For each point, the one that is this many further on."""
    return np.concatenate([loop[steps:], loop[:steps]])


def distances(these: Loop, those: Loop) -> NDArray[np.float64]:
    across, down = these[..., 0] - those[..., 0], these[..., 1] - those[..., 1]
    return np.sqrt(across * across + down * down)


def points_of(loop: Loop) -> list[Point]:
    return [(x, y) for x, y in loop.tolist()]


def length_of(loop: Loop) -> float:
    return float(distances(loop, neighbour(loop)).sum())
