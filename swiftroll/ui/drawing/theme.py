"""The window's colours, dark or light. The stage keeps its game's own."""

from dataclasses import dataclass, replace

from swiftroll.engine import scene
from swiftroll.engine.scene import Colour, mix


@dataclass
class Theme:
    is_light: bool = False
    page: Colour = (15, 17, 23)
    panel: Colour = (26, 30, 41)
    control: Colour = (44, 50, 66)
    hover: Colour = (60, 68, 89)
    grid: Colour = (42, 48, 63)
    ink: Colour = scene.INK
    soft: Colour = (200, 207, 221)
    muted: Colour = scene.MUTED
    on_accent: Colour = (12, 20, 30)
    blue: Colour = scene.BLUE
    orange: Colour = scene.ORANGE
    yellow: Colour = scene.YELLOW
    green: Colour = scene.GREEN
    red: Colour = scene.RED
    purple: Colour = scene.PURPLE

    def use(self, *, light: bool) -> None:
        vars(self).update(vars(LIGHT if light else DARK))

    def signed(self, value: float) -> Colour:
        """Orange at -1, through the panel's own colour, to blue at 1. In steps, to reuse discs."""
        level = round(24 * min(abs(value), 1)) / 24
        return mix(self.panel, self.blue if value > 0 else self.orange, level)

    def legible(self, colour: Colour) -> Colour:
        """A game's or a player's colour, which was chosen for a dark ground."""
        return mix(colour, (0, 0, 0), 0.25) if self.is_light else colour


DARK = Theme()
LIGHT = Theme(
    is_light=True,
    page=(229, 233, 240),
    panel=(255, 255, 255),
    control=(216, 222, 233),
    hover=(192, 201, 217),
    grid=(226, 230, 238),
    ink=(16, 21, 32),
    soft=(44, 53, 70),
    muted=(84, 94, 114),
    on_accent=(255, 255, 255),
    blue=(0, 106, 200),
    orange=(204, 78, 16),
    yellow=(160, 108, 0),
    green=(8, 128, 84),
    red=(196, 36, 62),
    purple=(120, 66, 214),
)
theme = replace(DARK)
"""The one in use."""
