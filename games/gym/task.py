"""Finds a Gymnasium task, checks that it can be learned, and surveys its inputs."""

import difflib
import warnings
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.errors import SettingError, match

from .play import GLOBAL_GENERATORS, GlobalGenerator, Play, borrowed
from .scale import Ranges, measure

KEY = "rules.task"
SURVEY_STEPS, SURVEY_SEED = 2000, 1
MAX_INPUTS, MAX_ACTIONS = 1024, 127


@dataclass(frozen=True)
class GymTask:
    name: str
    declared: Ranges
    measured: Ranges
    generators: list[GlobalGenerator]
    """The global ones that it draws on."""
    first_action: int
    actions: int
    tick_rate: int
    render_mode: str | None

    def start(self, seed: int) -> Play:
        # A task that cannot draw need not take a render_mode.
        options = {"render_mode": self.render_mode} if self.render_mode else {}
        return Play(partial(_make, self.name, **options), seed, self.generators)


@cache
def find(name: str) -> GymTask:
    name = _registered(name)
    from gymnasium import error, spaces

    try:
        with borrowed(GLOBAL_GENERATORS):
            env = _make(name)
    except (error.Error, ImportError) as cause:
        raise SettingError(KEY, f"Gymnasium cannot start {name}: {cause}") from None
    sensed, acted, metadata = env.observation_space, env.action_space, env.metadata
    env.close()
    if not isinstance(sensed, spaces.Box) or len(sensed.shape) != 1 or sensed.shape[0] > MAX_INPUTS:
        raise SettingError(
            KEY,
            f"{name} observes {sensed!s:.60}. Only a flat Box of up to {MAX_INPUTS:,} numbers can "
            "be learned.",
        )
    if not isinstance(acted, spaces.Discrete) or acted.n > MAX_ACTIONS:
        raise SettingError(
            KEY,
            f"{name} acts through {acted!s:.60}. Only Discrete actions, up to {MAX_ACTIONS}, can "
            "be learned.",
        )
    drawable = "rgb_array" in metadata.get("render_modes", ())
    declared = Ranges(sensed.low.astype(float), sensed.high.astype(float))
    with borrowed(GLOBAL_GENERATORS):
        _try_one_step(name, int(acted.start))
        seen = _survey(name)
        generators = [generator for generator in GLOBAL_GENERATORS if _was_used(generator)]
    return GymTask(
        name,
        declared,
        measure(declared, seen),
        generators,
        first_action=int(acted.start),
        actions=int(acted.n),
        tick_rate=max(1, round(metadata.get("render_fps") or 30)),
        render_mode="rgb_array" if drawable else None,
    )


def _registered(name: str) -> str:
    """Only what is registered already. Given `module:Task`, Gymnasium would import the module."""
    if ":" in name:
        raise SettingError(
            KEY,
            f"The task {name[:60]!r} names a module, and a setting may never run code. Import the "
            "module in a file of your own, add --load FILE.py, and give the task's id alone.",
        )
    try:
        from gymnasium import registry
    except ImportError:
        raise SettingError(
            KEY, "Gymnasium tasks need the gym extra: pip install gymnasium"
        ) from None
    if found := name if name in registry else match(name, registry):
        return found
    nearest = difflib.get_close_matches(name[:100], list(registry), n=1, cutoff=0.5)
    advice = f"Did you mean {nearest[0]}?" if nearest else "gymnasium.pprint_registry() lists them."
    raise SettingError(KEY, f"Gymnasium has no task called {name[:60]!r}. {advice}")


def _make(name: str, **options: Any) -> Any:
    import gymnasium

    with warnings.catch_warnings():
        # That a newer version exists would be said once for every player.
        warnings.simplefilter("ignore", DeprecationWarning)
        return gymnasium.make(name, disable_env_checker=True, **options)


def _try_one_step(name: str, action: int) -> None:
    """Without the time limit's wrapper, which would trip over an old `step` before we see it."""
    play = Play(partial(_make, name, max_episode_steps=-1), 0)
    play.step(action)
    play.env.close()


def _survey(name: str) -> Floats:
    """The observations of seeded random play, as (steps, inputs)."""
    for generator in GLOBAL_GENERATORS:
        generator.seed(SURVEY_SEED)
    play = Play(partial(_make, name), 0)
    play.env.action_space.seed(0)
    seen = [play.first_observation]
    for _ in range(SURVEY_STEPS):
        observation, _, terminated, truncated = play.step(int(play.env.action_space.sample()))
        seen.append(observation)
        if terminated or truncated:
            play.reset()
    play.env.close()
    return np.array(seen)


def _was_used(generator: GlobalGenerator) -> bool:
    """Whether it has moved since the survey seeded it."""
    upcoming = generator.draw()
    generator.seed(SURVEY_SEED)
    return upcoming != generator.draw()
