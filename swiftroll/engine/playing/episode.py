"""One batch of players on one set of courses."""

import copy
import math
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, NamedTuple, cast

import numpy as np

from swiftroll.engine.actions import Actions
from swiftroll.engine.arrays import Bools, Floats
from swiftroll.engine.game import Command, Outcome, TakesCommands, has_fitness
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.match import Match
from swiftroll.engine.playing.fast_path import FastPath
from swiftroll.engine.playing.lockstep import DROP_AT
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.transitions import Recorder, Transitions
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.engine.policy import Policy, frozen
from swiftroll.errors import GameError, UserError

SLICE = 0.05
"""Seconds for which unwatched play goes on before its caller gets a turn."""


class Results(NamedTuple):
    """Of a whole episode. The arrays are (players, courses)."""

    scores: Floats
    fitness: Floats
    steps: int


class Episode:
    """Dead players are dropped as it goes: row r of the game is player `players[r]`.

    `step` plays one frame, and is the definition. `advance` plays many, and gives the same bits.
    """

    def __init__(
        self,
        setup: GameSetup,
        policy: Policy,
        seeds: Sequence[int],
        learn: Callable[[Transitions], None] | None = None,
        *,
        threads: int = 1,
        blind: Sequence[int] = (),
        only: Bools | None = None,
    ) -> None:
        """`learn` hears of every decision. `blind` inputs are held at the middle of their range.

        Of a wrapped task, `only` some of the plays may be played. The others' scores stay NaN.
        """
        shape = (len(policy), len(seeds))
        self.setup = setup
        self.seeds = seeds
        self.game = setup.start(len(policy), seeds)
        self.threads = threads
        self._set_policy(policy)
        self.blind = blind
        self.frame = 0
        self.players = np.arange(len(policy))
        self.alive = np.ones(shape, bool)
        if only is not None:
            cast(WrapsTask, self.game).play_only(only)
            self.alive &= only
        self.living = int(np.count_nonzero(self.alive))
        self.steps = 0
        """Frames played by living players, over all courses."""
        self.scores = np.full(shape, np.nan)
        """(players, courses) by player number, filled in as each finishes."""
        self.fitness = np.full(shape, np.nan)
        """Likewise. It is the score, unless the game has a `fitness`."""
        self.memory = policy.blank_memory(len(seeds))
        """(size, rows, courses). It is replaced and never changed, so copies can share it."""
        self.deciding: Bools | None = None if setup.traits.decides_at_start else ~self.alive
        self.actions = setup.action_space.idle(*shape)
        """What the last call of `step` played, by the rows that there were then."""
        self.observations = np.zeros((len(self.game.inputs), *shape), np.float32)
        self._recorder = Recorder(self.observations, setup.action_space, learn) if learn else None
        if isinstance(self.game, PlainBatch):
            self.deciding = self.game.outcome().deciding
        self._observe()

    @property
    def over(self) -> bool:
        return not self.living

    @property
    def learns(self) -> bool:
        return self._recorder is not None

    @property
    def results(self) -> Results:
        return Results(self.scores, self.fitness, self.steps)

    def choose(self) -> Actions:
        """The policy's actions for the coming frame."""
        return self._decide()[0]

    def step(self, actions: Actions | None = None) -> None:
        """Play one frame, with the policy's actions unless others are given."""
        if actions is None:
            self._play(*self._decide())
        else:
            # A policy that is overruled still sees what happens, and remembers it.
            self._play(actions, self._decide()[1] if len(self.memory) else self.memory)

    def _decide(self) -> tuple[Actions, Floats]:
        space = self.setup.action_space
        if self.deciding is not None and not np.count_nonzero(self._deciders()):
            return space.idle(*self.alive.shape), self.memory
        actions, memory = self.policy.decide(self.observations, self.memory, self)
        if space.has_parts and actions.shape != (len(space.parts), *self.alive.shape):
            raise UserError(
                f"The actions of {self.setup.title} have parts, so {type(self.policy).__name__} "
                "must give an array of shape (parts, players, courses)."
            )
        return actions, memory

    def _play(self, actions: Actions, memory: Floats) -> None:
        self.actions = actions
        if len(memory):
            self.memory = np.where(self._deciders(), memory, self.memory)
        if self._recorder:
            self._recorder.decided(self._deciders(), self.observations, actions)
        outcome = self.game.advance(actions)
        self.frame += 1
        self.steps += self.living
        self._end_frame(outcome)

    def _end_frame(self, outcome: Outcome) -> None:
        self.deciding = outcome.deciding
        if outcome.replaced is not None and len(self.memory):
            self.memory = np.where(outcome.replaced, 0, self.memory)
        self._observe()
        if self._recorder:
            self._recorder.played(outcome, self.observations, self.players)
        living = self.living
        self._retire(outcome)
        if 0 < self.living < living:
            self._drop_the_dead()
        elif not self.living and self.setup.most_plays:
            cast(WrapsTask, self.game).finish()

    def advance(self, frames: float = math.inf, seconds: float = SLICE) -> None:
        """Play up to this many frames unwatched. It plays at least one, and stops about in time."""
        last, deadline = min(self.frame + frames, self.setup.max_frames), perf_counter() + seconds
        while self.living and self.frame < last:
            room = int(last) - self.frame, min(deadline - perf_counter(), SLICE)
            fast, game = self._fast_path, self.game
            if not self.blind and (
                played := fast.stretch(
                    self._recorder, self.memory, self.players, self.living, *room
                )
            ):
                assert isinstance(game, PlainBatch)
                game.frame = self.frame = self.frame + played.frames
                self.steps += played.steps
                self.memory = self.memory if played.memory is None else played.memory
                self._end_frame(game.outcome())
            elif not (self.blind or self._recorder) and (
                task := fast.play_task(self.memory, *room)
            ):
                steps, outcome, self.memory = task
                self.frame, self.steps = game.frame, self.steps + steps
                self._end_frame(outcome)
            elif isinstance(game, Match) and not self._recorder and (lull := game.coast(room[0])):
                self.frame, self.steps = game.frame, self.steps + lull[0] * self.living
                self._end_frame(lull[1])
            else:
                decided = fast.decide(self.observations, self.memory, self._deciders())
                self._play(*decided or self._decide())
            if perf_counter() >= deadline:
                break

    def finish(self) -> Floats:
        """Play to the end, and return the scores."""
        self.advance(seconds=math.inf)
        return self.scores

    def copy(self) -> Episode:
        """An independent episode from this moment on, which teaches nobody."""
        twin = copy.copy(self)
        twin.game = self.game.copy()
        twin.alive, twin.scores = self.alive.copy(), self.scores.copy()
        twin.fitness = self.fitness.copy()
        twin.observations = self.observations.copy()
        twin.deciding = copy.copy(self.deciding)
        twin._recorder = None
        twin._set_policy(frozen(self.policy))
        return twin

    def command(self, course: int, command: Command) -> None:
        """Let a person act on the game, before the next frame."""
        if not isinstance(self.game, TakesCommands):
            raise UserError(f"{self.setup.title} takes no commands.")
        self.game.command(course, command)

    def row_of(self, player: int) -> int | None:
        row = int(np.searchsorted(self.players, player))
        return row if row < len(self.players) and self.players[row] == player else None

    def _deciders(self) -> Bools:
        return self.alive if self.deciding is None else self.alive & self.deciding

    def _observe(self) -> None:
        self.game.observe(self.observations)
        for index in self.blind:
            _, low, high = self.game.inputs[index]
            self.observations[index] = (low + high) / 2
        # One dot product is the cheapest way to notice a NaN anywhere.
        if not math.isfinite(np.vdot(self.observations, self.observations)):
            broken = ~np.isfinite(self.observations)
            for index in np.flatnonzero((broken & self.alive).any(axis=(1, 2))).tolist():
                raise GameError(
                    f"The game {self.setup.name} gave NaN or infinity for its input "
                    f"{self.game.inputs[index].name!r}, in frame {self.frame}."
                )
            self.observations[broken] = 0

    def _retire(self, outcome: Outcome) -> None:
        """Take the final score of those who have just finished."""
        ended = outcome.died if outcome.timed_out is None else outcome.died | outcome.timed_out
        ended = self.alive & ended if self.frame < self.setup.max_frames else self.alive.copy()
        if not np.count_nonzero(ended):
            return
        game, (rows, courses) = self.game, ended.nonzero()
        scores = game.scores_of(ended) if isinstance(game, PlainBatch | Match) else game.score()
        final = fitness = self._final("score", scores, ended)
        if has_fitness(self.setup.kind):
            fitness = self._final("fitness", self._fitness_now(), ended)
        plays = self.players[rows], courses
        self.scores[plays], self.fitness[plays] = final, fitness
        self.alive[rows, courses] = False
        self.living -= len(rows)
        if self._recorder:
            self._recorder.ended(ended)

    def _final(self, word: str, values: Floats | float, ended: Bools) -> Floats:
        final: Floats = np.broadcast_to(values, ended.shape)[ended]
        if not np.isfinite(final).all():
            raise GameError(f"The game {self.setup.name} gave NaN or infinity as a {word}.")
        return final

    def _fitness_now(self) -> Any:
        game: Any = self.game
        return game.by_player.fitness if isinstance(game, PlainBatch) else type(game).fitness(game)

    def _drop_the_dead(self) -> None:
        playing = self.alive.any(axis=1)
        if self.setup.team_size > 1:
            # A team shares a world, so it stays whole while any of it is alive.
            teams = self.players // self.setup.team_size
            playing = np.isin(teams, teams[playing])
        rows = np.flatnonzero(playing)
        droppable = (
            self.game.can_drop if isinstance(self.game, PlainBatch) else self.game.per_player
        )
        if not droppable or len(rows) > DROP_AT * len(self.players):
            return
        self.game.keep(rows)
        self._set_policy(self.policy.select(rows))
        self.players = self.players[rows]
        self.alive = self.alive[rows]
        self.memory = self.memory[: self.policy.memory_size, rows]
        self.observations = self.observations.take(rows, axis=1)
        if self.deciding is not None:
            self.deciding = self.deciding[rows]
        if self._recorder:
            self._recorder.keep(rows)

    def _set_policy(self, policy: Policy) -> None:
        self.policy = policy
        self._fast_path = FastPath(self.setup, self.game, policy, self.threads)


def play_out(
    setup: GameSetup, policy: Policy, seeds: Sequence[int], only: Bools | None = None
) -> Results:
    episode = Episode(setup, policy, seeds, only=only)
    episode.finish()
    return episode.results
