"""Species: like genomes compete among themselves, so new structure has time to be tuned."""

import math
from dataclasses import dataclass

import numpy as np

from swiftroll.engine.arrays import Floats, Ints

from .genome import Genome, distance

PROTECTED = 2
FIRST_THRESHOLD, MIN_THRESHOLD = 3.0, 0.05
THRESHOLD_STEP = 1.12


@dataclass(frozen=True)
class Species:
    """One species of the generation just played."""

    number: int
    members: list[int]
    """Best first."""
    best: float
    """The best fitness that it has ever had."""
    stale: int
    """Generations since then."""


def review(numbers: Ints, fitness: Floats, before: list[Species]) -> list[Species]:
    """Group the players by species, the species of the best player first."""
    groups: dict[int, list[int]] = {}
    for player in np.argsort(-fitness, kind="stable").tolist():
        groups.setdefault(int(numbers[player]), []).append(player)
    records = {species.number: (species.best, species.stale + 1) for species in before}
    reviewed = []
    for number, members in groups.items():
        best, stale = records.get(number, (-math.inf, 0))
        if fitness[members[0]] > best:
            best, stale = float(fitness[members[0]]), 0
        reviewed.append(Species(number, members, best, stale))
    return reviewed


def offspring_counts(
    species: list[Species], fitness: Floats, patience: int, places: int
) -> list[int]:
    """Each species' places in the next generation.

    They follow its mean fitness and not its total, so a species gains nothing by being large.
    This is fitness sharing. One that has stagnated for `patience` generations gets none.
    """
    merit = np.array([fitness[one.members].mean() for one in species]) - fitness.min()
    alive = np.array([rank < PROTECTED or one.stale < patience for rank, one in enumerate(species)])
    merit = merit.clip(0) * alive
    if not merit.any():
        merit = alive.astype(float)
    # The best player always has a place. Rounding the running total keeps the sum exact.
    ends = 1 + np.rint(merit.cumsum() / merit.sum() * (places - 1)).astype(int)
    counts: list[int] = np.diff(ends, prepend=0).tolist()
    return counts


class Speciation:
    """Puts each genome with the first species whose representative is within the threshold."""

    def __init__(self, threshold: float = FIRST_THRESHOLD, count: int = 0) -> None:
        self.threshold = threshold
        self.count = count
        """Species that there have ever been."""

    def assign(
        self,
        genomes: list[Genome],
        born_in: list[int],
        representatives: dict[int, Genome],
        weight_distance: float,
        wanted: int,
    ) -> Ints:
        """Each genome's species number. The threshold then moves towards `wanted` species.

        A species' representative is its last best genome, or the one that has just founded it.
        """
        representatives = dict(representatives)
        numbers = []
        for genome, home in zip(genomes, born_in, strict=True):
            for number in (home, *representatives) if home in representatives else representatives:
                if distance(genome, representatives[number], weight_distance) < self.threshold:
                    break
            else:
                number = self._found_or_join(genome, representatives, weight_distance, 2 * wanted)
            numbers.append(number)
        found = len(set(numbers))
        if found != wanted:
            step = THRESHOLD_STEP if found > wanted else 1 / THRESHOLD_STEP
            self.threshold = max(self.threshold * step, MIN_THRESHOLD)
        return np.array(numbers)

    def _found_or_join(
        self, genome: Genome, representatives: dict[int, Genome], weight_distance: float, most: int
    ) -> int:
        """A genome that fits no species founds one, or joins the nearest if there are too many."""
        if len(representatives) >= most - 1:
            return min(
                representatives,
                key=lambda number: distance(genome, representatives[number], weight_distance),
            )
        self.count += 1
        representatives[self.count] = genome
        return self.count
