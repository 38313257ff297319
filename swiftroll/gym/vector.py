"""Many environments on one batched game."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from swiftroll.engine.actions import Actions
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Game
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.gym import spaces
from swiftroll.gym.options import Info, course_of, metadata_of, setup_of
from swiftroll.gym.pictures import picture_of
from swiftroll.gym.plays import takes_turns


class _Cohort:
    """The environments that began in the same step, as the courses of one game."""

    def __init__(self, setup: GameSetup, envs: Ints, courses: Sequence[int]) -> None:
        self.game = setup.start(1, courses)
        self.observations = np.empty((len(self.game.inputs), 1, len(envs)), np.float32)
        self.envs = envs
        """Each course's environment. A course that is over writes to a spare one past the end."""

    def observe(self, observations: Floats) -> None:
        self.game.observe(self.observations)
        observations[self.envs] = self.observations[:, 0].T


class GameVectorEnv(VectorEnv[Floats, Any, Any]):
    """Many environments on the batched game, with the results that `SyncVectorEnv` gives.

    The courses of one game share its clock, so an environment that restarts cannot rejoin its
    batch. With `autoreset_mode="Disabled"` all stay in one, and those that are over wait for
    `reset` with their last observation and no reward. An end is flagged once, in its own step.
    """

    def __init__(
        self,
        game: str | type,
        num_envs: int,
        render_mode: str | None = None,
        rules: Mapping[str, object] | None = None,
        max_frames: int | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        if mode is AutoresetMode.SAME_STEP:
            raise ValueError('Same-step autoreset needs vectorization_mode="sync".')
        self._restarts = mode is AutoresetMode.NEXT_STEP
        self.setup = setup = setup_of(game, rules, max_frames)
        if takes_turns(setup.kind, setup.rules):
            # Each course's next decision falls in a frame of its own.
            raise ValueError('A team needs vectorization_mode="sync".')
        self._limit = min(self.setup.max_frames, max_episode_steps or self.setup.max_frames)
        self.metadata = metadata_of(setup, ["rgb_array"], render_mode) | {"autoreset_mode": mode}
        self.render_mode = render_mode
        self.num_envs = num_envs
        self.single_observation_space = spaces.observation_space(setup.sample)
        self.single_action_space = spaces.action_space(setup.action_space)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._reader = spaces.ActionReader(setup.action_space, (num_envs,))
        self._spare_action = setup.action_space.idle(1)
        self._rngs = [np_random()[0] for _ in range(num_envs)]
        self._cohorts: list[_Cohort] = []
        self._pictured: dict[int, tuple[Game, int]] = {}
        self._observations = np.zeros((num_envs + 1, len(self.setup.sample.inputs)), np.float32)
        self._died, self._truncated = np.zeros((2, num_envs + 1), bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """`seed=s` gives the courses s, s + 1 and so on. `options["reset_mask"]` picks who."""
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), bool)
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,):
            raise ValueError(f"A list of seeds or a reset_mask needs {self.num_envs} entries.")
        info = self._begin(mask, seeds)
        return self._observations[:-1].copy(), info

    def step(self, actions: Any) -> tuple[Floats, Floats, Bools, Bools, Info]:
        if len(self._pictured) < self.num_envs:
            raise ResetNeeded("Call reset() first.")
        actions = np.concatenate([self._reader.read(actions), self._spare_action], axis=-1)
        rewards, scores = np.zeros((2, self.num_envs + 1))
        over = (self._died | self._truncated)[:-1]
        # A list of its own, as cohorts that are over leave.
        for cohort in list(self._cohorts):
            self._advance(cohort, actions, rewards, scores)
        ended = (self._died | self._truncated)[:-1] & ~over
        info: Info = {"score": scores[:-1] * ended, "_score": ended} if ended.any() else {}
        if self._restarts and over.any():
            info |= self._begin(over, [None] * self.num_envs)
        flags = self._died[:-1] & ended, self._truncated[:-1] & ended
        return self._observations[:-1].copy(), rewards[:-1], *flags, info

    def _advance(self, cohort: _Cohort, actions: Actions, rewards: Floats, scores: Floats) -> None:
        game, envs = cohort.game, cohort.envs
        outcome = game.advance(actions.take(envs, axis=-1)[..., None, :])
        rewards[envs] = outcome.reward
        cohort.observe(self._observations)
        ended = outcome.died if outcome.timed_out is None else outcome.died | outcome.timed_out
        if game.frame >= self._limit:
            ended = np.ones_like(ended)
        if np.count_nonzero(ended):
            scores[envs] = game.score()
            self._died[envs], self._truncated[envs] = outcome.died, ended & ~outcome.died
            self._release(cohort, ended[0])

    def _release(self, cohort: _Cohort, courses: Bools) -> None:
        cohort.envs[courses] = self.num_envs
        if cohort.envs.min() == self.num_envs:
            self._cohorts.remove(cohort)

    def _begin(self, mask: Bools, seeds: Sequence[int | None]) -> Info:
        envs = np.flatnonzero(mask)
        if not (self._died | self._truncated)[envs].all():
            leaving = np.append(mask, False)
            for cohort in list(self._cohorts):
                self._release(cohort, leaving[cohort.envs])
        courses = np.zeros(self.num_envs, np.int64)
        for env in envs.tolist():
            if (seed := seeds[env]) is not None:
                self._rngs[env] = np_random(seed)[0]
            courses[env] = course_of(seed, self._rngs[env])
        if len(envs):
            cohort = _Cohort(self.setup, envs, courses[envs].tolist())
            cohort.observe(self._observations)
            self._cohorts.append(cohort)
            self._pictured |= {env: (cohort.game, at) for at, env in enumerate(envs.tolist())}
            self._died[envs] = self._truncated[envs] = False
        return {"course": courses, "_course": mask.copy()}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(picture_of(self.setup, *place) for _, place in sorted(self._pictured.items()))
