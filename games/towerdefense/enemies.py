"""Where every enemy is and how it moves: wandering, leading, following or fleeing."""

import math

import numpy as np

from swiftroll.engine.arrays import Floats, Ints

from . import noise
from .settings import HEIGHT, NEVER, WIDTH, TowerRules
from .vectors import length, pointing, turned

GONE, FREE, SQUAD, FLEEING = range(4)
NOBODY: Ints = np.empty(0, np.intp)
EDGE = np.array([[WIDTH / 2], [HEIGHT / 2]])
SIDEWAYS = np.array([[-1.0], [1.0]])
TURN_CHANCE, MAX_TURN = 0.25, math.radians(25)
DRIFT = 0.04
"""How strongly a wanderer's heading is drawn to the tower in each tick."""
BRAKING = 0.25
"""The share of the remaining way that an arriving enemy covers in a tick."""
INNER_ORBIT = 150


class Enemies:
    """Flat arrays, where enemy e of world w is number w × `rules.enemies` + e.

    Leading, following and fleeing are one motion with different numbers, so that a tick is one
    short run of array operations: close in on a mark until `stop` away from it, and spend what is
    left of `pace` on going around it.
    """

    def __init__(self, rules: TowerRules, keys: noise.Keys) -> None:
        """`keys` is (worlds, enemies)."""
        count = keys.size
        self.rules = rules
        self.numbers = np.arange(count).reshape(keys.shape)
        self.keys = keys.ravel()
        self.state = np.full(count, GONE, np.int8)
        self.position = np.ones((2, count))
        self.velocity = np.zeros((2, count))
        self.heading = np.zeros((2, count))
        """A wanderer's, as a unit vector."""
        self.orbit = np.zeros(count)
        self.squad = np.full(count, -1)
        self.killed_at = np.full(count, -NEVER)
        self.wanderers = self.runners = NOBODY

        self._mark = np.zeros((2, count), np.intp)
        """Where in `position` the one before it is."""
        self._follows = np.zeros((2, count))
        """0 makes the tower its mark."""
        self._stop = np.zeros(count)
        self._pace = np.zeros(count)
        self._most = np.zeros(count)
        self._least = np.zeros(count)
        """Bounds on its speed towards the mark."""
        self._around = np.zeros((2, count))

    def spawn(self, worlds: Ints, waves: Ints) -> None:
        """Scatter a wave between the circle and the walls."""
        rules, who = self.rules, self.numbers[worlds].ravel()
        keys = self.keys[who] + waves.repeat(rules.enemies).astype(np.uint64)
        bearing, depth, heading, orbit = (noise.uniform(keys, -draw) for draw in range(1, 5))
        outward = pointing(math.tau * bearing)
        near = rules.circle_radius + rules.enemy_radius
        far = 1 / (abs(outward) / (EDGE - rules.enemy_radius)).max(axis=0)
        self.position[:, who] = outward * (near + depth * (far - near))
        self.heading[:, who] = pointing(math.tau * heading)
        self.orbit[who] = INNER_ORBIT + orbit * (rules.circle_radius - INNER_ORBIT)
        self.squad[who] = -1
        self.killed_at[who] = -NEVER
        self.become(who, FREE)

    def become(self, who: Ints, state: int) -> None:
        self.halt(who)
        self.state[who] = state
        if state == FREE:
            self.wanderers = np.concatenate([self.wanderers, who])
        elif state == FLEEING:
            self.runners = np.concatenate([self.runners, who])
            self._stop[who] = np.inf
            self._pace[who], self._least[who] = self.rules.flee_speed, -self.rules.flee_speed

    def halt(self, who: Ints) -> None:
        self._pace[who] = self._most[who] = self._least[who] = 0
        self._follows[:, who] = self._around[:, who] = 0
        self.wanderers = self.wanderers[~np.isin(self.wanderers, who)]
        self.runners = self.runners[~np.isin(self.runners, who)]

    def follow(self, who: Ints, ahead: Ints) -> None:
        self._mark[:, who] = ahead, ahead + len(self.state)
        self._follows[:, who] = 1
        self._stop[who] = self.rules.spacing
        self._pace[who] = self._most[who] = self.rules.follow_speed

    def lead(self, who: Ints, speeds: Floats) -> None:
        self._follows[:, who] = 0
        self._stop[who] = self.orbit[who]
        self._around[:, who] = SIDEWAYS
        self.set_speed(who, speeds)

    def set_speed(self, leaders: Ints, speeds: Floats) -> None:
        self._pace[leaders] = pace = 2 * speeds
        self._most[leaders] = inward = pace * math.cos(math.radians(self.rules.spiral_angle))
        self._least[leaders] = -inward

    def march(self) -> None:
        """Move everyone but the wanderers."""
        way = self.position.take(self._mark)
        way *= self._follows
        way -= self.position
        distance = length(way)
        way /= distance
        # A follower that takes over outside the circle comes straight in, clear of the walls.
        most = np.where(distance > self.rules.circle_radius, self._pace, self._most)
        closing = distance - self._stop
        closing *= BRAKING
        np.minimum(closing, most, out=closing)
        np.maximum(closing, self._least, out=closing)
        circling = np.sqrt((self._pace - closing) * (self._pace + closing))
        self.velocity = velocity = way[::-1] * self._around
        velocity *= circling
        way *= closing
        velocity += way
        self.position += velocity

    def wander(self, frame: int) -> Ints:
        """Move the wanderers, and return those who have reached the circle."""
        rules, who = self.rules, self.wanderers
        position = self.position.take(who, axis=1)
        # One draw decides both: below 1 it turns, and how far below gives the angle.
        luck = noise.uniform(self.keys[who], frame) / TURN_CHANCE
        turn = (luck < 1) * (2 * luck - 1) * MAX_TURN
        heading = turned(self.heading.take(who, axis=1), pointing(turn))
        heading -= position * (DRIFT / length(position))
        heading /= length(heading)
        beyond = abs(position + heading * rules.wander_speed) > EDGE - rules.enemy_radius
        np.negative(heading, out=heading, where=beyond)
        position += heading * rules.wander_speed
        self.position[:, who], self.heading[:, who] = position, heading
        arrived: Ints = who[length(position) <= rules.circle_radius]
        return arrived

    def escaped(self) -> Ints:
        """The runners who have left the arena."""
        outside = abs(self.position.take(self.runners, axis=1)) > EDGE + self.rules.enemy_radius
        gone: Ints = self.runners[outside[0] | outside[1]]
        return gone
