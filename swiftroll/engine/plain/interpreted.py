"""Worlds as the Python objects that they are. This is the definition that compiled ones keep to."""

import copy
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Ints
from swiftroll.engine.game import has_fitness
from swiftroll.engine.plain.blueprint import Blueprint
from swiftroll.engine.plain.game import World
from swiftroll.engine.plain.lanes import SCORE, STEP, Lanes
from swiftroll.engine.plain.seats import DIED, FINISHED
from swiftroll.errors import GameError


class InterpretedWorlds:
    def __init__(self, blueprint: Blueprint, worlds: list[World]) -> None:
        self.blueprint = blueprint
        self.worlds = worlds

    def play(self, task: int, lanes: Lanes, firsts: Ints, stride: int) -> None:
        """`firsts` has each world's first lane. Its other seats follow, `stride` apart."""
        seats, status = self.blueprint.seating, lanes.status.tolist()
        # A copy, since a game may keep the array that it is given.
        has_parts, shaped = self.blueprint.action_space.has_parts, has_fitness(self.blueprint.kind)
        actions = lanes.actions.T.copy() if has_parts else lanes.actions[0].astype(int).tolist()
        seen_by, seen = [], []
        for world, first in zip(self.worlds, firsts.tolist(), strict=True):
            places = range(first, first + self.blueprint.seats * stride, stride)
            playing = [(s, lane) for s, lane in enumerate(places) if not status[lane] & FINISHED]
            if playing and task == STEP:
                for seat, lane in enumerate(places):
                    seats.give(world, seat, actions[lane])
                seats.tick(world)
            for seat, lane in playing:
                state = seats.status(world, seat)
                if task != SCORE:
                    status[lane], lanes.rewards[lane] = state, seats.reward(world, seat)
                if task != SCORE and not state & DIED:
                    seen_by.append(lane)
                    seen.append(seats.observe(world, seat))
                if task == SCORE or state & FINISHED:
                    lanes.scores[lane] = seats.score(world, seat)
                    if shaped:
                        lanes.fitness[lane] = seats.fitness(world, seat)
        lanes.status[:] = status
        if seen:
            lanes.observations[:, seen_by] = self._table(seen, len(lanes.observations)).T

    def _table(self, seen: list[Any], inputs: int) -> np.ndarray:
        try:
            # By way of float64, as compiled code goes.
            with np.errstate(over="ignore"):
                return np.array(seen, float).reshape(len(seen), inputs).astype(np.float32)
        except TypeError, ValueError:
            wrong = next((one for one in seen if np.size(np.array(one, object)) != inputs), seen[0])
            raise GameError(
                f"{self.blueprint.kind.__name__}.observe must return {inputs} numbers, one for "
                f"each of its inputs, and not {wrong!r:.60}."
            ) from None

    def view(self, index: int) -> World:
        return self.worlds[index]

    def column(self, name: str, indices: slice) -> np.ndarray:
        return np.array([getattr(world, name) for world in self.worlds[indices]])

    def select(self, indices: Ints) -> InterpretedWorlds:
        return InterpretedWorlds(self.blueprint, [self.worlds[i] for i in indices.tolist()])

    def copy(self) -> InterpretedWorlds:
        worlds = copy.deepcopy(self.worlds, dict(self.blueprint.shared))
        return InterpretedWorlds(self.blueprint, worlds)
