"""Tower defense: squads circle a tower and learn to hit it, while its gun picks them off."""

from collections.abc import Sequence

from swiftroll import Input
from swiftroll.engine import noise

from .arena import Arena
from .enemies import Enemy
from .gun import TowerGun
from .settings import SPEEDS, TowerRules
from .squads import Squad

RECENT_SHOTS = 20
POINTS_A_KILL = 50


class TowerDefense(Arena):
    """One arena, for one round. The players are its squads."""

    title = "Tower defense"
    unit = "% hits"
    about = (
        "You hold the tower: aim with the mouse, and click to fire. The enemy squads are the "
        "players, and learn at which speed their shots hit."
    )
    menu_order = 3
    Rules = TowerRules
    rules: TowerRules
    gun: TowerGun
    enemies: list[Enemy]
    squads: list[Squad]
    actions = ("slower", "keep", "faster")
    inputs = (Input("speed", SPEEDS[0], SPEEDS[-1]), Input("last shot hit", 0, 1))
    decides_at_start = False

    @classmethod
    def team_size(cls, rules: TowerRules) -> int:
        return rules.slots

    def start(self) -> None:
        rules = self.rules
        super().start()
        self.gun = TowerGun(rules, rules.gunner, noise.key_of(self.course, 0))
        keys = [noise.key_of(self.course, number) for number in range(1, rules.enemies + 1)]
        self.enemies = [Enemy(rules, key) for key in keys]
        self.squads = [Squad(rules, slot) for slot in range(rules.slots)]
        self.deciding = [False] * rules.slots
        self.recent_results: list[bool] = []
        """Whether each of the latest shots hit, whichever squad fired it."""
        self.helped = False
        """Whether the computer has had the gun in this round."""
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
            self.helped = True
        self.move_bullets()

    def land_shots(self) -> None:
        for slot, squad in enumerate(self.squads):
            shot = squad.shot
            if shot is not None and shot.lands_at == self.frame:
                squad.land(shot)
                self.rewards[slot] = 1.0 if shot.hits else -1.0
                self.deciding[slot] = True
                self.remember(shot.hits)
                if shot.hits:
                    self.damage_tower(self.rules.damage)

    def remember(self, hit: bool) -> None:
        """For the window to show and sound."""
        if hit:
            self.last_hit_at = self.frame
        else:
            self.last_miss_at = self.frame
        self.recent_results.append(hit)
        if len(self.recent_results) > RECENT_SHOTS:
            self.recent_results.pop(0)

    def score(self, player: int) -> float:
        """The percentage of the squad's shots that hit."""
        results = self.squads[player].results
        return 100 * results.count(True) / len(results) if results else 0.0

    def points(self) -> int:
        """The gunner's score: the kills and, for a win, the health that is left."""
        return POINTS_A_KILL * self.kills + self.health * self.over

    def ceiling(self, max_frames: int) -> float:
        return 100

    exam_rules = {"gunner": "idle"}  # noqa: RUF012
    window_defaults = {"rules.gunner": "manual", "rules.reload": 65}  # noqa: RUF012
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
