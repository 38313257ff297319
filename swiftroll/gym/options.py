"""What the single and the vector environment make of their constructors' arguments."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from swiftroll import registry
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.engine.playing.courses import PUBLIC_COURSES
from swiftroll.engine.playing.setup import GameSetup

Info = dict[str, Any]


def setup_of(game: str, rules: Mapping[str, object] | None, max_frames: int | None) -> GameSetup:
    values: dict[str, object] = {f"rules.{key}": value for key, value in (rules or {}).items()}
    values["game"] = registry.load_file(Path(game)) if game.endswith(".py") else game
    if max_frames is not None:
        values["max_frames"] = max_frames
    return resolve(entries_of(values, "gymnasium.make")).setup


def metadata_of(setup: GameSetup, modes: list[str], render_mode: str | None) -> Info:
    if render_mode not in (None, *modes):
        raise ValueError(f"render_mode must be None or one of {modes}, not {render_mode!r}")
    return {"render_modes": modes, "render_fps": setup.sample.tick_rate}


def course_of(seed: int | None, rng: np.random.Generator) -> int:
    """The seed of a `reset` is the course's number. Without one, the course is drawn."""
    return int(rng.integers(PUBLIC_COURSES)) if seed is None else seed
