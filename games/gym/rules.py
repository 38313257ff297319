"""A Gymnasium task as a game. It is one environment per play, so it alone loops over players."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.game import Game, Input, Outcome
from swiftroll.engine.settings import Settings, setting

from .task import find


class GymRules(Settings):
    task: str = setting(
        "CartPole-v1",
        "The id of a Gymnasium task with a flat Box observation and discrete actions.",
        restart=True,
    )


class GymGame(Game):
    title = "a Gymnasium task"
    Rules = GymRules
    argument = "task"
    unit = "reward"
    copyable = False
    per_player = ("envs", "observations", "returns", "over")
    defaults = {  # noqa: RUF012
        "population": 50,
        "courses": (3,),
        "challengers": 2,
        "unseen_courses": 24,
        "ga.keep_best": 5,
        "ga.keep_worst": 0,
        "ga.genes_mutated": 0.15,
        "ga.mutation_range": 1.0,
    }

    def __init__(self, rules: Any, players: int, seeds: Sequence[int]) -> None:
        super().__init__(rules, players, seeds)
        task = self.task = find(rules.task)
        self.title = task.name  # type: ignore[misc]
        self.tick_rate = task.tick_rate
        self.actions = [f"action {task.first_action + index}" for index in range(task.actions)]
        # A champion stores these names, so it is refused where the scale would differ.
        self.inputs = [
            Input(f"obs {index} ({low:.3g} to {high:.3g})")
            for index, (low, high) in enumerate(zip(task.low, task.high, strict=True))
        ]
        shape = (players, len(seeds))
        # They are never closed: Gymnasium's own tasks would quit pygame, and the window with it.
        self.envs = np.empty(shape, object)
        self.observations = np.empty((*shape, len(self.inputs)))
        self.returns = np.zeros(shape)
        self.over = np.zeros(shape, bool)
        for player, course in np.ndindex(shape):
            env = self.envs[player, course] = task.make()
            self.observations[player, course] = env.reset(seed=int(seeds[course]))[0]

    def observe(self, senses: Floats) -> None:
        low, high = self.task.low, self.task.high
        senses[...] = (2 * (self.observations - low) / (high - low) - 1).transpose(2, 0, 1)

    def step(self, actions: Ints) -> Outcome:
        playing = ~self.over
        rewards, died = np.zeros(playing.shape), np.zeros(playing.shape, bool)
        chosen = (actions[playing].astype(int) + self.task.first_action).tolist()
        results = [env.step(action) for env, action in zip(self.envs[playing], chosen, strict=True)]
        if results:
            observations, earned, terminated, truncated, _ = zip(*results, strict=True)
            self.observations[playing], rewards[playing] = observations, earned
            died[playing] = terminated
            self.over[playing] = np.logical_or(terminated, truncated)
        self.returns += rewards
        return Outcome(died, rewards, timed_out=self.over & ~died)

    def score(self) -> Floats:
        return self.returns
