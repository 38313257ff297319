"""Fits a gunner's style to the shots that a person has fired."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from .gun import Style

LEADS = [step / 10 for step in range(-2, 16)]
LEAST_SHOTS = 3
WILD = math.radians(12)
"""A shot that is further off than this was not aimed at that enemy."""


class Sighting(NamedTuple):
    """One shot. All is in radians."""

    angle: float
    enemies: Sequence[tuple[float, float]]
    """For each enemy, its bearing, and the lead that would have hit it."""

    @property
    def shows_lead(self) -> bool:
        """A shot at an enemy who stands still does not."""
        _, ahead = min(self.enemies, key=lambda one: -math.cos(self.angle - one[0]))
        return abs(ahead) > math.radians(2)

    def error(self, lead: float) -> float:
        """How far it was from a gunner with this lead, at whichever enemy fits best."""
        aims = (bearing + lead * ahead for bearing, ahead in self.enemies)
        return min(abs(math.remainder(self.angle - aim, math.tau)) for aim in aims)


def fitted(shots: Sequence[Sighting], ticks: int, before: Style) -> Style:
    """Squads that stand still give no lead away, so the one from `before` then stays."""
    if len(shots) < LEAST_SHOTS:
        return before._replace(pace=ticks // len(shots) if shots else 0)

    def misfit(lead: float) -> float:
        return fmean(min(shot.error(lead), WILD) for shot in shots) + 0.002 * abs(
            lead - before.lead
        )

    lead, pace = min(LEADS, key=misfit), max(1, round(ticks / len(shots)))
    error = median(shot.error(lead) for shot in shots)
    turns = [math.remainder(after.angle - shot.angle, math.tau) for shot, after in pairwise(shots)]
    unevenness = median(abs(turn - median(turns)) for turn in turns)
    # An error that is spread evenly reaches twice its median.
    if error > WILD and unevenness < error / 2:
        return Style(pace, before.lead, _degrees(2 * unevenness), _degrees(median(turns)))
    return Style(pace, lead, min(_degrees(2 * error), 180), 0.0)


def _degrees(radians: float) -> float:
    return round(math.degrees(radians), 1)
