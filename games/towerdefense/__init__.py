"""Tower defense: you hold the tower, and the enemy squads learn how to hit it."""

from .rules import TowerDefense
from .scene import TowerDefenseScene

__all__ = ["TowerDefense", "TowerDefenseScene"]
