"""What the single and the vector environment make of their constructors' arguments."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from swiftroll import registry
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.engine.game import Described
from swiftroll.engine.playing.courses import PUBLIC_COURSES
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.errors import UserError
from swiftroll.store import champions

Info = dict[str, Any]


def name_of(game: str | type) -> str:
    """The registry's name for a game that is given by its name, its .py file or its class."""
    if not isinstance(game, type):
        is_file = game.endswith(".py")
        return registry.load_file(Path(game)) if is_file else registry.GAMES.resolve(game)
    if not issubclass(game, Described):
        raise UserError(f"{game.__name__} is not a subclass of PlainGame, TeamGame or Game.")
    return registry.add_class(game)


def setup_of(
    game: str | type, rules: Mapping[str, object] | None, max_frames: int | None
) -> GameSetup:
    values: dict[str, object] = {f"rules.{key}": value for key, value in (rules or {}).items()}
    values["game"] = name_of(game)
    if max_frames is not None:
        values["max_frames"] = max_frames
    setup = resolve(entries_of(values, "gymnasium.make")).setup
    # An agent that learns a game of like sides needs somebody to play against.
    if len(setup.sides) == 1 and (shipped := champions.shipped(setup.name)):
        return replace(setup, opponents=(champions.load(shipped).policy,))
    return setup


def metadata_of(setup: GameSetup, modes: list[str], render_mode: str | None) -> Info:
    if render_mode not in (None, *modes):
        raise ValueError(f"render_mode must be None or one of {modes}, not {render_mode!r}")
    return {"render_modes": modes, "render_fps": setup.sample.tick_rate}


def course_of(seed: int | None, rng: np.random.Generator) -> int:
    """The seed of a `reset` is the course's number. Without one, the course is drawn."""
    return int(rng.integers(PUBLIC_COURSES)) if seed is None else seed
