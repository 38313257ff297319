"""The squads, who are the players: how they form, change speed and break up."""

import numpy as np

from swiftroll.engine.arrays import Ints

from .enemies import FLEEING, FREE, SQUAD, Enemies
from .settings import SPEEDS, SQUAD_SIZE, TowerRules
from .vectors import length

SPEED = np.array(SPEEDS)
TOP_GEAR = len(SPEEDS) - 1
SHIFTED = np.clip(np.arange(len(SPEEDS))[:, None] + [-1, 0, 1], 0, TOP_GEAR)
"""The gear that each action leads to: (gears, actions)."""


class Squads:
    """Flat arrays in the order (arenas, slots, courses), which is the engine's (players, courses).

    A world is one arena on one course, numbered arena × courses + course.
    """

    def __init__(self, rules: TowerRules, enemies: Enemies, arenas: int, courses: int) -> None:
        count = arenas * rules.slots * courses
        grid = np.arange(count).reshape(arenas, rules.slots, courses)
        self.rules = rules
        self.enemies = enemies
        self.numbers = grid.swapaxes(1, 2).reshape(-1, rules.slots)
        """(worlds, slots)"""
        self.world = (grid // (rules.slots * courses) * courses + grid % courses).ravel()
        self.formed = np.zeros(arenas * courses, np.intp)
        """The slots that each world has filled in this wave."""
        self.members = np.zeros((count, SQUAD_SIZE), np.intp)
        """In line from the leader. Only the first `size` count."""
        self.size = np.zeros(count, np.intp)
        self.gear = np.full(count, TOP_GEAR)
        """An index into `SPEEDS`."""

    def form(self, arrivals: Ints) -> Ints:
        """Make leaders of these enemies, unless one recruits another. Returns the new squads."""
        enemies, formed = self.enemies, []
        arrivals = np.sort(arrivals)
        while len(arrivals):
            worlds, first = np.unique(arrivals // self.rules.enemies, return_index=True)
            leaders, others = arrivals[first], enemies.numbers[worlds]
            free = enemies.state[others] == FREE
            distance = length(enemies.position[:, others] - enemies.position[:, leaders, None])
            # The leader is the nearest to itself, so it comes first in line.
            nearest = np.where(free, distance, np.inf).argsort(kind="stable")[:, :SQUAD_SIZE]
            squads = self.numbers[worlds, self.formed[worlds]]
            self.formed[worlds] += 1
            self.members[squads, : nearest.shape[1]] = np.take_along_axis(others, nearest, axis=1)
            self.size[squads] = np.minimum(free.sum(axis=1), SQUAD_SIZE)
            self.gear[squads] = TOP_GEAR
            self._line_up(squads)
            formed.append(squads)
            arrivals = arrivals[enemies.state[arrivals] == FREE]
        return np.concatenate(formed)

    def shift(self, squads: Ints, actions: Ints) -> None:
        """Go slower, keep the speed or go faster."""
        self.gear[squads] = gears = SHIFTED[self.gear[squads], actions]
        self.enemies.set_speed(self.members[:, 0][squads], SPEED[gears])

    def close_ranks(self, dead: Ints) -> None:
        """Take the dead out of their lines. If a leader died, the next one leads."""
        squads = np.unique(self.enemies.squad[dead])
        squads = squads[(squads >= 0) & (self.size[squads] > 0)]
        members = self.members[squads]
        staying = (np.arange(SQUAD_SIZE) < self.size[squads, None]) & ~np.isin(members, dead)
        order = (~staying).argsort(kind="stable")
        self.members[squads] = np.take_along_axis(members, order, axis=1)
        self.size[squads] = staying.sum(axis=1)
        self._line_up(squads)

    def _line_up(self, squads: Ints) -> None:
        enemies, members = self.enemies, self.members[squads]
        present = np.arange(SQUAD_SIZE) < self.size[squads, None]
        enemies.squad[members[present]] = squads.repeat(self.size[squads])
        broken = self.size[squads] <= self.rules.flee_at
        enemies.become(members[present & broken[:, None]], FLEEING)
        self.size[squads[broken]] = 0
        present[broken] = False
        enemies.become(members[present], SQUAD)
        enemies.lead(members[~broken, 0], SPEED[self.gear[squads[~broken]]])
        enemies.follow(members[:, 1:][present[:, 1:]], members[:, :-1][present[:, 1:]])
