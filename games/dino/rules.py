"""Dino's rules, for a whole batch. A dino is one number, its state in the table of `Moves`."""

import copy
import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Game, Outcome
from swiftroll.engine.settings import Settings, setting

from .body import rounded
from .course import Marker, leg_of, on_stage
from .obstacles import Kind
from .pace import LAP, lap_of, pace_of
from .senses import INPUTS, encode


class DinoRules(Settings):
    start_speed: float = setting(6.001, "Pixels a frame, at first.", 6, 18, slider=(6, 13))
    acceleration: float = setting(
        0.001, "What the speed gains in each frame.", 0.0001, 0.1, slider=(0.0001, 0.01)
    )
    top_speed: float = setting(13.0, "The speed stops rising here.", 6, 18, slider=(6, 18))
    jitter: float = setting(
        0.0,
        "In training, each obstacle seems up to this many frames nearer or farther than it is. "
        "That breeds the safety margin that a real browser's uneven frames call for.",
        0,
        10,
        slider=(0, 6),
    )


class Dino(Game):
    title = "Dino"
    Rules = DinoRules
    rules: DinoRules
    menu_order = 2
    unit = "frames"
    actions = ("run", "jump", "duck", "both")
    inputs = INPUTS
    per_player = ("state", "hit", "_nobody")
    exam_rules = {"jitter": 0.0}  # noqa: RUF012
    defaults = {  # noqa: RUF012
        "max_frames": 20_000,
        "courses": (4, 12),
        "unseen_courses": 128,
        "network.hidden": (8,),
        "network.activation": "hardtanh",
        "network.readout": "keys",
        # Small beside a mutation, so that one lucky gene can change a habit.
        "network.init_scale": 0.2,
        "ga.selection": "tournament",
        "ga.crossover": "none",
        "ga.mutations": ("add", "replace", "multiply"),
        "ga.keep_best": 1,
        "ga.keep_worst": 0,
        "ga.mutation_chance": 1.0,
        "ga.genes_mutated": 0.06,
        "ga.mutation_range": 4.0,
        "qlearning.bins": (2, 12, 2, 1, 1),
        "qlearning.learning_rate": 0.03,
        "qlearning.initial_value": 50.0,
        "qlearning.exploration": 0.02,
        "qlearning.exploration_floor": 0.02,
    }

    def __init__(self, rules: Any, players: int, seeds: Sequence[int]) -> None:
        super().__init__(rules, players, seeds)
        self.pace = pace_of(rules.start_speed, rules.acceleration, rules.top_speed)
        self.state: Ints = np.zeros((players, len(seeds)), np.intp)
        self._nobody: Bools = np.zeros(self.state.shape, bool)
        self.hit = self._nobody
        self.distance = 0.0
        self._begin_lap([Marker(seed) for seed in seeds])

    def _begin_lap(self, markers: list[Marker]) -> None:
        self._lap = lap_of(self.pace, self.frame)
        legs = self._legs = [leg_of(self.pace, self.frame, marker) for marker in markers]
        kinds = np.array([leg.kinds for leg in legs]).T.astype(np.intp, order="C")
        x = np.array([leg.x for leg in legs]).T.copy()
        speeds, seeming = self._lap.speeds_after[:, None], x.astype(np.float32)
        if jitter := self.rules.jitter:
            seeming += np.array([leg.errors for leg in legs]).T * speeds * (jitter / 100)
        self._senses = encode(speeds, kinds, seeming).swapaxes(0, 1)[:, :, None]
        self._threats = self.pace.hits.threats(kinds, x)
        self._threatened = np.count_nonzero(self._threats, axis=1).tolist()

    def step(self, actions: Ints) -> Outcome:
        index = self.frame % LAP
        if not index:
            self._begin_lap([leg.end for leg in self._legs])
        self.state = self._lap.after[index].take(self.state + actions)
        if self._threatened[index]:
            self.hit = self.pace.hits.table.take(self.state + self._threats[index])
        else:
            self.hit = self._nobody
        self.distance += self._lap.speeds[index]
        return Outcome(self.hit)

    def observe(self, senses: Floats) -> None:
        senses[...] = self._senses[self.frame % LAP]

    def score(self) -> Floats:
        """Frames survived. The frame of the hit is not one."""
        return float(self.frame) - self.hit

    def ceiling(self, max_frames: int) -> float:
        return max_frames

    def copy(self) -> Self:
        # Arrays are replaced and never written to, so copies can share them all.
        return copy.copy(self)

    @property
    def speed(self) -> float:
        return float(self._lap.speeds_after[self.frame % LAP])

    @property
    def points(self) -> int:
        """The score that Chrome shows to a dino that is still running."""
        return rounded(0.025 * math.ceil(self.distance))

    def obstacles(self, course: int) -> list[tuple[Kind, int]]:
        """Each with its x, oldest first."""
        return on_stage(self._legs[course], self._lap, self.frame % LAP)
