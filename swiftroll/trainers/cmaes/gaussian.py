"""The Gaussian that CMA-ES searches with, and its update. The symbols are the literature's.

A sample is `mean + sigma * step`, where a step is standard normal noise shaped by the covariance.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from swiftroll.engine.arrays import Floats

TINY = 1e-8


class Rates(NamedTuple):
    """How much each rank counts, and how fast each part of the Gaussian learns."""

    weights: Floats
    """By rank, best first. The positive ones sum to 1. Negative ones push away from the worst."""
    mu_eff: float
    """How many equal parents those weights are worth."""
    c_sigma: float
    c_c: float
    c_1: float
    c_mu: float


@dataclass(frozen=True)
class Gaussian:
    mean: Floats
    sigma: float
    """The step size."""
    C: Floats
    """The covariance: a matrix, or only its diagonal."""
    p_sigma: Floats
    pc: Floats
    """This and `p_sigma` are evolution paths: fading sums of the mean's recent moves."""
    g: int
    """Updates so far."""

    @classmethod
    def around(cls, mean: Floats, sigma: float, *, full: bool) -> Self:
        n = len(mean)
        return cls(mean, sigma, np.eye(n) if full else np.ones(n), np.zeros(n), np.zeros(n), 0)

    @property
    def full(self) -> bool:
        return self.C.ndim == 2

    @property
    def spread(self) -> Floats:
        """Each weight's standard deviation."""
        spread: Floats = self.sigma * np.sqrt(abs(self.C.diagonal() if self.full else self.C))
        return spread

    @cached_property
    def _axes(self) -> tuple[Floats, Floats | None]:
        """The lengths of the Gaussian's axes, and their directions if it is full."""
        variances, directions = np.linalg.eigh(self.C) if self.full else (self.C, None)
        return np.sqrt(np.where(variances > 0, variances, TINY)), directions

    def _rotate(self, vectors: Floats) -> Floats:
        directions = self._axes[1]
        return vectors if directions is None else vectors @ directions.T

    def step(self, noise: Floats) -> Floats:
        """Standard normal noise, (..., weights), stretched and rotated to have the covariance C."""
        return self._rotate(noise * self._axes[0])

    def sample(self, noise: Floats) -> Floats:
        """The network weights that this noise stands for."""
        return self.mean + self.sigma * self.step(noise)

    def updated(self, noise: Floats, fitness: Floats) -> Self:
        """The next Gaussian, from the samples' (players, weights) noise and their fitness."""
        n = len(self.mean)
        rates = (full_rates if self.full else diagonal_rates)(n, len(fitness))
        weights, mu_eff, c_sigma, c_c, c_1, c_mu = rates
        ranked = noise[np.argsort(-fitness, kind="stable")[: len(weights)]]

        # The mean moves to a weighted mean of the better half.
        best_noise = np.maximum(weights, 0) @ ranked
        move = self.step(best_noise)

        # Moves that keep to one direction make a long path, and the step size grows.
        p_sigma = _cumulate(self.p_sigma, self._rotate(best_noise), c_sigma, mu_eff)
        length = float(np.linalg.norm(p_sigma))
        length_by_chance = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n**2))
        damping = 1 + 2 * max(0, math.sqrt((mu_eff - 1) / (n + 1)) - 1) + c_sigma
        sigma = self.sigma * math.exp(c_sigma / damping * (length / length_by_chance - 1))

        # While the step size is far too small, the covariance must not stretch in its place.
        warmed_up = math.sqrt(1 - (1 - c_sigma) ** (2 * (self.g + 2)))
        steady = length / warmed_up < (1.4 + 2 / (n + 1)) * length_by_chance
        pc = _cumulate(self.pc, move * steady, c_c, mu_eff)

        # The covariance stretches along the path, and along this generation's best steps.
        kept = 1 - c_1 - c_mu * weights.sum() + (0 if steady else c_1 * c_c * (2 - c_c))
        if self.full:
            # A long bad step would otherwise shrink its direction to nothing.
            capped = np.where(weights < 0, weights * n / ((ranked**2).sum(axis=1) + TINY), weights)
            steps = self.step(ranked)
            along_path, along_steps = np.outer(pc, pc), (steps.T * capped) @ steps
        else:
            along_path, along_steps = pc**2, weights @ ranked**2 * self._axes[0] ** 2
        covariance = kept * self.C + c_1 * along_path + c_mu * along_steps
        return type(self)(self.mean + self.sigma * move, sigma, covariance, p_sigma, pc, self.g + 1)


def _cumulate(path: Floats, move: Floats, rate: float, mu_eff: float) -> Floats:
    """An evolution path after one more move. Older moves fade at `rate`."""
    return (1 - rate) * path + math.sqrt(rate * (2 - rate) * mu_eff) * move


def _effective_count(weights: Floats) -> float:
    """The variance effective selection mass: how many equal weights these are worth."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def full_rates(n: int, population: int) -> Rates:
    """The defaults of active CMA-ES, for `n` dimensions."""
    by_rank = math.log((population + 1) / 2) - np.log(np.arange(1, population + 1))
    better, worse = np.split(by_rank, [population // 2])
    mu_eff = _effective_count(better)
    c_1 = 2 / ((n + 1.3) ** 2 + mu_eff)
    c_mu = min(1 - c_1 - TINY, 2 * (mu_eff - 2 + 1 / mu_eff) / ((n + 2) ** 2 + mu_eff))
    mu_eff_worse = _effective_count(worse)
    push = min(1 + c_1 / c_mu, 1 + 2 * mu_eff_worse / (mu_eff + 2), (1 - c_1 - c_mu) / (n * c_mu))
    weights = np.concatenate([better / better.sum(), -push * worse / worse.sum()])
    c_sigma = (mu_eff + 2) / (n + mu_eff + 5)
    c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n)
    return Rates(weights, mu_eff, c_sigma, c_c, c_1, c_mu)


def diagonal_rates(n: int, population: int) -> Rates:
    """The defaults of separable CMA-ES. With less to learn, it may learn (n + 2) / 3 as fast."""
    parents = population // 2
    by_rank = math.log(parents + 1) - np.log(np.arange(1, parents + 1))
    mu_eff = _effective_count(by_rank)
    c_1 = 2 / ((n + 1.3) ** 2 + mu_eff)
    from_steps = min(1, (2 * mu_eff - 1) / ((n + 2) ** 2 + mu_eff))
    c_cov = 2 / (mu_eff * (n + math.sqrt(2)) ** 2) + (1 - 1 / mu_eff) * from_steps
    c_mu = min(1 - c_1 - TINY, c_cov * (n + 2) / 3)
    c_sigma = (mu_eff + 2) / (n + mu_eff + 3)
    return Rates(by_rank / by_rank.sum(), mu_eff, c_sigma, 4 / (n + 4), c_1, c_mu)
