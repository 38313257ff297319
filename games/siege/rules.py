"""Siege: one wave of squads, who must hurt the tower without being shot."""

import math
from collections.abc import Sequence
from typing import Any

from swiftroll import Axis, Choice, Input, Side
from swiftroll.engine import noise

from ..towerdefense.arena import Arena
from ..towerdefense.enemies import Body
from ..towerdefense.settings import SQUAD_SIZE
from ..towerdefense.vectors import clamp
from .campaign import SiegeCampaign
from .gun import SiegeGun
from .habits import Habits
from .settings import DECIDE_EVERY, RANGES, SPEEDS, SiegeRules
from .squads import Raiders

WIDE = 90.0
"""A bullet that will pass further off than this is no threat."""

SQUAD_ACTIONS = (
    Choice("speed", ("stand", "slow", "fast")),
    Choice("range", ("near", "middle", "far")),
    Choice("move", ("keep on", "turn", "scatter")),
)
KEEP_ON, TURN, SCATTER = range(3)
GUNNER_ACTIONS = (Axis("lead", -1, 2), Axis("aside", -50, 50))
GUNNER_INPUTS = (
    Input("its speed", 0, 1),
    Input("its range"),
    Input("speeding up"),
    Input("just turned", 0, 1),
    Input("scattered", 0, 1),
    Input("its losses", 0, 1),
    Input("turns if shot at", 0, 1),
    Input("scatters if shot at", 0, 1),
)


class Siege(Arena):
    """The players are the squads and, in a duel, the gunner after them."""

    title = "Siege"
    unit = "damage"
    about = (
        "Hold the tower against endless waves: aim with the mouse, and click to fire. The squads "
        "are the players, and between waves they train against a model of how you shoot."
    )
    menu_order = 7
    Rules = SiegeRules
    rules: SiegeRules
    gun: SiegeGun
    enemies: list[Body]
    squads: list[Raiders]
    inputs = (
        Input("speed", 0, 1),
        Input("range"),
        Input("gun's bearing"),
        Input("bullet near", 0, 1),
        Input("bullet ahead"),
        Input("unsteady", 0, 1),
        Input("scattered", 0, 1),
        Input("losses", 0, 1),
    )

    @classmethod
    def team_size(cls, rules: SiegeRules) -> int:
        return rules.slots + rules.duel

    @classmethod
    def sides(cls, rules: SiegeRules) -> Sequence[Side]:
        squads = Side("squads", rules.slots, actions=SQUAD_ACTIONS)
        return [squads, Side("gunner", 1, GUNNER_INPUTS, GUNNER_ACTIONS)] if rules.duel else []

    @classmethod
    def campaign(cls, rules: SiegeRules) -> SiegeCampaign | None:
        return SiegeCampaign(rules) if rules.gunner == "manual" and not rules.duel else None

    def start(self) -> None:
        super().start()
        rules = self.rules
        self.health = max(self.health - rules.damage_taken, 1)
        self.actions = SQUAD_ACTIONS + GUNNER_ACTIONS * rules.duel
        self.gun = SiegeGun(rules, noise.key_of(self.course, 0))
        self.enemies = [Body(rules) for _ in range(rules.enemies)]
        first = self.uniform(0, math.tau)
        self.squads = [
            Raiders(
                rules,
                slot,
                self.enemies[SQUAD_SIZE * slot : SQUAD_SIZE * (slot + 1)],
                first + math.tau * (slot + self.uniform(0, 0.5)) / rules.slots,
            )
            for slot in range(rules.slots)
        ]
        self.gun.point(self.uniform(0, math.tau), 0, 0)
        self.damage = [0] * rules.slots
        self.threat = [0.0] * rules.slots
        """For each squad, how near the next bullet was when it last looked."""
        self.threat_side = [0.0] * rules.slots
        self.habits = Habits()

    def observe(self, player: int) -> list[float] | tuple[float, ...]:
        if player == self.rules.slots:
            return self.gunners_senses()
        squad, (gun_x, gun_y) = self.squads[player], self.gun.fired_along
        gun_ahead = math.cos(squad.bearing) * gun_y - math.sin(squad.bearing) * gun_x
        return (
            abs(squad.drift) / SPEEDS[-1],
            scaled_range(squad),
            squad.way * gun_ahead,
            self.threat[player],
            self.threat_side[player],
            squad.shake,
            squad.spread,
            1 - len(squad.members) / SQUAD_SIZE,
        )

    def gunners_senses(self) -> tuple[float, ...]:
        squad, threats = self.squads[self.gun.turn], max(self.habits.threats, 1)
        return (
            abs(squad.drift) / SPEEDS[-1],
            scaled_range(squad),
            clamp((squad.speed - squad.way * squad.drift) / SPEEDS[-1], -1.0, 1.0),
            squad.shake,
            squad.spread,
            1 - len(squad.members) / SQUAD_SIZE,
            self.habits.turns / threats,
            self.habits.scatters / threats,
        )

    def step(self, actions: Sequence[Any]) -> None:
        slots = self.rules.slots
        for slot, squad in enumerate(self.squads):
            if self.deciding[slot] and squad.members:
                speed, distance, move = actions[slot][0], actions[slot][1], actions[slot][2]
                squad.obey(int(speed), int(distance), move == TURN, move == SCATTER)
                self.habits.note(squad, move == TURN, self.threat[slot] > 0)
        self.work_the_gun(actions)
        self.move_enemies()
        self.move_bullets()
        self.exchange_fire()
        self.reward()
        self.over = self.health == 0 or self.wave_is_over()

        for slot, squad in enumerate(self.squads):
            self.deciding[slot] = self.frame % DECIDE_EVERY == 0 and len(squad.members) > 0
            self.out[slot] = not squad.members and squad.shot is None and not self.is_withdrawing()
            if self.deciding[slot]:
                self.look_for_bullets(squad)
        self.gun.take_turns(self.squads)
        if self.rules.duel:
            self.deciding[slots] = self.gun.is_due(self.frame + 1)

    def is_withdrawing(self) -> bool:
        return self.frame >= self.rules.wave_ticks

    def work_the_gun(self, actions: Sequence[Any]) -> None:
        gun = self.gun
        if gun.is_due(self.frame) and self.squads[gun.turn].members:
            lead, aside = gun.style.lead, 0.0
            if self.rules.duel:
                lead, aside = actions[self.rules.slots][3], actions[self.rules.slots][4]
            gun.fire_at(self.squads, lead, aside, self.frame)

    def move_enemies(self) -> None:
        for squad in self.squads:
            if self.is_withdrawing():
                squad.withdraw()
            if squad.members:
                squad.march()
        for enemy in self.enemies:
            if enemy.state == "fleeing":
                enemy.flee()

    def exchange_fire(self) -> None:
        """A volley does damage for each member who fired it."""
        for slot, squad in enumerate(self.squads):
            shot = squad.shot
            if shot is not None and shot.lands_at == self.frame:
                squad.land(shot)
                if shot.hits:
                    self.damage_tower(self.rules.damage * squad.volley)
                    self.damage[slot] += self.rules.damage * squad.volley
                    self.last_hit_at = self.frame
            if squad.shot is None and squad.can_fire():
                squad.fire(self.uniform(-1, 1), self.frame)

    def reward(self) -> None:
        """Real hits come late and by luck, so a learner is paid what it can expect as it goes."""
        for slot, squad in enumerate(self.squads):
            self.rewards[slot] = squad.firepower()
            if self.rules.duel:
                self.rewards[self.rules.slots] -= self.rewards[slot]

    def look_for_bullets(self, squad: Raiders) -> None:
        """The nearest that is coming its way: how near, and how far ahead it will pass."""
        out_x, out_y = math.cos(squad.bearing), math.sin(squad.bearing)
        self.threat[squad.slot] = self.threat_side[squad.slot] = 0.0
        for bullet in self.gun.bullets:
            along = bullet.x * out_x + bullet.y * out_y
            ahead = squad.way * squad.range * (out_x * bullet.dy - out_y * bullet.dx)
            nearness = 0.5 + 0.5 * along / squad.range
            if 0 < along < squad.range and abs(ahead) < WIDE and nearness > self.threat[squad.slot]:
                self.threat[squad.slot], self.threat_side[squad.slot] = nearness, ahead / WIDE

    def score(self, player: int) -> float:
        """The damage that a squad has dealt. The gunner loses what they gain, on average."""
        if player == self.rules.slots:
            return -sum(damage for damage in self.damage) / self.rules.slots
        return self.damage[player]

    # A person changes style, so there the genes are kept small and varied, to be quick to unlearn.
    window_defaults = {  # noqa: RUF012
        "rules.gunner": "manual",
        "ga.keep_best": 20,
        "ga.tournament_size": 3,
        "ga.mutations": ("replace",),
        "ga.genes_mutated": 0.1,
        "ga.mutation_range": 3.0,
    }
    defaults = {  # noqa: RUF012
        "rules.reload": 30,
        "rules.gunner_scatter": 2.0,
        "rules.bullet_speed": 4.0,
        "rules.damage": 2,
        "rules.tower_health": 2500,
        "population": 120,
        "courses": (1,),
        "challengers": 2,
        "unseen_courses": 16,
        "max_frames": 21_000,
        # With no hidden layer, a squad finds a new habit in fewer generations.
        "network.hidden": (),
        "network.activation": "hardtanh",
        "network.init_scale": 1.0,
        "ga.selection": "tournament",
        "ga.keep_best": 3,
        "ga.keep_worst": 0,
        "ga.mutation_chance": 1.0,
        "ga.genes_mutated": 0.15,
        # Standing still is an easy trap, and it takes a large mutation to get out of it.
        "ga.mutation_range": 8.0,
        "qlearning.bins": (3, 5, 1, 2, 3, 2, 2, 1),
        "qlearning.learning_rate": 0.1,
        "qlearning.discount": 0.9,
        "qlearning.exploration": 0.3,
        "qlearning.exploration_floor": 0.1,
        "dqn.discount": 0.9,
        "dqn.reward_scale": 0.1,
        "dqn.train_every": 16,
    }
    trainer_defaults = {  # noqa: RUF012
        "qlearning": {"population": 12, "courses": (12,)},
        "dqn": {"population": 12, "courses": (4,)},
    }


def scaled_range(squad: Raiders) -> float:
    return 2 * (squad.range - RANGES[0]) / (RANGES[-1] - RANGES[0]) - 1
