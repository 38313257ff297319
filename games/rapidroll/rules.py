"""Rapid Roll's rules. y points up. Paddles rise alike on every course; only their x differs."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.game import Game, Input, Outcome
from swiftroll.engine.settings import Settings, setting

WIDTH, HEIGHT = 750, 1334
START_X, START_Y = 375, 1258
PADDLE_HEIGHT = 30
LANES, FIRST_LANE, LANE_WIDTH = 3, 100, 275
CEILING = 9525
"""Under the default rules. From then on, a ball falls through its paddle."""


class RapidRollRules(Settings):
    start_speed: float = setting(
        5.0, "How fast the ball falls and the paddles rise, at first.", 0.1, 50, slider=(1, 30)
    )
    acceleration: float = setting(
        0.005, "What that speed gains in each frame.", 0, 1, slider=(0, 0.02)
    )
    paddle_width: float = setting(200.0, "Narrower paddles are harder.", 10, 750, slider=(50, 400))
    paddle_gap: float = setting(500.0, "From one paddle down to the next.", 450, 1000)
    ball_radius: float = setting(37.5, "The size of the ball.", 5, 70)
    senses: Literal["relative", "classic"] = setting(
        "relative",
        "How the nine inputs are put. relative: paddles from the ball downward, as seen from the "
        "ball. classic: paddles in fixed slots, by their place on the field.",
        restart=True,
    )


FAINT = 4000
RELATIVE_SENSES = (
    # name, the value that reads 0, the change that reads 1, the usual least and most
    ("ball x", START_X, 180, 0, WIDTH),
    ("ball y", 1120, 150, 0, HEIGHT),
    ("paddle 1 x", 0, 50, -LANE_WIDTH, LANE_WIDTH),
    ("paddle 2 x", 0, 1800, -650, 650),
    ("paddle 3 x", 0, FAINT, -650, 650),
    ("paddle 1 y", -80, 1000, -500, 50),
    ("paddle 2 y", 0, FAINT, -1000, 1100),
    ("paddle 3 y", 0, FAINT, -1500, 600),
    ("velocity", 5, 300, 5, 53),
)
"""A random network heeds its largest inputs, so the three that decide most moves are the loudest.

A neuron switches most readily around 0. The ball's height reads 0 where it is time to jump off.
"""
_ZERO, _UNIT = np.array([row[1:3] for row in RELATIVE_SENSES], np.float32).T[:, :, None, None]
_GAIN = 1 / _UNIT
_ONE_LANE = np.array(-LANE_WIDTH, np.float32), np.array(LANE_WIDTH, np.float32)
_LEFT, _RIGHT = np.array(0, np.int8), np.array(2, np.int8)
_ROUND = np.subtract.outer(range(3), range(4)) % 3


class RapidRoll(Game):
    """Paddles are too far apart for a ball to touch two, so each ball heeds only its next one."""

    title = "Rapid Roll"
    Rules = RapidRollRules
    rules: RapidRollRules
    menu_order = 1
    unit = "frames"
    actions = ("left", "stay", "right")
    per_player = ("x", "y", "_ahead", "_next", "_columns")
    defaults = {  # noqa: RUF012
        "courses": (4, 8),
        "challengers": 6,
        "unseen_courses": 64,
        "network.hidden": (10, 10),
        "network.activation": "hardtanh",
        "network.readout": "thirds",
        "network.init_scale": 1.8,
        "ga.genes_mutated": 0.04,
        "qlearning.bins": (5, 12, 9, 1, 1, 1, 1, 1, 1),
        "qlearning.discount": 0.99,
        # What never dying is worth, so that every action is tried until it has led to a death.
        "qlearning.initial_value": 100.0,
        "qlearning.exploration": 0.02,
        "qlearning.exploration_floor": 0.001,
    }

    def __init__(self, rules: Any, players: int, seeds: Sequence[int]) -> None:
        super().__init__(rules, players, seeds)
        self.inputs = [
            Input(name, (least - zero) / unit, (most - zero) / unit)
            if self.rules.senses == "relative"
            else Input(name, 0, 1)
            for name, zero, unit, least, most in RELATIVE_SENSES
        ]
        self.x = np.full((players, len(seeds)), float(START_X))
        self.y = np.full((players, len(seeds)), float(START_Y))
        self.speed = self.rules.start_speed
        radius = self.rules.ball_radius
        self._reach_y = radius + PADDLE_HEIGHT / 2
        # numpy would otherwise convert each of these anew in every frame.
        self._reach_x, self._edge, self._right, self._top = map(
            np.array,
            (radius + self.rules.paddle_width / 2, radius, WIDTH - radius, HEIGHT - radius),
        )
        self._dealt = 0
        self._lanes = np.empty((0, len(seeds)))
        self.paddle_x = np.array([self._deal() for _ in range(3)])
        self.paddle_y = [-self.rules.paddle_gap * index for index in range(3)]
        self._columns = np.tile(4 * np.arange(len(seeds)), (players, 1))
        self._chart_paddles()
        self._find_next()

    def step(self, actions: Ints) -> Outcome:
        x, y, speed = self.x, self.y, np.array(self.speed)
        y -= speed
        left = (actions == _LEFT) & (x > self._edge)
        right = (actions == _RIGHT) & (x < self._right)
        x += (right.view(np.int8) - left.view(np.int8)).astype(float) * speed

        # A ball over its next paddle sinks no lower than that. For any other, the floor is 0.
        heights, (a, b, c), reach = self.paddle_y, self._order, self._reach_y
        floors = np.array((0.0, heights[c] + reach, heights[b] + reach, heights[a] + reach))
        over = abs(x - self._centres.take(self._next)) <= self._reach_x
        np.maximum(y, floors.take(self._ahead) * over.astype(float), out=y)

        self._raise_paddles()
        self.speed += self.rules.acceleration
        self._find_next()
        return Outcome((y > self._top) | (y < self._edge))

    def observe(self, senses: Floats) -> None:
        if self.rules.senses == "classic":
            senses[0], senses[1] = self.x / WIDTH, self.y / HEIGHT
            senses[2:5] = self.paddle_x[:, None] / WIDTH
            senses[5:8] = np.reshape(self.paddle_y, (3, 1, 1)) / HEIGHT
            senses[8] = self.speed / (1 + self.speed)
            return
        x, y, near = senses[0], senses[1], senses[2]
        x[...], y[...], senses[8] = self.x, self.y, self.speed
        # Any mode but the default writes straight into `out`.
        self._chart.take(self._next, 1, senses[2:8], "clip")
        across, down = senses[2:5], senses[5:8]
        across -= x
        down -= y - self.paddle_y[self._order[0]]
        near.clip(*_ONE_LANE, near)
        senses -= _ZERO
        senses *= _GAIN

    def ceiling(self, max_frames: int) -> float | None:
        standard = self.rules == RapidRollRules(senses=self.rules.senses)
        return min(CEILING, max_frames) if standard else None

    def _raise_paddles(self) -> None:
        recycled = False
        for index in range(3):
            self.paddle_y[index] += self.speed
            if self.paddle_y[index] - PADDLE_HEIGHT / 2 >= HEIGHT:
                self.paddle_x[index] = self._deal()
                self.paddle_y[index] = self.paddle_y[index - 1] - self.rules.paddle_gap
                recycled = True
        if recycled:
            self._chart_paddles()

    def _deal(self) -> Floats:
        """The next paddle's x on each course."""
        if self._dealt == len(self._lanes):
            count = 4 * self._dealt + 256
            draws = np.array([np.random.default_rng(seed).random(count) for seed in self.seeds])
            self._lanes = FIRST_LANE + LANE_WIDTH * np.floor(LANES * draws.T)
        self._dealt += 1
        lanes: Floats = self._lanes[self._dealt - 1]
        return lanes

    def _chart_paddles(self) -> None:
        """Tables with an entry for each course and each count of paddles ahead, from 0 to 3.

        `_chart` holds three paddles' x, then their y from the highest paddle. They are listed from
        the ball downward, and then round from the top.
        """
        self._order = sorted(range(3), key=self.paddle_y.__getitem__, reverse=True)
        seen = np.take(self._order, _ROUND)
        chart = np.empty((6, len(self.seeds), 4), np.float32)
        chart[:3] = self.paddle_x[seen].transpose(0, 2, 1)
        chart[3:] = np.take(self.paddle_y, seen[:, None]) - max(self.paddle_y)
        self._chart = chart.reshape(6, -1)
        self._centres = self._chart[0].astype(float)

    def _find_next(self) -> None:
        """Each ball's entry in the tables. A paddle is ahead while it can still catch the ball."""
        heights, (a, b, c), lag = self.paddle_y, self._order, self.speed - self._reach_y
        limits = np.array((heights[c] + lag, heights[b] + lag, heights[a] + lag))
        self._ahead = limits.searchsorted(self.y, "right")
        self._next = self._ahead + self._columns
