"""Flappy: flap through the gaps. Run `swiftroll play flappy.py`, then make it your own."""

from dataclasses import dataclass

from swiftroll import Canvas, Controls, Crowd, Input, PlainGame, Settings, setting

WIDTH, HEIGHT, GROUND = 640, 480, 440  # y points down
BIRD_X, RADIUS = 150, 13
PIPE_WIDTH, SPACING = 64, 260  # SPACING is the distance from one pipe to the next
GLIDE, FLAP = 0, 1


class FlappyRules(Settings):
    """Each of these becomes a key under `rules` in the config, and a slider in the window."""

    gap: float = setting(110.0, "The opening in each pipe.", 60, 250)
    speed: float = setting(3.5, "How far the pipes move in a frame.", 1, 10)


@dataclass
class Pipe:
    left: float
    middle: float  # the height of its opening


class Flappy(PlainGame):
    """One bird on one course. swiftroll plays a copy of it for every player."""

    title = "Flappy"
    Rules = FlappyRules
    actions = ("glide", "flap")
    inputs = (Input("gap below"), Input("falling"), Input("pipe ahead"))
    size = (WIDTH, HEIGHT)
    hint = "Flap with space, up or a click"

    def start(self) -> None:
        self.y = GROUND / 2
        self.fall = 0.0
        self.pipes = [self.new_pipe(BIRD_X + SPACING * n) for n in (1, 2, 3)]

    def new_pipe(self, left: float) -> Pipe:
        # With the game's own random numbers, every bird on this course meets the same pipes.
        return Pipe(left, self.uniform(110, 330))

    def next_pipe(self) -> Pipe:
        passed = self.pipes[0].left + PIPE_WIDTH < BIRD_X - RADIUS
        return self.pipes[1] if passed else self.pipes[0]

    def observe(self) -> tuple[float, ...]:
        """What the network sees: a number for each of `inputs`, from about -1 to 1."""
        pipe = self.next_pipe()
        gap_below = max(-1.0, min((pipe.middle - self.y) / 100, 1.0))
        pipe_ahead = 2 * (pipe.left - BIRD_X) / SPACING - 1
        return gap_below, self.fall / 10, pipe_ahead

    def step(self, action: int) -> float:
        """Play one frame, and return its reward. The score is the sum of the rewards."""
        self.fall = -7.0 if action == FLAP else min(self.fall + 0.5, 10.0)
        self.y += self.fall
        for pipe in self.pipes:
            pipe.left -= self.rules.speed
        if self.pipes[0].left < -PIPE_WIDTH:
            self.pipes.pop(0)
            self.pipes.append(self.new_pipe(self.pipes[-1].left + SPACING))

        pipe = self.next_pipe()
        in_pipe = pipe.left < BIRD_X + RADIUS
        off_centre = abs(self.y - pipe.middle) > self.rules.gap / 2 - RADIUS
        self.over = (in_pipe and off_centre) or self.y < 0 or self.y > GROUND - RADIUS
        return 1

    def ceiling(self, max_frames: int) -> float:
        return max_frames  # the best score possible, for the chart

    def draw(self, canvas: Canvas) -> None:
        for band in range(11):  # a dusk sky
            canvas.rect(0, band * 40, WIDTH, 41, (24 + 5 * band, 30 + 3 * band, 62 + 4 * band))
        canvas.circle(520, 90, 30, (244, 238, 214))
        for hill in range(6):  # far away, so they move slowly
            x = (hill * 170 - self.frame * self.rules.speed / 5) % 1020 - 190
            canvas.circle(x, GROUND + 60 + hill * 23 % 50, 160, (42, 44, 82))
        for pipe in self.pipes:
            top, bottom = pipe.middle - self.rules.gap / 2, pipe.middle + self.rules.gap / 2
            for y, lip in ((top - HEIGHT, top - 20), (bottom, bottom)):
                canvas.rect(pipe.left + 4, y, PIPE_WIDTH - 8, HEIGHT, (58, 160, 122))
                canvas.rect(pipe.left, lip, PIPE_WIDTH, 20, (94, 211, 160), radius=5)
        canvas.rect(0, GROUND, WIDTH, HEIGHT - GROUND, (22, 25, 44))
        canvas.text(f"{self.frame:,}", WIDTH / 2, 40, 32, bold=True)

    def draw_player(self, canvas: Crowd) -> None:
        canvas.player(BIRD_X, self.y, RADIUS)

    def action(self, controls: Controls) -> int:
        """Turns a person's keys into an action."""
        return FLAP if controls.pressed & {"space", "up"} or controls.clicked else GLIDE
