"""What a trainer is: it hands out a generation, hears how it went, and can be saved."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Data, Floats, Ints
from swiftroll.engine.experience import Experience
from swiftroll.engine.game import Input
from swiftroll.engine.genome import distinct_colours
from swiftroll.engine.network import Architecture, NetworkSettings
from swiftroll.engine.policy import Policy
from swiftroll.engine.settings import Settings


@dataclass(frozen=True)
class Task:
    """All that a trainer is told about the game and the run."""

    inputs: Sequence[Input]
    actions: Sequence[str]
    population: int
    network: NetworkSettings

    @property
    def architecture(self) -> Architecture:
        return Architecture.of(self.network, len(self.inputs), len(self.actions))


class Family(NamedTuple):
    """A line of descent or a species, and how many players it has in one generation."""

    number: int
    size: int
    colour: tuple[int, int, int]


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
    family_word: ClassVar[str] = "line of descent"

    def __init__(self, settings: Any, task: Task, rng: np.random.Generator) -> None:
        self.settings = settings
        self.task = task
        self.rng = rng
        self.log: Callable[[str], None] | None = None
        """Where to describe each update, if anyone asked."""

    @classmethod  # noqa: B027
    def check(cls, settings: Any, task: Task) -> None:
        """Raise SettingError if the settings do not fit the task. No memory is taken yet."""

    @abstractmethod
    def propose(self) -> Policy:
        """The next generation, of `task.population` players."""

    @abstractmethod
    def learn(self, scores: Floats) -> None:
        """Hear each player's mean score. Higher is better."""

    @abstractmethod
    def state(self) -> Data:
        """All that has been learned, after `learn`. Later work must not change what it returns."""

    @abstractmethod
    def restore(self, state: Data) -> None:
        """Undo `state`, on a new trainer."""

    def experience(self, batch: Experience) -> None:  # noqa: B027
        """Override this to learn from each decision as it plays out."""

    def challengers(self, played: Policy, ranking: Ints) -> tuple[Policy, Ints]:
        """Who may become champion, after `learn`, and the player whose colour each one wears."""
        return played.frozen().select(ranking), ranking

    def colours(self) -> NDArray[np.uint8]:
        """(players, 3) RGB, for the generation in play."""
        return distinct_colours(np.arange(self.task.population))

    def veterans(self) -> Bools:
        """Who in the generation in play was carried over unchanged."""
        return np.zeros(self.task.population, bool)

    def families(self) -> list[Family]:
        return []

    def ancestry(self, player: int) -> Ancestry | None:
        return None
