"""The squads, who are the players, and the hidden law that decides which of their shots hit."""

import math

from .enemies import Body, Enemy, nearest
from .settings import SPEEDS, SQUAD_SIZE, ArenaRules, TowerRules

SLOWER, KEEP, FASTER = range(3)
TOP_GEAR = len(SPEEDS) - 1


class Shot:
    """The tower stands still, so a shot's fate is known as it leaves."""

    def __init__(self, rules: ArenaRules, shooter: Body, error: float, tick: int) -> None:
        """`error` is the angle between its path and the true bearing, in radians."""
        self.x, self.y, self.error, self.fired_at = shooter.x, shooter.y, error, tick
        # It comes closest to the tower's centre after flying `ahead`, and is then `wide` of it.
        ahead, wide = shooter.distance() * math.cos(error), shooter.distance() * math.sin(error)
        overlap = rules.tower_radius * rules.tower_radius - wide * wide
        self.hits = overlap > 0 and ahead > 0
        # A hit ends at the tower's wall, and a miss once it is past the tower.
        flight = abs(ahead) - math.sqrt(max(overlap, 0.0))
        self.lands_at = tick + 1 + int(max(flight, 0.0) // rules.shot_speed)


class Formation[B: Body]:
    """One slot of an arena: its members, and their one shot in the air."""

    def __init__(self, rules: ArenaRules, slot: int) -> None:
        self.rules, self.slot = rules, slot
        self.members: list[B] = []
        """In line, with the leader first."""
        self.shot: Shot | None = None
        """The one in the air."""
        self.last_shot: Shot | None = None
        self.results: list[bool] = []
        """Whether each of this round's shots hit."""

    def lose(self, member: B) -> None:
        """The line closes up. If it was the leader, the next one leads."""
        self.members.remove(member)
        self.flee_if_too_few()

    def flee_if_too_few(self) -> None:
        if len(self.members) <= self.rules.flee_at:
            self.withdraw()

    def withdraw(self) -> None:
        for member in self.members:
            member.state = "fleeing"
        self.members.clear()

    def land(self, shot: Shot) -> None:
        self.shot, self.last_shot = None, shot
        self.results.append(shot.hits)


class Squad(Formation[Enemy]):
    """Each wave fills it with new members."""

    rules: TowerRules

    def __init__(self, rules: TowerRules, slot: int) -> None:
        super().__init__(rules, slot)
        self.gear = TOP_GEAR
        self.just_hit = False
        """Whether the last shot of its present members hit."""

    @property
    def speed(self) -> float:
        return SPEEDS[self.gear]

    def form(self, leader: Enemy, enemies: list[Enemy]) -> None:
        """The leader recruits the nearest wanderers, and they set off at top speed."""
        self.gear, self.just_hit = TOP_GEAR, False
        recruit: Enemy | None = leader
        while recruit is not None and len(self.members) < SQUAD_SIZE:
            recruit.state, recruit.slot = "in squad", self.slot
            self.members.append(recruit)
            recruit = nearest(enemies, leader.x, leader.y, ("wandering",))
        self.flee_if_too_few()

    def march(self) -> None:
        # From the back, so that each heads for where the one before it stood as the tick began.
        behind: Enemy | None = None
        for member in reversed(self.members):
            if behind is not None:
                behind.follow(member)
            behind = member
        if self.members:
            self.members[0].lead(2 * self.speed)

    def change_speed(self, action: int) -> None:
        if action == SLOWER and self.gear > 0:
            self.gear -= 1
        elif action == FASTER and self.gear < TOP_GEAR:
            self.gear += 1

    def aim_error(self) -> float:
        """The hidden law, in radians. In degrees it is (x speed + y speed) / (distance / 1000)."""
        v = self.rules.aim_error * abs(self.speed - self.rules.steady_speed)
        return math.radians((v + v) * 1000) / self.members[0].distance()

    def fire(self, tick: int) -> None:
        """The members take turns."""
        if self.members:
            shooter = self.members[len(self.results) % len(self.members)]
            self.shot = Shot(self.rules, shooter, self.aim_error(), tick)

    def land(self, shot: Shot) -> None:
        super().land(shot)
        self.just_hit = shot.hits
