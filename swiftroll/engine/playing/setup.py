"""A game with its rules and time limit: all that it takes to start one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.game import Described, Game, HasCeiling, Traits, team_size_of, traits_of
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.game import World
from swiftroll.engine.playing.fingerprint import fingerprint
from swiftroll.engine.playing.wrapped import WrapsTask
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

    def start(self, players: int, seeds: Sequence[int]) -> Game:
        if issubclass(self.kind, World):
            return PlainBatch(self.kind, self.rules, players, seeds, compile=self.compile)
        return self.kind(self.rules, players, seeds)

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
        return team_size_of(self.kind, self.rules)

    @cached_property
    def ceiling(self) -> float | None:
        game = self.sample.blueprint.sample if isinstance(self.sample, PlainBatch) else self.sample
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
        game = self.sample
        return self.compile and isinstance(game, PlainBatch) and not game.blueprint.obstacle

    @property
    def how_it_runs(self) -> str:
        """A sentence for the user: whether the game is compiled, and if not, why."""
        if isinstance(self.sample, WrapsTask):
            return self.sample.how_it_runs()
        if not isinstance(self.sample, PlainBatch):
            return "The game runs on numpy arrays."
        if not self.compile:
            return "The game runs as plain Python, since compile is false."
        if obstacle := self.sample.blueprint.obstacle:
            return f"The game runs as plain Python, which is slower. To compile it, see {obstacle}."
        return "The game is compiled."

    def for_exam(self) -> GameSetup:
        return replace(self, rules=self.rules.model_copy(update=self.traits.exam_rules))

    def __reduce__(self) -> tuple[Any, ...]:
        # Workers make their own sample.
        return GameSetup, (self.name, self.kind, self.rules, self.max_frames, self.compile)
