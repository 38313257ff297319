"""From what Python is given (names, files, classes, functions) to what the commands are given."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from swiftroll import registry
from swiftroll.config.home import expand_home
from swiftroll.config.reader import Entry
from swiftroll.config.resolve import entries_of
from swiftroll.config.source import trainer_entry
from swiftroll.errors import UserError

MAX_WORKERS = 61
Name = str | os.PathLike[str]
Own = Name | type | Callable[..., Any]
"""A name or a file, a game or trainer class, or what makes a Gymnasium environment."""


def load_own(things: Own | Iterable[Own]) -> None:
    """As `--load`. Each call of the API begins here, so that it sees the code as it is now."""
    registry.follow_definitions()
    for thing in several(things):
        if isinstance(thing, str | os.PathLike):
            registry.load_files([expand_home(_fresh(thing))])
        elif registry.TRAINERS.takes(thing):
            registry.add_class(thing)
        else:
            game_name(thing)


def game_name(what: Own) -> str:
    """As a command's WHAT."""
    if isinstance(what, str | os.PathLike):
        return _fresh(what)
    if registry.GAMES.takes(what):
        # With the colon, no folder or preset of the same name can be meant.
        return f"{registry.add_class(what)}:"
    if hasattr(what, "reset") if inspect.isclass(what) else callable(what):
        return registry.add_factory(what)
    raise UserError(
        f"{_described(what)} is not a game. Give a name, a file, a subclass of PlainGame, TeamGame "
        "or Game, or a class or function that makes a Gymnasium environment."
    )


def trainer_name(trainer: Own) -> str:
    """As `--trainer`."""
    if isinstance(trainer, str | os.PathLike):
        return _fresh(trainer)
    if registry.TRAINERS.takes(trainer):
        return registry.add_class(trainer)
    raise UserError(
        f"{_described(trainer)} is not a trainer. Give a name, a file or a subclass of Trainer."
    )


def overrides_of(trainer: str | None, seed: int | None) -> list[Entry]:
    entries = [trainer_entry(trainer)] if trainer else []
    return entries + ([Entry("seed", seed, "--seed")] if seed is not None else [])


def settings_of(settings: Mapping[str, Any] | None, where: str = "settings") -> list[Entry]:
    """As `--set`."""
    settings = {} if settings is None else settings
    if not (isinstance(settings, Mapping) and all(isinstance(key, str) for key in settings)):
        raise UserError(f"{where} must be a dict whose keys are settings, such as 'population'.")
    return entries_of(settings, where)


def require_whole_number(name: str, value: object, low: int, high: int | None = None) -> None:
    """None will do: it is every such argument's way to say nothing."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if value is not None and not (whole and low <= value <= (high or value)):  # type: ignore[operator]
        end = f"to {high:,}" if high else "up"
        raise UserError(f"{name} must be a whole number from {low} {end}, not {value!r:.40}.")


def several(things: Own | Iterable[Own]) -> list[Own]:
    single = isinstance(things, str | type) or not isinstance(things, Iterable)
    return [things] if single else list(things)  # type: ignore[list-item, arg-type]


def _fresh(name: Name) -> str:
    text = os.fspath(name)
    if Path(text).suffix == ".py":
        registry.forget_if_edited(expand_home(text))
    return text


def _described(thing: object) -> str:
    if inspect.isclass(thing):
        return f"The class {thing.__name__}"
    return f"An instance of {type(thing).__name__}"
