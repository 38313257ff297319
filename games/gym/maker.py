"""Finds a task in Gymnasium's registry, and makes environments of it."""

import difflib
import inspect
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

import gymnasium
from gymnasium.envs.registration import load_env_creator

from swiftroll.engine.playing.fingerprint import SOURCE
from swiftroll.errors import SettingError, match

TASK, OPTIONS = "rules.task", "rules.options"
PICTURE = "rgb_array"


def registered(name: str) -> str:
    """Only what is registered already. Given `module:Task`, Gymnasium would import the module."""
    if ":" in name:
        raise SettingError(
            TASK,
            f"The task {name[:60]!r} names a module, and a setting may never run code. Import the "
            "module in a file of your own, add --load FILE.py, and give the task's id alone.",
        )
    known = gymnasium.registry
    if found := name if name in known else match(name, known):
        return found
    nearest = difflib.get_close_matches(name[:100], list(known), n=1, cutoff=0.5)
    advice = f"Did you mean {nearest[0]}?" if nearest else "gymnasium.pprint_registry() lists them."
    raise SettingError(
        TASK,
        f"Gymnasium has no task called {name[:60]!r}. {advice} If it is your own, register it "
        "first, or name the file that does with --load FILE.py. If it was a class or function "
        "given to `train`, give that to `load` too, or to `train` as `load=`.",
    )


def loaded_files() -> dict[Path, ModuleType]:
    """The user's files that were named with --load."""
    return {
        Path(str(module.__file__)): module
        for module in list(sys.modules.values())
        if SOURCE in getattr(module, "__dict__", ())
    }


def creator_of(spec: Any) -> Any:
    """Its class or function. A loaded file that names itself must not be run a second time."""
    if not isinstance(spec.entry_point, str):
        return spec.entry_point
    home, _, name = spec.entry_point.partition(":")
    for path, module in loaded_files().items():
        if home in (path.stem, "__main__") and hasattr(module, name):
            return getattr(module, name)
    return load_env_creator(spec.entry_point)


def layers(env: Any) -> list[Any]:
    """Its wrappers from the outside in, and then the environment itself."""
    return [env, *layers(env.env)] if isinstance(env, gymnasium.Wrapper) else [env]


class Maker:
    """Options reach the constructor only. They travel in the spec, where `make` obeys none."""

    def __init__(self, spec: Any, options: Mapping[str, Any]) -> None:
        arguments = _arguments(options)
        limit = _time_limit(arguments.pop("max_episode_steps", spec.max_episode_steps or -1))
        # Counting frames is quicker than a wrapper, unless other wrappers lie outside that one.
        counted = not spec.additional_wrappers
        self.time_limit = limit if counted else None
        """The steps after which whoever plays it must stop."""
        self.creator = creator_of(spec)
        self._spec = replace(
            spec,
            entry_point=self.creator,
            kwargs=spec.kwargs | arguments,
            order_enforce=False,
            disable_env_checker=True,
            max_episode_steps=None if counted else limit,
        )
        self._parameters: Mapping[str, inspect.Parameter] = {}
        with suppress(TypeError, ValueError):
            self._parameters = inspect.signature(self.creator).parameters
        self._check_arguments(arguments)
        self.draws = False
        self.choose_render_mode(getattr(self.creator, "metadata", None))

    def _check_arguments(self, given: Mapping[str, Any]) -> None:
        name, parameters = self._spec.id, self._parameters
        named = [key for key, one in parameters.items() if "VAR" not in one.kind.name]
        offered = [key for key in named if key != "render_mode"]
        for key in given if len(named) == len(parameters) else ():
            if key not in named:
                raise SettingError(
                    OPTIONS,
                    f"{name} has no option {key!r}. It takes "
                    f"{', '.join([*offered, 'max_episode_steps'])}.",
                )
        for key in offered:
            if parameters[key].default is inspect.Parameter.empty and key not in self._spec.kwargs:
                raise SettingError(
                    OPTIONS, f"{name} needs the argument {key}. Add --set {OPTIONS}.{key}=VALUE."
                )

    def choose_render_mode(self, metadata: object) -> None:
        """Pictures if it offers them, and never a window. Some only say so once they are made."""
        self.draws = isinstance(metadata, dict) and PICTURE in metadata.get("render_modes", ())
        named = self._parameters.get("render_mode")
        takes_any = any(one.kind is one.VAR_KEYWORD for one in self._parameters.values())
        mode = self._spec.kwargs.get("render_mode", named and named.default)
        # Gymnasium's own can be told later. LunarLander is five times slower once it is.
        is_own = getattr(self.creator, "__module__", "").startswith("gymnasium.envs.")
        if self.draws and (named or takes_any) and not is_own:
            self._spec.kwargs["render_mode"] = PICTURE
        elif mode in ("human", inspect.Parameter.empty):
            self._spec.kwargs["render_mode"] = None

    def make(self) -> Any:
        env = gymnasium.make(self._spec)
        if env.render_mode == "human":  # As a factory may have it.
            env.unwrapped.render_mode = PICTURE if self.draws else None
        return env


def _arguments(options: Mapping[str, Any]) -> dict[str, Any]:
    if "render_mode" in options:
        raise SettingError(
            OPTIONS,
            f"{OPTIONS} cannot set render_mode. `play` and `watch` show the task's picture.",
        )
    if ":" in str(options.get("env_id")):  # Gymnasium's adapters for the old Gym would import it.
        raise SettingError(OPTIONS, f"{OPTIONS}.env_id names a module, and may never run code.")
    return {key: _in_python(value) for key, value in options.items()}


def _in_python(value: Any) -> Any:
    """Lists, and dicts whose keys are numbers again if they were: a run stores keys as text."""
    if isinstance(value, Mapping):
        return {_key(key): _in_python(item) for key, item in value.items()}
    return list(map(_in_python, value)) if isinstance(value, tuple) else value


def _key(text: str) -> str | int:
    whole = text.removeprefix("-").isdecimal() and str(int(text)) == text
    return int(text) if whole else text


def _time_limit(steps: object) -> int | None:
    if steps is None or steps == -1:
        return None
    if isinstance(steps, bool) or not isinstance(steps, int | float) or steps < 1 or steps % 1:
        raise SettingError(
            OPTIONS, f"{OPTIONS}.max_episode_steps must be a whole number from 1, or null for none."
        )
    return int(steps)
