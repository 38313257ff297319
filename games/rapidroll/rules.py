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
    ("ball x", START_X, 150, 0, WIDTH),
    ("ball y", 1134, 200, 0, HEIGHT),
    ("paddle 1 x", 0, 70, -LANE_WIDTH, LANE_WIDTH),
    ("paddle 2 x", 0, FAINT, -650, 650),
    ("paddle 3 x", 0, FAINT, -650, 650),
    ("paddle 1 y", 0, FAINT, -500, 50),
    ("paddle 2 y", 0, FAINT, -1000, 1100),
    ("paddle 3 y", 0, FAINT, -1500, 600),
    ("velocity", 5, 250, 5, 53),
)
"""A random network heeds its largest inputs, so the three that decide most moves are the loudest.

A neuron switches most readily around 0. The ball's height reads 0 where it is time to jump off.
"""
_ZERO, _UNIT = np.array([row[1:3] for row in RELATIVE_SENSES], np.float32).T[:, :, None, None]
_GAIN = 1 / _UNIT
_ROUND = np.add.outer(range(3), range(4)) % 3


class RapidRoll(Game):
    """Paddles are too far apart for a ball to touch two, so each ball heeds only its next one."""

    title = "Rapid Roll"
    Rules = RapidRollRules
    rules: RapidRollRules
    menu_order = 1
    actions = ("left", "stay", "right")
    per_player = ("x", "y", "_next")
    defaults = {  # noqa: RUF012
        "courses": (8, 12),
        "challengers": 8,
        "unseen_courses": 64,
        "network.hidden": (10, 10),
        "network.readout": "thirds",
        "network.init_scale": 3.0,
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
        self._reach_x = self.rules.ball_radius + self.rules.paddle_width / 2
        self._reach_y = self.rules.ball_radius + PADDLE_HEIGHT / 2
        self._dealt = 0
        self._lanes = np.empty((0, len(seeds)))
        self.paddle_x = np.array([self._deal() for _ in range(3)])
        self.paddle_y = [-self.rules.paddle_gap * index for index in range(3)]
        self._columns = 4 * np.arange(len(seeds))
        self._chart_paddles()
        self._find_next()

    def step(self, actions: Ints) -> Outcome:
        x, y, speed, radius = self.x, self.y, self.speed, self.rules.ball_radius
        y -= speed
        left = (actions == 0) & (x > radius)
        right = (actions == 2) & (x < WIDTH - radius)
        x += (right.view(np.int8) - left.view(np.int8)) * speed

        # A ball over its next paddle sinks no lower than that. For any other, the floor is 0.
        self._floors[:, :3] = [self.paddle_y[index] + self._reach_y for index in self._order]
        over = abs(x - self._centres.take(self._next)) <= self._reach_x
        np.maximum(y, self._floors.take(self._next) * over, out=y)

        self._raise_paddles()
        self.speed += self.rules.acceleration
        self._find_next()
        return Outcome(died=(y > HEIGHT - radius) | (y < radius))

    def observe(self, senses: Floats) -> None:
        if self.rules.senses == "classic":
            senses[0], senses[1] = self.x / WIDTH, self.y / HEIGHT
            senses[2:5] = self.paddle_x[:, None] / WIDTH
            senses[5:8] = np.reshape(self.paddle_y, (3, 1, 1)) / HEIGHT
            senses[8] = self.speed / (1 + self.speed)
            return
        senses[0], senses[1], senses[8] = self.x, self.y, self.speed
        # Any mode but the default writes straight into `out`.
        self._chart.take(self._next, axis=1, out=senses[2:8], mode="clip")
        senses[2:5] -= senses[0]
        senses[5:8] -= senses[1] - self.paddle_y[self._order[0]]
        senses[2].clip(-LANE_WIDTH, LANE_WIDTH, out=senses[2])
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
        """Tables with an entry for each course and each count of paddles passed, from 0 to 3.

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
        self._floors = np.zeros((len(self.seeds), 4))

    def _find_next(self) -> None:
        """Each ball's entry in the tables. A paddle is passed once it can no longer catch it."""
        fallen = self.y - self.speed
        a, b, c = [(fallen < y - self._reach_y).view(np.int8) for y in self.paddle_y]
        self._next = self._columns + (a + b + c)
