"""The range of each input: declared, measured, or read from `rules.scale`."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.errors import SettingError

KEY = "rules.scale"
UNBOUNDED = 1e6
"""Some tasks write no limit as the largest float."""
HUGE = 1000
"""An input is as good as constant within limits this large, and this many times too wide."""
_NUMBER = r"([-+]?\d+\.?\d*(?:e[-+]?\d+)?)"
_RANGE = re.compile(rf"obs (\d{{1,4}}) \({_NUMBER} to {_NUMBER}\)")


class Ranges(NamedTuple):
    low: Floats
    high: Floats

    def named(self, label: str, index: int) -> str:
        """A champion stores the names, so it is refused once its task declares other limits."""
        return f"{label} ({self.low[index]:.3g} to {self.high[index]:.3g})"


def measure(declared: Ranges, seen: Floats) -> Ranges:
    """The declared limits, but for those that say nothing. `seen` is (steps, inputs)."""
    # One digit, so that another machine's rounding does not change the scale.
    farthest = np.abs(seen).max(axis=0, initial=0, where=np.isfinite(seen))
    reach = np.array([_one_digit(far) or 1.0 for far in farthest])
    low, high = fill(declared, Ranges(-reach, reach))
    for index, values in enumerate(seen.T):
        least, most = float(values.min()), float(values.max())
        huge = max(-low[index], high[index]) >= HUGE
        if huge and 0 < HUGE * (most - least) < high[index] - low[index]:
            digits = 1 - math.floor(math.log10(most - least))
            low[index], high[index] = round(least, digits), round(most, digits)
    return Ranges(low, high)


def from_names(declared: Ranges, names: Sequence[str]) -> Ranges:
    """The scale of a champion that has no `rules.scale`. Names round only the declared limits."""
    low, high = read(", ".join(names), declared)
    # A measured limit has one digit. Any other stands for low + 1, which `fill` gives exactly.
    high = np.where([_one_digit(limit) == limit for limit in high], high, -np.inf)
    return fill(declared, Ranges(low, high))


def read(text: str, otherwise: Ranges, *, stored: bool = False) -> Ranges:
    """From text such as `obs 1 (-2 to 2), obs 3 (0 to 50)`.

    A `stored` scale may have been measured under options that gave more inputs.
    """
    low, high = otherwise.low.copy(), otherwise.high.copy()
    for part in filter(None, map(str.strip, text.split(","))):
        found = _RANGE.fullmatch(part)
        if found and stored and int(found[1]) >= len(low):
            continue
        if not found or int(found[1]) >= len(low):
            raise SettingError(
                KEY,
                f"{KEY} cannot hold {part[:40]!r}. Write ranges such as obs 0 (-2 to 2), with "
                f"commas between them. The last input is obs {len(low) - 1}.",
            )
        low[int(found[1])], high[int(found[1])] = float(found[2]), float(found[3])
    return Ranges(low, high)


def write(ranges: Ranges, declared: Ranges) -> str:
    """Those that differ from the declared ones, with every digit."""
    parts = []
    for index, (low, high) in enumerate(np.transpose(ranges).tolist()):
        if not 0 < high - low < math.inf:
            raise SettingError(KEY, f"{KEY}: obs {index} needs a finite range that rises.")
        if (low, high) != (declared.low[index], declared.high[index]):
            parts.append(f"obs {index} ({low!r} to {high!r})")
    return ", ".join(parts)


def fill(declared: Ranges, spare: Ranges) -> Ranges:
    """The declared limits, and the spare ones where there are none."""
    low = np.where(declared.low < -UNBOUNDED, spare.low, declared.low)
    high = np.where(declared.high > UNBOUNDED, spare.high, declared.high)
    return Ranges(low, np.where(high > low, high, low + 1))


def _one_digit(number: float) -> float:
    return float(f"{number:.0e}")
