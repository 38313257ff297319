"""Siege's numbers. The arena, the gun and the tower are those of tower defense."""

from typing import Literal

from swiftroll import setting

from ..towerdefense.settings import ArenaRules

SPEEDS = (0.0, 0.55, 1.2)
"""Pixels a tick, round the tower."""
RANGES = (150.0, 215.0, 285.0)
DECIDE_EVERY = 25
"""Ticks. There are 100 a second."""


class SiegeRules(ArenaRules):
    gunner: Literal["manual", "direct", "leading", "sweeping"] = setting(
        "leading",
        "Who the squads face. direct: fires at where they are. leading: at where they will be. "
        "sweeping: turns steadily, and fires twice as often. manual: you, and in training a model "
        "of how you shoot.",
    )
    duel: bool = setting(
        False, "The gunner is a learner too, and the two sides evolve together.", restart=True
    )
    wave_ticks: int = setting(
        1500, "The squads withdraw after this long.", 100, 20_000, slider=(500, 4000)
    )
    motion_blur: float = setting(
        66.0, "Pixels of aim that a squad loses for each unit of speed.", 0, 500, slider=(0, 100)
    )
    swerve_blur: float = setting(
        110.0,
        "Pixels of aim that it loses for a while when it turns, starts or stops.",
        0,
        500,
        slider=(0, 150),
    )
    wave: int = setting(0, "The number to announce. A person's game sets it.", 0, 1_000_000)
    damage_taken: int = setting(0, "What earlier waves did. A person's game sets it.", 0, 1_000_000)
    your_pace: int = setting(
        0, "The model of you: ticks from one shot to the next. 0 has never fired.", 0, 20_000
    )
    your_lead: float = setting(0.5, "How far ahead it aims: 0 is direct, and 1 leading.", -1, 2)
    your_scatter: float = setting(4.0, "It misaims by up to this many degrees.", 0, 180)
    your_sweep: float = setting(
        0.0, "Unless this is 0, it does not aim, and turns this many degrees a shot.", -180, 180
    )
    your_bullets: float = setting(1.0, "Its bullets are this many times as fast.", 0.01, 100)
