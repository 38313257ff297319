"""Measures a generation's fitness, shared out among the workers when that is quicker."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from swiftroll.engine.playing.episode import Results
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.shares import SharedPlay, by_players, fairly
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.playing.workers import Workers
from swiftroll.engine.policy import Policy

MIN_SHARE = 2000
"""With fewer plays of an array game, a process spends its time on numpy's call overhead."""


class Cores(NamedTuple):
    """Where work may be done: on threads for a compiled game, and in processes for the others."""

    threads: int = 1
    workers: Workers | None = None
    watched: bool = False
    """The window shows the whole population, so that must play at once."""

    def workers_for(self, setup: GameSetup) -> Workers | None:
        return (
            self.workers if self.workers and self.workers.ready and not setup.is_compiled else None
        )


class Evaluation(SharedPlay):
    """Its `episode` holds everyone if it is watched, or if the players learn from each other."""

    def __init__(
        self,
        setup: GameSetup,
        policy: Policy,
        seeds: Sequence[int],
        learn: Callable[[Transitions], None] | None,
        cores: Cores,
    ) -> None:
        workers, size = cores.workers_for(setup), (len(policy), len(seeds))
        processes = workers.count + 1 if workers else 1
        if learn or cores.watched or setup.team_size > 1:
            shares = by_players(*size)
        elif setup.most_plays:
            shares = fairly(setup, *size, workers)
        else:
            least = 1 if setup.blueprint else MIN_SHARE
            shares = by_players(*size, min(processes, max(1, math.prod(size) // least)))
        super().__init__(setup, policy, seeds, shares, workers, cores.threads, learn)
        _ = self.episode  # A game that cannot start must fail before the generation has begun.

    def collect(self) -> Results | None:
        """Once `episode` is over: everyone's results, or None if more is to be played."""
        self.move_on(patience=0.02)
        return self.results() if self.over else None
