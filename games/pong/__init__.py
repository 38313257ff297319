"""Pong: the smallest game in which a population plays against itself."""

from .rules import Pong

__all__ = ["Pong"]
