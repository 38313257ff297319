"""CMA-ES: draw networks from a Gaussian, then move and reshape it towards the better ones.

The update is the `cmaes` library's. This file gives it networks, and keeps its state as data.
"""

from functools import cache
from typing import Any, Literal

import numpy as np

from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.network import Networks
from swiftroll.engine.policy import Policy
from swiftroll.engine.settings import Settings, setting
from swiftroll.engine.trainer import Task, Trainer
from swiftroll.errors import SettingError

MIN_POPULATION = 4
"""With fewer, one player alone would be selected, and the library divides by zero."""
QUICK_FULL, MAX_FULL = 4_000_000, 25_000_000
"""The library's full update makes arrays of population × weights² numbers."""
MAX_FULL_WEIGHTS = 1000
SPREAD = (1e-7, 1e4)
"""Once the players differ by less or more than this, the search has broken down."""
LEARNED = ("mean", "sigma", "C", "p_sigma", "pc", "g")
"""All that the library's update changes and reads again, by its own names less an underscore."""


class CmaesOptions(Settings):
    step_size: float = setting(
        1.0,
        "The first generation's standard deviation around weights of zero, as a multiple of "
        "network.init_scale. From then on CMA-ES adapts it.",
        0.01,
        10,
        slider=(0.1, 3),
        restart=True,
    )
    covariance: Literal["auto", "full", "diagonal"] = setting(
        "auto",
        "full: learn how weights should vary together, at a cost that grows with the square of "
        "their number. diagonal: learn only how far each should vary. auto: full if that is quick.",
        restart=True,
    )


class Cmaes(Trainer):
    title = "CMA-ES"
    Options = CmaesOptions
    settings: CmaesOptions
    resizable = False

    def __init__(self, settings: CmaesOptions, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        self.search = self._start(np.zeros(task.architecture.weight_count))
        self.samples: Floats = np.empty((0, self.search.dim))

    @classmethod
    def check(cls, settings: CmaesOptions, task: Task) -> None:
        if task.population < MIN_POPULATION:
            raise SettingError(
                "population",
                f"population is {task.population}, and cmaes needs at least {MIN_POPULATION}, "
                "because it learns from the better half.",
            )
        if settings.covariance == "full" and not _fits(task, MAX_FULL):
            raise SettingError(
                "cmaes.covariance",
                f"cmaes.covariance cannot be full for {task.architecture.weight_count:,} weights "
                f"and a population of {task.population:,}. The limits are {MAX_FULL_WEIGHTS:,} "
                f"weights, and {MAX_FULL:,} for population × weights². Use diagonal, or lower "
                "network.hidden or population.",
            )

    def _start(self, mean: Floats) -> Any:
        from cmaes import CMA, SepCMA

        wanted = self.settings.covariance
        full = _fits(self.task, QUICK_FULL) if wanted == "auto" else wanted == "full"
        kind = CMA if full else SepCMA
        sigma = self.settings.step_size * self.task.network.init_scale
        search = kind(mean, sigma, population_size=self.task.population)
        # SepCMA leaves this rate uncapped, and in a large population variances turn negative.
        search._cmu = min(search._cmu, 1 - search._c1 - 1e-8)
        return search

    def propose(self) -> Networks:
        self.search.reseed_rng(int(self.rng.integers(2**32)))
        with _one_thread():
            self.samples = np.array([self.search.ask() for _ in range(self.task.population)])
        return Networks(self.task.architecture, self.samples)

    def learn(self, scores: Floats) -> None:
        spread = self.samples.std(axis=0)
        if SPREAD[0] < spread.min() and spread.max() < SPREAD[1]:
            with _one_thread():
                # The library minimises.
                self.search.tell(list(zip(self.samples, (-scores).tolist(), strict=True)))
        else:
            self.search = self._start(self.search.mean.clip(-SPREAD[1], SPREAD[1]))
        if self.log:
            self.log(f"step size {self.search._sigma:.3g}, spread of weights {spread.mean():.3g}")

    def challengers(self, played: Policy, ranking: Ints) -> tuple[Policy, Ints]:
        """The Gaussian's centre has no noise added, so it often beats every player."""
        weights = np.vstack([self.search.mean, self.samples[ranking[:-1]]])
        return Networks(self.task.architecture, weights), np.append(ranking[0], ranking[:-1])

    def state(self) -> Data:
        return {name: np.array(getattr(self.search, f"_{name}")) for name in LEARNED}

    def restore(self, state: Data) -> None:
        for name, fresh in self.state().items():
            value = np.array(state[name], fresh.dtype).reshape(fresh.shape)
            if not np.isfinite(value).all():
                raise ValueError(f"{name} holds a value that is not a finite number")
            setattr(self.search, f"_{name}", value if value.ndim else value.item())


def _fits(task: Task, limit: int) -> bool:
    weights = task.architecture.weight_count
    return weights <= MAX_FULL_WEIGHTS and task.population * weights**2 <= limit


def _one_thread() -> Any:
    """BLAS rounds differently with each number of threads, and a run must not depend on that."""
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
