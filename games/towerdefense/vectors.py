"""A little geometry, on the x and y of a vector."""

import math


def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


def direction(x: float, y: float) -> tuple[float, float]:
    """The vector of length 1 that points the same way."""
    size = length(x, y)
    return x / size, y / size


def turned(x: float, y: float, angle: float) -> tuple[float, float]:
    """The vector, turned clockwise by this many radians."""
    cos, sin = math.cos(angle), math.sin(angle)
    return x * cos - y * sin, x * sin + y * cos


def clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
