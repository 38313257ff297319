"""Cars: race round a track that you have never seen, by a few rays and a speedometer."""

from .rules import Cars
from .scene import CarsScene

__all__ = ["Cars", "CarsScene"]
