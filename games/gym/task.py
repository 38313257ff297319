"""All that is known of a Gymnasium task, found out once for each registration and its options."""

import json
import sys
import warnings
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import gymnasium
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from swiftroll.errors import GameError, SettingError

from . import offscreen, survey
from .actions import actions_of
from .luck import GLOBAL_GENERATORS
from .maker import OPTIONS, TASK, Maker, layers, loaded_files, registered
from .observations import Observations
from .play import Recipe
from .pool import Pool
from .scale import Ranges, measure
from .shield import Shield

_STANDARD = (gymnasium.Env, gymnasium.Wrapper, OrderEnforcing, PassiveEnvChecker, TimeLimit)


@dataclass(frozen=True, eq=False)
class GymTask:
    name: str
    spec: Any
    """Its registration. Another under the same id is another task."""
    classes: tuple[type, ...]
    """Of its wrappers, and last of the environment itself."""
    observations: Observations
    action_space: Any
    measured: Ranges
    pool: Pool
    tick_rate: int
    trusted: bool
    """It is Gymnasium's own code throughout, so its answers need no checking."""
    repeats: bool
    shares_state: bool
    has_time_limit: bool

    @property
    def declared(self) -> Ranges:
        return self.observations.declared


known: dict[tuple[str, str], GymTask] = {}


def find(name: str, options: Mapping[str, Any]) -> GymTask:
    name = registered(name)
    key = name, json.dumps(options)
    if key not in known or known[key].spec is not gymnasium.registry[name]:
        try:
            known[key] = _examine(name, options)
        except GameError as error:
            raise SettingError(OPTIONS if options else TASK, str(error)) from error.__cause__
    return known[key]


def _examine(name: str, options: Mapping[str, Any]) -> GymTask:
    folders = sorted({str(path.parent) for path in loaded_files()})
    shield, had_pygame = Shield(name, folders, GLOBAL_GENERATORS), "pygame" in sys.modules
    with shield, warnings.catch_warnings():
        # Importing it may register it once more, and Box2D's bindings warn of themselves.
        warnings.filterwarnings("ignore", ".*Overriding environment")
        warnings.simplefilter("ignore", DeprecationWarning)
        maker = Maker(gymnasium.registry[name], options)
        with closing(maker.make()) as env:
            classes = tuple(map(type, layers(env)))
            _keep_offscreen(classes, had_pygame)
            observations, action_space = _spaces(name, env)
            maker.choose_render_mode(metadata := env.metadata)

        recipe = Recipe(name, maker, observations)
        survey.learn_seeding(recipe)
        _keep_offscreen(classes, had_pygame)
        actions = survey.random_actions(action_space, survey.SURVEY_STEPS)
        seen, used = survey.wander(recipe, actions)
        foreign = _foreign(classes)
        recipe.generators = [
            one for one in GLOBAL_GENERATORS if one in used or one.is_named_in(foreign)
        ]
        trials, trusted = survey.Trials(recipe, actions), not (foreign or used)
        reuse, shares_state = trials.reuse(trusted=trusted), trials.shares_state()
    shield.generators = recipe.generators
    return GymTask(
        name,
        gymnasium.registry[name],
        classes,
        observations,
        action_space,
        measure(observations.declared, seen),
        Pool(recipe, shield, reuse),
        tick_rate=max(1, round(metadata.get("render_fps") or 30)),
        trusted=trusted,
        repeats=trials.repeats,
        shares_state=shares_state,
        has_time_limit=bool(maker.time_limit) or TimeLimit in classes,
    )


def _spaces(name: str, env: Any) -> tuple[Observations, Any]:
    try:
        for space in ("observation_space", "action_space"):
            if getattr(env, space, None) is None:
                raise GameError(f"its __init__ must set self.{space}")
        actions_of(env.action_space)
        return Observations(env.observation_space), env.action_space
    except GameError as error:
        raise GameError(f"{name} cannot be learned: {error}.") from None


def _foreign(classes: tuple[type, ...]) -> list[type]:
    """These classes and their bases, but for Gymnasium's own tasks and usual wrappers."""
    own = {base for kind in _STANDARD for base in kind.__mro__}
    return [
        base
        for kind in classes
        for base in kind.__mro__
        if base not in own
        and not base.__module__.startswith(("gymnasium.envs.", "gymnasium.utils."))
    ]


def _keep_offscreen(classes: tuple[type, ...], had_pygame: bool) -> None:
    offscreen.adopt(_foreign(classes))
    if "pygame" in sys.modules and not had_pygame:
        offscreen.stray_window.set()
