"""One environment, held to Gymnasium's contract and given its own share of global randomness."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.errors import GameError

from .luck import GlobalGenerator
from .maker import PICTURE, Maker
from .observations import Observations


@dataclass
class Recipe:
    """How to start a play of a task."""

    name: str
    maker: Maker
    observations: Observations
    generators: Sequence[GlobalGenerator] = ()
    """The global ones that it draws on."""
    short_seeds: bool = False
    """It hands its seed to something that takes only 32 bits."""
    drops_seed: bool = False
    """Its `reset` forgets to pass the seed on to Gymnasium."""


class Play:
    """Use it inside a `Shield`. Plays then cannot change each other's luck."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.recipe, self.first_seed = recipe, seed
        self._seed_generators(seed)
        self.env = recipe.maker.make()
        self.was_shown = False
        self.first_state: bytes | None = None
        """Kept here by the pool, which compares it with a later one."""
        try:
            self._begin(seed)
        except BaseException:
            self.env.close()
            raise

    def restart(self, seed: int) -> None:
        self._seed_generators(seed)
        self._begin(seed)

    def _seed_generators(self, seed: int) -> None:
        for generator in self.recipe.generators:
            generator.seed(seed % 2**32)

    def _begin(self, seed: int) -> None:
        seed = seed % 2**31 if self.recipe.short_seeds and seed >= 2**32 else seed
        if self.recipe.drops_seed:
            self.env.unwrapped.np_random = np.random.default_rng(seed)
        self.first_observation = self.reset(seed)
        self._luck = {generator: generator.get_state() for generator in self.recipe.generators}

    def reset(self, seed: int | None = None) -> Floats:
        try:
            result = self.env.reset(seed=seed)
        except TypeError:
            self._check_reset_arguments()
            raise
        # The old API gave the observation alone, which may itself be a pair.
        is_pair = isinstance(result, tuple | list) and len(result) == 2
        if not is_pair or np.isscalar(result[1]) or isinstance(result[1], np.ndarray):
            raise GameError(f"{self.recipe.name}: reset must return (observation, info).")
        return self._observation(result[0], "reset")

    def step(self, action: Any) -> tuple[Floats, float, bool, bool]:
        """The flattened observation, the reward, and whether it terminated or was truncated."""
        for generator, state in self._luck.items():
            generator.set_state(state)
        try:
            result = self.env.step(action)
        except ValueError as error:
            if "values to unpack (expected 5" not in str(error):
                raise
            result = None  # A wrapper has tripped over the old API before we could see it.
        for generator in self._luck:
            self._luck[generator] = generator.get_state()
        if not isinstance(result, tuple | list) or len(result) != 5:
            raise GameError(
                f"{self.recipe.name}: step must return five values: "
                "(observation, reward, terminated, truncated, info)."
            )
        observation, reward, terminated, truncated, _ = result
        observation = self._observation(observation, "step")
        return observation, self._reward(reward), bool(terminated), bool(truncated)

    def render(self) -> Any:
        self.env.unwrapped.render_mode, self.was_shown = PICTURE, True
        return self.env.render()

    def _check_reset_arguments(self) -> None:
        try:
            inspect.signature(self.env.unwrapped.reset).bind(seed=None, options=None)
        except TypeError:
            raise GameError(
                f"{self.recipe.name}: reset must take seed and options, and return "
                "(observation, info)."
            ) from None

    def _observation(self, value: Any, method: str) -> Floats:
        try:
            return self.recipe.observations.flatten(value)
        except GameError as error:
            raise GameError(f"{self.recipe.name}: {method} gave {error}.") from None

    def _reward(self, value: Any) -> float:
        try:
            return value if type(value) is float else float(np.asarray(value).item())
        except TypeError, ValueError:
            raise GameError(
                f"{self.recipe.name}: step gave the reward {value!r:.40}, which is not one number."
            ) from None
