"""Measures a generation's fitness, shared out among the workers when that is quicker."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import NamedTuple

import numpy as np

from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.playing.episode import Episode, Results, play_out
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.playing.workers import Workers
from swiftroll.engine.policy import Policy

MIN_SHARE = 2000
"""With fewer plays of an array game, a process spends its time on numpy's call overhead."""


class Cores(NamedTuple):
    """Where work may be done: on threads for a compiled game, and in processes for the others."""

    threads: int = 1
    workers: Workers | None = None

    def workers_for(self, setup: GameSetup) -> Workers | None:
        return (
            self.workers if self.workers and self.workers.ready and not setup.is_compiled else None
        )


class Evaluation:
    """`episode` is the share played in this process: everything, without workers."""

    def __init__(
        self,
        setup: GameSetup,
        policy: Policy,
        seeds: Sequence[int],
        learn: Callable[[Transitions], None] | None,
        cores: Cores,
    ) -> None:
        self.policy = policy
        self._away: list[Future[Results]] = []
        workers, shares = cores.workers_for(setup), 1
        if workers and not learn and setup.team_size == 1:
            least = 1 if isinstance(setup.sample, PlainBatch) else MIN_SHARE
            shares = min(workers.count + 1, len(policy), max(1, len(policy) * len(seeds) // least))
        # Dealt like cards, because the strong players stand together at the front.
        self._shares = [np.arange(first, len(policy), shares) for first in range(shares)]
        if shares > 1 and workers:
            self._away = [
                workers.submit(play_out, setup, policy.select(rows), seeds)
                for rows in self._shares[1:]
            ]
            policy = policy.select(self._shares[0])
        self.episode = Episode(setup, policy, seeds, learn, threads=cores.threads)

    def collect(self) -> Results | None:
        """Everyone's results, or None if a worker is still busy."""
        if self._away and wait(self._away, timeout=0.02).not_done:
            return None
        shares = [self.episode.results, *(future.result() for future in self._away)]
        scores, fitness = np.empty((2, len(self.policy), len(self.episode.seeds)))
        for rows, share in zip(self._shares, shares, strict=True):
            scores[rows], fitness[rows] = share.scores, share.fitness
        return Results(scores, fitness, sum(share.steps for share in shares))
