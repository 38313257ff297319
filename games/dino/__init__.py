"""Dino: Chrome's offline game. Jump the cacti, and duck or jump the pterodactyls."""

from .browser import browser_script
from .rules import Dino
from .scene import DinoScene

__all__ = ["Dino", "DinoScene", "browser_script"]
