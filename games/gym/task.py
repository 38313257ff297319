"""Finds a Gymnasium task, checks that it can be learned, and gives its inputs a scale."""

import difflib
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.errors import SettingError, match

KEY = "rules.task"
UNBOUNDED = 1e6
"""Some tasks write no limit as the largest float."""
SURVEY_STEPS = 2000
MAX_INPUTS, MAX_ACTIONS = 1024, 127


@dataclass(frozen=True)
class GymTask:
    name: str
    low: Floats
    high: Floats
    first_action: int
    actions: int
    tick_rate: int
    render_mode: str | None

    def make(self) -> Any:
        return _make(self.name, render_mode=self.render_mode)


@cache
def find(name: str) -> GymTask:
    name = _registered(name)
    from gymnasium import error, spaces

    try:
        env = _make(name)
    except (error.Error, ImportError) as cause:
        raise SettingError(KEY, f"Gymnasium cannot start {name}: {cause}") from None
    sensed, acted = env.observation_space, env.action_space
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
    drawable = "rgb_array" in env.metadata.get("render_modes", ())
    task = GymTask(
        name,
        *_ranges(env),
        first_action=int(acted.start),
        actions=int(acted.n),
        tick_rate=max(1, round(env.metadata.get("render_fps") or 30)),
        render_mode="rgb_array" if drawable else None,
    )
    env.close()
    return task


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


def _ranges(env: Any) -> tuple[Floats, Floats]:
    """The declared limits. Where there is none, as far from zero as seeded random play goes."""
    low, high = env.observation_space.low.astype(float), env.observation_space.high.astype(float)
    open_low, open_high = low < -UNBOUNDED, high > UNBOUNDED
    if open_low.any() or open_high.any():
        env.action_space.seed(0)
        seen = [env.reset(seed=0)[0]]
        for _ in range(SURVEY_STEPS):
            observation, _, terminated, truncated, _ = env.step(env.action_space.sample())
            seen.append(np.array(observation))
            if terminated or truncated:
                env.reset()
        # One digit, so that another machine's rounding does not rescale a champion's inputs.
        reach = np.array([float(f"{far:.0e}") or 1.0 for far in np.abs(seen).max(axis=0)])
        low, high = np.where(open_low, -reach, low), np.where(open_high, reach, high)
    return low, np.where(high > low, high, low + 1)
