"""The cliff walk: the smallest game in which to watch a table being learned."""

from .rules import Cliff
from .scene import CliffScene

__all__ = ["Cliff", "CliffScene"]
