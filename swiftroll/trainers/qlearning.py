"""Tabular Q-learning: keep a value for each action in each state, and correct it by experience.

`choose_action` and `update` are the algorithm. They are compiled, since they run in every frame.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from swiftroll.engine.arrays import Bools, Data, Floats, Ints
from swiftroll.engine.compiler.jit import compiled, part
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.policies.table import MAX_TABLE, Grid, Tables, best_action, usable_range
from swiftroll.engine.policy import Policy, Turn, frozen
from swiftroll.engine.settings import Settings, chance, setting
from swiftroll.engine.trainer import Task, Trainer
from swiftroll.errors import SettingError


@part
def choose_action(values: Floats, epsilon: float, dice: Floats) -> int:
    """ε-greedy. `dice` are random numbers from 0 to 1: one, and then one for each action."""
    if dice[0] < epsilon:
        return best_action(dice[1:], dice[1:])  # Explore: luck alone decides.
    return best_action(values, dice[1:])  # Exploit: the best that is known.


@compiled
def update(q: Floats, steps: "Steps", alpha: float, gamma: float, tally: Floats) -> None:
    """Q(s, a) ← (1 − α)·Q(s, a) + α·(reward + γ·max Q(s′, ·)), for the steps of one frame.

    `q` is (actions, states), and is changed in place. Players who did the same thing in the same
    state teach it once, by their mean target. `tally` is zeroed room for working that out.
    """
    totals, counts = tally[0], tally[1]
    for state, action, reward, next_state, died in zip(*steps):  # noqa: B905
        # Nothing follows a death. A player who only ran out of time still had a future.
        future = 0.0 if died else max(q[:, next_state])
        totals[action, state] += reward + gamma * future
        counts[action, state] += 1

    for state, action in zip(steps.states, steps.actions):  # noqa: B905
        if counts[action, state]:
            target = totals[action, state] / counts[action, state]
            q[action, state] = (1 - alpha) * q[action, state] + alpha * target
            totals[action, state] = counts[action, state] = 0


class Steps(NamedTuple):
    """Transitions, with each observation as a state of the table."""

    states: Ints
    actions: Ints
    rewards: Floats
    next_states: Ints
    died: Bools


class QOptions(Settings):
    learning_rate: float = chance(
        0.1, "α: how far a value moves towards each new experience. 0 learns nothing."
    )
    exploration: float = chance(
        0.2, "ε: the chance of a random action, at first. Changing it starts its decay afresh."
    )
    discount: float = chance(0.98, "γ: what a reward is worth if it comes one decision later.")
    exploration_half_life: float = setting(
        2000.0, "ε halves after this many updates of a table.", 0.1, 1e9, slider=(1, 5000)
    )
    exploration_floor: float = chance(0.01, "ε decays no further than this.", slider=(0, 0.2))
    initial_value: float = setting(
        0.0,
        "What an untried action is taken to be worth. A high guess gets everything tried.",
        -1e6,
        1e6,
        slider=(-100, 100),
        restart=True,
    )
    bins: tuple[int, ...] = setting(
        (),
        "How many levels of each input are told apart: one number for all, or one for each. "
        "1 leaves an input out, and [] chooses for you.",
        0,
        1000,
        restart=True,
    )
    shared: bool = setting(
        True, "All players fill one table. Otherwise each has its own.", restart=True
    )


MAX_VALUES = 20_000_000
"""In all tables together."""
AUTO_STATES, AUTO_BINS = 10_000, 10
"""Bins that are not given are as many as these two limits allow."""


class Explorers(Tables):
    """ε-greedy players, who read the trainer's tables while it writes them."""

    def __init__(self, trainer: "QLearning", owners: Ints) -> None:
        super().__init__(trainer.grid, trainer.q, owners)
        self.trainer = trainer

    def act(self, observations: Floats, turn: Turn) -> Ints:
        states = self.grid.state(observations)
        dice = self.trainer.rng.random((1 + len(self.q), *states.shape))
        actions = np.empty_like(states)
        _choose_all(self.q, self.owners, states, self.trainer.epsilon(), dice, actions)
        return actions

    def select(self, rows: Ints) -> Self:
        return type(self)(self.trainer, self.owners[rows])

    def frozen(self) -> Tables:
        return Tables(self.grid, self.q.copy(), self.owners)


@compiled
def _choose_all(
    q: Floats, owners: Ints, states: Ints, epsilon: Floats, dice: Floats, actions: Ints
) -> None:
    for player, table in enumerate(owners):
        for course in range(states.shape[1]):
            values = q[:, table, states[player, course]]
            actions[player, course] = choose_action(values, epsilon[table], dice[:, player, course])


class QLearning(Trainer):
    title = "Q-learning"
    Options = QOptions
    settings: QOptions
    uses_network = False

    def __init__(self, settings: QOptions, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        ranges = [
            (low, high) if usable_range(low, high) else (-1, 1) for _, low, high in task.inputs
        ]
        self.grid = Grid(bins_for(settings, task), *zip(*ranges, strict=True))
        self.q: Floats = np.empty((len(task.actions), 0, self.grid.states), np.float32)
        """(actions, tables, states)"""
        self.owners: Ints = np.empty(0, np.intp)
        """Each player's table."""
        self.updates: Ints = np.empty(0, np.int64)
        """How often each table has been updated since ε was last set, which is what ε decays by."""
        self.first_epsilon = settings.exploration
        self._tally = np.zeros((2, 0, 0))

    def propose(self) -> Explorers:
        """The same players as before. Any who have just joined get a blank table."""
        settings, players = self.settings, self.task.population
        tables = 1 if settings.shared else players
        new = max(0, tables - len(self.updates))
        blank = np.full((len(self.q), new, self.grid.states), settings.initial_value, np.float32)
        self.q = np.concatenate([self.q[:, :tables], blank], axis=1)
        self.updates = np.concatenate([self.updates[:tables], np.zeros(new, np.int64)])
        self.owners = np.arange(players) % tables
        self._tally = np.zeros((2, len(self.q), tables * self.grid.states))
        if settings.exploration != self.first_epsilon:
            self.first_epsilon, self.updates[:] = settings.exploration, 0
        return Explorers(self, self.owners)

    def epsilon(self) -> Floats:
        """Each table's chance of a random action."""
        settings = self.settings
        decayed = settings.exploration * 0.5 ** (self.updates / settings.exploration_half_life)
        return np.maximum(decayed, min(settings.exploration_floor, settings.exploration))

    def experience(self, batch: Transitions) -> None:
        # Laid end to end, all tables are one, in which each has states of its own.
        q, tables = self.q.reshape(len(self.q), -1), self.owners[batch.players]
        first = tables * self.grid.states
        states, next_states = (
            first + self.grid.state(seen) for seen in (batch.before, batch.after)
        )
        old = q[batch.actions, states] if self.log else ()
        steps = Steps(states, batch.actions, batch.rewards, next_states, batch.died)
        update(q, steps, self.settings.learning_rate, self.settings.discount, self._tally)
        self.updates[tables[:1] if self.settings.shared else tables] += 1
        if self.log:
            for index, change in enumerate(zip(old, q[batch.actions, states], strict=True)):
                self.log(describe(self.task, batch, index, *change))

    def learn(self, scores: Floats) -> None:
        """The final scores add nothing: every reward has been learned from as it came."""

    def challengers(self, played: Policy, ranking: Ints) -> tuple[Policy, Ints]:
        # Players who share a table are all the same player once they stop exploring.
        ranking = ranking[:1] if self.settings.shared else ranking
        return frozen(played).select(ranking), ranking

    def state(self) -> Data:
        return {"q": self.q.copy(), "updates": self.updates.copy()}

    def restore(self, state: Data) -> None:
        tables = 1 if self.settings.shared else self.task.population
        self.q = state["q"].reshape(len(self.q), tables, self.grid.states)
        self.updates = state["updates"].reshape(tables)

    @classmethod
    def check(cls, settings: QOptions, task: Task) -> None:
        bins = bins_for(settings, task)
        size = math.prod(bins) * len(task.actions)
        total = size if settings.shared else size * task.population
        if size > MAX_TABLE or total > MAX_VALUES:
            each = "" if settings.shared else f", for each of {task.population:,} players,"
            raise SettingError(
                "qlearning.bins",
                f"qlearning.bins of {' × '.join(map(str, bins))} with {len(task.actions)} "
                f"actions{each} make {total:,} values ({total // 250_000:,} MB). The limit is "
                f"{MAX_TABLE:,} a table and {MAX_VALUES:,} in all. Use fewer bins, or 1 to leave "
                "an input out.",
            )


def bins_for(settings: QOptions, task: Task) -> list[int]:
    """How many bins each input gets."""
    inputs = len(task.inputs)
    if not settings.bins:
        # With very many inputs, even two bins each are too many, and the last are left out.
        used = min(inputs, int(math.log2(AUTO_STATES)))
        each = max(count for count in range(2, AUTO_BINS + 1) if count**used <= AUTO_STATES)
        return [each] * used + [1] * (inputs - used)
    if len(settings.bins) not in (1, inputs):
        raise SettingError(
            "qlearning.bins",
            f"qlearning.bins has {len(settings.bins)} numbers. Give one, or one for each of the "
            f"{inputs} inputs: {', '.join(sense.name for sense in task.inputs)}.",
        )
    return [max(count, 1) for count in settings.bins] * (inputs // len(settings.bins))


def describe(task: Task, batch: Transitions, index: int, old: float, new: float) -> str:
    """One update in words, for `--verbose`."""
    seen = zip(task.inputs, batch.before[:, index], strict=True)
    state = ", ".join(f"{sense.name} {value:.2g}" for sense, value in seen)
    return (
        f"player {batch.players[index] + 1}: {state}; {task.actions[batch.actions[index]]}; "
        f"reward {batch.rewards[index]:+g}{', died' if batch.died[index] else ''}; "
        f"Q {old:+.3f} -> {new:+.3f}"
    )
