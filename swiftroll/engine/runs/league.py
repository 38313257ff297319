"""The past champions of a two-sided game, and how each has done against each."""

from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple, Self

from swiftroll.engine.policy import Policy

POOL = 12
KEPT_NEWEST = 3
"""The rest of a full pool is thinned evenly, so that old tricks are not forgotten."""


class Member(NamedTuple):
    generation: int
    """The founders, who are random players, count down from 0."""
    policy: Policy


@dataclass(frozen=True)
class League:
    own: tuple[Member, ...]
    """The run's own side, oldest first."""
    rivals: tuple[Member, ...] | None
    """The other side. None if the population plays itself."""
    grid: dict[tuple[int, int], float] = field(default_factory=dict)
    """By the generations of a member and of its opponent: the score of the run's own side."""

    @property
    def opponents(self) -> tuple[Member, ...]:
        return self.own if self.rivals is None else self.rivals

    def admitting(self, member: Member, *, as_rival: bool) -> Self:
        if as_rival:
            league = replace(self, rivals=_thinned((*self.opponents, member)))
        else:
            league = replace(self, own=_thinned((*self.own, member)))
        rows, columns = (
            {one.generation for one in pool} for pool in (league.own, league.opponents)
        )
        kept = {
            pair: score
            for pair, score in self.grid.items()
            if pair[0] in rows and pair[1] in columns
        }
        return replace(league, grid=kept)

    def knowing(self, results: dict[tuple[int, int], float]) -> Self:
        return replace(self, grid=self.grid | results)

    def ratings(self) -> dict[int, float]:
        """Each champion's mean against all the champions that it has met, by generation."""
        champions = [one.generation for one in self.own if one.generation > 0]
        met = {
            own: [score for (row, other), score in self.grid.items() if row == own and other > 0]
            for own in champions
        }
        return {own: fmean(scores) for own, scores in met.items() if scores}


def _thinned(pool: tuple[Member, ...]) -> tuple[Member, ...]:
    if len(pool) <= POOL:
        return pool
    ages = [one.generation for one in pool]
    least_missed = min(
        range(1, len(pool) - KEPT_NEWEST), key=lambda at: ages[at + 1] - ages[at - 1]
    )
    return pool[:least_missed] + pool[least_missed + 1 :]
