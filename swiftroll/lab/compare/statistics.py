"""Intervals and tests over seeds. A seed is the unit, since its courses share one champion."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

LEVEL = 0.05
NEGLIGIBLE = 0.005
"""Of the higher mean. Where seeds all but agree, the test alone would crown any sliver."""
MIN_SEEDS = 3
"""Two seeds say next to nothing about the spread, so nothing is concluded from them."""


@dataclass(frozen=True)
class Difference:
    """Between two samples, by their places in the list, the higher mean first."""

    higher: int
    lower: int
    size: float
    p: float
    """Corrected for the number of pairs that were tested."""
    negligible: bool

    @property
    def real(self) -> bool:
        return self.p < LEVEL and not self.negligible


def t_tails(t: float, freedom: float) -> float:
    """The chance that Student's t is further than this from zero."""
    from scipy.special import stdtr  # Only here: workers and other commands start without scipy.

    return 2 * float(stdtr(freedom, -abs(t)))


def t_critical(freedom: int) -> float:
    """The distance from zero that Student's t passes with the chance LEVEL."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - LEVEL / 2))


def margin(sample: Sequence[float]) -> float | None:
    """Half the width of the 95 % interval of the mean. One seed has none."""
    count = len(sample)
    return t_critical(count - 1) * math.sqrt(variance(sample) / count) if count > 1 else None


def p_value(one: Sequence[float], other: Sequence[float]) -> float:
    """Welch's two-sided test, which lets the two spreads differ."""
    gap = fmean(one) - fmean(other)
    errors = [variance(sample) / len(sample) for sample in (one, other)]
    if not sum(errors):
        # No spread in a few seeds is no proof of none. This is the chance of so clean a split.
        return 2 / math.comb(len(one) + len(other), len(one)) if gap else 1.0
    freedom = sum(errors) ** 2 / (
        errors[0] ** 2 / (len(one) - 1) + errors[1] ** 2 / (len(other) - 1)
    )
    return t_tails(gap / math.sqrt(sum(errors)), freedom)


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them all is at most LEVEL."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, p_values[index] * (len(p_values) - rank))
        corrected[index] = min(1.0, highest)
    return corrected


def differences(samples: Sequence[Sequence[float]]) -> list[Difference]:
    """Every pair, or none if there are too few seeds to tell."""
    if min(map(len, samples)) < MIN_SEEDS:
        return []
    means = [fmean(sample) for sample in samples]
    pairs = list(itertools.combinations(sorted(range(len(means)), key=lambda i: -means[i]), 2))
    corrected = holm([p_value(samples[a], samples[b]) for a, b in pairs])
    return [
        Difference(a, b, size := means[a] - means[b], p, size < NEGLIGIBLE * abs(means[a]))
        for (a, b), p in zip(pairs, corrected, strict=True)
    ]
