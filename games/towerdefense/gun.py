"""The tower's gun: its bullets, the automatic gunner, and a person's orders."""

import math
from typing import get_args

import numpy as np

from swiftroll.engine.arrays import Floats, Ints

from . import noise
from .enemies import EDGE, FREE, GONE, NOBODY, SQUAD, Enemies
from .settings import NEVER, Gunner, TowerRules
from .vectors import length, pointing, turned

GUNNERS = get_args(Gunner)
MANUAL, AUTO, IDLE = range(3)
TURN_RATE = math.radians(1.5)
"""How far an arrow key swings the barrel in a tick."""


class Guns:
    """One per world. The bullets of all worlds share one list."""

    def __init__(self, rules: TowerRules, enemies: Enemies, keys: noise.Keys) -> None:
        worlds = len(keys)
        self.rules = rules
        self.enemies = enemies
        self.keys = keys
        self.gunner = np.full(worlds, GUNNERS.index(rules.gunner))
        self.fired_at = np.full(worlds, -NEVER)
        self.fired_along = np.zeros((2, worlds))
        self.next_auto = 0 if rules.gunner == "auto" else NEVER

        self.by_keys = np.zeros(worlds, bool)
        """Whether the arrow keys have the barrel. If not, it follows the mouse."""
        self.turning = np.zeros(worlds, np.int8)
        self._angle = np.full(worlds, -math.pi / 2)
        self._angle_at = np.zeros(worlds, np.intp)

        self.bullet_world = NOBODY
        self.bullet_position = np.empty((2, 0))
        self.bullet_direction = np.empty((2, 0))

    def angle(self, world: int, frame: int) -> float:
        """Where a person has turned the barrel to, in radians."""
        swing = TURN_RATE * self.turning[world] * (frame - self._angle_at[world])
        return math.remainder(self._angle[world] + swing, math.tau)

    def point(self, world: int, frame: int, angle: float, turning: int = 0) -> None:
        self._angle[world], self._angle_at[world], self.turning[world] = angle, frame, turning

    def loaded(self, world: int, frame: int) -> bool:
        return frame >= int(self.fired_at[world]) + self.rules.reload

    def hand_over(self, worlds: Ints | int, gunner: int) -> None:
        self.gunner[worlds] = gunner
        self._plan()

    def cease(self, worlds: Ints) -> None:
        """For good, in worlds whose round is over."""
        self.fired_at[worlds] = NEVER - self.rules.reload
        self._keep_bullets(np.flatnonzero(~np.isin(self.bullet_world, worlds)))
        self._plan()

    def fire(self, worlds: Ints, directions: Floats, frame: int) -> None:
        self.fired_at[worlds], self.fired_along[:, worlds] = frame, directions
        self.bullet_world = np.concatenate([self.bullet_world, worlds])
        self.bullet_position = np.hstack([self.bullet_position, np.zeros_like(directions)])
        self.bullet_direction = np.hstack([self.bullet_direction, directions])

    def fire_automatically(self, frame: int) -> None:
        due = np.flatnonzero((self.gunner == AUTO) & (self.fired_at <= frame - self.rules.reload))
        worlds, aims = self.aim(due)
        scatter = 2 * noise.uniform(self.keys[worlds], -frame) - 1
        error = pointing(scatter * math.radians(self.rules.gunner_scatter))
        self.fire(worlds, turned(aims, error), frame)
        self._plan()

    def aim(self, worlds: Ints) -> tuple[Ints, Floats]:
        """The worlds that have a target, and the way to where their nearest one is going to be."""
        enemies = self.enemies
        others = enemies.numbers[worlds]
        state = enemies.state[others]
        threat = (state == FREE) | (state == SQUAD)
        distance = np.where(threat, length(enemies.position[:, others]), np.inf)
        found = threat.any(axis=1)
        targets = (others[:, 0] + distance.argmin(axis=1))[found]
        ticks = distance.min(axis=1)[found] / self.rules.bullet_speed
        ahead = enemies.position[:, targets] + enemies.velocity[:, targets] * ticks
        return worlds[found], ahead / length(ahead)

    def fly(self) -> Ints:
        """Move the bullets, and return the enemies that they kill."""
        rules, enemies = self.rules, self.enemies
        others = enemies.numbers[self.bullet_world]
        offset = enemies.position.take(others, axis=1) - self.bullet_position[:, :, None]
        direction = self.bullet_direction[:, :, None]
        along = offset[0] * direction[0] + offset[1] * direction[1]
        # Measured from the whole stretch flown in this tick, so that no enemy is skipped over.
        offset -= direction * np.minimum(np.maximum(along, 0), rules.bullet_speed)
        struck = (length(offset) <= rules.enemy_radius) & (enemies.state[others] != GONE)
        self.bullet_position += self.bullet_direction * rules.bullet_speed
        outside = abs(self.bullet_position) > EDGE
        if not (np.count_nonzero(struck) or np.count_nonzero(outside)):
            return NOBODY
        spent = struck.any(axis=1)
        first = others[:, 0] + np.where(struck, along, np.inf).argmin(axis=1)
        self._keep_bullets(np.flatnonzero(~(spent | outside[0] | outside[1])))
        return np.unique(first[spent])

    def _keep_bullets(self, kept: Ints) -> None:
        self.bullet_world = self.bullet_world[kept]
        self.bullet_position = self.bullet_position.take(kept, axis=1)
        self.bullet_direction = self.bullet_direction.take(kept, axis=1)

    def _plan(self) -> None:
        last = self.fired_at[self.gunner == AUTO]
        self.next_auto = int(last.min()) + self.rules.reload if len(last) else NEVER
