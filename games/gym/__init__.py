"""Any Gymnasium task with a flat Box observation and discrete actions, as `gym:TASK`."""

from .rules import GymGame
from .scene import GymScene

__all__ = ["GymGame", "GymScene"]
