"""Tower defense: squads circle a tower and learn to hit it, while its gun picks them off."""

from collections.abc import Sequence
from typing import Any

from swiftroll import Input, TeamGame
from swiftroll.engine import noise

from .enemies import Enemy
from .gun import Gun
from .settings import LONG_AGO, SPEEDS, TICK_RATE, TowerRules
from .squads import Squad

RECENT_SHOTS = 20


class TowerDefense(TeamGame):
    """One arena, for one round. The players are its squads."""

    title = "Tower defense"
    unit = "% hits"
    about = (
        "You hold the tower: aim with the mouse, and click to fire. The enemy squads are the "
        "players, and learn at which speed their shots hit."
    )
    menu_order = 3
    tick_rate = TICK_RATE
    Rules = TowerRules
    rules: TowerRules
    actions = ("slower", "keep", "faster")
    inputs = (Input("speed", SPEEDS[0], SPEEDS[-1]), Input("last shot hit", 0, 1))
    decides_at_start = False

    @classmethod
    def team_size(cls, rules: TowerRules) -> int:
        return rules.slots

    def start(self) -> None:
        rules = self.rules
        self.health = rules.tower_health
        self.gun = Gun(rules, noise.key_of(self.course, 0))
        keys = [noise.key_of(self.course, number) for number in range(1, rules.enemies + 1)]
        self.enemies = [Enemy(rules, key) for key in keys]
        self.squads = [Squad(rules, slot) for slot in range(rules.slots)]
        self.deciding = [False] * rules.slots
        self.last_hit_at = self.last_miss_at = self.last_kill_at = LONG_AGO
        self.recent_results: list[bool] = []
        """Whether each of the latest shots hit, whichever squad fired it."""
        self.wave = 0
        self.next_wave()

    def next_wave(self) -> None:
        self.wave += 1
        self.wave_began = self.frame
        self.squads_formed = 0
        for enemy in self.enemies:
            enemy.spawn(self.wave)

    def observe(self, player: int) -> tuple[float, float]:
        squad = self.squads[player]
        return squad.speed, squad.just_hit

    def step(self, actions: Sequence[int]) -> None:
        self.decide(actions)
        self.move_enemies()
        self.form_squads()
        self.work_the_gun()
        self.land_shots()
        if self.health == 0:
            self.over = True
        elif self.wave_is_over():
            if self.wave == self.rules.waves:
                self.over = True
            else:
                self.next_wave()

    def decide(self, actions: Sequence[int]) -> None:
        """A squad whose shot has just landed chooses its speed, and fires again."""
        for slot, squad in enumerate(self.squads):
            if self.deciding[slot] and squad.members:
                if slot < self.players:  # A squad with no player keeps its speed.
                    squad.change_speed(actions[slot])
                squad.fire(self.frame)
            self.deciding[slot] = False

    def move_enemies(self) -> None:
        for squad in self.squads:
            squad.march()
        for enemy in self.enemies:
            if enemy.state == "wandering":
                enemy.wander(self.frame)
            elif enemy.state == "fleeing":
                enemy.flee()

    def form_squads(self) -> None:
        """A wanderer that reaches the circle leads a new squad, in the next free slot."""
        for enemy in self.enemies:
            if enemy.state == "wandering" and enemy.distance() <= self.rules.circle_radius:
                squad = self.squads[self.squads_formed]
                self.squads_formed += 1
                squad.form(enemy, self.enemies)
                squad.fire(self.frame)
                self.replaced[squad.slot] = True

    def work_the_gun(self) -> None:
        gun = self.gun
        if gun.gunner == "auto" and gun.is_loaded(self.frame):
            gun.fire_automatically(self.enemies, self.frame)
        self.move_bullets()
        if self.last_kill_at == self.frame:
            self.remove_the_dead()

    def move_bullets(self) -> None:
        """One hit kills. Bullets fly at the same time, so two may be spent on one enemy."""
        for bullet in reversed(self.gun.bullets):
            victim = bullet.fly(self.rules, self.enemies)
            if victim is not None:
                victim.killed_at = self.last_kill_at = self.frame
            if victim is not None or bullet.is_outside():
                self.gun.bullets.remove(bullet)

    def remove_the_dead(self) -> None:
        for enemy in self.enemies:
            if enemy.killed_at == self.frame:
                if enemy.state == "in squad":
                    self.squads[enemy.slot].lose(enemy)
                enemy.state = "gone"

    def land_shots(self) -> None:
        for slot, squad in enumerate(self.squads):
            shot = squad.shot
            if shot is not None and shot.lands_at == self.frame:
                squad.land(shot)
                self.rewards[slot] = 1.0 if shot.hits else -1.0
                self.deciding[slot] = True
                self.remember(shot.hits)
                if shot.hits:
                    self.damage_tower()

    def remember(self, hit: bool) -> None:
        """For the window to show and sound."""
        if hit:
            self.last_hit_at = self.frame
        else:
            self.last_miss_at = self.frame
        self.recent_results.append(hit)
        if len(self.recent_results) > RECENT_SHOTS:
            self.recent_results.pop(0)

    def damage_tower(self) -> None:
        self.health = max(self.health - self.rules.damage, 0)

    def wave_is_over(self) -> bool:
        """Once every enemy is dead or gone, and their last shots have landed."""
        all_gone = all(enemy.state == "gone" for enemy in self.enemies)
        return all_gone and all(squad.shot is None for squad in self.squads)

    def score(self, player: int) -> float:
        """The percentage of the squad's shots that hit."""
        results = self.squads[player].results
        return 100 * results.count(True) / len(results) if results else 0.0

    def ceiling(self, max_frames: int) -> float:
        return 100

    def command(self, command: list[Any]) -> None:
        self.gun.obey(command, self.frame)

    exam_rules = {"gunner": "idle"}  # noqa: RUF012
    window_defaults = {"rules.gunner": "manual"}  # noqa: RUF012
    defaults = {  # noqa: RUF012
        "trainer": "qlearning",
        "population": 30,
        "courses": (1,),
        "max_frames": 30_000,
        "challengers": 3,
        "unseen_courses": 4,
        "network.hidden": (4,),
        "ga.keep_best": 4,
        "ga.genes_mutated": 0.15,
        "ga.mutation_range": 1.0,
        "qlearning.bins": (len(SPEEDS), 2),
        "qlearning.shared": False,
        "qlearning.learning_rate": 0.7,
        "qlearning.discount": 0.9,
        "qlearning.initial_value": 0.0,
        "qlearning.exploration": 0.5,
        "qlearning.exploration_half_life": 6.6,
        "qlearning.exploration_floor": 0.02,
    }
    trainer_defaults = {  # noqa: RUF012
        "qlearning": {"population": lambda rules: rules.slots},
        "dqn": {"population": 30},
    }
