"""Dino: Chrome's offline game, frame for frame. Jump the cacti, and duck or jump the pterodactyls.

Positions are whole pixels: top left corners on a 600 × 150 canvas, with y pointing down.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from swiftroll import Input, PlainGame, Settings, setting

WIDTH = 600
DINO_X, DINO_WIDTH, DINO_HEIGHT = 50, 44, 47
GROUND_Y, MIN_JUMP_Y, MAX_JUMP_Y = 93, 63, 30
GRAVITY = 0.6
CUT_VELOCITY = -5.0
FIRST_SPAWN = 181
RUN, JUMP, DUCK, BOTH = range(4)

# Where a dino can be hit: (x, y, width, height) from its corner.
UPRIGHT_BOXES = [
    (22, 0, 17, 16), (1, 18, 30, 9), (10, 35, 14, 8), (1, 24, 29, 5), (5, 30, 21, 4), (9, 34, 15, 4)
]  # fmt: skip
DUCKING_BOXES = [(1, 18, 55, 25)]

# What each input reads as -1 and as 1.
SPEED_SPAN = (6, 13)
DISTANCE_SPAN = (-75, 325)
Y_SPAN = (105, 50)
WIDTH_SPAN = (17, 75)
HEIGHT_SPAN = (35, 50)
DINO_Y_SPAN = (GROUND_Y, 3)
VELOCITY_SPAN = (12, -12)
NOTHING_AHEAD = (1000.0, 105, 17, 35)  # An empty stage looks like a small cactus, far away.

FULL_BINS, FIVE_BINS = (3, 20, 3, 2, 1, 4, 3, 3), (2, 12, 2, 1, 1)

Box = tuple[int, int, int, int]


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
    senses: Literal["obstacle", "full"] = setting(
        "obstacle",
        "obstacle: the speed and the next obstacle, which is enough to evolve a reflex. full: also "
        "the dino's own height, rise and pose, without which Q-learning cannot tell what an action "
        "will do.",
        restart=True,
    )


@dataclass(eq=False)
class Species:
    """A type of obstacle."""

    name: str
    width: int
    height: int
    levels: list[int]  # Each y at which it may appear.
    boxes: list[Box]  # Where it hits, inside that width and height.
    from_speed: float = 0.0
    groups_from_speed: float = math.inf
    base_gap: int = 120
    drift: float = 0.0  # It moves this much faster or slower than the ground.


SPECIES = [
    Species("small cactus", 17, 35, levels=[105], groups_from_speed=0.0,
            boxes=[(0, 7, 5, 27), (4, 0, 6, 34), (10, 4, 7, 14)]),
    Species("large cactus", 25, 50, levels=[90], groups_from_speed=7.0,
            boxes=[(0, 12, 7, 38), (8, 0, 7, 49), (13, 10, 10, 38)]),
    Species("pterodactyl", 46, 40, levels=[100, 75, 50], from_speed=8.5, base_gap=150, drift=0.8,
            boxes=[(15, 15, 16, 5), (18, 21, 24, 6), (2, 14, 4, 3), (6, 10, 4, 7), (10, 8, 6, 9)]),
]  # fmt: skip


@dataclass
class Obstacle:
    """One of a species, or a group of `size` side by side."""

    species: Species
    size: int
    x: int
    y: int
    width: int
    height: int
    drift: float = 0.0
    gap: int = 0  # The room that it leaves before the next.
    blur: int = 0  # How far off it seems, from -100 to 100 % of the `jitter` rule.

    def box(self, index: int) -> Box:
        """One of its species' boxes, stretched to fit the group."""
        boxes = self.species.boxes
        x, y, width, height = boxes[index]
        if self.size > 1:
            if len(boxes) != 3:
                width += self.width - self.species.width
            elif index == 1:  # A cactus is an arm, a trunk and an arm. Only the trunk widens.
                width = self.width - boxes[0][2] - boxes[2][2]
            elif index == 2:
                x = self.width - width
        return x, y, width, height


class Dino(PlainGame):
    title = "Dino"
    unit = "frames"
    about = (
        "Jump the cacti and duck the birds, for as many frames as you can. The small dinos in "
        "the sky are all the players, and the Brain shows the one with the ring."
    )
    menu_order = 2
    Rules = DinoRules
    rules: DinoRules
    actions = ("run", "jump", "duck", "both")
    inputs: Sequence[Input] = (
        Input("speed"),
        Input("distance"),
        Input("obstacle y"),
        Input("obstacle width"),
        Input("obstacle height"),
    )

    def start(self) -> None:
        if self.rules.senses == "full":
            self.inputs = (*self.inputs, Input("own height"), Input("rise"), Input("pose"))
        self.speed = self.rules.start_speed
        self.distance = 0.0
        self.y, self.velocity = GROUND_Y, 0.0
        self.jumping = self.ducking = self.dropping = self.min_reached = False
        self.time_scale = 1.0
        self.jump_held = self.duck_held = False
        self.obstacles: list[Obstacle] = []  # Oldest first.
        self.last_species = self.species_before = ""

    def observe(self) -> tuple[float, ...]:
        if self.rules.senses == "full":
            pose = 1.0 if self.ducking or self.dropping else -1.0 if self.jumping else 0.0
            own = scaled(self.y, DINO_Y_SPAN), scaled(self.velocity, VELOCITY_SPAN), pose
            return *self.sense_ahead(), *own
        return self.sense_ahead()

    def sense_ahead(self) -> tuple[float, ...]:
        """The speed and the next obstacle, in the order of `inputs`."""
        distance, y, width, height = NOTHING_AHEAD
        for obstacle in self.obstacles:
            if obstacle.x + obstacle.width > DINO_X:
                error = obstacle.blur * self.speed * (self.rules.jitter * 0.01)
                distance = obstacle.x - DINO_X + error
                y, width, height = obstacle.y, obstacle.width, obstacle.height
                break
        return (
            scaled(self.speed, SPEED_SPAN),
            scaled(distance, DISTANCE_SPAN),
            scaled(y, Y_SPAN),
            scaled(width, WIDTH_SPAN),
            scaled(height, HEIGHT_SPAN),
        )

    def step(self, action: int) -> float:
        self.press_keys(jump=action in (JUMP, BOTH), duck=action in (DUCK, BOTH))
        if self.jumping:
            self.jump_step()
        if self.frame >= FIRST_SPAWN:
            self.move_obstacles()
            self.over = self.collides(self.obstacles[0])
        if not self.over:
            self.distance += self.speed
            if self.speed < self.rules.top_speed:
                self.speed += self.rules.acceleration
        return 1  # The reward: a point for each frame.

    def score(self) -> float:
        """The rewards so far. The frame of the hit does not count."""
        return super().score() - self.over

    def press_keys(self, jump: bool, duck: bool) -> None:
        """`jump` and `duck` are the keys held in this frame. On the ground, a held key repeats."""
        if self.duck_held and not duck:
            if self.jumping and self.ducking:
                self.time_scale = 1 / 5
            self.dropping = self.ducking = False
        if self.jump_held and not jump:
            self.cut_jump()
        if duck and not self.jumping:
            self.ducking = True
        elif duck and not self.duck_held:
            self.dropping, self.velocity = True, 1.0
        if jump and not self.jumping and not self.ducking:
            self.velocity = -10 - self.speed / 10
            self.jumping, self.min_reached, self.time_scale = True, False, 1.0
        self.jump_held, self.duck_held = jump, duck

    def cut_jump(self) -> None:
        if self.min_reached and self.velocity < CUT_VELOCITY:
            self.velocity = CUT_VELOCITY

    def jump_step(self) -> None:
        self.y += rounded((3 if self.dropping else 1) * self.velocity * self.time_scale)
        self.velocity += GRAVITY * self.time_scale
        if self.y < MIN_JUMP_Y:
            self.min_reached = True
        if self.y < MAX_JUMP_Y:
            self.cut_jump()
        if self.y > GROUND_Y:
            self.y, self.velocity = GROUND_Y, 0.0
            self.jumping, self.ducking, self.dropping = False, self.dropping, False
        elif self.dropping and self.y == GROUND_Y:
            # Chrome times a jump by the animation's frame rate, which changes with the pose.
            self.dropping, self.ducking = False, not self.ducking
            self.time_scale = 2 / 15 if self.ducking else 1 / 5

    def move_obstacles(self) -> None:
        obstacles = self.obstacles
        for obstacle in obstacles:
            obstacle.x -= math.floor(self.speed + obstacle.drift)
        if obstacles and obstacles[0].x + obstacles[0].width <= 0:
            obstacles.pop(0)
        if not obstacles or obstacles[-1].x + obstacles[-1].width + obstacles[-1].gap < WIDTH:
            obstacles.append(self.new_obstacle())

    def new_obstacle(self) -> Obstacle:
        species = self.next_species()
        size = self.randint(1, 3)
        if self.speed < species.groups_from_speed:
            size = 1
        width = species.width * size
        y = self.choice(species.levels) if len(species.levels) > 1 else species.levels[0]
        drift = species.drift
        if drift and self.random() <= 0.5:
            drift = -drift
        least = rounded(width * self.speed + 0.6 * species.base_gap)
        luck = self.random()
        gap = least + int(luck * (rounded(1.5 * least) - least + 1))
        # The far digits of that draw are as good as another, which would change Chrome's course.
        blur = int(luck * 2**40) % 201 - 100
        x = WIDTH + species.width
        return Obstacle(species, size, x, y, width, species.height, drift, gap, blur)

    def next_species(self) -> Species:
        """One that suits the speed and is not the third in a row, unless there is no other."""
        species = self.choice(SPECIES)
        for _ in range(100):
            is_third = species.name == self.last_species == self.species_before
            if self.speed >= species.from_speed and not is_third:
                break
            species = self.choice(SPECIES)
        self.species_before, self.last_species = self.last_species, species.name
        return species

    def collides(self, obstacle: Obstacle) -> bool:
        """Whether the outer boxes overlap, and then any pair of inner ones."""
        right, down = obstacle.x - DINO_X, obstacle.y - self.y
        outer = (0, 0, obstacle.width - 2, obstacle.height - 2)
        if not overlap((0, 0, DINO_WIDTH - 2, DINO_HEIGHT - 2), outer, right, down):
            return False
        for box in DUCKING_BOXES if self.ducking else UPRIGHT_BOXES:
            for index in range(len(obstacle.species.boxes)):
                if overlap(box, obstacle.box(index), right, down):
                    return True
        return False

    @property
    def points(self) -> int:
        """The score that Chrome shows."""
        return rounded(0.025 * math.ceil(self.distance))

    def ceiling(self, max_frames: int) -> float:
        """The best score possible."""
        return max_frames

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
        "qlearning.initial_value": 50.0,
        "qlearning.exploration_floor": 0.02,
        "dqn.discount": 0.97,
        "dqn.initial_value": 33.0,
        "dqn.reward_scale": 0.2,
        "dqn.learning_rate": 0.0007,
        "dqn.exploration": 0.3,
        # Any more, and nobody would live to meet a pterodactyl.
        "dqn.exploration_floor": 0.002,
        "dqn.batch_size": 128,
        "dqn.train_every": 96,
        "dqn.buffer_size": 200_000,
    }
    trainer_defaults = {  # noqa: RUF012
        "qlearning": {
            "rules.senses": "full",
            "population": 8,
            "courses": (32,),
            "qlearning.bins": lambda rules: FULL_BINS if rules.senses == "full" else FIVE_BINS,
            "qlearning.learning_rate": lambda rules: 0.5 if rules.senses == "full" else 0.03,
            "qlearning.exploration": lambda rules: 0.0 if rules.senses == "full" else 0.02,
        },
        "dqn": {"rules.senses": "full", "population": 8, "courses": (16,)},
    }


def overlap(box: Box, other: Box, right: int, down: int) -> bool:
    """Whether they overlap, with `other` moved `right` and `down`. Touching does not count."""
    x, y, width, height = box
    other_x, other_y, other_width, other_height = other
    return (
        -other_width < other_x + right - x < width and -other_height < other_y + down - y < height
    )


def rounded(value: float) -> int:
    """As JavaScript rounds: halves go up."""
    return math.floor(value + 0.5)


def scaled(value: float, span: tuple[int, int]) -> float:
    """From -1 at the start of the span to 1 at its end, and no further."""
    start, end = span
    return min(max((value - start) * (2 / (end - start)) - 1, -1.0), 1.0)
