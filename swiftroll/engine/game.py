"""What the engine steps: rules that play every player on every course at once."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np

from swiftroll.engine.actions import Actions, Declared, Part
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.settings import Settings

Command = list[Any]
"""Something a person does to a game that they play against, as JSON values."""


class Input(NamedTuple):
    """One thing that a player senses, and the range that it usually stays in."""

    name: str
    low: float = -1.0
    high: float = 1.0


class Side(NamedTuple):
    """Those of a team game's places that one population fills."""

    name: str
    places: int = 1
    inputs: Sequence[Input] = ()
    """Its own names for the game's inputs, if they mean something else to it."""
    actions: Sequence[Part] = ()
    """Which of the game's parts are its own, if not all."""


class Outcome(NamedTuple):
    """What one frame did. Arrays are (players, courses), and the engine never changes them."""

    died: Bools
    reward: Floats | float = 1.0
    timed_out: Bools | None = None
    """Who is finished without having died."""
    deciding: Bools | None = None
    """Whose next action counts. None is everyone."""
    replaced: Bools | None = None
    """Who starts afresh in its place, so that nothing more follows from its last decision."""


class Described:
    """What every game says of itself, whether it is written with arrays or in plain Python."""

    actions: Declared
    """Names to pick one of, or the parts of an action: each an `Axis` or a `Choice`."""
    inputs: Sequence[Input]
    one_hot: Sequence[range] = ()
    """Runs of inputs of which one is 1 and the rest 0. A table takes each run as one input."""
    title: str = ""
    unit: ClassVar[str] = "points"
    tick_rate: int = 60
    Rules: ClassVar[type[Settings]] = Settings
    defaults: ClassVar[Mapping[str, Any]] = {}
    """This game's own defaults, by dotted key. A value may be a function of the rules."""


class Game(Described, ABC):
    """A batch of plays. State is numpy arrays over (players, courses), with no loop over players.

    A course is the world that one seed gives. Players who are out go on being stepped until the
    engine drops them, and whatever happens to them is ignored.
    """

    per_player: ClassVar[tuple[str, ...]] = ()
    """Every attribute whose first axis is the players. Naming them lets the dead be dropped."""

    def __init__(self, rules: Any, players: int, seeds: Sequence[int]) -> None:
        self.rules = rules
        self.players = players
        self.seeds = seeds
        self.frame = 0
        """Frames stepped so far. Inside `step`, this frame is already counted."""
        self._summed_reward: Floats | float = 0.0

    @abstractmethod
    def observe(self, observations: Floats) -> None:
        """Fill `observations`, which is (inputs, players, courses) float32."""

    @abstractmethod
    def step(self, actions: Actions) -> Outcome:
        """Play one frame. `actions` is (players, courses), and indexes `self.actions`.

        If those are parts, it is (parts, players, courses) floats, each within its part's range.
        """

    def score(self) -> Floats | float:
        """Everyone's score now: by default, the sum of its rewards.

        A player's is read in the frame in which it finishes.
        """
        return self._summed_reward

    # The engine calls these three, and a game seldom needs its own.

    def advance(self, actions: Actions) -> Outcome:
        """Count a frame and play it."""
        self.frame += 1
        outcome = self.step(actions)
        if isinstance(outcome, Outcome):
            self._summed_reward = np.add(self._summed_reward, outcome.reward, dtype=float)
        return outcome

    def keep(self, rows: Ints) -> None:
        """Drop every player but these."""
        self.players = len(rows)
        if np.ndim(self._summed_reward) == 2:
            self._summed_reward = np.take(self._summed_reward, rows, axis=0)
        for name in self.per_player:
            setattr(self, name, getattr(self, name)[rows])

    def copy(self) -> Self:
        """An independent game in the same state."""
        return copy.deepcopy(self, {id(self.rules): self.rules, id(self.seeds): self.seeds})


# What follows is optional. A game has it by defining the method or the attribute.


@runtime_checkable
class HasCeiling(Protocol):
    def ceiling(self, max_frames: int) -> float | None:
        """The best score possible, if it is known."""


@runtime_checkable
class HasTeams(Protocol):
    @classmethod
    def team_size(cls, rules: Any) -> int:
        """How many consecutive players share one world. A champion fills all of their places."""


@runtime_checkable
class HasSides(Protocol):
    @classmethod
    def sides(cls, rules: Any) -> Sequence[Side]:
        """Of a team game: two that play each other, in the order of their places.

        With one, it fills both halves of the places, and plays itself.
        """


@runtime_checkable
class TakesCommands(Protocol):
    def command(self, course: int, command: Command) -> None:
        """Apply a person's command. The run records it, so that it replays."""


class Traits(NamedTuple):
    """Class attributes that few games need, with the value for all the others."""

    about: str = ""
    """For a newcomer to the window: what the game is, and what the players look like."""
    trainer_defaults: Mapping[str, Mapping[str, Any]] = {}
    """More `defaults`, by trainer. A value may be a function of the rules."""
    window_defaults: Mapping[str, Any] = {}
    """More `defaults`, for a run that starts in the window."""
    exam_rules: Mapping[str, Any] = {}
    """Rules that hold while a champion is chosen or evaluated, whatever it trained under."""
    argument: str | None = None
    """The rule that `NAME:VALUE` sets, for a game that is a whole family of games."""
    menu_order: int = 100
    copyable: bool = True
    decides_at_start: bool = True
    drops_the_dead: bool = True
    """False keeps every row of a plain game, for a scene that shows where players ended."""


def traits_of(kind: type) -> Traits:
    return Traits(**{name: getattr(kind, name) for name in Traits._fields if hasattr(kind, name)})


def has_fitness(kind: type) -> bool:
    """A game may define `fitness`, like `score`. Evolution then seeks that in the score's place."""
    return callable(getattr(kind, "fitness", None))


def team_size_of(kind: type, rules: Settings) -> int:
    return kind.team_size(rules) if issubclass(kind, HasTeams) else 1


def sides_of(kind: type, rules: Settings) -> Sequence[Side]:
    return kind.sides(rules) if issubclass(kind, HasSides) else ()
