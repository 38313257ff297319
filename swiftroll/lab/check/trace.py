"""Plays a game with set actions, checks the form of all that it returns, and keeps a record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from swiftroll.engine.actions import Actions
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Game, Outcome, has_fitness
from swiftroll.engine.playing.setup import GameSetup

from .findings import Finding
from .source import array_of_observations, input_clue

UNFILLED = np.float32(-7.654321e30)
Meddle = Callable[[Game, Bools], Game]
"""Called before each frame with who is alive. It returns the game to carry on with."""


@dataclass(frozen=True)
class Trace:
    names: list[str]
    values: Floats
    """(frames, names, players, courses), and NaN once a player is out."""

    def first_difference(
        self,
        part: Trace,
        rows: Ints | slice = slice(None),
        courses: Ints | slice = slice(None),
        *,
        exact: bool = False,
    ) -> str | None:
        """Where a trace of some of these players and courses departs from this one."""
        frames = min(len(self.values), len(part.values))
        ours, theirs = self.values[:frames, :, rows][..., courses], part.values[:frames]
        rtol, atol = (0, 0) if exact else (1e-6, 1e-9)
        same = np.isclose(ours, theirs, rtol, atol, equal_nan=True).all(axis=(2, 3))
        for frame, name in np.argwhere(~same).tolist():
            return f"{self.names[name]} differs in frame {frame + 1}"
        return None


def play(
    setup: GameSetup, seeds: Sequence[int], actions: Actions, meddle: Meddle | None = None
) -> Trace:
    """`actions` has one frame's after another. `meddle` may drop players from the front."""
    game = setup.start(actions.shape[-2], seeds)
    names = [f"the input {sense.name!r}" for sense in game.inputs]
    names += ["the reward", "the score", "who is out"]
    alive = np.ones(actions.shape[-2:], bool)
    frames = []
    for chosen in actions:
        game = meddle(game, alive[-game.players :]) if meddle else game
        rows = slice(-game.players, None)
        values = np.full((len(names), *alive.shape), np.nan)
        values[:-3, rows] = _observe(setup.kind, game, alive[rows])
        values[-3:, rows] = _step(setup.kind, game, chosen[..., rows, :].copy(), alive[rows])
        frames.append(np.where(alive, values, np.nan))
        alive &= values[-1] == 0
        if not alive.any():
            break
    return Trace(names, np.array(frames))


def _observe(kind: type, game: Game, alive: Bools) -> Floats:
    observations = np.full((len(game.inputs), *alive.shape), UNFILLED)
    game.observe(observations)
    for index, sense in enumerate(game.inputs):
        if (observations[index][alive] == UNFILLED).any():
            place = f"{array_of_observations(kind)}[{index}]"
            message = f"observe leaves the input {sense.name!r} unset. Write {place} = ..."
            raise Finding(kind, "observe", message)
        if not np.isfinite(observations[index][alive]).all():
            message = f"the input {sense.name!r} is NaN or infinite after frame {game.frame}."
            raise Finding(kind, "observe", message, input_clue(kind, index))
    return observations


def _step(kind: type, game: Game, actions: Actions, alive: Bools) -> Floats:
    """The reward, the score and who is out, as (3, players, courses)."""
    shape = alive.shape
    outcome = game.advance(actions)
    if not isinstance(outcome, Outcome):
        raise Finding(kind, "step", f"step must return an Outcome, not {_describe(outcome)}.")
    for name in ("died", "timed_out", "deciding"):
        flags = getattr(outcome, name)
        fits = isinstance(flags, np.ndarray) and flags.shape == shape and flags.dtype == bool
        if not fits and (flags is not None or name == "died"):
            message = f"Outcome.{name} must be bool of shape (players, courses), here {shape}, "
            raise Finding(kind, "step", f"{message}not {_describe(flags)}.", r"Outcome\(")
    results = np.empty((3, *shape))
    numbers = [("step", "Outcome.reward", outcome.reward), ("score", "the score", game.score())]
    if has_fitness(type(game)):
        numbers.append(("fitness", "the fitness", cast(Any, type(game)).fitness(game)))
    for index, (part, name, value) in enumerate(numbers):
        array = isinstance(value, np.ndarray) and value.shape == shape
        if not array and not isinstance(value, int | float | np.number):
            message = f"{name} must be a number, or of shape (players, courses), here {shape}, "
            raise Finding(kind, part, f"{message}not {_describe(value)}.")
        results[index] = value
        if not np.isfinite(results[index][alive]).all():
            raise Finding(kind, part, f"{name} is NaN or infinite in frame {game.frame}.")
    results[2] = outcome.died if outcome.timed_out is None else outcome.died | outcome.timed_out
    return results


def _describe(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} of shape {value.shape}"
    return "None" if value is None else f"a {type(value).__name__}"
