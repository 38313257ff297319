"""Tower defense's numbers, in pixels and ticks. The tower stands at (0, 0), and y points down."""

import math
from typing import Literal

from swiftroll import Settings, setting

WIDTH, HEIGHT = 800, 700
TICK_RATE = 100
SQUAD_SIZE = 4
SPEEDS = (0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 1.6)
LONG_AGO = -1_000_000
"""The tick of something that has not happened yet."""


class ArenaRules(Settings):
    """Those that Siege has too."""

    enemies: int = setting(
        12, "Enemies in a wave. Every four make a squad.", 1, 400, slider=(4, 120), restart=True
    )
    reload: int = setting(
        100, "Ticks between the gun's shots. There are 100 a second.", 1, 1000, slider=(10, 300)
    )
    gunner_scatter: float = setting(
        14.0, "The automatic gunner misaims by up to this many degrees.", 0, 45, slider=(0, 20)
    )
    tower_health: int = setting(2000, "The round is lost when this is used up.", 1, 1_000_000)
    damage: int = setting(10, "What each hit takes from it.", 0, 1_000_000)
    flee_at: int = setting(1, "A squad runs away when it is down to this many.", 0, SQUAD_SIZE - 1)
    tower_radius: float = setting(25.0, "A bigger tower is easier to hit.", 5, 60)
    enemy_radius: float = setting(10.0, "So is a bigger enemy.", 3, 20)
    bullet_speed: float = setting(10.0, "Pixels a tick for the gun's bullets.", 1, 100)
    shot_speed: float = setting(3.0, "Pixels a tick for the squads' shots.", 0.5, 30)
    follow_speed: float = setting(3.75, "The most that a follower moves in a tick.", 0.5, 10)
    flee_speed: float = setting(2.0, "Pixels a tick for an enemy that runs away.", 0.5, 10)

    @property
    def slots(self) -> int:
        """The most squads that a wave can form."""
        return math.ceil(self.enemies / SQUAD_SIZE)


class TowerRules(ArenaRules):
    gunner: Literal["manual", "auto", "idle"] = setting(
        "idle", "Who fires the tower's gun. manual: you. auto: the computer. idle: nobody."
    )
    steady_speed: float = setting(
        0.0,
        "The hidden law: a squad aims best at this speed. The squads are never told.",
        0,
        2,
        slider=(0, 1.6),
    )
    aim_error: float = setting(
        1.0, "How fast its aim worsens away from that speed.", 0, 10, slider=(0, 5)
    )
    waves: int = setting(5, "Waves in a round.", 1, 100, slider=(1, 10))
    circle_radius: float = setting(
        300.0, "An enemy that reaches the red circle forms a squad.", 160, 310
    )
    wander_speed: float = setting(0.25, "Pixels a tick for an enemy with no squad.", 0.05, 5)
    spacing: float = setting(55.0, "A follower stops this far behind the one before it.", 10, 100)
    spiral_angle: float = setting(
        85.0, "Degrees between a leader's heading and its bearing to the tower.", 0, 89
    )
