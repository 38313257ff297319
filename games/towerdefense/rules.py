"""A round of tower defense: the order of things in a tick, the waves, and who has won."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Command, Game, Input, Outcome

from . import noise
from .enemies import GONE, NOBODY, Enemies
from .gun import Guns
from .orders import obey
from .settings import NEVER, SPEEDS, TICK_RATE, TowerRules
from .shots import Shots
from .squads import SPEED, Squads

T = TypeVar("T", bound=np.generic)
KEEP = 1


class TowerDefense(Game):
    """The players are squad slots. Each arena on each course is a world of its own.

    Most ticks only move the enemies. Everything else runs when it has something to do.
    """

    title = "Tower defense"
    Rules = TowerRules
    rules: TowerRules
    menu_order = 3
    tick_rate = TICK_RATE
    unit = "% hits"
    actions = ("slower", "keep", "faster")
    inputs = (Input("speed", SPEEDS[0], SPEEDS[-1]), Input("last shot hit", 0, 1))
    decides_at_start = False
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
    trainer_defaults = {"qlearning": {"population": lambda rules: rules.slots}}  # noqa: RUF012

    def __init__(self, rules: Any, players: int, seeds: Sequence[int]) -> None:
        super().__init__(rules, players, seeds)
        arenas = -(-players // self.rules.slots)
        keys = np.tile(noise.keys_of(seeds, 1 + self.rules.enemies), (arenas, 1))
        self.enemies = Enemies(rules, keys[:, 1:])
        self.squads = Squads(rules, self.enemies, arenas, len(seeds))
        self.shots = Shots(rules, self.squads)
        self.guns = Guns(rules, self.enemies, keys[:, 0].copy())
        self.health = np.full(len(keys), self.rules.tower_health)
        self.wave = np.zeros(len(keys), np.intp)
        self.wave_began = np.zeros(len(keys), np.intp)
        self.ended_at = np.full(len(keys), NEVER)
        self._senses = np.zeros((2, len(self.squads.size)), np.float32)
        self._senses[0] = SPEEDS[-1]
        self._deciders = NOBODY
        self._clearing = NOBODY
        """Worlds whose wave is gone. They wait for its last shots to land."""
        self._nobody = np.zeros((players, len(seeds)), bool)
        self._quiet = Outcome(self._nobody, 0.0, None, self._nobody)
        self._next_wave(np.arange(len(keys)))

    @classmethod
    def team_size(cls, rules: Any) -> int:
        return int(rules.slots)

    def ceiling(self, max_frames: int) -> float:
        return 100

    def score(self) -> Floats:
        return self._by_player(self.shots.hit_rates())

    def observe(self, senses: Floats) -> None:
        senses[...] = self._senses[:, : self._nobody.size].reshape(senses.shape)

    def command(self, course: int, command: Command) -> None:
        obey(self.guns, len(self.seeds), course, command, self.frame)

    def world_of(self, player: int, course: int) -> int:
        return player // self.rules.slots * len(self.seeds) + course

    def step(self, actions: Ints) -> Outcome:
        enemies, outcome = self.enemies, self._quiet
        if len(self._deciders):
            self._decide(actions)
        enemies.march()
        if len(enemies.wanderers) and len(arrivals := enemies.wander(self.frame)):
            outcome = outcome._replace(replaced=self._mask(self._form(arrivals)))
        if len(enemies.runners) and len(escaped := enemies.escaped()):
            self._remove(escaped)
        if self.frame >= self.guns.next_auto:
            self.guns.fire_automatically(self.frame)
        if len(self.guns.bullet_world) and len(killed := self.guns.fly()):
            enemies.killed_at[killed] = self.frame
            self._remove(killed)
            self.squads.close_ranks(killed)
        over = NOBODY
        if self.frame >= self.shots.next_landing:
            rewards, over = self._land()
            deciding = self._mask(self._deciders)
            outcome = Outcome(self._nobody, rewards, None, deciding, outcome.replaced)
        if len(self._clearing):
            over = np.concatenate([over, self._end_waves()])
        if len(over):
            # No squad dies of a round's end, whoever won it.
            outcome = outcome._replace(timed_out=self._mask(self._end_round(over)))
        return outcome

    def _decide(self, actions: Ints) -> None:
        """Squads whose shot has just landed choose a speed, and fire again."""
        squads = self.squads
        who, self._deciders = self._deciders[squads.size[self._deciders] > 0], NOBODY
        chosen = actions.take(who, mode="clip")
        if actions.size < len(squads.size):
            chosen[who >= actions.size] = KEEP  # Spare slots have no player.
        squads.shift(who, chosen)
        self._senses[0][who] = SPEED[squads.gear[who]]
        self.shots.fire(who, self.frame)

    def _form(self, arrivals: Ints) -> Ints:
        new = self.squads.form(arrivals)
        self._senses[0, new], self._senses[1, new] = SPEEDS[-1], 0
        self.shots.fire(new[self.squads.size[new] > 0], self.frame)
        return new

    def _land(self) -> tuple[Floats, Ints]:
        """Returns the rewards, and the worlds whose tower has fallen."""
        who, hit = self.shots.land(self.frame)
        self._deciders = who
        self._senses[1][who] = hit
        rewards = np.zeros(len(self.squads.size), np.float32)
        rewards[who] = np.where(hit, 1, -1)
        struck = self.squads.world[who[hit]]
        np.subtract.at(self.health, struck, self.rules.damage)
        return self._by_player(rewards), struck[self.health[struck] <= 0]

    def _remove(self, who: Ints) -> None:
        enemies = self.enemies
        enemies.become(who, GONE)
        worlds = who // self.rules.enemies
        empty = (enemies.state[enemies.numbers[worlds]] == GONE).all(axis=1)
        self._clearing = np.union1d(self._clearing, worlds[empty])

    def _end_waves(self) -> Ints:
        """Send in the next wave where one is due. Returns the worlds that have none left."""
        worlds = self._clearing[self.health[self._clearing] > 0]
        calm = (self.shots.lands_at[self.squads.numbers[worlds]] == NEVER).all(axis=1)
        worlds, self._clearing = worlds[calm], worlds[~calm]
        last = self.wave[worlds] == self.rules.waves
        won: Ints = worlds[last]
        if len(won) < len(worlds):
            self._next_wave(worlds[~last])
        return won

    def _next_wave(self, worlds: Ints) -> None:
        self.wave[worlds] += 1
        self.wave_began[worlds] = self.frame
        self.squads.formed[worlds] = 0
        self.enemies.spawn(worlds, self.wave[worlds])

    def _end_round(self, worlds: Ints) -> Ints:
        """Bring these worlds to a standstill. Returns their squads."""
        squads = self.squads.numbers[worlds].ravel()
        self.ended_at[worlds] = self.frame
        self.health[worlds] = np.maximum(self.health[worlds], 0)
        self.enemies.halt(self.enemies.numbers[worlds].ravel())
        self.guns.cease(worlds)
        self.shots.cancel(squads)
        self._deciders = self._deciders[~np.isin(self._deciders, squads)]
        return squads

    def _mask(self, squads: Ints) -> Bools:
        mask = np.zeros(len(self.squads.size), bool)
        mask[squads] = True
        return self._by_player(mask)

    def _by_player(self, values: NDArray[T]) -> NDArray[T]:
        """A value per squad as (players, courses), without the spare slots."""
        return values.reshape(-1, len(self.seeds))[: self.players]
