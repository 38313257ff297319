"""One course, as the steps that an agent takes: a frame each, or from one decision to the next."""

from collections.abc import Callable

import numpy as np

from swiftroll.engine.actions import Actions
from swiftroll.engine.arrays import Floats
from swiftroll.engine.game import Game, Outcome, sides_of, team_size_of, traits_of
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.playing.setup import GameSetup, GameType
from swiftroll.engine.runs.champion import team_scores
from swiftroll.engine.settings import Settings
from swiftroll.gym.options import Info

Step = tuple[Floats, float, bool, bool, Info]
"""The observation, the reward, terminated, truncated and the info."""


def takes_turns(kind: GameType, rules: Settings) -> bool:
    """Whether it is anything but a single player that acts from the first frame on."""
    return (
        sides[0].places if (sides := sides_of(kind, rules)) else team_size_of(kind, rules)
    ) > 1 or not traits_of(kind).decides_at_start


class Play:
    """One player, and a frame a step. `show` is called after each frame."""

    def __init__(self, setup: GameSetup, course: int, show: Callable[[Game], None]) -> None:
        self.setup = setup
        self.game = setup.start(setup.team_size, [course])
        self._show = show

    def begin(self) -> tuple[Floats, Info]:
        self._show(self.game)
        return self._observe()[0], {}

    def step(self, actions: Actions) -> Step:
        game, outcome = self.game, self._advance(actions)
        died = bool(outcome.died[0, 0])
        timed_out = outcome.timed_out is not None and bool(outcome.timed_out[0, 0])
        truncated = not died and (timed_out or game.frame >= self.setup.max_frames)
        info = {"score": float(np.asarray(game.score()).item())} if died or truncated else {}
        reward = float(np.asarray(outcome.reward).item())
        return self._observe()[0], reward, died, truncated, info

    def _advance(self, actions: Actions) -> Outcome:
        outcome = self.game.advance(actions[..., None])
        self._show(self.game)
        return outcome

    def _observe(self) -> Floats:
        """(players, inputs)"""
        observations = np.empty((len(self.game.inputs), self.game.players, 1), np.float32)
        self.game.observe(observations)
        return observations[:, :, 0].T


class TeamPlay(Play):
    """The agent acts for a whole team, and a step lasts until one of its players must decide."""

    def __init__(self, setup: GameSetup, course: int, show: Callable[[Game], None]) -> None:
        super().__init__(setup, course, show)
        players = setup.team_size
        self._playing = np.ones(players, bool)
        self._deciding = np.full(players, setup.traits.decides_at_start)
        if isinstance(self.game, PlainBatch):
            self._note_deciders(self.game.outcome())
        self._replaced = np.zeros(players, bool)
        self._rewards, self._scores = np.zeros((2, players))
        self._observations = self._observe().copy()
        self._idle = setup.action_space.idle(players)

    def begin(self) -> tuple[Floats, Info]:
        """What is earned before the first decision is handed over with the first step."""
        self._show(self.game)
        self._wait_for_a_decision()
        return self._report()

    def step(self, actions: Actions) -> Step:
        if not self._over:
            self._play_frame(actions)
            self._wait_for_a_decision()
        observation, info = self._report()
        rewards, self._rewards = self._rewards, np.zeros_like(self._rewards)
        info["rewards"] = rewards
        if self._over:
            info["score"] = team_scores(self.setup, self._scores[:, None]).item()
        terminated = not self._playing.any()
        truncated = self._over and not terminated
        return observation, float(rewards.sum()), terminated, truncated, info

    @property
    def _over(self) -> bool:
        return self.game.frame >= self.setup.max_frames or not self._playing.any()

    def _wait_for_a_decision(self) -> None:
        while not (self._over or self._deciding.any()):
            self._play_frame(self._idle)

    def _play_frame(self, actions: Actions) -> None:
        """Whoever has finished keeps its last observation and score, and earns no more."""
        outcome, playing = self._advance(actions), self._playing
        np.add(self._rewards, np.ravel(outcome.reward), out=self._rewards, where=playing)
        np.copyto(self._observations, self._observe(), where=playing[:, None])
        ended = outcome.died if outcome.timed_out is None else outcome.died | outcome.timed_out
        self._playing = playing & ~ended[:, 0]
        if self._over or ended[playing].any():
            np.copyto(self._scores, np.ravel(self.game.score()), where=playing)
        if outcome.replaced is not None:
            self._replaced |= outcome.replaced[:, 0]
        self._note_deciders(outcome)

    def _note_deciders(self, outcome: Outcome) -> None:
        self._deciding = self._playing & (outcome.deciding is None or outcome.deciding[:, 0])

    def _report(self) -> tuple[Floats, Info]:
        observations = self._observations if self.setup.team_size > 1 else self._observations[0]
        deciding = self._deciding & (not self._over)
        replaced, self._replaced = self._replaced, np.zeros_like(self._replaced)
        info = {"deciding": deciding, "replaced": replaced, "frame": self.game.frame}
        return observations.copy(), info
