"""What a run remembers of each generation."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from swiftroll.engine.arrays import Data
from swiftroll.engine.game import Command
from swiftroll.engine.heredity import Family
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.league import League


@dataclass(frozen=True, slots=True)
class Generation:
    """Its results, and all that came from outside while it ran, so that it can be replayed."""

    generation: int
    best: float
    median: float
    mean: float
    unseen: float
    """The best challenger's mean on the unseen courses."""
    champion: float
    """The same for the champion so far."""
    courses: int
    steps: int
    """Frames played by living players in training."""
    families: list[Family] = field(default_factory=list)
    edit: dict[str, Any] = field(default_factory=dict)
    """The settings that changed as it began."""
    commands: list[tuple[int, int, Command]] = field(default_factory=list)
    """What a person did, as (frame, course, command)."""

    @property
    def results(self) -> tuple[float, ...]:
        return self.best, self.median, self.mean, self.unseen, self.champion, self.steps


@dataclass(frozen=True)
class Snapshot:
    """A run between two generations: all that it takes to carry on exactly."""

    generation: int
    config: Config
    rng: Data
    trainer: Data
    champion: Champion | None
    rivalry: RivalryState | None = None


class RivalryState(NamedTuple):
    """What a two-sided run adds to a snapshot."""

    league: League
    rival: Snapshot | None
    """The other side's, unless the population plays itself."""
