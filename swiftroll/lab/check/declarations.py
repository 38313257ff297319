"""What must hold of a game's class before a config for it can even be read."""

import inspect
from collections.abc import Sized
from typing import Any

from swiftroll import registry
from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.game import Described, Game, Input, team_size_of
from swiftroll.engine.plain.game import PlainGame, TeamGame, World
from swiftroll.errors import GameError

from .findings import Finding, Findings

PLAIN_METHODS = {"start": [], "draw": ["canvas"], "action": ["controls"], "ceiling": ["max_frames"]}
METHODS: dict[type, dict[str, list[str]]] = {
    Game: {"observe": ["observations"], "step": ["actions"], "score": [], "fitness": []},
    PlainGame: PLAIN_METHODS
    | {"observe": [], "step": ["action"], "score": [], "fitness": [], "draw_player": ["canvas"]},
    TeamGame: PLAIN_METHODS
    | {
        "observe": ["player"],
        "step": ["actions"],
        "score": ["player"],
        "fitness": ["player"],
        "draw_player": ["canvas", "player"],
    },
}
"""What the engine passes to each method."""


def check_declarations(name: str) -> list[str]:
    if not registry.GAMES.spelling(name):
        return []
    if unfinished := _unfinished(name):
        return unfinished
    kind, findings = registry.game(name), Findings()
    with findings.noting(kind, "__init__", "starting a game"):
        _check_methods(kind)
        game = _start(kind)
        inputs, actions = getattr(game, "inputs", ()), getattr(game, "actions", ())
        if not inputs or not all(isinstance(sense, Input) for sense in inputs):
            raise Finding(kind, "inputs", 'inputs must be a sequence such as (Input("height"),).')
        _check_actions(kind, actions)
    return findings.found


def _check_actions(kind: type, actions: Any) -> None:
    listed = isinstance(actions, Sized) and not isinstance(actions, str)
    try:
        if listed and (ActionSpace.of(actions).has_parts or len(actions) >= 2):
            return
    except GameError as error:
        raise Finding(kind, "actions", str(error)) from None
    message = 'actions must be a sequence of at least two names, or of parts such as Axis("steer").'
    raise Finding(kind, "actions", message)


def _unfinished(name: str) -> list[str]:
    """A finding for each class that lacks a method, unless another class completes it."""
    module = registry.GAMES.module(name)
    games = [
        value
        for _, value in inspect.getmembers(module, inspect.isclass)
        if issubclass(value, Described) and value.__module__ == module.__name__
    ]
    if not all(map(inspect.isabstract, games)):
        return []
    missing = {kind: ", ".join(sorted(vars(kind)["__abstractmethods__"])) for kind in games}
    return [
        str(Finding(kind, "__init__", f"{kind.__name__} needs the methods {names}."))
        for kind, names in missing.items()
    ]


def _check_methods(kind: type) -> None:
    methods = next(methods for base, methods in METHODS.items() if issubclass(kind, base))
    for name, parameters in methods.items():
        method = inspect.getattr_static(kind, name, None)
        if method is None or isinstance(method, staticmethod):
            continue
        try:
            inspect.signature(method).bind("self", *parameters)
        except TypeError:
            wanted = ", ".join(["self", *parameters])
            raise Finding(kind, name, f"{name} must be a method: def {name}({wanted}).") from None


def _start(kind: Any) -> object:
    rules = kind.Rules()
    if issubclass(kind, World):
        if not kind.__init__.__module__.startswith("swiftroll.engine"):
            raise Finding(kind, "__init__", "set a play up in start(self), and not in __init__.")
        return kind(rules, 0)
    game = kind(rules, team_size_of(kind, rules), [0])
    if not all(hasattr(game, part) for part in ("rules", "players", "seeds", "frame")):
        raise Finding(kind, "__init__", "call super().__init__(rules, players, seeds) first.")
    return game
