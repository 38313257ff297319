"""Snake: eat apples and grow, without biting a wall or yourself. y points down.

The head leaves an arrow on each square, which says where it went next, and the tail follows the
arrows and wipes them. So the board is the whole snake, and a move changes only its two ends.

    # # # # # # #
    # . . . . . #     The tail is the first >, and the head is the last.
    # > > v . . #
    # . . > > . #
    # # # # # # #
"""

import numpy as np

from swiftroll import Input, PlainGame, Settings, setting

TURN_LEFT, STRAIGHT, TURN_RIGHT = range(3)
# What a square can hold. The four arrows go clockwise, so a right turn adds 1.
UP, RIGHT, DOWN, LEFT, EMPTY, WALL = range(6)
STEP_X = (0, 1, 0, -1)
STEP_Y = (-1, 0, 1, 0)
START_LENGTH = 3


class SnakeRules(Settings):
    size: int = setting(10, "Squares along each side of the board.", 4, 20, slider=(4, 20))
    hunger_limit: int = setting(
        100, "A snake starves after this many moves with no apple.", 1, 10_000, slider=(10, 400)
    )
    speed: int = setting(
        7, "Moves a second, at 1× and when you play. It changes no score.", 1, 60, slider=(2, 20)
    )


class Snake(PlainGame):
    title = "Snake"
    unit = "apples"
    about = (
        "Eat apples and grow, without biting a wall or yourself. Each board is one player, and "
        "the Brain shows the large one."
    )
    menu_order = 5
    Rules = SnakeRules
    rules: SnakeRules
    actions = ("turn left", "straight", "turn right")
    inputs = (
        Input("near back left", 0, 1),
        Input("near left", 0, 1),
        Input("near front left", 0, 1),
        Input("near front", 0, 1),
        Input("near front right", 0, 1),
        Input("near right", 0, 1),
        Input("near back right", 0, 1),
        Input("apple ahead"),
        Input("apple right"),
        Input("tail ahead"),
        Input("tail right"),
        Input("centre ahead"),
        Input("centre right"),
        Input("length", 0, 1),
    )

    def start(self) -> None:
        size = self.rules.size
        self.tick_rate = self.rules.speed
        # The squares count from 1 to `size`, with a wall all round.
        self.board = np.full((size + 2, size + 2), WALL, np.int64)
        self.board[1:-1, 1:-1] = EMPTY
        self.tail_x, self.tail_y = 1, 2
        self.x, self.y, self.heading = START_LENGTH, self.tail_y, RIGHT
        self.board[self.tail_x : self.x + 1, self.y] = RIGHT
        self.apples = self.hunger = 0
        self.place_apple()

    def place_apple(self) -> None:
        """On any empty square."""
        while True:
            self.apple_x = self.randint(1, self.rules.size)
            self.apple_y = self.randint(1, self.rules.size)
            if self.board[self.apple_x, self.apple_y] == EMPTY:
                return

    def step(self, action: int) -> float:
        self.heading = (self.heading + action - STRAIGHT) % 4
        self.board[self.x, self.y] = self.heading
        x, y = self.x + STEP_X[self.heading], self.y + STEP_Y[self.heading]
        if self.is_blocked(x, y):
            self.over = True
            return -1

        # A snake grows by leaving its tail where it is.
        eats = x == self.apple_x and y == self.apple_y
        if not eats:
            self.move_tail()
        self.x, self.y = x, y
        self.board[x, y] = self.heading

        if eats:
            self.apples += 1
            self.hunger = 0
            self.over = self.apples == self.most_apples()
            if not self.over:
                self.place_apple()
            return 1
        self.hunger += 1
        self.over = self.hunger >= self.rules.hunger_limit
        return -1 if self.over else 0

    def is_blocked(self, x: int, y: int) -> bool:
        """The tip of the tail is no danger: it moves away as the head arrives."""
        return self.board[x, y] != EMPTY and not (x == self.tail_x and y == self.tail_y)

    def move_tail(self) -> None:
        arrow = self.board[self.tail_x, self.tail_y]
        self.board[self.tail_x, self.tail_y] = EMPTY
        self.tail_x += STEP_X[arrow]
        self.tail_y += STEP_Y[arrow]

    def most_apples(self) -> int:
        """With this many, the snake fills the board."""
        return self.rules.size * self.rules.size - START_LENGTH

    def score(self) -> float:
        """Only apples count. The -1 for dying is for the trainers that learn from rewards."""
        return self.apples

    def observe(self) -> tuple[float, ...]:
        """All is as the head finds it, so what is learned facing one way holds facing another."""
        centre = (self.rules.size + 1) / 2
        return (
            1 / self.look(-1, -1),
            1 / self.look(0, -1),
            1 / self.look(1, -1),
            1 / self.look(1, 0),
            1 / self.look(1, 1),
            1 / self.look(0, 1),
            1 / self.look(-1, 1),
            *self.bearing(self.apple_x, self.apple_y),
            *self.bearing(self.tail_x, self.tail_y),
            *self.offset(centre, centre, centre - 1),
            self.apples / self.most_apples(),
        )

    def look(self, ahead: int, right: int) -> int:
        """How many steps of this kind it is to the first wall or piece of snake."""
        step_x, step_y = on_board(self.heading, ahead, right)
        steps = 1
        while not self.is_blocked(self.x + steps * step_x, self.y + steps * step_y):
            steps += 1
        return steps

    def offset(self, x: float, y: float, unit: float) -> tuple[float, float]:
        """How far ahead of the head a place is, and how far to its right."""
        east, south = (x - self.x) / unit, (y - self.y) / unit
        forward_x, forward_y = STEP_X[self.heading], STEP_Y[self.heading]
        return east * forward_x + south * forward_y, south * forward_x - east * forward_y

    def bearing(self, x: int, y: int) -> tuple[float, float]:
        """Which way a square lies, but not how far."""
        return self.offset(x, y, max(abs(x - self.x), abs(y - self.y), 1))

    def ceiling(self, max_frames: int) -> float:
        return min(self.most_apples(), max_frames)

    drops_the_dead = False  # Their boards stay on the wall.
    defaults = {  # noqa: RUF012
        "trainer": "cmaes",
        # Many rough generations teach more than a few exact ones.
        "courses": (2,),
        "challengers": 1,
        "unseen_courses": 64,
        "network.hidden": (12,),
        "network.activation": "relu",
        # Mild selection and much crossover average out the luck of two courses.
        "ga.selection": "tournament",
        "ga.tournament_size": 4,
        "ga.keep_worst": 0,
        "ga.crossover_chance": 1.0,
        "ga.genes_mutated": 0.1,
        "ga.mutation_range": 0.4,
        "neat.mutation_size": 0.5,
        # Which squares round the head are blocked, and roughly where the apple and the tail are.
        "qlearning.bins": (2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 1, 1, 1),
        "qlearning.learning_rate": 0.02,
        "qlearning.discount": 0.95,
        "qlearning.exploration_half_life": 50_000,
        # One random move can kill, so a snake that explores much never grows long.
        "qlearning.exploration_floor": 0.002,
        "dqn.exploration_floor": 0.005,
        "dqn.exploration_half_life": 500,
        "dqn.discount": 0.97,
        "dqn.batch_size": 128,
        "dqn.train_every": 16,
    }


def on_board(heading: int, ahead: int, right: int) -> tuple[int, int]:
    """A step as a snake with this heading thinks of it, as a step in x and y."""
    forward_x, forward_y = STEP_X[heading], STEP_Y[heading]
    return ahead * forward_x - right * forward_y, ahead * forward_y + right * forward_x
