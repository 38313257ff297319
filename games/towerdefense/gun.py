"""The tower's gun: its bullets, the automatic gunner, and a person's commands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from swiftroll import UserError
from swiftroll.engine import noise

from .enemies import Body, Enemy, nearest
from .settings import HEIGHT, LONG_AGO, WIDTH, ArenaRules
from .vectors import clamp, direction, length, turned

TURN_RATE = math.radians(1.5)
"""How far an arrow key swings the barrel in a tick."""
MAX_ANGLE = 7


@dataclass(eq=False)
class Bullet:
    dx: float
    dy: float
    """The direction of its flight."""
    x: float = 0.0
    y: float = 0.0

    def fly(self, speed: float, rules: ArenaRules, enemies: Sequence[Body]) -> Body | None:
        """Move for a tick, and return the first enemy anywhere on that stretch."""
        first, soonest = None, math.inf
        for enemy in enemies:
            x, y = enemy.x - self.x, enemy.y - self.y
            along = x * self.dx + y * self.dy
            closest = clamp(along, 0.0, speed)
            gap = length(x - self.dx * closest, y - self.dy * closest)
            if gap <= rules.enemy_radius and enemy.state != "gone" and along < soonest:
                first, soonest = enemy, along
        self.x += self.dx * speed
        self.y += self.dy * speed
        return first

    def is_outside(self) -> bool:
        return abs(self.x) > WIDTH / 2 or abs(self.y) > HEIGHT / 2


class Gun:
    """It obeys a person. A subclass adds the computer's aim."""

    def __init__(self, rules: ArenaRules, gunner: str, key: int) -> None:
        """`key` gives the automatic gunner its random numbers."""
        self.rules, self.gunner, self.key = rules, gunner, key
        self.bullet_speed = rules.bullet_speed
        self.bullets: list[Bullet] = []
        self.fired_at, self.fired_along = LONG_AGO, (0.0, 0.0)
        self.by_keys = False
        """Whether the arrow keys have the barrel. If not, it follows the mouse."""
        self.point(-math.pi / 2, 0, 0)

    def is_loaded(self, tick: int) -> bool:
        return tick >= self.fired_at + self.rules.reload

    def fire(self, dx: float, dy: float, tick: int) -> None:
        self.bullets.append(Bullet(dx, dy))
        self.fired_at, self.fired_along = tick, (dx, dy)

    def point(self, angle: float, turning: int, tick: int) -> None:
        """The barrel is at this angle now, and swings on from there: -1 left, 0 not, 1 right."""
        self.pointed, self.turning, self.pointed_at = angle, turning, tick

    def angle(self, tick: int) -> float:
        """Where the barrel has swung to, in radians clockwise from the right."""
        swing = TURN_RATE * self.turning * (tick - self.pointed_at)
        return math.remainder(self.pointed + swing, math.tau)

    def obey(self, command: list[Any], tick: int) -> None:
        """A command is [verb, arena, ...]. It may come from a run's record, so it is checked."""
        match command:
            case ["gunner", _, "manual" | "auto" | "idle" as gunner]:
                self.gunner = gunner
                self.point(self.angle(tick), 0, tick)
            case ["turn", _, angle, -1 | 0 | 1 as turning] if is_angle(angle):
                self.by_keys = True
                self.point(angle, turning, tick)
            case ["aim", _, angle] if is_angle(angle):
                self.by_keys = False
                self.point(angle, 0, tick)
            case ["fire", _, angle] if is_angle(angle):
                if self.gunner == "manual" and self.is_loaded(tick):
                    self.point(angle, self.turning, tick)
                    self.fire(math.cos(angle), math.sin(angle), tick)
            case _:
                raise UserError(f"The gun has no command {command!r:.60}.")


class TowerGun(Gun):
    def fire_automatically(self, enemies: list[Enemy], tick: int) -> None:
        target = self.target(enemies)
        if target is not None:
            dx, dy = self.aim_at(target)
            scatter = 2 * noise.uniform(self.key, -tick) - 1
            dx, dy = turned(dx, dy, scatter * math.radians(self.rules.gunner_scatter))
            self.fire(dx, dy, tick)

    def target(self, enemies: list[Enemy]) -> Enemy | None:
        """The nearest enemy that is not running away."""
        return nearest(enemies, 0.0, 0.0, ("wandering", "in squad"))

    def aim_at(self, enemy: Enemy) -> tuple[float, float]:
        """The direction to where it will be when a bullet gets there."""
        ticks = enemy.distance() / self.bullet_speed
        return direction(enemy.x + enemy.vx * ticks, enemy.y + enemy.vy * ticks)


def is_angle(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= MAX_ANGLE
