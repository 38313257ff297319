"""Seeded random play, to learn what a task does not say of itself. Call it inside a `Shield`."""

import copy
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Floats

from .luck import GLOBAL_GENERATORS, GlobalGenerator
from .play import Play, Recipe
from .pool import Reuse, is_like_new, state_of

SURVEY_STEPS, SURVEY_SEED = 2000, 1
TRIAL_STEPS, TRIAL_SEEDS = 50, (11, 12, 13)
LONG_SEED = 2**51 + 1
"""Training's courses are numbered this high."""


def random_actions(space: Any, count: int) -> list[Any]:
    space = copy.deepcopy(space)
    space.seed(0)
    actions = (space.sample() for _ in range(count))
    return [action if isinstance(action, np.ndarray) else int(action) for action in actions]


def learn_seeding(recipe: Recipe) -> None:
    play = Play(recipe, TRIAL_SEEDS[0])
    with closing(play.env):
        recipe.drops_seed = play.env.unwrapped.np_random_seed != TRIAL_SEEDS[0]
        try:
            play.reset(LONG_SEED)
        except Exception:  # Only the seed differs from the reset that has just worked.
            recipe.short_seeds = True


def wander(recipe: Recipe, actions: Sequence[Any]) -> tuple[Floats, list[GlobalGenerator]]:
    """What it observes, as (steps, inputs), and the global generators that it draws on."""
    for generator in GLOBAL_GENERATORS:
        generator.seed(SURVEY_SEED)
    play, steps = Play(recipe, 0), 0
    seen = [play.first_observation]
    with closing(play.env):
        for action in actions:
            observation, _, terminated, truncated = play.step(action)
            seen.append(observation)
            steps += 1
            if terminated or truncated or steps == recipe.maker.time_limit:
                play.reset()
                steps = 0
    return np.array(seen), [one for one in GLOBAL_GENERATORS if one.has_moved_since(SURVEY_SEED)]


class Trials:
    """The same short plays in new environments, in used ones, and side by side."""

    def __init__(self, recipe: Recipe, actions: Sequence[Any]) -> None:
        self._recipe = recipe
        self._actions = actions[: min(TRIAL_STEPS, recipe.maker.time_limit or TRIAL_STEPS)]
        self._alone = self._each_alone()
        self.repeats = self._each_alone() == self._alone

    def shares_state(self) -> bool:
        """Whether its environments disturb each other, as through a module's variables."""
        return self.repeats and self._in_new(TRIAL_SEEDS) != self._alone

    def reuse(self, *, trusted: bool) -> Reuse:
        """A task of Gymnasium's own, once it has passed, need not be checked after every play."""
        if not self.repeats or self._constructor_draws():
            return Reuse.NEVER
        play = Play(self._recipe, 0)
        with closing(play.env):
            play.first_state = state_of(play.env)
            world = getattr(play.env.unwrapped, "world", None)
            self._traces([play])
            for seed, expected in zip(TRIAL_SEEDS, self._alone, strict=True):
                play.restart(seed)
                if self._traces([play]) != [expected]:
                    return Reuse.NEVER
            if not trusted:
                return Reuse.CHECKED if play.first_state and is_like_new(play) else Reuse.NEVER
            # A Box2D world that is kept changes later plays, though only some and only slightly.
            new_world = getattr(play.env.unwrapped, "world", None) is not world
            return Reuse.ALWAYS if play.first_state or new_world else Reuse.NEVER

    def _constructor_draws(self) -> bool:
        """Then what it builds belongs to one course."""
        for generator in self._recipe.generators:
            generator.seed(SURVEY_SEED)
        with closing(self._recipe.maker.make()):
            return any(one.has_moved_since(SURVEY_SEED) for one in self._recipe.generators)

    def _each_alone(self) -> list[list[bytes]]:
        return [self._in_new([seed])[0] for seed in TRIAL_SEEDS]

    def _in_new(self, seeds: Sequence[int]) -> list[list[bytes]]:
        plays = [Play(self._recipe, seed) for seed in seeds]
        try:
            return self._traces(plays)
        finally:
            for play in plays:
                play.env.close()

    def _traces(self, plays: Sequence[Play]) -> list[list[bytes]]:
        traces = {play: [play.first_observation.tobytes()] for play in plays}
        playing = list(plays)
        for action in self._actions:
            for play in playing.copy():
                observation, reward, *ends = play.step(copy.copy(action))
                traces[play].append(np.append(observation, [reward, *ends]).tobytes())
                if any(ends):
                    playing.remove(play)
        return list(traces.values())
