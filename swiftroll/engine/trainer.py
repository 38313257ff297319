"""What a trainer is: it hands out a generation, hears how it went, and can be saved."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.actions import Declared
from swiftroll.engine.arrays import Bools, Data, Floats, Ints
from swiftroll.engine.game import Input
from swiftroll.engine.heredity import Family, distinct_colours
from swiftroll.engine.network import Architecture, Networks, NetworkSettings
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.policy import Policy, frozen
from swiftroll.engine.scene import Plot
from swiftroll.engine.settings import Settings


@dataclass(frozen=True)
class Task:
    """All that a trainer is told about the game and the run."""

    inputs: Sequence[Input]
    actions: Declared
    population: int
    network: NetworkSettings
    one_hot: Sequence[range] = ()

    @property
    def architecture(self) -> Architecture:
        return Architecture.of(self.network, len(self.inputs), self.actions)

    def weights_of(self, policy: Policy) -> Floats:
        """One network's weights, for `start_from`."""
        if not (isinstance(policy, Networks) and policy.kind == Networks.kind):
            raise ValueError(f"trains layered networks, and its policy is a {policy.kind}")
        if policy.architecture != self.architecture:
            raise ValueError(
                "needs network.hidden, activation, readout and recurrent to be its own"
            )
        weights: Floats = policy.weights[0]
        return weights


@dataclass(frozen=True)
class Ancestry:
    """Where one player's genes came from."""

    parents: Sequence[int]
    """Their numbers in the generation before."""
    from_second: Bools
    mutated: Bools


class Trainer(ABC):
    """Each generation calls `propose`, plays it, then calls `learn`.

    `settings` and `task.population` may be replaced between generations, by a live edit.
    All randomness comes from `self.rng`, which the run saves and restores.
    """

    title: ClassVar[str] = ""
    Options: ClassVar[type[Settings]] = Settings
    resizable: ClassVar[bool] = True
    """Whether the population may change between generations."""
    uses_network: ClassVar[bool] = True
    defaults: ClassVar[Mapping[str, Any]] = {}
    """By dotted key. They overrule a game's `defaults`, but not its `trainer_defaults`."""

    def __init__(self, settings: Any, task: Task, rng: np.random.Generator) -> None:
        self.settings = settings
        self.task = task
        self.rng = rng
        self.log: Callable[[str], None] | None = None
        """Where to describe each update, if anyone asked."""

    @abstractmethod
    def propose(self) -> Policy:
        """The next generation, of `task.population` players."""

    @abstractmethod
    def learn(self, fitness: Floats) -> None:
        """Hear each player's fitness: its mean score, unless the game has a `fitness`."""

    @abstractmethod
    def state(self) -> Data:
        """All that has been learned, after `learn`. Later work must not change what it returns."""

    @abstractmethod
    def restore(self, state: Data) -> None:
        """Undo `state`, on a new trainer."""


# What follows is optional. A trainer has it by defining the method.


@runtime_checkable
class ChecksSettings(Protocol):
    def check(self, settings: Any, task: Task) -> None:
        """A classmethod. Raise SettingError if the settings do not fit the task."""


@runtime_checkable
class HasIdleSettings(Protocol):
    def idle_settings(self, settings: Any, task: Task) -> set[str]:
        """A classmethod. Those that have no effect as things are, such as `network.hidden`."""


@runtime_checkable
class StartsFrom(Protocol):
    """Its classmethod `settings_to_start_from(policy)`, if it has one, gives options that suit."""

    def start_from(self, policy: Policy) -> None:
        """Before the first `propose`: build on this one player. ValueError says why it cannot."""


@runtime_checkable
class LearnsAsItPlays(Protocol):
    def experience(self, batch: Transitions) -> None:
        """Learn from the decisions that played out in one frame."""


@runtime_checkable
class NamesChallengers(Protocol):
    def challengers(self, played: Policy, ranking: Ints) -> tuple[Policy, Ints]:
        """Who may become champion, after `learn`, and the player whose colour each one wears."""


@runtime_checkable
class HasColours(Protocol):
    def colours(self) -> NDArray[np.uint8]:
        """(players, 3) RGB, for the generation in play."""


@runtime_checkable
class HasVeterans(Protocol):
    def veterans(self) -> Bools:
        """Who in the generation in play was carried over unchanged."""


@runtime_checkable
class HasFamilies(Protocol):
    """Its `family_word`, if it has one, says what they are called."""

    def families(self) -> list[Family]:
        """The largest in the generation in play."""


@runtime_checkable
class HasPlot(Protocol):
    def plot(self) -> Plot:
        """A chart of how its learning is going now."""


@runtime_checkable
class HasAncestry(Protocol):
    def ancestry(self, player: int) -> Ancestry | None:
        """None for a player that was not bred in this generation."""


def challengers_of(trainer: Trainer, played: Policy, ranking: Ints) -> tuple[Policy, Ints]:
    if isinstance(trainer, NamesChallengers):
        return trainer.challengers(played, ranking)
    return frozen(played).select(ranking), ranking


def colours_of(trainer: Trainer) -> NDArray[np.uint8]:
    if isinstance(trainer, HasColours):
        return trainer.colours()
    return distinct_colours(np.arange(trainer.task.population))


def veterans_of(trainer: Trainer) -> Bools:
    if isinstance(trainer, HasVeterans):
        return trainer.veterans()
    return np.zeros(trainer.task.population, bool)


def families_of(trainer: Trainer) -> list[Family]:
    return trainer.families() if isinstance(trainer, HasFamilies) else []


def ancestry_of(trainer: Trainer, player: int) -> Ancestry | None:
    return trainer.ancestry(player) if isinstance(trainer, HasAncestry) else None
