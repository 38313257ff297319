"""Deep Q-learning: Q-learning with a network in the place of the table."""

from .trainer import Dqn

__all__ = ["Dqn"]
