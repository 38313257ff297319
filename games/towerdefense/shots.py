"""The squads' shots, and the hidden law that decides which of them hit."""

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints

from .settings import NEVER, TowerRules
from .squads import SPEED, Squads
from .vectors import length


class Shots:
    """One in the air per squad. The tower stands still, so a shot's fate is known as it leaves."""

    def __init__(self, rules: TowerRules, squads: Squads) -> None:
        count = len(squads.size)
        self.rules = rules
        self.squads = squads
        self.lands_at = np.full(count, NEVER)
        self.next_landing = NEVER
        self.on_target = np.zeros(count, bool)
        self.paths = np.zeros((count, 2, 4))
        """The x, y, aim error and tick at which shot n left, at [squad, n % 2]. For drawing."""
        self.landed = np.zeros(count, np.intp)
        self.log = np.zeros((count, 32), np.int32)
        """The tick at which each shot landed, negated for a miss."""
        # The law: degrees = (x speed + y speed) / (the leader's distance / 1000).
        unsteadiness = rules.aim_error * abs(SPEED - rules.steady_speed)
        self._error_by_gear = np.radians(2 * unsteadiness * 1000)

    def fire(self, who: Ints, frame: int) -> None:
        """Each of these squads fires, from its members in turn."""
        rules, squads, position = self.rules, self.squads, self.squads.enemies.position
        number = self.landed[who]
        origin = position.take(squads.members[who, number % squads.size[who]], axis=1)
        leader = position.take(squads.members[:, 0][who], axis=1)
        error = self._error_by_gear[squads.gear[who]] / length(leader)
        distance = length(origin)
        ahead, wide = distance * np.cos(error), distance * np.sin(error)
        half_chord_squared = rules.tower_radius**2 - wide * wide
        self.on_target[who] = (half_chord_squared > 0) & (ahead > 0)
        flight = abs(ahead) - np.sqrt(np.maximum(half_chord_squared, 0))
        self.lands_at[who] = frame + 1 + np.maximum(flight, 0) // rules.shot_speed
        self.next_landing = int(self.lands_at.min())
        path = np.empty((4, len(who)))
        path[:2], path[2], path[3] = origin, error, frame
        self.paths[who, number & 1] = path.T

    def land(self, frame: int) -> tuple[Ints, Bools]:
        """The squads whose shots end in this tick, and which of those hit."""
        who = (self.lands_at == frame).nonzero()[0]
        hit, number = self.on_target[who], self.landed[who]
        if np.count_nonzero(number == self.log.shape[1]):
            self.log = np.concatenate([self.log, np.zeros_like(self.log)], axis=1)
        self.log[who, number] = np.where(hit, frame, -frame)
        self.landed[who] = number + 1
        self.cancel(who)
        return who, hit

    def cancel(self, who: Ints) -> None:
        self.lands_at[who] = NEVER
        self.next_landing = int(self.lands_at.min())

    def hit_rates(self) -> Floats:
        """Each squad's hits in percent, or 0 with no shots."""
        rates: Floats = 100 * np.count_nonzero(self.log > 0, axis=1) / np.maximum(self.landed, 1)
        return rates

    def results(self, squad: int) -> Bools:
        """Whether each of one squad's shots hit, in order."""
        return self.log[squad, : self.landed[squad]] > 0
