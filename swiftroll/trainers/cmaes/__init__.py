"""CMA-ES: draw networks from a Gaussian, then move and reshape it towards the better ones."""

from .trainer import Cmaes, CmaesOptions

__all__ = ["Cmaes", "CmaesOptions"]
