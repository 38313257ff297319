"""One batch of players on one set of courses."""

import copy
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from time import perf_counter
from typing import Any, cast

import numpy as np

from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Command, Outcome, TakesCommands
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.compiled import CompiledWorlds
from swiftroll.engine.playing.lockstep import play_in_step
from swiftroll.engine.playing.rollout import roll_out
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.transitions import Recorder, Transitions
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policy import LearnsCompiled, Policy, brains_of, frozen
from swiftroll.errors import GameError, UserError

DROP_AT = 0.9
"""Rebuild the batch once no more than this share of its rows has a living player."""
SLICE = 0.05
"""Seconds for which unwatched play goes on before its caller gets a turn."""
MAX_LOADED_PLAYS = 20_000
"""For more plays than this, a copy of the weights for each would take too much memory."""
FIRST_GUESS = 1e6
_steps_a_second: dict[object, float] = {}
"""How fast each game has lately been, by size of policy. It sizes the slices, and changes no result."""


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
    ) -> None:
        """`learn` hears of every decision. `blind` inputs are held at the middle of their range."""
        shape = (len(policy), len(seeds))
        self.setup = setup
        self.seeds = seeds
        self.game = setup.start(len(policy), seeds)
        self.policy = policy
        self.threads = threads
        self.blind = blind
        self.frame = 0
        self.players = np.arange(len(policy))
        self.alive = np.ones(shape, bool)
        self.living = self.alive.size
        self.steps = 0
        """Frames played by living players, over all courses."""
        self.scores = np.full(shape, np.nan)
        """(players, courses) by player number, filled in as each finishes."""
        self.deciding: Bools | None = None if setup.traits.decides_at_start else ~self.alive
        self.actions: Ints = np.zeros(shape, np.int8)
        """What the last call of `step` played, by the rows that there were then."""
        self.observations = np.zeros((len(self.game.inputs), *shape), np.float32)
        self._recorder = Recorder(self.observations, learn) if learn else None
        self._living_at_last_drop = self.living
        if isinstance(self.game, PlainBatch):
            self.deciding = self.game.outcome().deciding
        self._observe()

    @property
    def over(self) -> bool:
        return not self.living

    @property
    def learns(self) -> bool:
        return self._recorder is not None

    def choose(self) -> Ints:
        """The policy's actions for the coming frame."""
        if self.deciding is not None and not np.count_nonzero(self.deciding):
            return np.zeros(self.alive.shape, np.int8)
        return self.policy.act(self.observations, self)

    def step(self, actions: Ints | None = None) -> None:
        """Play one frame, with the policy's actions unless others are given."""
        self.actions = actions = self.choose() if actions is None else actions
        if self._recorder:
            self._recorder.decided(self._deciders(), self.observations, actions)
        outcome = self.game.advance(actions)
        self.frame += 1
        self.steps += self.living
        self._end_frame(outcome)

    def _end_frame(self, outcome: Outcome) -> None:
        self.deciding = outcome.deciding
        self._observe()
        if self._recorder:
            self._recorder.played(outcome, self.observations, self.players)
        self._retire(outcome)
        if self.living and self.living != self._living_at_last_drop:
            self._drop_the_dead()

    def advance(self, frames: float = math.inf, seconds: float = SLICE) -> None:
        """Play up to this many frames unwatched. It plays at least one, and stops about in time."""
        last, deadline = min(self.frame + frames, self.setup.max_frames), perf_counter() + seconds
        while self.living and self.frame < last:
            if self._recorder:
                self._learn_in_step(self._recorder, int(last) - self.frame)
            elif (game := self._compiled_game()) and self._brains:
                self._roll_out(game, int(last) - self.frame, min(deadline - perf_counter(), SLICE))
            elif self._actor:
                self.step(self._actor.act(self.observations, self._deciders(), self.frame))
            else:
                self.step()
            if perf_counter() >= deadline:
                break

    def finish(self) -> Floats:
        """Play to the end, and return the scores."""
        self.advance(seconds=math.inf)
        return self.scores

    def copy(self) -> "Episode":
        """An independent episode from this moment on, which teaches nobody."""
        twin = copy.copy(self)
        twin.game = self.game.copy()
        twin.alive, twin.scores = self.alive.copy(), self.scores.copy()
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
        scores = game.scores_of(ended) if isinstance(game, PlainBatch) else game.score()
        final = np.broadcast_to(scores, ended.shape)[rows, courses]
        if not np.isfinite(final).all():
            raise GameError(f"The game {self.setup.name} gave NaN or infinity as a score.")
        self.scores[self.players[rows], courses] = final
        self.alive[rows, courses] = False
        self.living -= len(rows)
        if self._recorder:
            self._recorder.ended(ended)

    def _drop_the_dead(self) -> None:
        self._living_at_last_drop = self.living
        playing = self.alive.any(axis=1)
        if self.setup.team_size > 1:
            # A team shares a world, so it stays whole while any of it is alive.
            teams = self.players // self.setup.team_size
            playing = np.isin(teams, teams[playing])
        rows = np.flatnonzero(playing)
        droppable = self.game.per_player or isinstance(self.game, PlainBatch)
        if not droppable or len(rows) > DROP_AT * len(self.players):
            return
        self.game.keep(rows)
        self._set_policy(self.policy.select(rows))
        self.players = self.players[rows]
        self.alive = self.alive[rows]
        self.observations = self.observations.take(rows, axis=1)
        if self.deciding is not None:
            self.deciding = self.deciding[rows]
        if self._recorder:
            self._recorder.keep(rows)

    # The fast path

    def _set_policy(self, policy: Policy) -> None:
        self.policy = policy
        for name in ("_brains", "_actor"):
            vars(self).pop(name, None)

    @cached_property
    def _brains(self) -> Any:
        in_step = self.deciding is None and self.setup.team_size == 1
        roomy = self.alive.size <= MAX_LOADED_PLAYS or self.setup.is_compiled
        return (
            brains_of(self.policy, side_by_side=in_step and roomy) if self.setup.compile else None
        )

    @cached_property
    def _actor(self) -> Actor | None:
        inputs, players, _ = self.observations.shape
        return self._brains and Actor(self._brains, inputs, players, self.seeds)

    def _compiled_game(self) -> PlainBatch | None:
        game = self.game
        compiled = isinstance(game, PlainBatch) and isinstance(game.state, CompiledWorlds)
        return cast(PlainBatch, game) if compiled and not self.blind else None

    def _learn_in_step(self, recorder: Recorder, most: int) -> None:
        game, policy = self._compiled_game(), self.policy
        learns = game and isinstance(policy, LearnsCompiled)
        learner = learns and cast(LearnsCompiled, policy).learner(recorder.learn, self.alive.size)
        if not (game and learner):
            return self.step()
        fewest = DROP_AT * len(self.players)
        frames, steps = play_in_step(game, learner, self.players, recorder.decisions, most, fewest)
        game.frame = self.frame = self.frame + frames
        self.steps += steps
        self._end_frame(game.outcome())

    def _roll_out(self, game: PlainBatch, most: int, seconds: float) -> None:
        started = perf_counter()
        work = self.setup.kind, self._brains.scratch_size // 1000
        rate = _steps_a_second.get(work, FIRST_GUESS)
        frames = min(most, max(8, int(seconds * rate / self.living)))
        if played := roll_out(game, self._brains, frames, self.threads):
            game.frame = self.frame = self.frame + played[0]
            self.steps += played[1]
            if played[1] > seconds * rate / 8:  # Less would tell only of the cost of the call.
                _steps_a_second[work] = min(played[1] / (perf_counter() - started), 8 * rate)
            outcome = game.outcome()
            self.deciding = outcome.deciding
            self._observe()
            self._retire(outcome)


def play_out(setup: GameSetup, policy: Policy, seeds: Sequence[int]) -> tuple[Floats, int]:
    """A whole episode's scores, and the steps that it took."""
    episode = Episode(setup, policy, seeds)
    return episode.finish(), episode.steps
