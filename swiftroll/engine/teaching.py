"""What a trainer can show of its algorithm at work. It is optional, and changes no result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Floats, Ints


class Growth(NamedTuple):
    """The shape of a network whose genes are its links."""

    links: Sequence[tuple[int, int]]
    """The two nodes of each gene."""
    columns: Mapping[int, int]
    """How far from the inputs each node stands. The others are not drawn."""


@dataclass(frozen=True)
class Birth:
    """How one child was made. Each array has an item for each gene: NaN where that is lacking."""

    parents: Sequence[int]
    """One or two players of the generation before."""
    candidates: Sequence[Sequence[int]]
    """For each parent, those that it was chosen among."""
    genomes: Sequence[Floats]
    """The parents'."""
    from_second: Bools
    crossed: Floats
    child: Floats
    gene_name: Callable[[int], str]
    growth: Growth | None = None

    @property
    def mutated(self) -> Ints:
        absent = np.isnan(self.crossed) & np.isnan(self.child)
        return np.flatnonzero((self.crossed != self.child) & ~absent)


@dataclass(frozen=True)
class Breeding:
    """How the generation in play came from the one before."""

    fitness: Floats
    colours: NDArray[np.uint8]
    """This and `fitness` are of the generation before."""
    kept: Sequence[int]
    who_is_kept: str
    how_parents_are_chosen: str
    children: Sequence[int]
    """Their numbers in the generation in play."""
    birth: Callable[[int], Birth]


class Blob(NamedTuple):
    """A Gaussian, as seen along two weights."""

    mean: Floats
    covariance: Floats
    step_size: float


@dataclass(frozen=True)
class Cloud:
    """The last generation of a trainer that draws its players from a Gaussian."""

    weights: Sequence[int]
    """The two that it is seen along."""
    samples: Floats
    """(players, 2)"""
    fitness: Floats
    trail: Sequence[Blob]
    """Oldest first. The samples came from the last but one, and made the last."""


class Choice(NamedTuple):
    """One ε-greedy decision."""

    observation: Floats
    action: int
    epsilon: float
    explored: bool


@dataclass(frozen=True, eq=False)
class Update:
    """One value of a table, corrected by one transition."""

    choice: Choice
    actions: Sequence[str]
    state: Sequence[str]
    next_state: Sequence[str]
    """Each state in words, from the longest to the shortest."""
    reward: float
    died: bool
    values: Floats
    next_values: Floats
    """Each action's in the two states, before the update."""
    learning_rate: float
    discount: float
    targets: Sequence[float]
    """Its own, then those of any others who did the same in that frame. Their mean counts."""
    new_value: float


@dataclass
class Diary:
    """Where a trainer notes what one play does to its table."""

    player: int
    course: int
    choice: Choice | None = None
    """The one whose consequences are still to come."""
    latest: Update | None = None


@runtime_checkable
class ShowsBreeding(Protocol):
    def last_breeding(self) -> Breeding | Cloud | None:
        """None until it has made a generation from another."""


@runtime_checkable
class ShowsUpdates(Protocol):
    diary: Diary | None
