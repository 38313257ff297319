"""The promises that every game must keep, mostly checked by playing the same actions two ways."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from swiftroll import registry
from swiftroll.engine.actions import Actions, Choice
from swiftroll.engine.arrays import Bools, Ints
from swiftroll.engine.game import Game, Input
from swiftroll.engine.plain.scene import PlainScene
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.run import Run
from swiftroll.engine.scene import BLUE, Controls, Scene, View

from .findings import Finding, Findings
from .source import UNSEEDED, input_clue
from .trace import Trace, play

Draw = Callable[[Scene[Any], Game, View], object]
"""Paints a scene on the real canvas."""

SEEDS = (11, 0, 2**51 + 5, 7, 3)
FRAMES, TRAINING_SLICES = 1200, 100
LARGE, TINY = 10, 0.01
CONTROLS = [
    Controls(),
    *(Controls(keys, keys) for keys in map(frozenset, (["left"], ["right"], ["space"]))),
    *(Controls(keys, keys) for keys in map(frozenset, (["up"], ["down"], ["up", "down"]))),
    Controls(pointer=(1, 1), pointer_moved=True, pointer_held=True, clicked=True),
]


class GameChecks(ABC):
    """Array games and plain games each add their own checks and advice to these."""

    worlds: ClassVar[int]
    """How many players, or teams, play each course."""
    starts_in: ClassVar[str]
    """The method that begins a play."""
    seeding: ClassVar[str]
    """Advice on where random numbers should come from."""

    def __init__(self, config: Config, draw: Draw, findings: Findings) -> None:
        self.config, self.draw, self.findings = config, draw, findings
        self.setup, self.kind = replace(config.setup, compile=False), config.game_type
        self.team = self.setup.team_size
        self.actions = self._random_actions()
        self.whole = self.first_play()
        """What every other way of playing is compared with."""
        self.actions = self.actions[: len(self.whole.values)]

    def run(self) -> None:
        self.scale()
        scale_findings = len(self.findings.found)
        # Unless it repeats, no two ways of playing it can be compared.
        if self.passes("step", "playing it again", self.repeats):
            self.compare_ways_of_playing()
        repeatable = len(self.findings.found) == scale_findings
        self.passes("draw", "drawing it", lambda: self.scene(repeatable))
        if not self.findings.found:
            self.passes("step", "training", self.training)

    def passes(self, part: str, doing: str, check: Callable[[], object]) -> bool:
        return self.findings.passes(self.kind, part, doing, check)

    def first_play(self) -> Trace:
        return play(self.setup, SEEDS, self.actions)

    @abstractmethod
    def compare_ways_of_playing(self) -> None: ...

    def _random_actions(self) -> Actions:
        """Each play has its own taste in actions, so that some get further than others."""
        rng, space, columns = np.random.default_rng(0), self.setup.action_space, []
        shape, frames = (self.worlds * self.team, len(SEEDS)), min(FRAMES, self.setup.max_frames)
        for part in space.parts:
            if isinstance(part, Choice):
                tastes = rng.dirichlet(np.full(len(part.options), 0.6), shape).cumsum(axis=2)
                columns.append((rng.random((frames, *shape, 1)) > tastes[..., :-1]).sum(axis=3))
            else:
                shares = rng.normal(rng.random(shape), 0.4, (frames, *shape)).clip(0, 1)
                columns.append(np.interp(shares, (0, 1), (part.low, part.high)))
        return np.stack(columns, axis=1).astype(float) if space.has_parts else columns[0]

    def rows_of(self, worlds: range) -> Ints:
        return np.array([world * self.team + at for world in worlds for at in range(self.team)])

    def scale(self) -> None:
        for index, sense in enumerate(self.setup.sample.inputs):
            seen = self.whole.values[:, index]
            if problem := _scale_problem(sense, seen[~np.isnan(seen)]):
                message = f"the input {sense.name!r} {problem}"
                clue = input_clue(self.kind, index)
                self.findings.add(Finding(self.kind, "observe", message, clue))

    def repeats(self) -> None:
        with self._without_global_randomness():
            difference = self.whole.first_difference(play(self.setup, SEEDS, self.actions))
        if difference:
            raise self.unrepeatable(
                f"the same courses and actions play out differently: {difference}"
            )

    @contextmanager
    def _without_global_randomness(self) -> Iterator[None]:
        before = _global_state()
        yield
        if _global_state() != before:
            message = f"it uses global randomness, so it is unrepeatable. {self.seeding}"
            raise Finding(self.kind, self.starts_in, message, UNSEEDED)

    def unrepeatable(self, problem: str) -> Finding:
        message = f"{problem}. {self.seeding} Keep all state on self."
        return Finding(self.kind, self.starts_in, message, UNSEEDED)

    def difference_with_fewer_players(self) -> str | None:
        for worlds in (range(self.worlds - 1, 0, -2), range(1, 2)):
            rows = self.rows_of(worlds)
            part = play(self.setup, SEEDS, self.actions[..., rows, :])
            if difference := self.whole.first_difference(part, rows):
                return difference
        return None

    def difference_with_fewer_courses(self) -> str | None:
        for chosen in (np.array([3, 1]), np.array([2])):
            part = play(self.setup, [SEEDS[i] for i in chosen], self.actions[..., chosen])
            if difference := self.whole.first_difference(part, courses=chosen):
                return difference
        return None

    def scene(self, repeatable: bool) -> None:
        kind = registry.scene(self.setup.name)
        painter = self.kind if kind is PlainScene else kind
        every = max(1, len(self.actions) // 12)
        with self.findings.noting(painter, "draw", "drawing it"):
            scene = kind(self.setup.sample)

            def show(game: Game, alive: Bools) -> Game:
                if game.frame % every == 0:
                    self.show(scene, game, _view(alive, game.frame // every % len(SEEDS)))
                return game

            difference = self.whole.first_difference(play(self.setup, SEEDS, self.actions, show))
            if difference and repeatable:
                raise Finding(painter, "draw", f"drawing changes the game: drawn, {difference}.")
        with self.findings.noting(painter, "action", "pressing keys"):
            self._check_keys(painter, kind(self.setup.sample))

    def show(self, scene: Scene[Any], game: Game, view: View) -> None:
        self.draw(scene, game, view)
        for hook in (scene.cues, scene.tiles, scene.plot, scene.verdict):
            hook(game, view)

    def _check_keys(self, painter: type, scene: Scene[Any]) -> None:
        space = self.setup.action_space
        wanted = f"a number from 0 to {len(space.names) - 1}"
        if space.has_parts:
            wanted = f"a sequence with a number for each of {', '.join(space.names):.200}"
        for controls in CONTROLS:
            if not space.holds(action := scene.action(controls)):
                message = f"action must return {wanted}, not {action!r:.40}."
                raise Finding(painter, "action", message)

    def training(self) -> Champion | None:
        """Learners get further than random actions do, and the engine checks as it goes."""
        run, slices = Run(self.config), iter(range(TRAINING_SLICES, -1, -1))
        with self._without_global_randomness():
            run.run_to(10, lambda: not next(slices))
        return run.champion


def _view(alive: Bools, course: int) -> View:
    living = alive[:, course].copy()
    colours = np.tile(np.array(BLUE, np.uint8), (len(living), 1))
    return View(course, living, colours, np.arange(len(living)) < 2, int(living.argmax()))


def _scale_problem(sense: Input, seen: Any) -> str | None:
    # A range says where an input usually is, and random play strays further than most.
    low, high = np.percentile(seen, [25, 75])
    span, reach = sense.high - sense.low, np.percentile(np.abs(seen), 99)
    spread = f"runs from {seen.min():.3g} to {seen.max():.3g}"
    if not 0 < span < np.inf:
        return f"declares the range {sense.low:g} to {sense.high:g}, which must be finite and rise."
    # One that is declared faint may well start out fainter still.
    if reach > LARGE or span < TINY or 0 < np.abs(seen).max() < TINY * min(1, span / 2):
        return f"{spread}. Networks learn best from about -1 to 1, so scale it."
    if low < sense.low - span or high > sense.high + span:
        return f"{spread}, far outside its declared {sense.low:g} to {sense.high:g}."
    return None


def _global_state() -> str:
    state: Any = np.random.get_state()  # noqa: NPY002
    return repr((state[1].tolist(), state[2:], random.getstate()))
