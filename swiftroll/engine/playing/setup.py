"""A game with its rules and time limit: all that it takes to start one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.game import (
    Described,
    Game,
    HasCeiling,
    Side,
    Traits,
    sides_of,
    team_size_of,
    traits_of,
)
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.blueprint import Blueprint
from swiftroll.engine.plain.game import TeamGame, World
from swiftroll.engine.plain.match import Match
from swiftroll.engine.playing.fingerprint import fingerprint
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.engine.policy import Policy
from swiftroll.engine.settings import Settings
from swiftroll.errors import GameError

GameType = type[Game] | type[World]


@dataclass(frozen=True)
class GameSetup:
    name: str
    kind: GameType
    rules: Settings
    max_frames: int
    compile: bool = field(default=True, compare=False)
    """It changes no result."""
    side: int = 0
    """In a two-sided game, the one that the players are on."""
    opponents: tuple[Policy, ...] = field(default=(), compare=False)
    """Those who take turns, course by course, to be the other side."""

    def start(self, players: int, seeds: Sequence[int]) -> Game:
        if not issubclass(self.kind, World):
            return self.kind(self.rules, players, seeds)
        if not self.sides:
            return PlainBatch(self.kind, self.rules, players, seeds, compile=self.compile)
        places = -(-players // self.team_size) * team_size_of(self.kind, self.rules)
        worlds = PlainBatch(self.kind, self.rules, places, seeds, compile=self.compile)
        both = self.sides[0], self.sides[-1]
        return Match(worlds, players, both, self.side, self.opponents, compile=self.compile)

    @cached_property
    def sides(self) -> Sequence[Side]:
        """Empty unless the game is two-sided. One alone plays itself."""
        sides = sides_of(self.kind, self.rules)
        if sides and not issubclass(self.kind, TeamGame):
            raise GameError(f"{self.kind.__name__} has sides, so it must be a TeamGame.")
        places = team_size_of(self.kind, self.rules)
        if sides and (len(sides) > 2 or sides[0].places + sides[-1].places != places):
            raise GameError(
                f"{self.kind.__name__}.sides must give one side or two, which between them fill "
                f"the {places} places of its team_size."
            )
        return sides

    def other_side(self) -> GameSetup:
        return replace(self, side=len(self.sides) - 1 - self.side, opponents=())

    @property
    def blueprint(self) -> Blueprint | None:
        """That of a plain game."""
        return self.sample.blueprint if isinstance(self.sample, PlainBatch | Match) else None

    @cached_property
    def sample(self) -> Game:
        """An unplayed game, to ask for its inputs, actions and tick rate."""
        try:
            game = self.start(self.team_size, [0])
            _ = game.inputs, game.actions
        except AttributeError as error:
            if error.name not in ("inputs", "actions") or not isinstance(error.obj, Described):
                raise
            raise GameError(f"{self.kind.__name__} must declare its {error.name}.") from None
        return game

    @cached_property
    def action_space(self) -> ActionSpace:
        return ActionSpace.of(self.sample.actions)

    @property
    def full_name(self) -> str:
        """As a person types it: NAME:VALUE, for one of a family of games."""
        argument = self.traits.argument
        return f"{self.name}:{getattr(self.rules, argument)}" if argument else self.name

    @property
    def title(self) -> str:
        return self.sample.title or self.name

    @cached_property
    def traits(self) -> Traits:
        return traits_of(self.kind)

    @cached_property
    def team_size(self) -> int:
        return self.sides[self.side].places if self.sides else team_size_of(self.kind, self.rules)

    @cached_property
    def ceiling(self) -> float | None:
        game = self.blueprint.sample if self.blueprint else self.sample
        return game.ceiling(self.max_frames) if isinstance(game, HasCeiling) else None

    @property
    def code(self) -> str:
        """A fingerprint of the game's code."""
        return fingerprint(*self.definitions)

    @property
    def definitions(self) -> tuple[Any, ...]:
        """The game's class, and the classes and the factory of any task that it wraps."""
        wrapped = self.sample.wrapped_classes() if isinstance(self.sample, WrapsTask) else ()
        return self.kind, *wrapped

    @cached_property
    def most_plays(self) -> int | None:
        """How many to have going at once, if each holds an environment of its own."""
        return self.sample.most_plays() if isinstance(self.sample, WrapsTask) else None

    def close_idle(self) -> None:
        """Close the environments that wait in this process to be used again."""
        if issubclass(self.kind, WrapsTask):
            self.kind.close_idle()

    @property
    def is_compiled(self) -> bool:
        return self.compile and self.blueprint is not None and not self.blueprint.obstacle

    @property
    def how_it_runs(self) -> str:
        """A sentence for the user: whether the game is compiled, and if not, why."""
        if isinstance(self.sample, WrapsTask):
            return self.sample.how_it_runs()
        if not self.blueprint:
            return "The game runs on numpy arrays."
        if not self.compile:
            return "The game runs as plain Python, since compile is false."
        if obstacle := self.blueprint.obstacle:
            return f"The game runs as plain Python, which is slower. To compile it, see {obstacle}."
        return "The game is compiled."

    def for_exam(self) -> GameSetup:
        return replace(self, rules=self.rules.model_copy(update=self.traits.exam_rules))

    def __reduce__(self) -> tuple[Any, ...]:
        # Workers make their own sample.
        return GameSetup, tuple(getattr(self, one.name) for one in fields(self))
