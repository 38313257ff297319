"""A track is a ring of gates, like a slalom's. Section n is the road from gate n to gate n + 1."""

from functools import lru_cache
from typing import Self

import numpy as np

from .layout import ROAD_WIDTH, Loop, Point, beside, drivable, points_of, random_loop


def side(start: Point, end: Point, point: Point) -> float:
    """Above 0 if the point is to the right of the line from start to end, and below 0 if left.

    It is the cross product, so it grows in step with the distance from that line.
    """
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


class Track:
    """Gates are counted on past the finish line, and below 0 behind the start."""

    def __init__(self, centre: Loop) -> None:
        self.centre = centre
        self.gates = len(centre)
        # Each gate's two posts, for two laps, so that looking ahead never runs off the end.
        self.left = 2 * points_of(beside(centre, -ROAD_WIDTH / 2))
        self.right = 2 * points_of(beside(centre, ROAD_WIDTH / 2))

    def __deepcopy__(self, memo: object) -> Self:
        return self  # It never changes, so copies of a play can share it.

    def past(self, gate: int, point: Point) -> float:
        """Above 0 if the point is beyond this gate, and below 0 if it is before it."""
        gate %= self.gates
        return side(self.right[gate], self.left[gate], point)

    def section_of(self, point: Point, section: int) -> int:
        """The section of a point that was in `section` a moment ago."""
        while self.past(section + 1, point) >= 0:
            section += 1
        while self.past(section, point) < 0:
            section -= 1
        return section

    def laps_to(self, point: Point, section: int) -> float:
        """How far round the point is, from the start line."""
        behind, ahead = self.past(section, point), -self.past(section + 1, point)
        return (section + behind / (behind + ahead)) / self.gates

    def is_on_road(self, point: Point, section: int) -> bool:
        section %= self.gates
        from_left = side(self.left[section], self.left[section + 1], point)
        from_right = side(self.right[section], self.right[section + 1], point)
        return from_left > 0 > from_right

    def clear_share(self, eye: Point, tip: Point, section: int) -> float:
        """How much of the ray from eye to tip comes before the road's edge, from 0 to 1."""
        section %= self.gates
        # Follow the ray through each gate that has a post on either side of it: on, or else back.
        while side(eye, tip, self.left[section + 1]) < 0 < side(eye, tip, self.right[section + 1]):
            section += 1
        while side(eye, tip, self.right[section]) < 0 < side(eye, tip, self.left[section]):
            section -= 1

        # It leaves this section by no gate, so it leaves by one of the two edges.
        start, end = self.left[section], self.left[section + 1]
        if not side(eye, tip, start) <= 0 <= side(eye, tip, end):
            start, end = self.right[section], self.right[section + 1]
        near, far = side(start, end, eye), side(start, end, tip)
        return near / (near - far) if near * far < 0 else 1.0


# Every player on a course asks for the same track, so the latest are remembered.


@lru_cache(maxsize=64)
def random_track(seed: int) -> Track:
    return Track(random_loop(np.random.default_rng(seed)))


@lru_cache(maxsize=8)
def drawn_track(numbers: tuple[int, ...]) -> Track:
    """From x, y, x, y and so on. Raises BadTrack."""
    return Track(drivable(np.array(numbers, float).reshape(-1, 2)))
