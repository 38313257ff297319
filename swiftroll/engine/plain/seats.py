"""How the engine speaks to a world, whether it seats one player or a team.

This is plain Python like a game's own, and is compiled along with it. Methods are looked up on the
class, so a game is free to keep a `self.score` of its own.
"""

from collections.abc import Sequence
from typing import Any

from swiftroll.engine.plain.game import PlainGame, TeamGame

DIED, TIMED_OUT, DECIDING, REPLACED = 1, 2, 4, 8
"""The bits of a player's status."""
FINISHED = DIED | TIMED_OUT


class Solo:
    @staticmethod
    def give(world: PlainGame, seat: int, action: Any) -> None:
        world._action = action

    @staticmethod
    def tick(world: PlainGame) -> None:
        world.frame += 1
        world._reward = float(type(world).step(world, world._action) or 0)
        world._summed_reward += world._reward

    @staticmethod
    def status(world: PlainGame, seat: int) -> int:
        return DIED if world.over else DECIDING

    @staticmethod
    def reward(world: PlainGame, seat: int) -> float:
        return world._reward

    @staticmethod
    def observe(world: PlainGame, seat: int) -> Sequence[float]:
        return type(world).observe(world)

    @staticmethod
    def score(world: PlainGame, seat: int) -> float:
        return type(world).score(world)

    @staticmethod
    def fitness(world: Any, seat: int) -> float:
        return float(type(world).fitness(world))


class Team:
    @staticmethod
    def give(world: TeamGame, seat: int, action: Any) -> None:
        # Any other action means nothing, and would differ from one way of playing to another.
        if world.deciding[seat] and not world.out[seat] and seat < world.players:
            world._actions[seat] = action
        world.rewards[seat] = 0.0
        world.replaced[seat] = False

    @staticmethod
    def tick(world: TeamGame) -> None:
        world.frame += 1
        type(world).step(world, world._actions)
        for seat, reward in enumerate(world.rewards):
            world._summed_rewards[seat] += reward

    @staticmethod
    def status(world: TeamGame, seat: int) -> int:
        ending = DIED if world.out[seat] else TIMED_OUT if world.over else 0
        deciding = DECIDING if world.deciding[seat] else 0
        return ending | deciding | (REPLACED if world.replaced[seat] else 0)

    @staticmethod
    def reward(world: TeamGame, seat: int) -> float:
        return world.rewards[seat]

    @staticmethod
    def observe(world: TeamGame, seat: int) -> Sequence[float]:
        return type(world).observe(world, seat)

    @staticmethod
    def score(world: TeamGame, seat: int) -> float:
        return type(world).score(world, seat)

    @staticmethod
    def fitness(world: Any, seat: int) -> float:
        return float(type(world).fitness(world, seat))
