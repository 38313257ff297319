"""Flappy: flap through the gaps. Run `swiftroll play flappy.py`, then make it your own."""

from collections.abc import Sequence

import numpy as np

from swiftroll import Canvas, Controls, Game, Input, Outcome, Scene, Settings, View, setting
from swiftroll.engine.arrays import Floats, Ints

WIDTH, HEIGHT, GROUND = 640, 480, 440  # y points down
BIRD_X, RADIUS = 150, 13
PIPE, SPACING = 64, 260  # a pipe's width, and the distance from one to the next


class FlappyRules(Settings):
    """Each of these becomes a key under `rules` in the config, and a slider in the window."""

    gap: float = setting(110.0, "The opening in each pipe.", 60, 250)
    speed: float = setting(3.5, "How far the pipes move in a frame.", 1, 10)


class Flappy(Game):
    """Every player on every course at once: arrays are (players, courses), with no loops."""

    title = "Flappy"
    Rules = FlappyRules
    actions = ("glide", "flap")
    inputs = (Input("gap below"), Input("falling"), Input("pipe ahead"))  # each about -1 to 1
    per_player = ("y", "fall")  # the arrays with a row per player, so the dead can be dropped

    def __init__(self, rules: FlappyRules, players: int, seeds: Sequence[int]) -> None:
        super().__init__(rules, players, seeds)
        self.y = np.full((players, len(seeds)), GROUND / 2)
        self.fall = np.zeros((players, len(seeds)))
        self.flown = 0.0
        # A course is one seed's world, so all that is random comes from the seeds.
        draws = [np.random.default_rng(seed).uniform(110, 330, 1000) for seed in seeds]
        self.gaps = np.array(draws).T  # (pipes, courses): the middle of each opening

    def pipe(self, ahead: int = 0) -> tuple[float, Floats]:
        """The next pipe, or a later one: its left edge, and its opening on each course."""
        number = max(1, int((self.flown - PIPE - RADIUS) // SPACING) + 1) + ahead
        return BIRD_X + number * SPACING - self.flown, self.gaps[number % len(self.gaps)]

    def observe(self, senses: Floats) -> None:
        left, middle = self.pipe()
        senses[0] = np.tanh((middle - self.y) / 100)
        senses[1] = self.fall / 10
        senses[2] = 2 * (left - BIRD_X) / SPACING - 1

    def step(self, actions: Ints) -> Outcome:
        self.fall = np.where(actions == 1, -7.0, np.minimum(self.fall + 0.5, 10))
        self.y += self.fall
        self.flown += self.rules.speed
        left, middle = self.pipe()
        in_pipe = left < BIRD_X + RADIUS
        off_centre = abs(self.y - middle) > self.rules.gap / 2 - RADIUS
        died = (in_pipe & off_centre) | (self.y < 0) | (self.y > GROUND - RADIUS)
        return Outcome(died)  # the score is the frames survived, unless you write `score`

    def ceiling(self, max_frames: int) -> float:
        return max_frames  # the best score possible, for the chart


class FlappyScene(Scene[Flappy]):
    """How it looks and is steered. It draws one course, and changes nothing."""

    size = (WIDTH, HEIGHT)
    hint = "Flap with space, up or a click"

    def draw(self, canvas: Canvas, game: Flappy, view: View) -> None:
        for band in range(11):  # a dusk sky
            canvas.rect(0, band * 40, WIDTH, 41, (24 + 5 * band, 30 + 3 * band, 62 + 4 * band))
        canvas.circle(520, 90, 30, (244, 238, 214))
        for hill in range(6):  # far away, so they move slowly
            x = (hill * 170 - game.flown / 5) % 1020 - 190
            canvas.circle(x, GROUND + 60 + hill * 23 % 50, 160, (42, 44, 82))
        for ahead in range(-1 if game.flown > SPACING + PIPE + RADIUS else 0, 3):
            left, middle = game.pipe(ahead)
            top = middle[view.course] - game.rules.gap / 2
            for y, lip in ((top - HEIGHT, top - 20), (top + game.rules.gap,) * 2):
                canvas.rect(left + 4, y, PIPE - 8, HEIGHT, (58, 160, 122))
                canvas.rect(left, lip, PIPE, 20, (94, 211, 160), radius=5)
        canvas.rect(0, GROUND, WIDTH, HEIGHT - GROUND, (22, 25, 44))
        canvas.players(BIRD_X, game.y[:, view.course], RADIUS)
        canvas.text(f"{game.frame:,}", WIDTH / 2, 40, 32, bold=True)

    def action(self, controls: Controls) -> int:
        return int(bool(controls.pressed & {"space", "up"}) or controls.clicked)
