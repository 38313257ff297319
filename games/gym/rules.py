"""A Gymnasium task as a game. It is one environment per play, so it alone loops over players."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field, model_validator

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.game import Game, Input, Outcome
from swiftroll.engine.playing.wrapped import Translation
from swiftroll.engine.settings import Settings, setting

from . import scale
from .play import Play, borrowed
from .task import GymTask, find


class GymRules(Settings):
    task: str = setting(
        "CartPole-v1",
        "The id of a Gymnasium task with a flat Box observation and discrete actions.",
        restart=True,
    )
    # It is the players' business, so it is left out of dumps that describe the game.
    scale: Annotated[str, Field(exclude=True)] = setting(
        "",
        "Ranges to scale inputs by in place of the declared ones, such as obs 1 (-2 to 2). "
        "Where none is given, random play measures those that the task lacks.",
        restart=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _pin_scale(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Measured once, the scale goes with the rules into workers, runs and champions."""
        task = find(values.get("task", cls.model_fields["task"].default))
        return values | {"scale": _scale_text(task, _ranges(task, values.get("scale", "")))}


def _ranges(task: GymTask, text: str) -> scale.Ranges:
    owner, _, listed = text.rpartition(":")
    if owner == task.name:
        return scale.read(listed, scale.fill(task.declared, task.measured))
    # A config that was copied from another task brings that task's scale, which means nothing here.
    return task.measured if owner else scale.read(listed, task.measured)


def _scale_text(task: GymTask, ranges: scale.Ranges) -> str:
    return f"{task.name}: {scale.write(ranges, task.declared)}".strip()


class GymGame(Game):
    title = "a Gymnasium task"
    Rules = GymRules
    argument = "task"
    unit = "reward"
    copyable = False
    per_player = ("plays", "observations", "returns", "over")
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
        self.title = task.name
        self.tick_rate = task.tick_rate
        self.actions = [f"action {task.first_action + index}" for index in range(task.actions)]
        ranges = _ranges(task, rules.scale)
        self._translation = Translation(*ranges, task.first_action)
        self.inputs = [Input(name) for name in ranges.names()]
        shape = (players, len(seeds))
        # They are never closed: Gymnasium's own tasks would quit pygame, and the window with it.
        self.plays = np.empty(shape, object)
        self.observations = np.empty((*shape, len(self.inputs)))
        self.returns = np.zeros(shape)
        self.over = np.zeros(shape, bool)
        with borrowed(task.generators):
            for player, course in np.ndindex(shape):
                play = self.plays[player, course] = task.start(int(seeds[course]))
                self.observations[player, course] = play.first_observation

    @classmethod
    def trained_rules(cls, rules: Mapping[str, Any], inputs: Sequence[str]) -> Mapping[str, Any]:
        if "scale" in rules:
            return rules
        task = find(GymRules.read(rules, "rules.").task)
        return {**rules, "scale": _scale_text(task, scale.from_names(task.declared, inputs))}

    def wrapped_classes(self) -> tuple[type, ...]:
        return (type(self.plays[0, 0].env.unwrapped),)

    def translation(self) -> Translation:
        return self._translation

    def observe(self, observations: Floats) -> None:
        observations[...] = self._translation.inputs(self.observations).transpose(2, 0, 1)

    def step(self, actions: Ints) -> Outcome:
        playing = ~self.over
        rewards, died = np.zeros(playing.shape), np.zeros(playing.shape, bool)
        chosen = (actions[playing].astype(int) + self.task.first_action).tolist()
        with borrowed(self.task.generators):
            results = list(map(Play.step, self.plays[playing], chosen))
        if results:
            observations, earned, terminated, truncated = zip(*results, strict=True)
            self.observations[playing], rewards[playing] = observations, earned
            died[playing] = terminated
            self.over[playing] = np.logical_or(terminated, truncated)
        self.returns += rewards
        return Outcome(died, rewards, timed_out=self.over & ~died)

    def score(self) -> Floats:
        return self.returns
