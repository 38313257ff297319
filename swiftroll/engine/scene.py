"""How a game looks and is steered. A scene draws on a canvas, so it needs no pygame."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swiftroll.engine.actions import Actions, ActionSpace
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Command, Game
from swiftroll.engine.steering import Controls as Controls
from swiftroll.engine.steering import Point as Point
from swiftroll.engine.steering import steer, steering_hint

Colour = tuple[int, int, int]
Cue = Literal["jump", "land", "point", "shot", "hit", "miss", "skid", "crash", "out", "won", "lost"]
MAX_CROWD = 500
"""More players than this only paint over each other."""
CROWD_ALPHA = 0.33
G = TypeVar("G", bound=Game)

# Any two that carry meaning side by side differ in lightness, or along blue to orange.
BACKDROP = (33, 39, 53)
INK = (233, 237, 245)
MUTED = (146, 155, 175)
BLUE = (76, 194, 255)
ORANGE = (255, 140, 90)
YELLOW = (255, 209, 84)
GREEN = (94, 211, 160)
RED = (226, 88, 106)
PURPLE = (178, 140, 255)
SERIES = (BLUE, ORANGE, (240, 228, 140), (204, 121, 167), (0, 170, 130), INK)


def mix(start: Colour, end: Colour, amount: float) -> Colour:
    red, green, blue = (round(a + (b - a) * amount) for a, b in zip(start, end, strict=True))
    return red, green, blue


class Advice(NamedTuple):
    """What a player would do in each of some cases, with no exploring and no memory."""

    actions: Actions
    values: Floats | None
    """(actions, cases): what it expects to earn, if it has learned such values."""


@dataclass(frozen=True, eq=False)
class Sprite:
    """Pixel art, as (height, width, 4) RGBA bytes. Tinting multiplies it by a colour."""

    pixels: NDArray[np.uint8]


@dataclass(frozen=True)
class View:
    """What to draw: one course, and who is on it. Arrays have one entry per row of the game."""

    course: int
    alive: Bools
    colours: NDArray[np.uint8]
    veterans: Bools
    """Who was carried over from the last generation unchanged."""
    focus: int
    """The row that the panels follow."""
    human: int | None = None
    pointer: Point | None = None
    """The mouse, while a person is playing."""
    players: Ints | None = None
    """The number of the player in each row. None if nobody has been dropped."""
    dropped: int = 0
    advise: Callable[[Floats], Advice] | None = None
    """Asks the player in focus about (inputs, cases) observations."""

    @property
    def numbers(self) -> Ints:
        return np.arange(len(self.alive)) if self.players is None else self.players

    @property
    def population(self) -> int:
        return len(self.alive) + self.dropped

    @classmethod
    def plain(cls, game: Game, course: int = 0, colour: Colour = BLUE) -> View:
        """Everyone alive and in one colour, for a game that is not part of a run."""
        everyone = np.ones(game.players, bool)
        return cls(
            course, everyone, np.tile(np.array(colour, np.uint8), (game.players, 1)), everyone, 0
        )


class Curve(NamedTuple):
    name: str
    colour: Colour
    values: Sequence[float]


@dataclass(frozen=True)
class Plot:
    """A game's own chart of the round in play. The values stand at x = 1, 2, 3 and so on."""

    title: str
    x_label: str
    top: float
    unit: str = ""
    curves: Sequence[Curve] = field(default_factory=list)


class Canvas(Protocol):
    """Draws in the scene's own coordinates: origin top left, y downward. Alpha is 0 to 1."""

    def fill(self, colour: Colour) -> None: ...

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        colour: Colour,
        *,
        radius: float = 0,
        outline: float = 0,
        alpha: float = 1,
    ) -> None: ...

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        colour: Colour,
        *,
        outline: float = 0,
        alpha: float = 1,
    ) -> None: ...

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None: ...

    def polygon(self, points: Sequence[Point], colour: Colour) -> None: ...

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = INK,
        *,
        align: Literal["left", "center", "right"] = "center",
        bold: bool = False,
        optional: bool = False,
    ) -> None:
        """Centred on `y` and kept on stage. `optional` text is left out where it would overlap."""

    def sprite(
        self, sprite: Sprite, x: float, y: float, *, tint: Colour | None = None, alpha: float = 1
    ) -> None:
        """By its top left corner, one pixel to a unit."""

    def picture(self, pixels: NDArray[np.uint8]) -> None:
        """Fit (height, width, 3) RGB bytes to the stage."""

    def backdrop(self, key: Hashable, paint: Callable[[Canvas], None]) -> None:
        """Cover the stage with what `paint` draws. It is called again only for another `key`."""

    def players(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: float,
        *,
        sprites: Sequence[Sprite] = (),
        poses: Ints | None = None,
        alpha: float = CROWD_ALPHA,
        as_dots: bool = False,
    ) -> None:
        """Draw the living, centred on (x, y) per row, as balls or as `sprites[poses[row]]`.

        Colour, translucency, the veterans' border, the focus ring and the person's label are
        taken care of, and a click on a player follows it. A row whose x is NaN is left out.
        `alpha` is that of the crowd: all but the veterans, the focus and the person. `as_dots`
        draws all but the focus as a dot inside its ball, so that a heap of them can be counted.
        """

    def target(self, row: int, x: float, y: float) -> None:
        """Let a click near here follow this row, for players not drawn by `players`."""


class Scene[G: Game](ABC):
    """One scene serves a whole run, and may be handed any frame of any game in it."""

    size: tuple[float, float]
    hint: str = ""
    """How a person plays, in a few words."""
    opponent: ClassVar[bool] = False
    """A person plays against the learners, through `commands`, and not as one of them."""
    joining_hint: str = ""
    """If such a person can also join the learners: how they then play."""
    takes_turns: ClassVar[bool] = False
    """While a person plays, the game waits for each press of a key."""
    _parts: ActionSpace | None = None

    def __init__(self, game: G) -> None:
        self.rules = game.rules
        if (space := ActionSpace.of(game.actions)).has_parts:
            self._parts = space
            if type(self).action is Scene.action:
                self.hint = self.hint or steering_hint(space)

    @abstractmethod
    def draw(self, canvas: Canvas, game: G, view: View) -> None: ...

    def action(self, controls: Controls) -> Any:
        """The action of a person who plays as one of the players: an index, or each part."""
        return steer(self._parts, controls, self.size) if self._parts else 0

    def commands(
        self, game: G, view: View, controls: Controls, manual: bool | None
    ) -> list[Command]:
        """An opponent's commands before the next frame. `manual` is None until they choose."""
        return []

    def is_manual(self, game: G, view: View) -> bool:
        """Whether a person is in charge of the opposing side right now."""
        return False

    def points(self, game: G, view: View) -> float | None:
        """The score of a person who has been the opposing side, once the round is over."""
        return None

    def leading_row(self, game: G, view: View) -> int:
        """The living row to look at while nobody is followed. By default, it stays the same."""
        return view.focus

    def cues(self, game: G, view: View) -> list[Cue]:
        """The sounds of the frame just played."""
        return []

    def tiles(self, game: G, view: View) -> list[tuple[str, str]]:
        """Up to three (label, value) number tiles."""
        return []

    def plot(self, game: G, view: View) -> Plot | None:
        return None

    def verdict(self, game: G, view: View) -> str | None:
        """A headline for a world that has ended, such as who won."""
        return None

    def player_name(self, player: int) -> str:
        return f"player {player + 1}"


class Sketch(NamedTuple):
    """A rule that a person can draw with the mouse, and the window's words for it."""

    rule: str
    """Its name among the game's rules. Its default is what holds when nothing is drawn."""
    invitation: str
    """On the button that begins a drawing."""
    hint: str
    reset: str
    """On the button that goes back to the default."""


@runtime_checkable
class Sketchable(Protocol):
    """Optional, for a scene. A stroke is where the mouse went, from its press to its release."""

    sketch: Sketch

    def draw_stroke(self, canvas: Canvas, stroke: Sequence[Point]) -> None:
        """Show a stroke that is under way, over the scene. Before the first, it is empty."""

    def sketched(self, stroke: Sequence[Point]) -> object:
        """The rule's new value, or else a UserError. `self.rules` holds all earlier strokes."""


class InputsScene(Scene[Game]):
    """For a game with no picture: a bar for each input of the followed player."""

    size = (600, 400)
    MAX_BARS = 12

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._space = ActionSpace.of(game.actions)
        self.hint = self.hint or steering_hint(self._space)

    def draw(self, canvas: Canvas, game: Game, view: View) -> None:
        observations = np.zeros((len(game.inputs), game.players, len(game.seeds)), np.float32)
        game.observe(observations)
        seen = observations[: self.MAX_BARS, view.focus, view.course].tolist()
        width, height = self.size
        scale, top = min(width / 600, height / 400), height / 2 - 13 * len(seen) * height / 400
        canvas.text(
            "This game has no picture. These are its inputs.",
            width / 2,
            28 * scale,
            16 * scale,
            MUTED,
        )
        for index, ((name, low, high), value) in enumerate(zip(game.inputs, seen, strict=False)):
            y, share = top + (26 * index + 26) * scale, min(max((value - low) / (high - low), 0), 1)
            canvas.text(name, 220 * scale, y, 14 * scale, align="right")
            canvas.rect(235 * scale, y - 7 * scale, 332 * scale, 14 * scale, BLUE, alpha=0.12)
            canvas.rect(235 * scale, y - 7 * scale, (2 + 330 * share) * scale, 14 * scale, BLUE)

    def action(self, controls: Controls) -> Any:
        values = steer(self._space, controls, self.size)
        return values if self._space.has_parts else int(values[0])
