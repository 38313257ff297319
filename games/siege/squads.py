"""A squad that circles the tower in a file, and its dilemma: whatever saves it spoils its aim."""

import math

from ..towerdefense.enemies import Body
from ..towerdefense.squads import Formation, Shot
from ..towerdefense.vectors import clamp, length
from .settings import RANGES, SPEEDS, SiegeRules

ACCELERATION = 0.06
CLOSING_SPEED = 0.9
GAP, SCATTERED_GAP = 22.0, 36.0
"""From one member to the next one behind, and to each side when they scatter."""
SCATTERING, REGROUPING = 0.05, 0.007
STEADY_BLUR = 14.0
SETTLING_TICKS = 150


class Raiders(Formation[Body]):
    rules: SiegeRules

    def __init__(self, rules: SiegeRules, slot: int, members: list[Body], bearing: float) -> None:
        super().__init__(rules, slot)
        self.members = members
        self.bearing, self.range = bearing, RANGES[-1]
        self.way = 1 if slot % 2 else -1
        """1 is clockwise."""
        self.drift = self.spread = self.shake = 0.0
        """Its speed along the circle. How scattered it is, and how unsteady, from 0 to 1."""
        self.speed, self.wanted_range, self.scatters = 0.0, RANGES[-1], False
        self.volley = 0
        """How many fired the shot in the air."""
        for place, member in enumerate(members):
            member.state, member.slot = "in squad", slot
            member.x, member.y = self.place_of(place, math.cos(bearing), math.sin(bearing))

    def obey(self, speed: int, distance: int, turns: bool, scatters: bool) -> None:
        self.speed, self.wanted_range, self.scatters = SPEEDS[speed], RANGES[distance], scatters
        if turns:
            self.way = -self.way

    def march(self) -> None:
        swerve = clamp(self.way * self.speed - self.drift, -ACCELERATION, ACCELERATION)
        self.drift += swerve
        self.range += clamp(self.wanted_range - self.range, -CLOSING_SPEED, CLOSING_SPEED)
        self.bearing += self.drift / self.range
        self.spread += clamp(self.scatters - self.spread, -REGROUPING, SCATTERING)
        self.shake = clamp(self.shake + abs(swerve) - 1 / SETTLING_TICKS, 0.0, 1.0)
        out_x, out_y = math.cos(self.bearing), math.sin(self.bearing)
        for place, member in enumerate(self.members):
            x, y = self.place_of(place, out_x, out_y)
            dx, dy = x - member.x, y - member.y
            share = self.rules.follow_speed / max(length(dx, dy), self.rules.follow_speed)
            member.move(dx * share, dy * share)

    def place_of(self, place: int, out_x: float, out_y: float) -> tuple[float, float]:
        """One behind the other, which makes a narrow target. Scattered, to left and right."""
        distance = self.range + (place - 1) * GAP
        aside = self.spread * SCATTERED_GAP * (1 if place % 2 else -1) * (1 + place // 2 * 0.6)
        return out_x * distance - out_y * aside, out_y * distance + out_x * aside

    def blur(self) -> float:
        """The most that its aim can be off, in radians."""
        moving = self.rules.motion_blur * abs(self.drift)
        return (STEADY_BLUR + moving + self.rules.swerve_blur * self.shake) / RANGES[1]

    def can_fire(self) -> bool:
        return len(self.members) > 0 and self.spread == 0

    def fire(self, luck: float, tick: int) -> None:
        """`luck` is from -1 to 1."""
        self.shot = Shot(self.rules, self.members[0], luck * self.blur(), tick)
        self.volley = len(self.members)

    def firepower(self) -> float:
        """The damage that it can expect to deal in a tick, if it goes on like this."""
        if not self.can_fire():
            return 0.0
        rules, distance = self.rules, self.range - GAP
        hit_chance = min(rules.tower_radius / distance / self.blur(), 1.0)
        ticks_a_shot = (distance - rules.tower_radius) / rules.shot_speed
        return rules.damage * len(self.members) * hit_chance / ticks_a_shot
