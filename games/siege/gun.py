"""The scripted gunners. A model of a person is one more of them."""

import math
from typing import NamedTuple

from swiftroll.engine import noise

from ..towerdefense.gun import Gun
from .settings import SiegeRules
from .squads import Raiders

SWEEP_DEGREES = 23.0


class Style(NamedTuple):
    pace: int
    """Ticks from one shot to the next. 0 never fires."""
    lead: float
    scatter: float
    sweep: float
    """This and `scatter` are in degrees."""


def style_of(rules: SiegeRules) -> Style:
    """Taking aim is as slow as reloading."""
    return {
        "direct": Style(2 * rules.reload, 0.0, rules.gunner_scatter, 0.0),
        "leading": Style(2 * rules.reload, 1.0, rules.gunner_scatter, 0.0),
        "sweeping": Style(rules.reload, 0.0, rules.gunner_scatter, SWEEP_DEGREES),
        "manual": Style(rules.your_pace, rules.your_lead, rules.your_scatter, rules.your_sweep),
    }["leading" if rules.duel else rules.gunner]


class SiegeGun(Gun):
    def __init__(self, rules: SiegeRules, key: int) -> None:
        super().__init__(rules, "auto", key)
        self.style = style_of(rules)
        self.bullet_speed *= rules.your_bullets if rules.gunner == "manual" else 1.0
        self.turn = 0
        """The slot of the squad to be fired at next."""
        self.fired_at = 0

    def is_due(self, tick: int) -> bool:
        pace = self.style.pace
        return self.gunner == "auto" and pace > 0 and tick >= self.fired_at + pace

    def take_turns(self, squads: list[Raiders]) -> None:
        """Pass over the squads that are gone."""
        for _ in range(len(squads)):
            if not squads[self.turn].members:
                self.turn = (self.turn + 1) % len(squads)

    def lead_for(self, squad: Raiders) -> float:
        """The angle that it will have gone round when a bullet that is fired now gets there."""
        return squad.drift / self.bullet_speed

    def fire_at(self, squads: list[Raiders], lead: float, aside: float, tick: int) -> None:
        """At its middle. `aside` is in pixels, the way that the squad is going."""
        squad = squads[self.turn]
        angle = squad.bearing + lead * self.lead_for(squad) + squad.way * aside / squad.range
        if self.style.sweep:
            angle = self.pointed + math.radians(self.style.sweep)
        self.point(angle, 0, tick)
        angle += (2 * noise.uniform(self.key, -tick) - 1) * math.radians(self.style.scatter)
        self.fire(math.cos(angle), math.sin(angle), tick)
        self.turn = (self.turn + 1) % len(squads)
