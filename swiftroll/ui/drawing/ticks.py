"""Round steps for axes and sliders."""

import math


def round_step(span: float, most: float) -> float:
    """The smallest round step, such as 20 or 250, that cuts `span` into `most` parts or fewer."""
    power = math.pow(10, math.floor(math.log10(span / most)))
    steps = (1, 2, 2.5, 5, 10) if power >= 10 else (1, 2, 5, 10)
    return next(power * step for step in steps if power * step * most >= span * 0.999999)
