"""CMA-ES as a trainer: each player's weights are a sample of one Gaussian."""

from collections.abc import Sequence
from dataclasses import fields
from statistics import fmean
from typing import Literal

import numpy as np

from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.network import Networks
from swiftroll.engine.playing.blas import one_thread
from swiftroll.engine.policy import Policy
from swiftroll.engine.settings import Settings, setting
from swiftroll.engine.teaching import Cloud
from swiftroll.engine.trainer import Task, Trainer
from swiftroll.errors import SettingError

from .gaussian import Gaussian
from .teaching import Trail

MIN_POPULATION = 4
"""With fewer, one player alone would be selected."""
QUICK_FULL, MAX_FULL = 4_000_000, 25_000_000
"""The full update takes population × weights² multiplications."""
MAX_FULL_WEIGHTS = 1000
SPREAD = (1e-7, 1e4)
"""Once the players differ by less or more than this, the search has broken down."""
LEAST_GAIN = 0.03
"""Of all that a search has gained so far."""


class CmaesOptions(Settings):
    step_size: float = setting(
        1.0,
        "The first generation's standard deviation around weights of zero, or a champion's, as a "
        "multiple of network.init_scale. From then on CMA-ES adapts it.",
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
    patience: int = setting(
        0,
        "Start the search afresh once this many generations have done no better than as many "
        "before them: it has settled on a hill that may not be the highest. 0 is never.",
        0,
        10_000,
        slider=(0, 200),
    )


def has_stalled(means: Sequence[float], patience: int) -> bool:
    """Each generation meets other courses, so whole stretches of them are compared."""
    if not patience or len(means) < 2 * patience:
        return False
    before, latest = fmean(means[-2 * patience : -patience]), fmean(means[-patience:])
    return latest - before <= LEAST_GAIN * abs(latest - means[0])


class Cmaes(Trainer):
    title = "CMA-ES"
    Options = CmaesOptions
    settings: CmaesOptions
    resizable = False

    def __init__(self, settings: CmaesOptions, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        self.gaussian = self._start(np.zeros(task.architecture.weight_count))
        self.noise: Floats = np.empty(0)
        """What the generation in play was made from: (players, weights)."""
        self.means: list[float] = []
        """Each generation's mean fitness, since the search last began."""
        self.trail = Trail()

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

    @classmethod
    def idle_settings(cls, settings: CmaesOptions, task: Task) -> set[str]:
        return {"network.init"}

    def _start(self, mean: Floats) -> Gaussian:
        """A round Gaussian about these weights, with the first generation's step size."""
        wanted = self.settings.covariance
        full = _fits(self.task, QUICK_FULL) if wanted == "auto" else wanted == "full"
        sigma = self.settings.step_size * self.task.network.init_scale
        return Gaussian.around(mean, sigma, full=full)

    @classmethod
    def settings_to_start_from(cls, policy: Policy) -> Data:
        """The usual first step would scatter what it has learned."""
        return {"step_size": 0.2}

    def start_from(self, policy: Policy) -> None:
        self.gaussian = self._start(self.task.weights_of(policy).astype(float))

    def propose(self) -> Networks:
        # numpy promises that this generator's stream never changes, so stored runs replay.
        stream = np.random.RandomState(int(self.rng.integers(2**32)))
        self.noise = stream.standard_normal((self.task.population, len(self.gaussian.mean)))
        weights = np.empty(self.noise.shape, np.float32)
        with one_thread():
            for player, noise in enumerate(self.noise):
                weights[player] = self.gaussian.sample(noise)
        self.trail.drawn(self.gaussian, weights)
        return Networks(self.task.architecture, weights)

    def last_breeding(self) -> Cloud | None:
        return self.trail.cloud()

    def learn(self, fitness: Floats) -> None:
        self.trail.judged(fitness)
        with one_thread():
            gaussian = self.gaussian.updated(self.noise, fitness)
        spread, self.noise = gaussian.spread, np.empty(0)
        if not (SPREAD[0] < spread.min() and spread.max() < SPREAD[1]):
            gaussian = self._start(gaussian.mean.clip(-SPREAD[1], SPREAD[1]))
        self.means.append(float(fitness.mean()))
        if has_stalled(self.means, self.settings.patience):
            gaussian, self.means = self._start(np.zeros_like(gaussian.mean)), []
        self.gaussian = gaussian
        if self.log:
            self.log(f"step size {gaussian.sigma:.3g}, spread of weights {spread.mean():.3g}")

    def challengers(self, played: Policy, ranking: Ints) -> tuple[Policy, Ints]:
        """The Gaussian's mean, which has no noise and often beats every player, then the best."""
        assert isinstance(played, Networks)
        weights = np.vstack([self.gaussian.mean, played.weights[ranking[:-1]]])
        return Networks(self.task.architecture, weights), np.append(ranking[0], ranking[:-1])

    def state(self) -> Data:
        return self._gaussian_state() | {"means": np.array(self.means)}

    def _gaussian_state(self) -> Data:
        return {part.name: np.array(getattr(self.gaussian, part.name)) for part in fields(Gaussian)}

    def restore(self, state: Data) -> None:
        parts: Data = {}
        for name, fresh in self._gaussian_state().items():
            value = np.array(state[name], fresh.dtype).reshape(fresh.shape)
            if not np.isfinite(value).all():
                raise ValueError(f"{name} holds a value that is not a finite number")
            parts[name] = value if value.ndim else value.item()
        self.gaussian = Gaussian(**parts)
        self.means = np.array(state.get("means", []), float).tolist()


def _fits(task: Task, limit: int) -> bool:
    """Whether a full covariance can be updated within `limit` multiplications."""
    weights = task.architecture.weight_count
    return weights <= MAX_FULL_WEIGHTS and task.population * weights**2 <= limit
