"""The promises that a game must keep. Most are checked by playing the same actions two ways."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from swiftroll import registry
from swiftroll.engine.arrays import Bools, Ints
from swiftroll.engine.game import Game, Input
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.run import Run
from swiftroll.engine.scene import BLUE, Controls, Scene, View

from .findings import UNSEEDED, Finding, Findings
from .trace import Trace, play

Draw = Callable[[Scene[Any], Game, View], object]

# No other axis is likely to have these lengths, so a mixed-up shape cannot broadcast by luck.
WORLDS, SEEDS = 23, (11, 0, 2**51 + 5, 7, 3)
FRAMES, TRAINING_FRAMES = 1200, 5000
LARGE, TINY = 10, 0.01
CONTROLS = [
    Controls(),
    *(Controls(keys, keys) for keys in map(frozenset, (["left"], ["right"], ["space"]))),
    *(Controls(keys, keys) for keys in map(frozenset, (["up"], ["down"], ["up", "down"]))),
    Controls(pointer=(1, 1), pointer_moved=True, pointer_held=True, clicked=True),
]


def check_game(config: Config, draw: Draw) -> list[str]:
    """`draw` paints a scene on the real canvas."""
    kind, findings = config.game_type, Findings()
    with np.errstate(all="ignore"), findings.noting(kind, "step", "playing random actions"):
        checks = GameChecks(config, draw, findings)
        checks.scale()
        # Unless it repeats, no two ways of playing it can be compared.
        if findings.passes(kind, "step", "playing it again", checks.repeats):
            alone = findings.passes(kind, "step", "playing fewer players", checks.players)
            findings.passes(kind, "step", "playing one course", checks.courses)
            if alone:
                findings.passes(kind, "per_player", "dropping players", checks.dropping)
            findings.passes(kind, "copy", "copying the game", checks.copies)
            findings.passes(kind, "observe", "observing twice", checks.observing)
        findings.passes(kind, "title", "using the scene", checks.scene)
        if not findings.found:
            findings.passes(kind, "step", "training", checks.training)
    return findings.found


class GameChecks:
    def __init__(self, config: Config, draw: Draw, findings: Findings) -> None:
        self.config, self.draw, self.findings = config, draw, findings
        self.setup, self.kind = config.setup, config.game_type
        self.team = self.setup.team_size
        self.actions = self._random_actions()
        self.whole = play(self.setup, SEEDS, self.actions)
        self.actions = self.actions[: len(self.whole.values)]
        playing = (~np.isnan(self.whole.values[:, -1])).mean(axis=(1, 2))
        self.midway = int((playing > 0.5).sum()) // 2

    def _random_actions(self) -> Ints:
        """Each play has its own taste in actions, so that some get further than others."""
        rng, count = np.random.default_rng(0), len(self.setup.sample.actions)
        shape = (WORLDS * self.team, len(SEEDS))
        tastes = rng.dirichlet(np.full(count, 0.6), shape).cumsum(axis=2)[..., :-1]
        draws = rng.random((min(FRAMES, self.setup.max_frames), *shape, 1))
        actions: Ints = (draws > tastes).sum(axis=3)
        return actions

    def _rows(self, worlds: range) -> Ints:
        return np.array([world * self.team + at for world in worlds for at in range(self.team)])

    def scale(self) -> None:
        for index, sense in enumerate(self.setup.sample.inputs):
            seen = self.whole.values[:, index]
            if problem := _scale_problem(sense, seen[~np.isnan(seen)]):
                message = f"the input {sense.name!r} {problem}"
                self.findings.add(Finding(self.kind, "observe", message, rf"senses\[{index}\]"))

    def repeats(self) -> None:
        before = _global_state()
        difference = self.whole.first_difference(play(self.setup, SEEDS, self.actions))
        advice = "Draw from np.random.default_rng(seed) for each seed, and keep all state on self."
        if _global_state() != before:
            raise Finding(self.kind, "__init__", f"it uses global randomness. {advice}", UNSEEDED)
        if difference:
            message = f"the same seeds and actions play out differently: {difference}. {advice}"
            raise Finding(self.kind, "__init__", message, UNSEEDED)

    def players(self) -> None:
        for worlds in (range(WORLDS - 1, 0, -2), range(1, 2)):
            rows = self._rows(worlds)
            part = play(self.setup, SEEDS, self.actions[:, rows])
            if difference := self.whole.first_difference(part, rows):
                raise Finding(
                    self.kind,
                    "step",
                    f"players affect each other: with fewer of them, {difference}. Look for a "
                    "sum, mean or any() over players, or a random draw for each player.",
                )

    def courses(self) -> None:
        for chosen in (np.array([3, 1]), np.array([2])):
            part = play(self.setup, [SEEDS[i] for i in chosen], self.actions[:, :, chosen])
            if difference := self.whole.first_difference(part, courses=chosen):
                raise Finding(
                    self.kind,
                    "__init__",
                    f"courses affect each other: with fewer of them, {difference}. Give each seed "
                    "a generator of its own, and never combine values across courses.",
                    r"default_rng\(",
                )

    def dropping(self) -> None:
        if not getattr(self.kind, "per_player", ()):
            return
        rows = self._rows(range(WORLDS // 2, WORLDS))
        suspects: list[str] = []

        def drop(game: Game, alive: Bools) -> Game:
            if game.frame == self.midway:
                self._check_named(game)
                game.keep(rows)
                suspects.extend(_with_rows(game, len(alive)))
            return game

        try:
            part = play(self.setup, SEEDS, self.actions, drop)
            difference = self.whole.first_difference(
                Trace(part.names, part.values[:, :, rows]), rows
            )
        except (ValueError, IndexError, Finding):
            if not suspects:
                raise
            difference = "it fails"
        if difference:
            advice = f"Add {', '.join(suspects)}" if suspects else "Name every array of players"
            message = f"once some players are dropped, {difference}. {advice} in per_player."
            raise Finding(self.kind, "per_player", message)

    def _check_named(self, game: Game) -> None:
        if isinstance(self.kind.per_player, str):
            message = f'per_player must be a tuple. Write ("{self.kind.per_player}",).'
            raise Finding(self.kind, "per_player", message)
        for name in self.kind.per_player:
            if np.shape(getattr(game, name, 0))[:1] != (game.players,):
                message = f"per_player names {name}, which is not an array with a row per player."
                raise Finding(self.kind, "per_player", message)

    def copies(self) -> None:
        def swap(game: Game, alive: Bools) -> Game:
            if game.frame != self.midway:
                return game
            twin = game.copy()
            for actions in self.actions[::-1][:200]:
                game.advance(actions.copy())
            return twin

        if self.setup.traits.copyable and (
            difference := self.whole.first_difference(play(self.setup, SEEDS, self.actions, swap))
        ):
            raise Finding(
                self.kind,
                "copy",
                f"a copy shares state with its original: after that plays on, {difference}. Keep "
                "all state on self, and not in the class, the module or a closure.",
            )

    def observing(self) -> None:
        def look(game: Game, alive: Bools) -> Game:
            game.observe(np.zeros((len(game.inputs), *alive.shape), np.float32))
            return game

        if difference := self.whole.first_difference(play(self.setup, SEEDS, self.actions, look)):
            message = f"observe changes the game: called twice, {difference}. Change it in step."
            raise Finding(self.kind, "observe", message)

    def scene(self) -> None:
        kind = registry.scene(self.setup.name)
        every = max(1, len(self.actions) // 12)
        with self.findings.noting(kind, "draw", "using the scene"):
            scene = kind(self.setup.sample)

            def show(game: Game, alive: Bools) -> Game:
                if game.frame % every == 0:
                    self._use(scene, game, alive, game.frame // every % len(SEEDS))
                return game

            shown = play(self.setup, SEEDS, self.actions, show)
            difference = self.whole.first_difference(shown)
            if difference and not self.whole.first_difference(
                play(self.setup, SEEDS, self.actions)
            ):
                raise Finding(kind, "draw", f"the scene changes the game: drawn, {difference}.")

    def _use(self, scene: Scene[Any], game: Game, alive: Bools, course: int) -> None:
        living = alive[:, course].copy()
        colours = np.tile(np.array(BLUE, np.uint8), (len(living), 1))
        view = View(course, living, colours, np.arange(len(living)) < 2, int(living.argmax()))
        self.draw(scene, game, view)
        for hook in (scene.cues, scene.tiles, scene.plot, scene.verdict):
            hook(game, view)
        for controls in CONTROLS:
            action = scene.action(controls)
            if action not in range(len(game.actions)):
                message = f"action must be from 0 to {len(game.actions) - 1}, not {action!r}."
                raise Finding(type(scene), "action", message)

    def training(self) -> None:
        """Learners get further than random actions do, and the engine checks as it goes."""
        run, frames = Run(self.config), iter(range(TRAINING_FRAMES, -1, -1))
        run.run_to(10, lambda: not next(frames))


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


def _with_rows(game: Game, count: int) -> list[str]:
    arrays = {name: value for name, value in vars(game).items() if isinstance(value, np.ndarray)}
    return [name for name, array in arrays.items() if array.shape[:1] == (count,)]


def _global_state() -> str:
    state: Any = np.random.get_state()  # noqa: NPY002
    return repr((state[1].tolist(), state[2:], random.getstate()))
