"""Tabular Q-learning: keep a value for each action in each state, and correct it by experience.

The first three functions are the algorithm. They run in every frame, so numba compiles them.
"""

from types import MethodType
from typing import NamedTuple, Self

import numpy as np

from swiftroll.engine.actions import Actions, ActionSpace
from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.compiler.jit import compiled, part
from swiftroll.engine.compiler.kernel import addresses_of, next_random
from swiftroll.engine.playing import lockstep
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.policies.grid import serve, state_of
from swiftroll.engine.policies.table import Tables, best_action
from swiftroll.engine.policies.table_size import check_size, grid_for, menu_for
from swiftroll.engine.policy import Policy, Turn, frozen
from swiftroll.engine.settings import Settings, chance, setting
from swiftroll.engine.teaching import Choice, Diary
from swiftroll.engine.trainer import Task, Trainer
from swiftroll.errors import blaming
from swiftroll.trainers._updates import Frame


@part
def choose_action(values: Floats, epsilon: float, dice: Floats) -> int:
    """ε-greedy. `dice` are random numbers from 0 to 1: one, and then one for each action."""
    luck = dice[1:]
    if dice[0] < epsilon:
        return best_action(luck, luck)  # Explore: luck alone decides.
    return best_action(values, luck)  # Exploit: the best that is known.


@part
def target_of(reward: float, next_values: Floats, died: bool, gamma: float) -> float:
    """What an action has turned out to be worth: reward + γ·max Q(s′, ·)."""
    if died:
        return reward  # Nothing follows a death. Running out of time is not one.
    return float(reward + np.float32(gamma) * max(next_values))


@part
def updated(value: float, target: float, alpha: float) -> float:
    """Q(s, a) ← (1 − α)·Q(s, a) + α·target"""
    return float(np.float32(1 - alpha) * value + alpha * target)


class Learner(NamedTuple):
    """The tables and settings, as compiled code takes them."""

    q: Floats
    """(actions, tables, states). With one table, all players share it."""
    updates: Ints
    axes: Floats
    menu: Floats
    menu_axes: Floats
    """These three turn an observation into a state, a number into an action, and back."""
    alpha: float
    gamma: float
    exploration: tuple[float, float, float]
    """ε at first, its half-life and its floor."""
    generator: tuple[int, int]
    tally: Floats
    """Zeroed room, like `q`, for a sum and a count of targets."""
    dice: Floats
    actions: Ints
    states: Ints
    """These three are room to work in: the last two have a number for each transition."""


@part
def epsilon_of(learner: Learner, table: int) -> float:
    first, half_life, floor = learner.exploration
    return float(max(first * 0.5 ** (learner.updates[table] / half_life), min(floor, first)))


@lockstep.choose.register(Learner)
@part
def choose(
    learner: Learner, players: Ints, observations: Floats, actions: Floats, plays: int
) -> None:
    """An action for each play. `observations` is (inputs, plays), a player's courses together."""
    q, courses = learner.q, plays // len(players)
    for at in range(len(learner.dice)):
        learner.dice[at] = next_random(learner.generator)
    epsilon, shared = epsilon_of(learner, 0), q.shape[1] == 1
    for row, player in enumerate(players):
        table, epsilon = (0, epsilon) if shared else (player, epsilon_of(learner, player))
        for play in range(row * courses, (row + 1) * courses):
            values = q[:, table, state_of(learner.axes, observations[:, play])]
            action = choose_action(values, epsilon, learner.dice[play::plays])
            serve(learner.menu, action, actions, play)


@lockstep.learn.register(Learner)
@part
def learn(learner: Learner, batch: Transitions, count: int) -> None:
    """Players who did the same thing in the same state teach it once, by their mean target."""
    q, totals, counts, last_table = learner.q, learner.tally[0], learner.tally[1], -1
    for i in range(count):
        table = batch.players[i] if q.shape[1] > 1 else 0
        action = learner.actions[i] = state_of(learner.menu_axes, batch.actions[:, i])
        state = learner.states[i] = state_of(learner.axes, batch.before[:, i])
        next_values = q[:, table, state_of(learner.axes, batch.after[:, i])]
        cell = action, table, state
        totals[cell] += target_of(batch.rewards[i], next_values, batch.died[i], learner.gamma)
        counts[cell] += 1

    for i in range(count):
        table = batch.players[i] if q.shape[1] > 1 else 0
        cell = learner.actions[i], table, learner.states[i]
        if counts[cell]:
            q[cell] = updated(q[cell], totals[cell] / counts[cell], learner.alpha)
            totals[cell] = counts[cell] = 0
        learner.updates[table] += table != last_table
        last_table = table


_choose_now, _learn_now = compiled(choose), compiled(learn)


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
        10_000,
        restart=True,
    )
    steps: int = setting(
        5,
        "How many evenly spaced values each continuous action is cut into.",
        2,
        1000,
        restart=True,
    )
    shared: bool = setting(
        True, "All players fill one table. Otherwise each has its own.", restart=True
    )


class Explorers(Tables):
    """ε-greedy players, who read the trainer's tables while it writes them."""

    def __init__(self, trainer: QLearning, players: Ints) -> None:
        super().__init__(trainer.grid, trainer.menu, trainer.q, players % trainer.q.shape[1])
        self.trainer, self.players = trainer, players
        self.first_value = trainer.settings.initial_value

    def act(self, observations: Floats, turn: Turn) -> Actions:
        space, (inputs, *shape) = self.menu.space, observations.shape
        seen, plays = observations.reshape(inputs, -1), observations[0].size
        actions, learner = np.empty((len(space.parts), plays)), self.trainer.learner(plays)
        _choose_now(learner, self.owners, seen, actions, plays)
        if diary := self.trainer.diary:
            self._note(diary, learner, seen, actions, turn)
        return space.from_columns(actions.reshape(-1, *shape))

    def _note(
        self, diary: Diary, learner: Learner, seen: Floats, actions: Floats, turn: Turn
    ) -> None:
        for row in np.flatnonzero(self.players == diary.player).tolist():
            if diary.course < len(turn.seeds) and (
                turn.deciding is None or turn.deciding[row, diary.course]
            ):
                play = row * len(turn.seeds) + diary.course
                epsilon = epsilon_of(learner, self.owners[row])
                action = state_of(self.menu.axes, actions[:, play])
                explored = bool(learner.dice[play] < epsilon)
                diary.choice = Choice(seen[:, play].copy(), action, epsilon, explored)

    def learner(self, learn: object, plays: int) -> Learner | None:
        trainer = self.trainer
        as_written = learn == MethodType(QLearning.experience, trainer)
        return trainer.learner(plays) if as_written and not (trainer.log or trainer.diary) else None

    def select(self, rows: Ints) -> Self:
        return type(self)(self.trainer, self.players[rows])

    def frozen(self) -> Tables:
        greedy = Tables(self.grid, self.menu, self.q.copy(), self.owners)
        greedy.first_value = self.first_value
        return greedy


class QLearning(Trainer):
    title = "Q-learning"
    Options = QOptions
    settings: QOptions
    uses_network = False

    def __init__(self, settings: QOptions, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        self.menu = menu_for(task, settings.steps)
        self.grid = grid_for(task, settings.bins, self.menu)
        self.q: Floats = np.empty((self.menu.size, 0, self.grid.states), np.float32)
        """(actions, tables, states)"""
        self.updates: Ints = np.empty(0, np.int64)
        """The frames in which each table has learned since ε was last set. ε decays by them."""
        self.first_epsilon = settings.exploration
        self._generator = addresses_of(rng)
        self._tally = np.zeros(0)
        self.diary: Diary | None = None

    @classmethod
    def settings_to_start_from(cls, policy: Policy) -> Data:
        if not isinstance(policy, Tables):
            return {}
        steps = {"steps": policy.menu.steps} if policy.menu.space.has_parts else {}
        return {"bins": policy.grid.bins_by_dimension, **steps}

    def start_from(self, policy: Policy) -> None:
        if not isinstance(policy, Tables):
            raise ValueError(f"fills tables, and its policy is a {policy.kind}")
        if not np.array_equal(policy.grid.axes, self.grid.axes) or len(policy.q) != len(self.q):
            raise ValueError("needs its bins and steps, and the inputs' ranges, to be the same")
        tables = 1 if self.settings.shared else self.task.population
        self.q = policy.q.take([policy.owners[0]] * tables, axis=1)
        self.updates = np.zeros(tables, np.int64)

    def propose(self) -> Explorers:
        """The same players as before. Any who have just joined get a blank table."""
        settings, players = self.settings, self.task.population
        tables = 1 if settings.shared else players
        new = max(0, tables - len(self.updates))
        blank = np.full((len(self.q), new, self.grid.states), settings.initial_value, np.float32)
        self.q = np.concatenate([self.q[:, :tables], blank], axis=1)
        self.updates = np.concatenate([self.updates[:tables], np.zeros(new, np.int64)])
        self._tally = np.zeros((2, *self.q.shape))
        if settings.exploration != self.first_epsilon:
            self.first_epsilon, self.updates[:] = settings.exploration, 0
        return Explorers(self, np.arange(players))

    def learner(self, plays: int) -> Learner:
        """With room for this many plays at once."""
        settings = self.settings
        decay = settings.exploration, settings.exploration_half_life, settings.exploration_floor
        return Learner(
            self.q,
            self.updates,
            self.grid.axes,
            self.menu.actions,
            self.menu.axes,
            settings.learning_rate,
            settings.discount,
            decay,
            self._generator,
            self._tally,
            dice=np.empty((1 + len(self.q)) * plays),
            actions=np.empty(plays, np.intp),
            states=np.empty(plays, np.intp),
        )

    def experience(self, batch: Transitions) -> None:
        learner, is_watched = self.learner(len(batch.players)), self.log or self.diary
        old_q = self.q.copy() if is_watched else self.q
        columns = self.menu.space.to_columns(batch.actions)
        _learn_now(learner, batch._replace(actions=columns), len(batch.players))
        if is_watched:
            cells = learner.actions, batch.players % self.q.shape[1], learner.states
            self._tell(Frame(self.task.inputs, self.grid, self.menu, batch, cells, old_q, self.q))

    def _tell(self, frame: Frame) -> None:
        if self.diary:
            frame.note(self.diary, self.settings.learning_rate, self.settings.discount, target_of)
        if self.log:
            for line in frame.in_words():
                self.log(line)

    def learn(self, fitness: Floats) -> None:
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
    def idle_settings(cls, settings: QOptions, task: Task) -> set[str]:
        decay = set() if settings.exploration else {"exploration_half_life", "exploration_floor"}
        return decay | (set() if ActionSpace.of(task.actions).has_axes else {"steps"})

    @classmethod
    def check(cls, settings: QOptions, task: Task) -> None:
        tables = 1 if settings.shared else task.population
        with blaming("qlearning.steps"):
            menu = menu_for(task, settings.steps)
        with blaming("qlearning.bins"):
            check_size(task, settings.bins, menu, tables)
