"""Any Gymnasium task, as `gym:TASK`."""

from .game import GymGame
from .scene import GymScene

__all__ = ["GymGame", "GymScene"]
