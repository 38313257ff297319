"""One policy on some courses, cut into shares that are played in turn or in other processes.

No play depends on another, so no result depends on the cut.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack
from functools import cached_property
from time import perf_counter, sleep
from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.playing.episode import Episode, Results, play_out
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.playing.workers import Blame, Workers, cores
from swiftroll.engine.policy import Policy

HAND_OVER = 0.0005
"""Seconds for the threads that send the jobs. Otherwise they wait longer for Python's lock."""
TRIAL_COURSES, MOST_PROCESSES = 8, 8
WORTH_WORKERS = 6.0
"""Seconds of play. A worker takes two or three to start."""
Prepare = Callable[[], Blame | None]


class Share(NamedTuple):
    players: Ints
    courses: Ints
    only: Bools | None = None
    """Which of those players play on which of those courses, if not all on all."""


def by_players(players: int, courses: int, processes: int = 1) -> list[Share]:
    """Dealt like cards, because the strong players stand together at the front."""
    hands = [np.arange(first, players, processes) for first in range(min(processes, players))]
    return [Share(rows, np.arange(courses)) for rows in hands]


def by_plays(players: int, courses: int, processes: int, most: int) -> list[Share]:
    """For a task: at most `most` plays in each share.

    A strong player is long on every course, so dealing out its plays is more even still.
    """
    plays = np.arange(players * courses)
    shares = []
    for one_round in np.array_split(plays, -(-len(plays) // (processes * most))):
        for first in range(min(processes, len(one_round))):
            rows, columns = np.divmod(one_round[first::processes], courses)
            who, row = np.unique(rows, return_inverse=True)
            where, column = np.unique(columns, return_inverse=True)
            only = np.zeros((len(who), len(where)), bool)
            only[row, column] = True
            shares.append(Share(who, where, only))
    return shares


def fairly(setup: GameSetup, players: int, courses: int, workers: Workers | None) -> list[Share]:
    """A task's plays for this process and the workers. Any other game stays whole."""
    if not setup.most_plays:
        return by_players(players, courses)
    return by_plays(players, courses, workers.count + 1 if workers else 1, setup.most_plays)


class SharedPlay:
    """The first share is played here. The workers, if there are any, get the others."""

    def __init__(
        self,
        setup: GameSetup,
        policy: Policy,
        seeds: Sequence[int],
        shares: Sequence[Share],
        workers: Workers | None = None,
        threads: int = 1,
        learn: Callable[[Transitions], None] | None = None,
    ) -> None:
        self.setup, self.policy, self.seeds = setup, policy, seeds
        self._threads, self._learn = threads, learn
        self._here, *others = shares
        self._waiting = deque(() if workers else others)
        self._away = [
            (one, workers.submit(play_out, *self._job(one), one.only)) for one in others if workers
        ]
        if self._away:
            sleep(HAND_OVER)
        self._done: list[tuple[Share, Results]] = []

    @cached_property
    def episode(self) -> Episode:
        """The share in play in this process, or the last. It opens no environment until asked."""
        share = self._here
        return Episode(*self._job(share), self._learn, threads=self._threads, only=share.only)

    def _job(self, share: Share) -> tuple[GameSetup, Policy, Sequence[int]]:
        everyone = len(share.players) == len(self.policy)
        policy = self.policy if everyone else self.policy.select(share.players)
        return self.setup, policy, [self.seeds[course] for course in share.courses]

    @property
    def is_busy_here(self) -> bool:
        return bool(self._waiting or self.episode.living)

    @property
    def over(self) -> bool:
        return not self.is_busy_here and all(future.done() for _, future in self._away)

    def advance(self, seconds: float) -> None:
        """Play on, or else wait for the workers."""
        if self.episode.living:
            self.episode.advance(seconds=seconds)
        else:
            self.move_on(seconds)

    def move_on(self, patience: float) -> None:
        """Once `episode` is over, begin another share. With none left, wait for the workers."""
        # A task is slow enough for it to pay to take back a share that no worker has begun.
        if self.setup.most_plays and self._away and self._away[-1][1].cancel():
            self._waiting.append(self._away.pop()[0])
        if not self._waiting:
            futures: list[Future[Results]] = [future for _, future in self._away]
            wait(futures, timeout=patience)
            return
        self._done.append((self._here, self.episode.results))
        self._here = self._waiting.popleft()
        del self.episode

    def results(self) -> Results:
        """Everyone's, once it is over."""
        away = [(share, future.result()) for share, future in self._away]
        played = [*self._done, (self._here, self.episode.results), *away]
        scores, fitness = np.empty((2, len(self.policy), len(self.seeds)))
        for share, results in played:
            rows, columns = np.nonzero(~np.isnan(results.scores))
            cells = share.players[rows], share.courses[columns]
            scores[cells] = results.scores[rows, columns]
            fitness[cells] = results.fitness[rows, columns]
        return Results(scores, fitness, sum(results.steps for _, results in played))

    def finish(self) -> Results:
        while not self.over:
            self.advance(seconds=1)
        return self.results()


def play_task(
    setup: GameSetup, policy: Policy, seeds: Sequence[int], prepare: Prepare | None
) -> Floats:
    """A wrapped task's scores. The first courses show whether the rest are worth workers."""

    def scores(courses: Sequence[int], workers: Workers | None = None) -> Floats:
        shares = fairly(setup, len(policy), len(courses), workers)
        return SharedPlay(setup, policy, courses, shares, workers).finish().scores

    with ExitStack() as stack:
        stack.callback(setup.close_idle)
        if not prepare or cores() < 2 or len(seeds) <= 2 * TRIAL_COURSES:
            return scores(seeds)
        first = scores(seeds[:1])  # This one may have to wait for the compiler.
        started = perf_counter()
        trial, rest = scores(seeds[1:TRIAL_COURSES]), seeds[TRIAL_COURSES:]
        workers = None
        if (perf_counter() - started) / trial.shape[1] * len(rest) > WORTH_WORKERS:
            workers = stack.enter_context(Workers(min(cores(), MOST_PROCESSES) - 1, prepare))
            stack.callback(close_idle, setup, workers)
        return np.hstack([first, trial, scores(rest, workers)])


def close_idle(setup: GameSetup, workers: Workers | None) -> None:
    """Have each process close the environments that it keeps for reuse."""
    setup.close_idle()
    if not (workers and setup.most_plays):
        return
    # Idle workers take their turns in order. A busy one is about to be ended anyway.
    for _ in range(workers.count if workers.ready else 0):
        if wait([workers.submit(GameSetup.close_idle, setup)], timeout=1).not_done:
            break
