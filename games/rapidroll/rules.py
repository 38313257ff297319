"""Rapid Roll: steer a falling ball from one rising paddle to the next. y points up."""

from dataclasses import dataclass
from typing import Literal

from swiftroll import Input, PlainGame, Settings, setting

WIDTH, HEIGHT = 750, 1334
START_X, START_Y = 375.0, 1258.0
PADDLE_HEIGHT = 30
FIRST_LANE, LANE_WIDTH = 100.0, 275.0
LEFT, STAY, RIGHT = range(3)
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
    senses: Literal["relative", "even", "classic"] = setting(
        "relative",
        "How the nine inputs are put. relative: paddles as seen from the ball, and the inputs that "
        "matter most are the loudest. even: the same, each spread evenly from -1 to 1. classic: "
        "paddles in fixed slots, by their place on the field.",
        restart=True,
    )


@dataclass
class Paddle:
    x: float
    y: float


class RapidRoll(PlainGame):
    title = "Rapid Roll"
    unit = "frames"
    about = (
        "Steer a ball from one rising paddle to the next, for as many frames as you can. Each dot "
        "is one player's ball, and the Brain shows the one with the ring."
    )
    menu_order = 1
    Rules = RapidRollRules
    rules: RapidRollRules
    actions = ("left", "stay", "right")

    def start(self) -> None:
        self.inputs = INPUTS[self.rules.senses]
        self.x, self.y = START_X, START_Y
        self.speed = self.rules.start_speed
        self.paddles = [Paddle(self.random_lane(), -self.rules.paddle_gap * i) for i in range(3)]
        self.top, self.middle, self.bottom = self.paddles
        # How near the centres of the ball and a paddle are when the two touch.
        self.reach_x = self.rules.ball_radius + self.rules.paddle_width / 2
        self.reach_y = self.rules.ball_radius + PADDLE_HEIGHT / 2

    def random_lane(self) -> float:
        return FIRST_LANE + LANE_WIDTH * self.randint(0, 2)

    def step(self, action: int) -> float:
        radius = self.rules.ball_radius

        # The ball falls, and moves sideways unless it is at a wall.
        self.y -= self.speed
        if action == LEFT and self.x - radius > 0:
            self.x -= self.speed
        elif action == RIGHT and self.x + radius < WIDTH:
            self.x += self.speed

        # A paddle that it touches catches it.
        for paddle in self.paddles:
            if abs(self.y - paddle.y) <= self.reach_y and abs(self.x - paddle.x) <= self.reach_x:
                self.y = paddle.y + self.reach_y

        # The paddles rise. One that leaves at the top comes back as the lowest.
        for paddle in self.paddles:
            paddle.y += self.speed
            if paddle.y - PADDLE_HEIGHT / 2 >= HEIGHT:
                paddle.x = self.random_lane()
                paddle.y = self.bottom.y - self.rules.paddle_gap
                self.top, self.middle, self.bottom = self.middle, self.bottom, paddle

        self.speed += self.rules.acceleration
        self.over = self.y + radius > HEIGHT or self.y - radius < 0
        return 1  # The reward: a point for each frame.

    def observe(self) -> tuple[float, ...]:
        if self.rules.senses == "classic":
            return self.classic_senses()
        if self.rules.senses == "even":
            return self.even_senses()
        return self.relative_senses()

    def paddles_from_ball(self) -> tuple[Paddle, Paddle, Paddle]:
        """From the next one that can catch the ball downward, and then round from the top."""
        if self.can_catch(self.top) or not self.can_catch(self.bottom):
            return self.top, self.middle, self.bottom
        if self.can_catch(self.middle):
            return self.middle, self.bottom, self.top
        return self.bottom, self.top, self.middle

    def can_catch(self, paddle: Paddle) -> bool:
        """Whether the ball has yet to fall past it."""
        return paddle.y + self.speed - self.reach_y <= self.y

    def relative_senses(self) -> tuple[float, ...]:
        """A random network heeds its largest inputs, so the three that matter are the loudest."""
        first, second, third = self.paddles_from_ball()
        return (
            scaled(self.x, zero=START_X, unit=180),
            scaled(self.y, zero=1120, unit=150),  # A neuron switches at 0: the time to jump off.
            scaled(min(max(first.x - self.x, -LANE_WIDTH), LANE_WIDTH), zero=0, unit=50),
            scaled(second.x - self.x, zero=0, unit=1800),
            scaled(third.x - self.x, zero=0, unit=4000),
            scaled(first.y - self.y, zero=-80, unit=1000),
            scaled(second.y - self.y, zero=0, unit=4000),
            scaled(third.y - self.y, zero=0, unit=4000),
            scaled(self.speed, zero=5, unit=300),
        )

    def even_senses(self) -> tuple[float, ...]:
        """The same with no hints: all that each can be under the default rules, as -1 to 1."""
        first, second, third = self.paddles_from_ball()
        return (
            spread(self.x, 0, WIDTH),
            spread(self.y, 0, HEIGHT),
            spread(first.x - self.x, -650, 650),
            spread(second.x - self.x, -650, 650),
            spread(third.x - self.x, -650, 650),
            spread(first.y - self.y, -1258, 1312),
            spread(second.y - self.y, -1758, 1053),
            spread(third.y - self.y, -2258, 553),
            spread(self.speed, 5, 53),
        )

    def classic_senses(self) -> tuple[float, ...]:
        a, b, c = self.paddles
        xs = a.x / WIDTH, b.x / WIDTH, c.x / WIDTH
        ys = a.y / HEIGHT, b.y / HEIGHT, c.y / HEIGHT
        return self.x / WIDTH, self.y / HEIGHT, *xs, *ys, self.speed / (1 + self.speed)

    def ceiling(self, max_frames: int) -> float | None:
        standard = self.rules == RapidRollRules(senses=self.rules.senses)
        return min(CEILING, max_frames) if standard else None

    defaults = {  # noqa: RUF012
        "courses": (4, 8),
        "challengers": 6,
        "unseen_courses": 64,
        "network.hidden": (10, 10),
        "network.activation": "hardtanh",
        "network.readout": "thirds",
        "network.init_scale": 1.8,
        # With no hints in the inputs, nudging every gene a little beats changing a few a lot.
        "ga.keep_best": lambda rules: 8 if rules.senses == "even" else 9,
        "ga.keep_worst": lambda rules: 0 if rules.senses == "even" else 1,
        "ga.mutation_chance": lambda rules: 1.0 if rules.senses == "even" else 0.75,
        "ga.genes_mutated": lambda rules: 1.0 if rules.senses == "even" else 0.04,
        "ga.mutation_range": lambda rules: 0.5 if rules.senses == "even" else 3.0,
        "cmaes.covariance": "diagonal",
        "cmaes.patience": 40,
        # Structure must come quickly: with no hidden neurons, nothing gets past 3,000 frames.
        "neat.add_neuron": 0.5,
        "neat.add_link": 1.0,
        "neat.remove_link": 0.0,
        "neat.max_neurons": 8,
        "neat.mutation_chance": 1.0,
        "neat.weights_mutated": 0.8,
        "neat.mutation_size": 0.2,
        "neat.parents": 0.07,
        "neat.species": 2,
        "qlearning.bins": (5, 16, 27, 3, 1, 16, 1, 1, 3),
        "qlearning.learning_rate": 0.5,
        "qlearning.discount": 0.99,
        # What never dying is worth, so that every action is tried until it has led to a death.
        "qlearning.initial_value": 100.0,
        "qlearning.exploration": 0.0,
        "dqn.initial_value": 100.0,
        "dqn.reward_scale": 0.1,
        "dqn.exploration": 0.3,
        "dqn.exploration_floor": 0.002,
        "dqn.batch_size": 128,
        "dqn.train_every": 96,
        "dqn.buffer_size": 100_000,
    }
    # Players who share a table or a network teach it more on other courses than on the same one.
    trainer_defaults = {  # noqa: RUF012
        "cmaes": {"population": 48, "courses": (6,), "challengers": 2},
        "neat": {
            "population": 120,
            "courses": (6,),
            "challengers": 2,
            "network.activation": "relu",
        },
        "qlearning": {"population": 8, "courses": (32,)},
        "dqn": {"population": 8, "courses": (16,)},
    }


def scaled(value: float, zero: float, unit: float) -> float:
    """`zero` reads as 0, and `unit` more than that as 1."""
    return (value - zero) * (1 / unit)


def spread(value: float, least: float, most: float) -> float:
    return scaled(value, zero=(least + most) / 2, unit=(most - least) / 2)


# Each input's name, and the range that it usually stays in.
RELATIVE = (
    Input("ball x", -375 / 180, 375 / 180),
    Input("ball y", -1120 / 150, 214 / 150),
    Input("paddle 1 x", -5.5, 5.5),
    Input("paddle 2 x", -650 / 1800, 650 / 1800),
    Input("paddle 3 x", -0.1625, 0.1625),
    Input("paddle 1 y", -0.42, 0.13),
    Input("paddle 2 y", -0.25, 0.275),
    Input("paddle 3 y", -0.375, 0.15),
    Input("velocity", 0, 0.16),
)
INPUTS = {
    "relative": RELATIVE,
    "even": [Input(name, -1, 1) for name, _, _ in RELATIVE],
    "classic": [Input(name, 0, 1) for name, _, _ in RELATIVE],
}
