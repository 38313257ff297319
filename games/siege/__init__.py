"""Siege: endless waves of squads that adapt to how you shoot."""

from .rules import Siege
from .scene import SiegeScene

__all__ = ["Siege", "SiegeScene"]
