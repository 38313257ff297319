"""Checks all that one file, or one name, offers."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from swiftroll import registry
from swiftroll.config.source import find
from swiftroll.engine.plain.game import World

from .array_game import ArrayChecks
from .declarations import check_declarations
from .findings import Findings
from .game import Draw
from .plain_game import PlainChecks
from .trainer import check_trainer


class Report(NamedTuple):
    subject: str
    findings: list[str]
    how_it_runs: str = ""
    """Whether a game is compiled, and if not, the line that prevents it."""


def check(what: str, draw: Draw) -> list[Report]:
    """A report on the game, the trainer, or both."""
    name = registry.load_file(Path(what)) if what.endswith(".py") else what
    reports = []
    trainer = registry.TRAINERS.spelling(name)
    if registry.GAMES.spelling(name) or not trainer:
        reports.append(_check_game(what, name, draw))
    if trainer:
        reports.append(Report(f"The trainer {trainer}", check_trainer(trainer)))
    return reports


def _check_game(what: str, name: str, draw: Draw) -> Report:
    subject = f"The game {name}"
    if found := check_declarations(name):
        return Report(subject, found)
    config, findings = find(what).load(), Findings()
    kind = config.game_type
    checks = PlainChecks if issubclass(kind, World) else ArrayChecks
    with np.errstate(all="ignore"), findings.noting(kind, "step", "playing random actions"):
        checks(config, draw, findings).run()
    return Report(subject, findings.found, config.setup.how_it_runs)
