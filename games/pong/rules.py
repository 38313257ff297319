"""Pong: get the ball past the other paddle. y points down.

Player 0 has the left paddle. Player 1 senses the court mirrored, so one brain can play either side.
"""

from collections.abc import Sequence
from typing import Any

from swiftroll import Canvas, Controls, Input, Settings, Side, TeamGame, setting

WIDTH, HEIGHT = 600, 400
MARGIN, BALL = 24, 7
UP, STAY, DOWN = range(3)
COURT, LINE, WHITE, ORANGE = (24, 44, 58), (52, 80, 98), (233, 237, 245), (255, 140, 90)


class PongRules(Settings):
    serves: int = setting(3, "Points in a game.", 1, 21, slider=(1, 11))
    paddle_length: float = setting(64.0, "Shorter paddles are harder.", 10, 400, slider=(20, 150))
    paddle_speed: float = setting(6.0, "Pixels a frame.", 0.5, 50, slider=(1, 15))
    speed_up: float = setting(0.9, "What the ball gains at each hit.", 0, 5, slider=(0, 2))


class Pong(TeamGame):
    title = "Pong"
    about = (
        "Get the ball past the other paddle. The players are on the left, and their opponent is a "
        "champion from an earlier generation."
    )
    menu_order = 8
    size = (WIDTH, HEIGHT)
    hint = "Up and down, or W and S"
    Rules = PongRules
    rules: PongRules
    actions = ("up", "stay", "down")
    inputs = (
        Input("ball below me", -4, 4),
        Input("ball's distance"),
        Input("ball coming", -2, 2),
        Input("ball falling", -2, 2),
        Input("my height"),
        Input("their height"),
    )

    @classmethod
    def team_size(cls, rules: PongRules) -> int:
        return 2

    @classmethod
    def sides(cls, rules: PongRules) -> Sequence[Side]:
        """With one side, the population plays itself."""
        return [Side("paddle")]

    def start(self) -> None:
        self.paddles = [HEIGHT / 2, HEIGHT / 2]
        self.points = [0, 0]
        self.hits = [0, 0]
        self.serve()

    def serve(self) -> None:
        self.x, self.y = WIDTH / 2, self.uniform(0.2, 0.8) * HEIGHT
        self.vx, self.vy = 6.0 if self.random() < 0.5 else -6.0, self.uniform(-4, 4)

    def observe(self, player: int) -> tuple[float, ...]:
        facing, middle = 1 - 2 * player, HEIGHT / 2
        return (
            (self.y - self.paddles[player]) / 100,
            facing * (2 * self.x / WIDTH - 1),
            -facing * self.vx / 10,
            self.vy / 10,
            self.paddles[player] / middle - 1,
            self.paddles[1 - player] / middle - 1,
        )

    def step(self, actions: Sequence[int]) -> None:
        reach = self.rules.paddle_length / 2
        for player in range(2):
            moved = self.paddles[player] + (actions[player] - STAY) * self.rules.paddle_speed
            self.paddles[player] = min(max(moved, reach), HEIGHT - reach)

        self.x += self.vx
        self.y += self.vy
        if (self.y < BALL and self.vy < 0) or (self.y > HEIGHT - BALL and self.vy > 0):
            self.vy = -self.vy

        receiver = 0 if self.vx < 0 else 1
        if (self.x if receiver == 0 else WIDTH - self.x) > MARGIN:
            return
        off_centre = (self.y - self.paddles[receiver]) / (reach + BALL)
        if abs(off_centre) <= 1:
            # The further from the paddle's middle, the steeper the return.
            speed = abs(self.vx) + self.rules.speed_up
            self.vx, self.vy = speed * (1 - 2 * receiver), speed * off_centre
            self.hits[receiver] += 1
        else:
            self.points[1 - receiver] += 1
            self.rewards[receiver], self.rewards[1 - receiver] = -1.0, 1.0
            self.over = self.points[0] + self.points[1] == self.rules.serves
            self.serve()

    def fitness(self, player: int) -> float:
        """Returning the ball counts a little, or the first generations would have no clue."""
        return self.points[player] - self.points[1 - player] + 0.1 * self.hits[player]

    def draw(self, canvas: Canvas) -> None:
        canvas.fill(COURT)
        for dash in range(8, HEIGHT, 24):
            canvas.rect(WIDTH / 2 - 1.5, dash, 3, 12, LINE)
        canvas.text(f"{self.points[0]}    {self.points[1]}", WIDTH / 2, 36, 40, WHITE, bold=True)
        for age in range(4, 0, -1):
            x, y = self.x - age * self.vx, self.y - age * self.vy
            canvas.circle(x, y, BALL - age, WHITE, alpha=0.4 - 0.08 * age)
        canvas.circle(self.x, self.y, BALL, WHITE)
        self.draw_paddle(canvas, 1, ORANGE)

    def draw_player(self, canvas: Any, player: int) -> None:
        self.draw_paddle(canvas, player, canvas.colour)

    def draw_paddle(self, canvas: Canvas, player: int, colour: tuple[int, int, int]) -> None:
        x, length = (
            MARGIN - BALL - 10 if player == 0 else WIDTH - MARGIN + BALL,
            self.rules.paddle_length,
        )
        canvas.rect(x, self.paddles[player] - length / 2, 10, length, colour, radius=5)

    def action(self, controls: Controls) -> int:
        return STAY + ("down" in controls.held) - ("up" in controls.held)

    defaults = {  # noqa: RUF012
        "population": 100,
        "courses": (6,),
        "challengers": 2,
        "unseen_courses": 48,
        "max_frames": 3000,
        "network.hidden": (12,),
        "network.activation": "hardtanh",
        "network.init_scale": 1.0,
        "ga.keep_best": 10,
        "ga.keep_worst": 0,
        "ga.mutation_chance": 1.0,
        "ga.genes_mutated": 0.3,
        "ga.mutation_range": 0.6,
        "qlearning.bins": (21, 4, 2, 7, 3, 1),
        "dqn.train_every": 16,
    }
    trainer_defaults = {"dqn": {"population": 8}}  # noqa: RUF012
