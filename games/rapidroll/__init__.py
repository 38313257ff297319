"""Rapid Roll: steer a falling ball from one rising paddle to the next."""

from .rules import RapidRoll
from .scene import RapidRollScene

__all__ = ["RapidRoll", "RapidRollScene"]
