"""One environment, held to Gymnasium's contract and given its own share of global randomness."""

import inspect
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.errors import GameError


class GlobalGenerator(NamedTuple):
    """A source of randomness that a task may draw on in place of its own `np_random`."""

    seed: Callable[[int], object]
    get_state: Callable[[], Any]
    set_state: Callable[[Any], object]
    draw: Callable[[], float]


GLOBAL_GENERATORS = (
    GlobalGenerator(random.seed, random.getstate, random.setstate, random.random),
    GlobalGenerator(np.random.seed, np.random.get_state, np.random.set_state, np.random.random),
)


@contextmanager
def borrowed(generators: Sequence[GlobalGenerator]) -> Iterator[None]:
    """Afterwards, the rest of the program finds them as it left them."""
    states = [generator.get_state() for generator in generators]
    try:
        yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.set_state(state)


class Play:
    """Use it inside `borrowed(generators)`. Plays then cannot change each other's luck."""

    def __init__(
        self, make: Callable[[], Any], seed: int, generators: Sequence[GlobalGenerator] = ()
    ) -> None:
        for generator in generators:
            generator.seed(seed % 2**32)
        self.env = make()
        self._name = self.env.spec.id
        self._shape = self.env.observation_space.shape
        self.first_observation = self.reset(seed)
        self._luck = {generator: generator.get_state() for generator in generators}

    def reset(self, seed: int | None = None) -> Floats:
        try:
            result = self.env.reset(seed=seed)
        except TypeError:
            self._check_reset_arguments()
            raise
        # The old API gave the observation alone, which may itself be a pair of numbers.
        if not isinstance(result, tuple | list) or len(result) != 2 or np.isscalar(result[1]):
            raise GameError(f"{self._name}: reset must return (observation, info).")
        return self._observation(result[0], "reset")

    def step(self, action: int) -> tuple[Floats, float, bool, bool]:
        """The observation, the reward, and whether it terminated or was truncated."""
        for generator, state in self._luck.items():
            generator.set_state(state)
        result = self.env.step(action)
        for generator in self._luck:
            self._luck[generator] = generator.get_state()
        if not isinstance(result, tuple | list) or len(result) != 5:
            raise GameError(
                f"{self._name}: step must return five values: "
                "(observation, reward, terminated, truncated, info)."
            )
        observation, reward, terminated, truncated, _ = result
        observation = self._observation(observation, "step")
        return observation, self._reward(reward), bool(terminated), bool(truncated)

    def _check_reset_arguments(self) -> None:
        try:
            inspect.signature(self.env.unwrapped.reset).bind(seed=None, options=None)
        except TypeError:
            raise GameError(
                f"{self._name}: reset must take seed and options, and return (observation, info)."
            ) from None

    def _observation(self, value: Any, method: str) -> Floats:
        try:
            observation = np.array(value, float)
        except (TypeError, ValueError):
            raise GameError(
                f"{self._name}: {method} gave the observation {value!r:.40}, which is not an "
                "array of numbers."
            ) from None
        if observation.shape == self._shape:
            return observation
        if observation.size != self._shape[0]:
            raise GameError(
                f"{self._name}: {method} gave an observation of shape {observation.shape}, but "
                f"observation_space has the shape {self._shape}."
            )
        return observation.ravel()

    def _reward(self, value: Any) -> float:
        try:
            return value if type(value) is float else float(np.asarray(value).item())
        except (TypeError, ValueError):
            raise GameError(
                f"{self._name}: step gave the reward {value!r:.40}, which is not one number."
            ) from None
