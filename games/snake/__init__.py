"""Snake: eat apples and grow, without biting a wall or yourself."""

from .rules import Snake
from .scene import SnakeScene

__all__ = ["Snake", "SnakeScene"]
