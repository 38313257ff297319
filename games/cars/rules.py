"""Cars: drive as many laps as you can, and stay on the road. y points down."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from swiftroll import Axis, Input, PlainGame, Settings, setting
from swiftroll.errors import SettingError

from .layout import WIDTH, BadTrack, Point
from .track import drawn_track, random_track

TICK = 1 / 60
"""A frame, in seconds. Speeds are in units a second, on a field that is 1,000 units wide."""
DRAG = 0.3
"""The share of its speed that a coasting car loses in a second."""
TURNING_RADIUS = 28.0
"""Of a slow car at full lock."""
FAST = 400.0
"""The speed that the speedometer shows as 1."""
PATIENCE = 180
"""A car that reaches no new gate for this many frames is out."""
MAX_POINTS = 500


class Ray(NamedTuple):
    angle: float
    """From straight ahead, clockwise."""
    reach: float


RAYS = (
    Ray(math.radians(-70), 100.0),
    Ray(math.radians(-35), 160.0),
    Ray(math.radians(-12), 280.0),
    Ray(0.0, 400.0),
    Ray(math.radians(12), 280.0),
    Ray(math.radians(35), 160.0),
    Ray(math.radians(70), 100.0),
)
RAY_NAMES = ("left 70°", "left 35°", "left 12°", "ahead", "right 12°", "right 35°", "right 70°")


class CarsRules(Settings):
    grip: float = setting(
        400.0,
        "The most sideways acceleration that the tyres can give. With less, corners are slower.",
        20,
        2000,
        slider=(100, 1000),
    )
    engine: float = setting(
        200.0, "The speed that full throttle adds in a second.", 20, 1000, slider=(50, 500)
    )
    brakes: float = setting(
        500.0, "The speed that full braking takes off in a second. 0 is no brakes.", 0, 1000
    )
    track: tuple[int, ...] = setting(
        (),
        "A track for every course: points along its middle, as x, y, x, y and so on. Press D in "
        "the window to draw one. [] gives each course a random track.",
        0,
        WIDTH,
    )

    def model_post_init(self, context: Any) -> None:
        if len(self.track) % 2 or len(self.track) > 2 * MAX_POINTS:
            message = f"rules.track needs an x and a y for each of up to {MAX_POINTS} points."
            raise SettingError("rules.track", message)
        try:
            if self.track:
                drawn_track(self.track)
        except BadTrack as problem:
            raise SettingError("rules.track", f"rules.track: {problem}") from None


class Cars(PlainGame):
    title = "Cars"
    unit = "laps"
    about = (
        "Drive as many laps as you can, seeing only by seven rays. Each car is one player, and "
        "the Brain shows the one with the ring."
    )
    menu_order = 4
    Rules = CarsRules
    rules: CarsRules
    actions = (Axis("steering"), Axis("throttle"))
    inputs = (*(Input(name, 0, 1) for name in RAY_NAMES), Input("speed", 0, 1))

    def start(self) -> None:
        drawn = self.rules.track
        self.track = drawn_track(drawn) if drawn else random_track(self.randint(0, 2**40))

        # The car stands just behind the start line, a little to one side of the middle.
        (back_x, back_y), (line_x, line_y) = self.track.centre[[-1, 0]].tolist()
        self.heading = math.atan2(line_y - back_y, line_x - back_x)
        aside = self.uniform(-12, 12)
        self.x = (back_x + line_x) / 2 - aside * math.sin(self.heading)
        self.y = (back_y + line_y) / 2 + aside * math.cos(self.heading)
        self.speed = self.throttle = 0.0
        self.section = self.furthest_section = -1
        self.laps = 0.0
        self.crashed = False
        self.advanced_at = self.lap_began_at = self.last_lap = 0  # All in frames.
        self.sight = [0.0] * len(RAYS)
        self.look()

    def step(self, action: Sequence[float]) -> float:
        steering, self.throttle = action
        self.drive(steering)

        place = self.x, self.y
        self.section = self.track.section_of(place, self.section)
        if not self.track.is_on_road(place, self.section):
            self.over = self.crashed = True
            return 0.0
        self.look()

        # Only new ground counts, so turning back or circling the start line earns nothing.
        if self.section > self.furthest_section:
            self.furthest_section, self.advanced_at = self.section, self.frame
        self.over = self.frame - self.advanced_at >= PATIENCE
        before = self.laps
        self.laps = max(before, self.track.laps_to(place, self.section))
        if int(self.laps) > int(before):
            self.last_lap, self.lap_began_at = self.frame - self.lap_began_at, self.frame
        return (self.laps - before) * self.track.gates  # The reward: a point for each gate.

    def drive(self, steering: float) -> None:
        # A throttle below 0 is the brake. There is no reverse gear.
        power = self.rules.engine if self.throttle > 0 else self.rules.brakes
        self.speed = max(0.0, self.speed + (self.throttle * power - DRAG * self.speed) * TICK)

        # A circle takes a sideways acceleration of speed² / radius, and the tyres give no more
        # than their grip. So at twice the speed, the tightest turn is four times as wide.
        radius = max(TURNING_RADIUS, self.speed * self.speed / self.rules.grip)
        distance = self.speed * TICK
        self.heading += steering * distance / radius
        self.x, self.y = self.point_at(0.0, distance)

    def point_at(self, angle: float, distance: float) -> Point:
        """The point this far from the car, at this angle from where it is heading."""
        direction = self.heading + angle
        return self.x + distance * math.cos(direction), self.y + distance * math.sin(direction)

    def look(self) -> None:
        """Each ray reads 0 at the road's edge, and 1 if the road is clear as far as it reaches."""
        for index, ray in enumerate(RAYS):
            tip = self.point_at(ray.angle, ray.reach)
            self.sight[index] = self.track.clear_share((self.x, self.y), tip, self.section)

    def observe(self) -> tuple[float, ...]:
        a, b, c, d, e, f, g = self.sight
        return a, b, c, d, e, f, g, self.speed / FAST

    def score(self) -> float:
        return self.laps

    drops_the_dead = False  # The scene shows their wrecks.
    exam_rules = {"track": ()}  # noqa: RUF012
    defaults = {  # noqa: RUF012
        "max_frames": 1800,
        "population": 150,
        "courses": (2, 4),
        "challengers": 2,
        "network.hidden": (12,),
        "network.activation": "hardtanh",
        "network.init_scale": 1.2,
        "ga.keep_best": 8,
        "ga.keep_worst": 0,
        "ga.mutation_chance": 1.0,
        "ga.genes_mutated": 0.3,
        "ga.mutation_range": 0.8,
        # A table learns only if it is small: two rays and the speed, and full lock or full pedal.
        "qlearning.bins": (1, 16, 1, 1, 1, 16, 1, 8),
        "qlearning.steps": 2,
        "qlearning.learning_rate": 0.2,
        "qlearning.discount": 0.99,
        "qlearning.exploration": 0.5,
        "qlearning.exploration_floor": 0.15,
        "dqn.steps": 3,
        "dqn.train_every": 8.0,
    }
    trainer_defaults = {  # noqa: RUF012
        "cmaes": {"population": 64},
        "qlearning": {"population": 64},
        "dqn": {"challengers": 1, "unseen_courses": 16},
    }
