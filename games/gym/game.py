"""A Gymnasium task as a game. It is one environment per play, so it alone loops over players."""

import operator
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import compress
from time import perf_counter
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from swiftroll.engine.actions import Actions
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Game, Outcome
from swiftroll.engine.playing.wrapped import Choose, Translation
from swiftroll.errors import GameError

from . import scale
from .rules import GymRules, find, interface, with_scale_from_names

if TYPE_CHECKING:
    from .play import Play

MOST_PLAYS = 200
"""macOS lets a process have 256 files open."""
_NOBODY = np.zeros(0, np.intp)


class GymGame(Game):
    """A play's cell is its place in the flattened (players, courses)."""

    title = "a Gymnasium task"
    Rules = GymRules
    argument = "task"
    unit = "reward"
    copyable = False
    per_player = ("observations", "returns")
    defaults = {  # noqa: RUF012
        "population": 40,
        "courses": (2, 4),
        "challengers": 2,
        "unseen_courses": 24,
        # A task's limits are often far wider than its play, which leaves its inputs faint.
        "network.init_scale": 2.0,
        "ga.keep_best": 5,
        "ga.keep_worst": 0,
        "ga.genes_mutated": 0.15,
        "ga.mutation_range": 2.0,
        "qlearning.discount": 0.99,
        "qlearning.exploration": 0.3,
        # A swing that never gets to the top is a hill that only a fresh start leaves.
        "cmaes.patience": 25,
        "cmaes.covariance": "diagonal",
        "dqn.reward_scale": 0.1,
        "dqn.batch_size": 128,
        "dqn.train_every": 4,
        "dqn.target_every": 20,
        "dqn.buffer_size": 200_000,
    }
    trainer_defaults = {  # noqa: RUF012
        "cmaes": {"population": 24, "courses": (2,), "challengers": 1, "network.hidden": (16,)},
        "qlearning": {"population": 12, "courses": (16,), "unseen_courses": 200},
        # Many players on one course would fill the buffer with that course alone.
        "dqn": {"population": 1, "courses": (12,), "unseen_courses": 12},
    }

    def __init__(self, rules: Any, players: int, seeds: Sequence[int]) -> None:
        super().__init__(rules, players, seeds)
        task = self.task = find(rules.task, rules.options)
        self.title, self.tick_rate = task.name, task.tick_rate
        self.inputs, self.actions, self._translation = interface(task, rules)
        self.one_hot = task.observations.one_hot
        self.observations = np.zeros((players, len(seeds), len(self.inputs)))
        """Flattened, but not yet scaled."""
        self.returns = np.zeros((players, len(seeds)))
        self.is_shown = False
        """Then a play keeps its environment when it ends, for its last picture."""
        self._plays: dict[int, Play] = {}
        self._begun = False
        self._set_going(_NOBODY, [])

    @classmethod
    def trained_rules(cls, rules: Mapping[str, Any], inputs: Sequence[str]) -> Mapping[str, Any]:
        return rules if "scale" in rules else with_scale_from_names(rules, inputs)

    @classmethod
    def close_idle(cls) -> None:
        if pool := sys.modules.get(f"{__package__}.pool"):
            pool.close_idle()

    def wrapped_classes(self) -> tuple[Any, ...]:
        factory = self.task.spec.entry_point
        return self.task.classes + (factory,) * isinstance(factory, FunctionType | partial)

    def rules_that_keep_inputs(self) -> Mapping[str, Any]:
        """Other options may declare other limits, and a champion must see what it saw."""
        ranges = scale.Ranges(self._translation.low, self._translation.high)
        undeclared = scale.Ranges(*np.full((2, len(self.inputs)), np.nan))
        return {"scale": f"{self.task.name}: {scale.write(ranges, undeclared)}"}

    def translation(self) -> Translation:
        return self._translation

    def most_plays(self) -> int:
        return 1 if self.task.shares_state else MOST_PLAYS

    def how_it_runs(self) -> str:
        task = self.task
        remarks = {
            "Each play has an environment of its own.": True,
            "The task has no time limit, so max_frames ends its plays.": not task.has_time_limit,
            "Its environments share their state, so they play one at a time.": task.shares_state,
            "The task does not repeat: the same seed and actions gave two different plays, so no "
            "score or resume will be exact. Draw its luck from self.np_random.": not task.repeats,
        }
        return " ".join(remark for remark, holds in remarks.items() if holds)

    def observe(self, observations: Floats) -> None:
        self._begin()
        observations[...] = self._translation.scaled(self.observations).transpose(2, 0, 1)

    def step(self, actions: Actions) -> Outcome:
        self._begin()
        cells, rewards = self._going, np.zeros(self.returns.shape)
        died, timed_out = np.zeros((2, *rewards.shape), bool)
        if len(cells):
            with self.task.pool.shield:
                columns = actions.reshape(-1, rewards.size).take(cells, axis=1)
                rewards.put(cells, self._step_going(columns, died, timed_out))
            self._store()
        return Outcome(died, rewards, timed_out)

    def play_on(self, choose: Choose, frames: int, seconds: float) -> tuple[int, Outcome]:
        died, timed_out = np.zeros((2, *self.returns.shape), bool)
        steps, last, deadline = 0, self.frame + frames, perf_counter() + seconds
        with self.task.pool.shield:
            while (columns := choose(self._seen, self._going, self.frame)) is not None:
                self.frame += 1
                steps += len(self._step_going(columns, died, timed_out))
                if not self._steps or self.frame == last or perf_counter() > deadline:
                    break
        self._store()
        return steps, Outcome(died, timed_out=timed_out)

    def _step_going(self, columns: Actions, died: Bools, timed_out: Bools) -> Sequence[float]:
        """Step the plays that are going, mark those that end, and return the rewards."""
        task = self.task
        results = map(operator.call, self._steps, self._translation.actions(columns), strict=True)
        seen, rewards, terminated, truncated, *_ = zip(*results, strict=True)
        self._seen = task.observations.flatten_many(seen) if task.trusted else np.array(seen)
        self._totals += rewards
        out_of_time = self.frame == task.pool.recipe.maker.time_limit
        if out_of_time or any(terminated) or any(truncated):
            cells, dead = self._going, np.array(terminated, bool)
            ended = dead | np.array(truncated, bool) | out_of_time
            died.put(cells, dead)
            timed_out.put(cells, ended & ~dead)
            self._store()
            self._set_going(cells[~ended], list(compress(self._steps, (~ended).tolist())))
            for cell in () if self.is_shown else cells[ended].tolist():
                task.pool.give_back(self._plays.pop(cell))
        return rewards

    def score(self) -> Floats:
        return self.returns

    def keep(self, rows: Ints) -> None:
        self._begin()
        kept = np.arange(self.returns.size).reshape(self.returns.shape)[rows].ravel().tolist()
        new_cells = {old: new for new, old in enumerate(kept)}
        super().keep(rows)
        self._give_back([cell for cell in self._plays if cell not in new_cells])
        moved = {new_cells[cell]: play for cell, play in self._plays.items()}
        self._plays.clear()
        self._plays.update(moved)
        going = np.array([new_cells.get(cell, -1) for cell in self._going.tolist()], np.intp)
        self._set_going(going[going >= 0], list(compress(self._steps, going >= 0)))

    def finish(self) -> None:
        self._set_going(_NOBODY, [])
        if not self.is_shown:
            self._give_back(list(self._plays))

    def render(self, player: int, course: int) -> Any:
        """None if that play has ended and has no environment any more."""
        self.is_shown = True
        self._begin()
        with self.task.pool.shield:
            play = self._plays.get(player * len(self.seeds) + course)
            return play and play.render()

    def _begin(self) -> None:
        """Not before it is needed: many games are made only to be asked for their inputs."""
        if not self._begun:
            self.play_only(np.ones(self.returns.shape, bool))

    def play_only(self, plays: Bools) -> None:
        pool, self._begun = self.task.pool, True
        weakref.finalize(self, pool.abandon, self._plays.values())
        with pool.shield:
            pool.collect()
            if self.task.shares_state and len(pool.in_play) + plays.sum() > 1:
                raise GameError(
                    f"{self.title} keeps state outside `self`, in a module's or a class's "
                    "variables, so two of it cannot play at once, as they must in the window and "
                    "in Q-learning. Make that state in `reset`."
                )
            for player, course in np.argwhere(plays).tolist():
                cell = player * len(self.seeds) + course
                play = self._plays[cell] = pool.take(int(self.seeds[course]))
                self.observations[player, course] = play.first_observation
        steps = [one.env.step if self.task.trusted else one.step for one in self._plays.values()]
        self._set_going(np.flatnonzero(plays), steps)

    def _set_going(self, cells: Ints, steps: list[Callable[[Any], Any]]) -> None:
        """The plays that are going have small arrays of their own, until `_store`."""
        self._going, self._steps = cells, steps
        self._seen = self.observations.reshape(-1, len(self.inputs))[cells]
        self._totals = self.returns.take(cells)

    def _store(self) -> None:
        self.observations.reshape(-1, len(self.inputs))[self._going] = self._seen
        self.returns.put(self._going, self._totals)

    def _give_back(self, cells: list[int]) -> None:
        with self.task.pool.shield:
            for cell in cells:
                self.task.pool.give_back(self._plays.pop(cell))
