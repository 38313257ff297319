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


class RapidRoll(Game):
    title = "Rapid Roll"
    Rules = RapidRollRules
    rules: RapidRollRules
    menu_order = 1
    actions = ("left", "stay", "right")
    per_player = ("x", "y")
    defaults = {  # noqa: RUF012
        "courses": (4, 12),
        "network.hidden": (10, 10),
        "network.readout": "thirds",
    }

    def __init__(self, rules: Any, players: int, seeds: Sequence[int]) -> None:
        super().__init__(rules, players, seeds)
        low = 0 if self.rules.senses == "classic" else -1
        names = [f"paddle {number} {axis}" for axis in "xy" for number in (1, 2, 3)]
        self.inputs = [Input(name, low) for name in ("ball x", "ball y", *names, "velocity")]
        self.x = np.full((players, len(seeds)), float(START_X))
        self.y = np.full((players, len(seeds)), float(START_Y))
        self.speed = self.rules.start_speed
        self._dealt = 0
        self._lanes = np.empty((0, len(seeds)))
        self.paddle_x = np.array([self._deal() for _ in range(3)])
        self.paddle_y = [-self.rules.paddle_gap * index for index in range(3)]

    def _deal(self) -> Floats:
        """The next paddle's x on each course."""
        if self._dealt == len(self._lanes):
            count = 4 * self._dealt + 256
            draws = np.array([np.random.default_rng(seed).random(count) for seed in self.seeds])
            self._lanes = FIRST_LANE + LANE_WIDTH * np.floor(LANES * draws.T)
        self._dealt += 1
        lanes: Floats = self._lanes[self._dealt - 1]
        return lanes

    def step(self, actions: Ints) -> Outcome:
        rules, x, y, speed = self.rules, self.x, self.y, self.speed
        radius = rules.ball_radius
        y -= speed
        left = (actions == 0) & (x > radius)
        right = (actions == 2) & (x < WIDTH - radius)
        x += (right.view(np.int8) - left.view(np.int8)) * speed

        reach_x, reach_y = radius + rules.paddle_width / 2, radius + PADDLE_HEIGHT / 2
        for paddle_x, paddle_y in zip(self.paddle_x, self.paddle_y, strict=True):
            caught = (abs(y - paddle_y) <= reach_y) & (abs(x - paddle_x) <= reach_x)
            np.putmask(y, caught, paddle_y + reach_y)

        for index in range(3):
            self.paddle_y[index] += speed
            if self.paddle_y[index] - PADDLE_HEIGHT / 2 >= HEIGHT:
                self.paddle_x[index] = self._deal()
                self.paddle_y[index] = self.paddle_y[index - 1] - rules.paddle_gap
        self.speed += rules.acceleration
        return Outcome(died=(y > HEIGHT - radius) | (y < radius))

    def observe(self, senses: Floats) -> None:
        heights = np.array(self.paddle_y)
        if self.rules.senses == "classic":
            senses[0], senses[1] = self.x / WIDTH, self.y / HEIGHT
            senses[2:5] = self.paddle_x[:, None] / WIDTH
            senses[5:8] = heights[:, None, None] / HEIGHT
            senses[8] = self.speed / (1 + self.speed)
            return
        top = heights.argmax()
        passed = (self.y < heights[:, None, None]).sum(axis=0)
        order = (top + passed + np.arange(3)[:, None, None]) % 3
        senses[0], senses[1] = self.x * (2 / WIDTH) - 1, self.y * (2 / HEIGHT) - 1
        senses[2:5] = (self.paddle_x[order, np.arange(len(self.seeds))] - self.x) / LANE_WIDTH
        senses[5:8] = (heights[order] - self.y) / 1000
        senses[8] = self.speed / 26 - 1

    def ceiling(self, max_frames: int) -> float | None:
        standard = self.rules == RapidRollRules(senses=self.rules.senses)
        return min(CEILING, max_frames) if standard else None
