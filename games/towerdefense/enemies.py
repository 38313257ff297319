"""An enemy, and its four ways to move: wander, lead, follow and flee."""

import math
from typing import Literal

from swiftroll.engine import noise

from .settings import HEIGHT, LONG_AGO, WIDTH, ArenaRules, TowerRules
from .vectors import clamp, direction, length, turned

TURN_CHANCE, MAX_TURN = 0.25, math.radians(25)
DRIFT = 0.04
"""How strongly a wanderer's heading is drawn to the tower in each tick."""
BRAKING = 0.25
"""The share of the remaining way that an arriving enemy covers in a tick."""
INNER_ORBIT = 150
NO_SLOT = -1


class Body:
    """All of an enemy that a bullet or a squad needs to know."""

    def __init__(self, rules: ArenaRules) -> None:
        self.rules = rules
        self.state: Literal["wandering", "in squad", "fleeing", "gone"] = "gone"
        self.slot = NO_SLOT
        """That of the squad that recruited it."""
        self.x = self.y = 0.0
        self.vx = self.vy = 0.0
        """Its last move in a squad or in flight."""
        self.killed_at = LONG_AGO

    def distance(self) -> float:
        """From the tower."""
        return length(self.x, self.y)

    def flee(self) -> None:
        """Run straight away from the tower, and out of the arena."""
        speed, radius = self.rules.flee_speed, self.rules.enemy_radius
        dx, dy = direction(self.x, self.y)
        self.move(dx * speed, dy * speed)
        if abs(self.x) > WIDTH / 2 + radius or abs(self.y) > HEIGHT / 2 + radius:
            self.state = "gone"

    def move(self, vx: float, vy: float) -> None:
        self.vx, self.vy = vx, vy
        self.x += vx
        self.y += vy


class Enemy(Body):
    rules: TowerRules

    def __init__(self, rules: TowerRules, key: int) -> None:
        """`key` gives it random numbers of its own, which stay the same whoever else is shot."""
        super().__init__(rules)
        self.key = key
        self.heading = (0.0, 0.0)
        """The direction in which it wanders."""
        self.orbit = 0.0
        """How far from the tower it circles, if it comes to lead."""
        # How far from the tower it can be before it touches a wall.
        self.reach_x, self.reach_y = WIDTH / 2 - rules.enemy_radius, HEIGHT / 2 - rules.enemy_radius
        self.inward_share = math.cos(math.radians(rules.spiral_angle))

    def spawn(self, wave: int) -> None:
        """Appear somewhere between the circle and the walls."""
        rules, key = self.rules, self.key + wave
        out_x, out_y = turned(1.0, 0.0, math.tau * noise.uniform(key, -1))
        near = rules.circle_radius + rules.enemy_radius
        far = 1 / max(abs(out_x) / self.reach_x, abs(out_y) / self.reach_y)
        distance = near + noise.uniform(key, -2) * (far - near)
        self.x, self.y = out_x * distance, out_y * distance
        self.vx = self.vy = 0.0
        self.heading = turned(1.0, 0.0, math.tau * noise.uniform(key, -3))
        self.orbit = INNER_ORBIT + noise.uniform(key, -4) * (rules.circle_radius - INNER_ORBIT)
        self.state, self.slot, self.killed_at = "wandering", NO_SLOT, LONG_AGO

    def wander(self, tick: int) -> None:
        """Turn now and then, drift towards the tower, and bounce off the walls."""
        speed, (dx, dy) = self.rules.wander_speed, self.heading
        luck = noise.uniform(self.key, tick) / TURN_CHANCE
        if luck < 1:
            dx, dy = turned(dx, dy, (2 * luck - 1) * MAX_TURN)
        pull = DRIFT / self.distance()
        dx, dy = direction(dx - self.x * pull, dy - self.y * pull)
        if abs(self.x + dx * speed) > self.reach_x:
            dx = -dx
        if abs(self.y + dy * speed) > self.reach_y:
            dy = -dy
        self.heading = dx, dy
        self.x += dx * speed
        self.y += dy * speed

    def lead(self, pace: float) -> None:
        """Spiral in to its orbit and then circle, moving `pace` in all."""
        distance = self.distance()
        dx, dy = -self.x / distance, -self.y / distance
        spiral = pace * self.inward_share
        # One that takes over outside the circle comes straight in, clear of the walls.
        most = pace if distance > self.rules.circle_radius else spiral
        inward = clamp((distance - self.orbit) * BRAKING, -spiral, most)
        around = math.sqrt((pace - inward) * (pace + inward))
        self.move(dx * inward - dy * around, dy * inward + dx * around)

    def follow(self, ahead: Enemy) -> None:
        """Head for the one before it, and slow to a stop a little way behind."""
        dx, dy = ahead.x - self.x, ahead.y - self.y
        gap = length(dx, dy)
        speed = clamp((gap - self.rules.spacing) * BRAKING, 0.0, self.rules.follow_speed)
        self.move(dx / gap * speed, dy / gap * speed)


def nearest[B: Body](enemies: list[B], x: float, y: float, states: tuple[str, ...]) -> B | None:
    """The enemy closest to (x, y) that is in one of these states, if there is any."""
    best, shortest = None, math.inf
    for enemy in enemies:
        gap = length(enemy.x - x, enemy.y - y)
        if enemy.state in states and gap < shortest:
            best, shortest = enemy, gap
    return best
