"""What the panels may read: frozen views, made afresh for each drawn frame."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swiftroll.config.source import Source
from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Game, Input
from swiftroll.engine.heredity import Family
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.policy import Diagram, Heatmap, Policy
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.runs.league import League
from swiftroll.engine.scene import Colour, Plot, Point, Scene, Sketch, View
from swiftroll.engine.teaching import Birth, Breeding, Cloud, Update
from swiftroll.engine.trainer import Ancestry


class Option(NamedTuple):
    """A button on a banner. The keys from 1 up choose them too."""

    label: str
    note: str
    choose: Callable[[], object]


class Banner(NamedTuple):
    headline: str
    lines: tuple[str, ...] = ()
    progress: float | None = None
    options: Sequence[Option] = ()


class Tile(NamedTuple):
    labels: tuple[str, ...]
    """From the longest to the shortest."""
    value: str


class Racer(NamedTuple):
    name: str
    setup: GameSetup
    policy: Policy
    blind: tuple[int, ...] = ()


class Standing(NamedTuple):
    name: str
    player: int
    colour: Colour
    score: float
    is_out: bool


class Pinned(NamedTuple):
    """Another run's curve, for the chart."""

    name: str
    rows: Sequence[Generation]
    column: str = "unseen"


class GuideView(NamedTuple):
    """One step of a lesson. An introduction has no steps."""

    title: str
    question: str
    text: str
    step: int = 0
    steps: int = 0
    slider: str | None = None


class UpdateView(NamedTuple):
    latest: Update | None
    player_name: str


@dataclass(frozen=True)
class BreedingView:
    moment: object
    """It changes whenever the picture does."""
    generation: int
    steps: Sequence[str]
    step: int
    story: Breeding | Cloud | None
    """None while a generation has yet to be bred."""
    child: int
    birth: Birth | None
    colours: NDArray[np.uint8]
    veterans: Bools
    """This and `colours` are of the generation that was bred."""


@dataclass(frozen=True)
class BrainView:
    """The mind of the player in focus, at the frame on stage."""

    observation: Floats
    """(inputs,)"""
    explain: Callable[[int | None], Diagram | Heatmap | None]
    """Its network, or its table along the given input."""
    choose: Callable[[], list[float]]
    """Each part of the action that it takes when it does not explore."""
    actions: ActionSpace
    remembers: bool
    inputs: Sequence[Input]
    one_hot: Sequence[range]


@dataclass(frozen=True)
class SketchView:
    """What a person can draw on the stage, and how far they have come."""

    sketch: Sketch
    is_open: bool = False
    can_keep: bool = False
    stroke: Sequence[Point] | None = None
    """The one under way. None while there is play to look at."""


@dataclass(frozen=True)
class StageView:
    """The episode on stage. `identity` changes when another takes its place."""

    identity: object
    game_name: str
    title: str
    ceiling: float | None
    scene: Scene[Any]
    game: Game
    crowd: View
    """Who is where in `game`, for the scene."""
    players: Ints
    """The player in each row of `game`."""
    population: int
    courses: int
    frame: int
    rewindable: tuple[int, int] | None
    """The first and the last frame that can be scrubbed to."""
    scrubbed: bool
    focus: int
    focus_name: str
    focus_alive: bool
    followed: bool
    brain: BrainView | None
    """None once the player in focus has been dropped, or the game has failed."""
    has_person: bool
    """One of the players is a person."""
    person_playing: bool
    """As a player, or as the opponent."""
    racing: bool
    banner: Banner | None
    tiles: Sequence[Tile]
    plot: Plot | None
    sketch: SketchView | None
    standings: Sequence[Standing] = ()
    """Of a race among champions."""


@dataclass(frozen=True)
class LineageView:
    """Where a generation, and one of its players, came from."""

    identity: object
    families: Sequence[Family]
    family_word: str
    history: Sequence[Generation]
    player_name: str
    colour: Colour
    veteran: bool
    ancestry: Ancestry | None


@dataclass(frozen=True)
class PopulationView:
    """Whose players are on stage: a generation of a run, or a champion."""

    counters: Sequence[Tile]
    champion_score: float | None
    next_label: str
    """What the button that skips ahead says."""
    trainer: str = ""
    """Its title. Empty where nobody trains."""
    rewound_to: int | None = None
    """The past generation that is being watched."""
    lineage: LineageView | None = None
    plot: Plot | None = None
    """The trainer's own."""
    league: League | None = None
    tour_label: str = ""
    """What the button says that shows the algorithm at work, if the trainer can."""


@dataclass(frozen=True)
class RunView:
    """The open run. `identity` changes when another is opened."""

    identity: object
    folder: Path
    source: Source
    seed: int
    config: Config
    """The settings that an edit would change."""
    pending: Collection[str]
    """The keys whose edits wait for the next generation."""
    coming_edit: int | None
    """The generation of an edit that is not on the record yet."""
    record: Sequence[Generation]
    original: Sequence[float] | None
    """The scores on unseen courses of the run that this one branched from."""
    name: str
    defaults: Mapping[str, Any]
    others: Sequence[Pinned]


@dataclass(frozen=True)
class BlindingView:
    inputs: frozenset[int]
    player_name: str
    courses: int
    scores: tuple[float, float] | None
    """The mean with every input, and the mean when blinded, once both are known."""


@dataclass(frozen=True)
class WindowView:
    stage: StageView
    population: PopulationView
    run: RunView | None
    blinding: BlindingView | None
    speed: str
    paused: bool
    guide: GuideView | None
    breeding: BreedingView | None
    update: UpdateView | None
    pinned: Collection[Path]
