"""The cliff walk: get from S to G in as few steps as you can, without falling. y points down.

. . . . . . . . . . . .
. . . . . . . . . . . .     The squares are numbered row by row, from 0 at the top left.
. . . . . . . . . . . .
S ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ G     A fall sends the walker back to S.
"""

from typing import Any

from swiftroll import Input, PlainGame, Settings, setting
from swiftroll.errors import SettingError

COLUMNS, ROWS = 12, 4
START, GOAL = 36, 47
UP, RIGHT, DOWN, LEFT = range(4)
STEP_X = (0, 1, 0, -1)
STEP_Y = (-1, 0, 1, 0)
FALL_COST = 100
SENSES = [
    [float(x == column) for column in range(COLUMNS)] + [float(y == row) for row in range(ROWS)]
    for y in range(ROWS)
    for x in range(COLUMNS)
]
"""What a walker senses on each square: a 1 for its column and one for its row."""


class CliffRules(Settings):
    step_reward: float = setting(
        -1.0,
        "What a learner is paid for a step. The score always takes 1 off.",
        -100,
        100,
        slider=(-2, 2),
    )
    fall_reward: float = setting(
        -100.0,
        "What it is paid for a fall. The score always takes 100 off.",
        -1000,
        1000,
        slider=(-100, 0),
    )
    walls: tuple[int, ...] = setting(
        (), "Blocked squares, numbered row by row from 0. D draws them in the window.", 0, START - 1
    )

    def model_post_init(self, context: Any) -> None:
        if fewest_steps(self.walls) is None:
            raise SettingError(
                "rules.walls", "rules.walls leave no way from the start to the goal."
            )


class Cliff(PlainGame):
    title = "Cliff walk"
    about = (
        "Walk from the start to the flag: each step costs 1, and a fall costs 100 and sends you "
        "back. Each dot is one player. Squares show what it expects, and arrows where it would go."
    )
    menu_order = 6
    tick_rate = 10
    Rules = CliffRules
    rules: CliffRules
    actions = ("up", "right", "down", "left")
    inputs = (
        *(Input(f"column {x}", 0, 1) for x in range(COLUMNS)),
        *(Input(f"row {y}", 0, 1) for y in range(ROWS)),
    )
    one_hot = (range(COLUMNS), range(COLUMNS, COLUMNS + ROWS))

    def start(self) -> None:
        self.blocked = [square in self.rules.walls for square in range(COLUMNS * ROWS)]
        self.square = self.came_from = START
        self.last_move = UP
        self.fell = False
        self.points = 0

    def observe(self) -> list[float]:
        return SENSES[self.square]

    def step(self, action: int) -> float:
        self.came_from, self.last_move = self.square, action
        ahead = neighbour(self.square, action)
        self.fell = is_cliff(ahead)
        if self.fell:
            self.square = START
            self.points -= FALL_COST
            return self.rules.fall_reward
        if not self.blocked[ahead]:
            self.square = ahead
        self.over = self.square == GOAL
        self.points -= 1
        return self.rules.step_reward

    def score(self) -> float:
        return self.points

    def fitness(self) -> float:
        """Evolution gets a hint, or all who never arrive would look alike: how far along it got."""
        return self.points + self.square % COLUMNS

    def ceiling(self, max_frames: int) -> float:
        return -min(fewest_steps(self.rules.walls) or max_frames, max_frames)

    defaults = {  # noqa: RUF012
        "trainer": "qlearning",
        "max_frames": 100,
        # Every course is the same.
        "courses": (1,),
        "unseen_courses": 4,
        "network.init_scale": 1.0,
        "ga.genes_mutated": 0.2,
        "qlearning.learning_rate": 0.5,
        "qlearning.discount": 1.0,
        "qlearning.exploration": 0.1,
        "qlearning.exploration_floor": 0.1,
        "dqn.reward_scale": 0.1,
        "dqn.exploration_half_life": 500,
    }
    trainer_defaults = {"qlearning": {"population": 12}}  # noqa: RUF012


def neighbour(square: int, direction: int) -> int:
    """At the edge of the board, the same square."""
    x = min(max(square % COLUMNS + STEP_X[direction], 0), COLUMNS - 1)
    y = min(max(square // COLUMNS + STEP_Y[direction], 0), ROWS - 1)
    return y * COLUMNS + x


def is_cliff(square: int) -> bool:
    return START < square < GOAL


def fewest_steps(walls: tuple[int, ...]) -> int | None:
    """By a breadth-first search. None if the goal is walled off."""
    steps, waiting = {START: 0}, [START]
    for square in waiting:
        for direction in (UP, RIGHT, DOWN, LEFT):
            ahead = neighbour(square, direction)
            if ahead not in steps and ahead not in walls and not is_cliff(ahead):
                steps[ahead] = steps[square] + 1
                waiting.append(ahead)
    return steps.get(GOAL)
