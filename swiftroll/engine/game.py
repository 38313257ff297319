"""What a game is: rules that step every player on every course at once."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.fingerprint import fingerprint
from swiftroll.engine.settings import Settings
from swiftroll.engine.wrapped import WrapsTask

Command = list[Any]
"""Something a person does to a game that they play against, as JSON values."""


class Input(NamedTuple):
    """One thing that a player senses, and the range that it usually stays in."""

    name: str
    low: float = -1.0
    high: float = 1.0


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


class Game(ABC):
    """A batch of plays. State is numpy arrays over (players, courses), with no loop over players.

    A course is the world that one seed gives. Players who are out go on being stepped until the
    engine drops them, and whatever happens to them is ignored.
    """

    title: ClassVar[str] = ""
    Rules: ClassVar[type[Settings]] = Settings
    tick_rate: int = 60
    actions: Sequence[str]
    inputs: Sequence[Input]

    per_player: ClassVar[tuple[str, ...]] = ()
    """Every attribute whose first axis is the players. Naming them lets the dead be dropped."""
    defaults: ClassVar[Mapping[str, Any]] = {}
    """This game's own defaults, by dotted key, such as `{"ga.keep_best": 1}`."""
    trainer_defaults: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """More of them, by trainer. A value may be a function of the rules."""
    window_defaults: ClassVar[Mapping[str, Any]] = {}
    """More of them, for a run that starts in the window."""
    exam_rules: ClassVar[Mapping[str, Any]] = {}
    """Rules that hold while a champion is chosen or evaluated, whatever it trained under."""
    argument: ClassVar[str | None] = None
    """The rule that `NAME:VALUE` sets, for a game that is a whole family of games."""
    menu_order: ClassVar[int] = 100
    unit: ClassVar[str] = "points"
    copyable: ClassVar[bool] = True
    decides_at_start: ClassVar[bool] = True

    def __init__(self, rules: Any, players: int, seeds: Sequence[int]) -> None:
        self.rules = rules
        self.players = players
        self.seeds = seeds
        self.frame = 0
        """Frames stepped so far. Inside `step`, this frame is already counted."""
        self._summed_reward: Floats | float = 0.0

    @abstractmethod
    def observe(self, senses: Floats) -> None:
        """Fill `senses`, which is (inputs, players, courses) float32."""

    @abstractmethod
    def step(self, actions: Ints) -> Outcome:
        """Play one frame. `actions` is (players, courses), and indexes `self.actions`."""

    def score(self) -> Floats | float:
        """Everyone's score now: by default, the sum of its rewards.

        A player's is read in the frame in which it finishes.
        """
        return self._summed_reward

    def ceiling(self, max_frames: int) -> float | None:
        """The best score possible, if it is known."""
        return None

    @classmethod
    def team_size(cls, rules: Any) -> int:
        """How many consecutive players share one world. A champion fills all of their places."""
        return 1

    def command(self, course: int, command: Command) -> None:
        """Apply a person's command. The run records it, so that it replays."""
        raise ValueError(f"{self.title} takes no commands")

    def advance(self, actions: Ints) -> Outcome:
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


@dataclass(frozen=True)
class GameSetup:
    """A game with its rules and time limit: all that it takes to start one."""

    name: str
    kind: type[Game]
    rules: Settings
    max_frames: int

    def start(self, players: int, seeds: Sequence[int]) -> Game:
        return self.kind(self.rules, players, seeds)

    @cached_property
    def sample(self) -> Game:
        """An unplayed game, to ask for its inputs, actions and tick rate."""
        return self.start(self.team_size, [0])

    @property
    def title(self) -> str:
        return self.sample.title or self.name

    @property
    def team_size(self) -> int:
        return self.kind.team_size(self.rules)

    @property
    def ceiling(self) -> float | None:
        return self.sample.ceiling(self.max_frames)

    @property
    def code(self) -> str:
        """A fingerprint of the game's code."""
        wrapped = self.sample.wrapped_classes() if isinstance(self.sample, WrapsTask) else ()
        return fingerprint(self.kind, *wrapped)

    def for_exam(self) -> "GameSetup":
        rules = self.rules.model_copy(update=self.kind.exam_rules)
        return GameSetup(self.name, self.kind, rules, self.max_frames)

    def __reduce__(self) -> tuple[Any, ...]:
        # Workers make their own sample.
        return GameSetup, (self.name, self.kind, self.rules, self.max_frames)
