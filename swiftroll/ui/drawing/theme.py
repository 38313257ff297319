"""The window's colours. Scenes share the accents, which are in `engine.scene`."""

from swiftroll.engine.scene import BLUE, ORANGE, Colour

PAGE = (15, 17, 23)
PANEL = (26, 30, 41)
CONTROL = (44, 50, 66)
HOVER = (60, 68, 89)
GRID = (42, 48, 63)
SOFT = (200, 207, 221)
DARK = (12, 20, 30)


def mix(start: Colour, end: Colour, amount: float) -> Colour:
    red, green, blue = (round(a + (b - a) * amount) for a, b in zip(start, end, strict=True))
    return red, green, blue


def signed(value: float) -> Colour:
    """Orange at -1, through the panel's own colour, to blue at 1."""
    return _RAMP[round(24 * (min(max(value, -1), 1) + 1))]


_RAMP = [mix(PANEL, BLUE if step > 0 else ORANGE, abs(step) / 24) for step in range(-24, 25)]
