"""One generation's play, shared out among the workers when the batch is big enough to gain."""

from collections.abc import Sequence
from concurrent.futures import Future, wait

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.episode import Episode, play_out
from swiftroll.engine.game import GameSetup
from swiftroll.engine.policy import Policy
from swiftroll.engine.trainer import Trainer
from swiftroll.engine.workers import Workers

MIN_SHARE = 2000
"""With fewer plays than this, a process spends its time on call overhead and not on players."""


class Heat:
    """`episode` is the share played in this process: everything, without workers."""

    def __init__(
        self,
        setup: GameSetup,
        policy: Policy,
        seeds: Sequence[int],
        trainer: Trainer,
        workers: Workers | None,
    ) -> None:
        self.policy = policy
        learns_as_it_plays = type(trainer).experience is not Trainer.experience
        self._away: list[Future[tuple[Floats, int]]] = []
        if workers and workers.ready and not learns_as_it_plays and setup.team_size == 1:
            worthwhile = max(1, len(policy) * len(seeds) // MIN_SHARE)
            shares = min(workers.count + 1, len(policy), worthwhile)
        else:
            shares = 1
        # Dealt like cards, because the strong players stand together at the front.
        self._shares = [np.arange(first, len(policy), shares) for first in range(shares)]
        if shares > 1 and workers:
            self._away = [
                workers.submit(play_out, setup, policy.select(rows), seeds, training=True)
                for rows in self._shares[1:]
            ]
            policy = policy.select(self._shares[0])
        learn = trainer.experience if learns_as_it_plays else None
        self.episode = Episode(setup, policy, seeds, learn, training=True)

    def collect(self) -> tuple[Floats, int] | None:
        """Each player's mean score and the steps played, or None if a worker is still busy."""
        if self._away and wait(self._away, timeout=0.02).not_done:
            return None
        results = [(self.episode.scores, self.episode.steps), *(f.result() for f in self._away)]
        means = np.empty(len(self.policy))
        for rows, (scores, _) in zip(self._shares, results, strict=True):
            means[rows] = scores.mean(axis=1)
        return means, sum(steps for _, steps in results)
