"""Checks all that one file, or one name, offers."""

from pathlib import Path

from swiftroll import registry
from swiftroll.config.source import find
from swiftroll.engine.game import Input
from swiftroll.engine.playing.setup import GameSetup

from .findings import Finding, Findings
from .game import Draw, check_game
from .trainer import check_trainer


def check(what: str, draw: Draw) -> dict[str, list[str]]:
    """The findings for each game and trainer there, under its description."""
    name = registry.load_file(Path(what)) if what.endswith(".py") else what
    checked = {}
    trainer = registry.TRAINERS.spelling(name)
    if registry.GAMES.spelling(name) or not trainer:
        checked[f"The game {name}"] = _declarations(name) or check_game(find(what).load(), draw)
    if trainer:
        checked[f"The trainer {trainer}"] = check_trainer(trainer)
    return checked


def _declarations(name: str) -> list[str]:
    """What must hold before a config can even be read."""
    if not registry.GAMES.spelling(name):
        return []
    kind, findings = registry.game(name), Findings()
    with findings.noting(kind, "__init__", "starting a game"):
        rules = kind.Rules()
        game = GameSetup(name, kind, rules, 1).sample
        if not all(hasattr(game, part) for part in ("rules", "players", "seeds", "frame")):
            raise Finding(kind, "__init__", "call super().__init__(rules, players, seeds) first.")
        inputs, actions = getattr(game, "inputs", ()), getattr(game, "actions", ())
        if not inputs or not all(isinstance(sense, Input) for sense in inputs):
            raise Finding(kind, "inputs", 'inputs must be a sequence such as (Input("height"),).')
        if isinstance(actions, str) or len(actions) < 2:
            raise Finding(kind, "actions", "actions must be a sequence of at least two names.")
    return findings.found
