"""A two-sided game, as one side meets it: the other side's places are filled by opponents."""

import copy
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, Self, cast

import numpy as np

from swiftroll.engine.actions import Actions, ActionSpace
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Command, Game, Outcome, Side
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.seats import DECIDING, FINISHED
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policy import Policy, Turn, brains_of, joined


class Places:
    """Where one side's players sit in a batch of worlds, and their parts of an action."""

    def __init__(self, worlds: PlainBatch, side: Side, first: int) -> None:
        seats, whole = worlds.blueprint.seats, worlds.blueprint.action_space
        self.rows = (
            np.arange(worlds.players).reshape(-1, seats)[:, first:][:, : side.places].ravel()
        )
        self.actions = side.actions or worlds.actions
        self.space = ActionSpace.of(self.actions)
        self.parts = np.array([whole.parts.index(part) for part in self.space.parts])


class Opponents:
    """Some opponents who can act in one pass, each on the courses that are its own."""

    def __init__(
        self, policy: Policy, places: Places, rows: Ints, courses: Ints, compile: bool
    ) -> None:
        """`policy` has a player for each of these (row, course) places."""
        self.policy, self.places, self.cells = policy, places, (rows, courses)
        self.memory = policy.blank_memory(1)
        brains = brains_of(policy, side_by_side=True) if compile else None
        self._actor = Actor(brains, places.space, len(policy), [0]) if brains else None

    def act(self, worlds: PlainBatch, deciding: Bools, actions: Floats) -> None:
        """Fill in their columns of `actions`, which is (parts, rows, courses)."""
        who = deciding[self.cells][:, None]
        if not who.any():
            return
        seen = worlds.by_player.observations[:, *self.cells][..., None]
        if self._actor:
            chosen, memory = self._actor.decide(seen, self.memory, who, worlds.frame)
        else:
            turn = cast(Turn, SimpleNamespace(frame=worlds.frame, seeds=[0], deciding=who))
            chosen, memory = self.policy.decide(seen, self.memory, turn)
        self.memory = np.where(who, memory, self.memory)
        columns = self.places.space.to_columns(chosen)[..., 0]
        actions[self.places.parts[:, None], *self.cells] = columns


class Match(Game):
    """Course c is played against opponent number c modulo their count. With none, nobody moves."""

    def __init__(
        self,
        worlds: PlainBatch,
        players: int,
        sides: Sequence[Side],
        own: int,
        opponents: Sequence[Policy],
        *,
        compile: bool,
    ) -> None:
        """`sides` are the two in the order of their places, and `own` is the players'."""
        super().__init__(worlds.rules, players, worlds.seeds)
        self.worlds, self.blueprint = worlds, worlds.blueprint
        firsts = 0, sides[0].places
        self._own, self._other = (Places(worlds, sides[at], firsts[at]) for at in (own, 1 - own))
        self._rows, self.places = self._own.rows[:players], sides[own].places
        self.title, self.tick_rate, self.one_hot = worlds.title, worlds.tick_rate, worlds.one_hot
        self.inputs, self.actions = sides[own].inputs or worlds.inputs, self._own.actions
        self._opponents = self._seat(opponents, compile) if opponents else []
        space = self.blueprint.action_space
        self._idle = space.to_columns(space.idle(worlds.players, len(self.seeds))).astype(float)

    def _seat(self, opponents: Sequence[Policy], compile: bool) -> list[Opponents]:
        grid = np.meshgrid(self._other.rows, np.arange(len(self.seeds)), indexing="ij")
        rows, courses = (one.ravel() for one in grid)
        whose = np.array([seed % len(opponents) for seed in self.seeds])[courses]
        if together := joined(opponents):
            return [Opponents(together.select(whose), self._other, rows, courses, compile)]
        return [
            Opponents(policy.select(0 * rows[at]), self._other, rows[at], courses[at], compile)
            for number, policy in enumerate(opponents)
            if (at := whose == number).any()
        ]

    def observe(self, observations: Floats) -> None:
        observations[...] = self.worlds.by_player.observations[:, self._rows]

    def step(self, actions: Actions) -> Outcome:
        worlds, space = self.worlds, self.blueprint.action_space
        whole = self._idle.copy()
        whole[self._own.parts[:, None], self._rows] = self._own.space.to_columns(actions)
        deciding = worlds.by_player.status & (DECIDING | FINISHED) == DECIDING
        for opponents in self._opponents:
            opponents.act(worlds, deciding, whole)
        return self._own_part(worlds.advance(space.from_columns(whole)))

    def _own_part(self, outcome: Outcome) -> Outcome:
        return Outcome._make(cast(Any, part).take(self._rows, axis=0) for part in outcome)

    def coast(self, most: int) -> tuple[int, Outcome] | None:
        """Play on for as long as nobody has to decide and nobody ends: the frames, and the last."""
        worlds, frames = self.worlds, 0
        status = worlds.lanes.status.tobytes()
        if (worlds.lanes.status & (DECIDING | FINISHED) == DECIDING).any():
            return None
        while frames < most and worlds.lanes.status.tobytes() == status:
            worlds.play_again()
            frames += 1
        self.frame += frames
        return frames, self._own_part(worlds.outcome())

    def score(self) -> Floats:
        return self.worlds.score()[self._rows]

    def scores_of(self, wanted: Bools) -> Floats:
        everyone = np.zeros((self.worlds.players, len(self.seeds)), bool)
        everyone[self._rows] = wanted
        return self.worlds.scores_of(everyone)[self._rows]

    def fitness(self) -> Floats:
        """As of the last scores that were asked for."""
        return self.worlds.by_player.fitness[self._rows]

    def opponents_score(self) -> Floats:
        """Their mean on each course."""
        return np.asarray(self.worlds.score()[self._other.rows].mean(axis=0))

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.worlds, twin._opponents = self.worlds.copy(), list(map(copy.copy, self._opponents))
        return twin

    # For a scene, as a PlainBatch has them

    def seat_of(self, player: int) -> int:
        """Its place in its world."""
        return int(self._rows[player]) % self.blueprint.seats

    def world(self, player: int, course: int) -> Any:
        return self.worlds.world(int(self._rows[player]), course)

    def column(self, name: str, course: int) -> np.ndarray:
        return self.worlds.column(name, course)

    def command(self, course: int, command: Command) -> None:
        self.worlds.command(course, command)
