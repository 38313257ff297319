"""NEAT: networks start with no hidden neurons and grow, while species shelter new structure."""

from .trainer import Neat

__all__ = ["Neat"]
