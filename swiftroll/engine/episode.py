"""One batch of players on one set of courses, played a frame at a time."""

import copy
import math
from collections.abc import Callable, Sequence

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.experience import Experience, Recorder
from swiftroll.engine.game import GameSetup
from swiftroll.engine.policy import Policy
from swiftroll.errors import GameError

DROP_AT = 0.9
"""Rebuild the batch once no more than this share of its rows has a living player."""


class Episode:
    """Dead players are dropped as it goes: row r of the game is player `players[r]`."""

    def __init__(
        self,
        setup: GameSetup,
        policy: Policy,
        seeds: Sequence[int],
        learn: Callable[[Experience], None] | None = None,
        *,
        training: bool = False,
    ) -> None:
        shape = (len(policy), len(seeds))
        self.setup = setup
        self.seeds = seeds
        self.training = training
        self.game = setup.start(len(policy), seeds)
        self.policy = policy
        self.frame = 0
        self.players = np.arange(len(policy))
        self.alive = np.ones(shape, bool)
        self.living = self.alive.size
        self.steps = 0
        """Frames played by living players, over all courses."""
        self.scores = np.full(shape, np.nan)
        """(players, courses) by player number, filled in as each finishes."""
        self.deciding: Bools | None = None if self.game.decides_at_start else ~self.alive
        self.actions: Ints = np.zeros(shape, np.int8)
        """What was played in the last frame, by the rows that there were then."""
        self.blind: Sequence[int] = ()
        """Inputs held at the middle of their range."""
        self.senses = np.zeros((len(self.game.inputs), *shape), np.float32)
        self._recorder = Recorder(self.senses, learn) if learn else None
        self.observe()

    @property
    def over(self) -> bool:
        return not self.living

    def choose(self) -> Ints:
        """The policy's actions for the coming frame."""
        if self.deciding is not None and not np.count_nonzero(self.deciding):
            return np.zeros(self.alive.shape, np.int8)
        return self.policy.act(self.senses, self)

    def step(self, actions: Ints | None = None) -> None:
        """Play one frame, with the policy's actions unless others are given."""
        self.actions = actions = self.choose() if actions is None else actions
        recorder = self._recorder
        if recorder:
            who = self.alive if self.deciding is None else self.alive & self.deciding
            recorder.decided(who, self.senses, actions)
        outcome = self.game.advance(actions)
        self.frame += 1
        self.steps += self.living
        self.deciding = outcome.deciding
        self.observe()
        if recorder:
            recorder.played(outcome, self.senses, self.players)
        if self.frame >= self.setup.max_frames:
            ended = self.alive.copy()
        elif outcome.timed_out is None:
            ended = outcome.died & self.alive
        else:
            ended = (outcome.died | outcome.timed_out) & self.alive
        if np.count_nonzero(ended):
            self._retire(ended)

    def finish(self) -> Floats:
        """Play to the end, and return the scores."""
        while self.living:
            self.step()
        return self.scores

    def copy(self) -> "Episode":
        """An independent episode from this moment on, which teaches nobody."""
        twin = copy.copy(self)
        twin.game = self.game.copy()
        twin.policy = self.policy.frozen()
        twin.alive, twin.scores = self.alive.copy(), self.scores.copy()
        twin.senses = self.senses.copy()
        twin.deciding = copy.copy(self.deciding)
        twin._recorder = None
        return twin

    def row_of(self, player: int) -> int | None:
        row = int(np.searchsorted(self.players, player))
        return row if row < len(self.players) and self.players[row] == player else None

    def observe(self) -> None:
        """Refresh `senses` from the game."""
        self.game.observe(self.senses)
        for index in self.blind:
            sense = self.game.inputs[index]
            self.senses[index] = (sense.low + sense.high) / 2
        # One dot product is the cheapest way to notice a NaN anywhere.
        if not math.isfinite(np.vdot(self.senses, self.senses)):
            broken = ~np.isfinite(self.senses)
            for index in np.flatnonzero((broken & self.alive).any(axis=(1, 2))).tolist():
                raise GameError(
                    f"The game {self.setup.name} gave NaN or infinity for its input "
                    f"{self.game.inputs[index].name!r}, in frame {self.frame}."
                )
            self.senses[broken] = 0

    def _retire(self, ended: Bools) -> None:
        rows, courses = ended.nonzero()
        final = np.broadcast_to(self.game.score(), ended.shape)[rows, courses]
        if not np.isfinite(final).all():
            raise GameError(f"The game {self.setup.name} gave NaN or infinity as a score.")
        self.scores[self.players[rows], courses] = final
        self.alive[rows, courses] = False
        self.living -= len(rows)
        if self._recorder:
            self._recorder.ended(ended)
        if self.game.per_player and self.living:
            # A team shares a world, so it stays whole while any of it is alive.
            teams = self.players // self.setup.team_size
            playing = np.flatnonzero(np.isin(teams, teams[self.alive.any(axis=1)]))
            if len(playing) <= DROP_AT * len(self.players):
                self._keep(playing)

    def _keep(self, rows: Ints) -> None:
        self.game.keep(rows)
        self.policy = self.policy.select(rows)
        self.players = self.players[rows]
        self.alive = self.alive[rows]
        self.senses = self.senses.take(rows, axis=1)
        if self.deciding is not None:
            self.deciding = self.deciding[rows]
        if self._recorder:
            self._recorder.keep(rows)


def play_out(
    setup: GameSetup, policy: Policy, seeds: Sequence[int], training: bool = False
) -> tuple[Floats, int]:
    """A whole episode's scores, and the steps that it took."""
    episode = Episode(setup, policy, seeds, training=training)
    return episode.finish(), episode.steps
