"""Picks the quickest way to play frames that nobody looks at. No way changes a result."""

from collections.abc import Callable
from functools import cached_property, partial
from time import perf_counter
from typing import Any, cast

from swiftroll.engine.actions import Actions
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Game, Outcome
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.compiled import CompiledWorlds
from swiftroll.engine.playing.lockstep import play_in_step
from swiftroll.engine.playing.rollout import Stretch, roll_out
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.task_actor import TaskActor
from swiftroll.engine.playing.transitions import Recorder
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policy import LearnsCompiled, Policy, brains_of

MAX_LOADED_PLAYS = 20_000
"""For more plays of an array game, a copy of the weights for each would take too much memory."""
FIRST_GUESS = 1e6
_steps_a_second: dict[object, float] = {}
"""How fast each kind of work has lately been. It sizes the stretches, and changes no result."""


class FastPath:
    """For one policy in one game. It is made anew when players are dropped."""

    def __init__(self, setup: GameSetup, game: Game, policy: Policy, threads: int) -> None:
        self.setup, self.game, self.policy, self.threads = setup, game, policy, threads
        self._plays = len(policy) * len(game.seeds)
        self._task_actor: TaskActor | None = None

    @cached_property
    def _brains(self) -> Any:
        setup = self.setup
        roomy = self._plays <= MAX_LOADED_PLAYS or setup.is_compiled
        side_by_side = roomy and setup.team_size == 1
        return brains_of(self.policy, side_by_side=side_by_side) if setup.compile else None

    @cached_property
    def _actor(self) -> Actor:
        return Actor(self._brains, self.setup.action_space, len(self.policy), self.game.seeds)

    def decide(
        self, observations: Floats, memory: Floats, deciding: Bools
    ) -> tuple[Actions, Floats] | None:
        """For one frame of any game, if the policy has a compiled form."""
        if not self._brains:
            return None
        return self._actor.decide(observations, memory, deciding, self.game.frame)

    def play_task(
        self, memory: Floats, most: int, seconds: float
    ) -> tuple[int, Outcome, Floats] | None:
        """As `stretch`, for a wrapped task. Returns the steps, who has ended, and the memory."""
        if not (self.setup.most_plays and self._brains):
            return None
        game = cast(WrapsTask, self.game)
        if self._task_actor is None:
            space, seeds = self.setup.action_space, self.game.seeds
            self._task_actor = TaskActor(self._brains, space, memory, seeds, game.translation())
        actor = self._task_actor
        actor.memory = memory
        return *game.play_on(actor.choose, most, seconds), actor.memory

    def stretch(
        self,
        recorder: Recorder | None,
        memory: Floats,
        players: Ints,
        living: int,
        most: int,
        seconds: float,
    ) -> Stretch | None:
        """Play up to `most` frames in about `seconds`, if both the game and the policy allow it."""
        game, policy = self.game, self.policy
        if not (isinstance(game, PlainBatch) and isinstance(game.state, CompiledWorlds)):
            return None
        play: Callable[[int], Stretch | None]
        if recorder:
            learns = policy.learner if isinstance(policy, LearnsCompiled) else None
            if not (learner := learns and learns(recorder.learn, self._plays)):
                return None
            play, size = partial(play_in_step, game, learner, players, recorder.decisions), -1
        elif self._brains:
            play, size = (
                partial(roll_out, game, self._brains, memory, self.threads),
                self._brains.scratch_size,
            )
        else:
            return None
        work, started = (self.setup.kind, size // 1000), perf_counter()
        rate = _steps_a_second.get(work, FIRST_GUESS)
        played = play(min(most, max(8, int(seconds * rate / living))))
        if played and played.steps > seconds * rate / 8:  # Less tells only of a call's cost.
            _steps_a_second[work] = min(played.steps / (perf_counter() - started), 8 * rate)
        return played
