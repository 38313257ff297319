"""A person's game of Siege: the waves, the score, the upgrades, and the enemy's model of them."""

import math
from collections.abc import Sequence
from typing import Any

from swiftroll.engine.campaign import Offer

from ..towerdefense.settings import SQUAD_SIZE
from .gun import style_of
from .habits import changes
from .model import LEAST_SHOTS, Sighting, fitted
from .settings import SiegeRules

POINTS_A_KILL, POINTS_A_WAVE = 10, 50
WAVES_A_SQUAD, MOST_ENEMIES = 3, 40
MODEL = ("your_pace", "your_lead", "your_scatter", "your_sweep", "your_bullets")
HOPE = 0.7
"""The share of your lead that they still believe in, after a wave that did not show it."""
QUICKER, FASTER, REPAIR = range(3)


class SiegeCampaign:
    generations = 24

    def __init__(self, rules: SiegeRules) -> None:
        self.wave, self._rules = 1, rules
        self.health, self.reload, self.bullet_speed = (
            rules.tower_health, rules.reload, rules.bullet_speed
        )  # fmt: skip
        self._banked = self._kills = 0
        self._model, self._shots = style_of(rules), list[Sighting]()
        self._seen_at = self._ticks = 0
        self._knows_lead = False

    @property
    def points(self) -> int:
        return self._banked + POINTS_A_KILL * self._kills

    @property
    def is_lost(self) -> bool:
        return self.health == 0

    def rules(self) -> dict[str, Any]:
        """Every few waves bring another squad, and harder volleys."""
        first, more = self._rules, (self.wave - 1) // WAVES_A_SQUAD
        return {
            "enemies": max(min(first.enemies + SQUAD_SIZE * more, MOST_ENEMIES), first.enemies),
            "damage": first.damage + more // 2,
            "wave": self.wave,
            "your_bullets": 1,
            "damage_taken": first.tower_health - self.health,
            "reload": self.reload,
            "bullet_speed": self.bullet_speed,
        }

    def ranked_under(self) -> SiegeRules:
        blank = SiegeRules()
        return self._rules.model_copy(update={rule: getattr(blank, rule) for rule in MODEL})

    def watch(self, world: Any) -> None:
        gun, squads = world.gun, [squad for squad in world.squads if squad.members]
        self._kills, self.health = world.kills, world.health
        self._ticks += bool(squads)
        if gun.fired_at > self._seen_at and squads:
            self._seen_at = gun.fired_at
            aims = [
                (math.atan2(one.y, one.x), gun.lead_for(squad))
                for squad in squads
                for one in squad.members
            ]
            self._shots.append(Sighting(math.atan2(gun.fired_along[1], gun.fired_along[0]), aims))

    def end_wave(self, world: Any) -> dict[str, Any]:
        self._model = fitted(self._shots, self._ticks, self._model)
        self._knows_lead = sum(shot.shows_lead for shot in self._shots) >= LEAST_SHOTS
        if not self._knows_lead:
            # Squads that stay still for fear of a lead would never find out that it has gone.
            self._model = self._model._replace(lead=round(self._model.lead * HOPE, 2))
        self._banked = self.points + POINTS_A_WAVE * self.wave * (not self.is_lost)
        self.wave += not self.is_lost
        self._shots, self._seen_at, self._ticks, self._kills = [], 0, 0, 0
        gain = round(self.bullet_speed / self._rules.bullet_speed, 3)
        return dict(zip(MODEL, (*self._model, gain), strict=True))

    def offers(self) -> Sequence[Offer]:
        return (
            Offer("Quicker reload", "15 % less time between shots"),
            Offer("Faster bullets", "15 % faster, so harder to dodge"),
            Offer("Repairs", "a quarter of the tower's health back"),
        )

    def accept(self, offer: int) -> None:
        whole = self._rules.tower_health
        if offer == QUICKER:
            self.reload = max(1, round(self.reload * 0.85))
        elif offer == FASTER:
            self.bullet_speed = min(round(self.bullet_speed * 1.15, 2), 100)
        else:
            self.health = min(self.health + whole // 4, whole)

    def news(self, before: Sequence[Any], after: Sequence[Any]) -> list[str]:
        old, new = ([world.habits for world in worlds] for worlds in (before, after))
        return [self._about_you(), changes(old, new)]

    def _about_you(self) -> str:
        pace, lead, _, sweep = self._model
        if not pace:
            return "They have not seen you fire."
        if sweep:
            return "They have seen you sweep the gun round."
        if not self._knows_lead:
            return "They have seen how often you fire, and how well."
        where = (
            "at where they are"
            if lead < 0.3
            else "a little ahead"
            if lead < 0.7
            else "ahead of them"
        )
        return f"They have seen you aim {where}."
