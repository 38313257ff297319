"""Scores as people read them, in the window, the terminal and reports alike."""

import math
from typing import SupportsFloat

DIGITS = 4
"""Enough to tell 0.755 from 0.76, and 92.8 from 93."""


def as_text_cell(value: object) -> object:
    """For a CSV file. A spreadsheet would run a text that starts like a formula."""
    is_risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_risky else value


def figure(number: SupportsFloat) -> str:
    """At least four significant digits, without trailing zeros: 9,525 and 92.8 and 0.01."""
    score = float(number)
    if not score or not math.isfinite(score):
        return f"{score + 0:g}"
    if not 1e-6 <= abs(score) < 1e15:
        return f"{score:.{DIGITS}g}"
    decimals = max(0, DIGITS - 1 - math.floor(math.log10(abs(score))))
    text = f"{score:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text
