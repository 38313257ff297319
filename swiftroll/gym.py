"""The games as Gymnasium environments: `gymnasium.make("swiftroll.gym:swiftroll/NAME-v0")`.

Importing this module registers every game in which a single player acts each frame.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from swiftroll import registry
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Game, team_size_of, traits_of
from swiftroll.engine.playing.courses import PUBLIC_COURSES
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.scene import View
from swiftroll.errors import UserError

Picture = NDArray[np.uint8]
Info = dict[str, Any]
PICTURE_SIDE = 600


def register(game: str | Path) -> str:
    """Register a game by its name or its .py file. Returns the id to give `gymnasium.make`."""
    file = Path(game).resolve() if str(game).endswith(".py") else None
    name = registry.load_file(file) if file else registry.GAMES.resolve(str(game))
    if not _suits(name):
        raise UserError(f"{name} is not a game in which a single player acts each frame.")
    words = re.findall(r"[^\W_]+", name if file else registry.game(name).title or name)
    env_id = f"swiftroll/{''.join(word[0].upper() + word[1:] for word in words)}-v0"
    # The file goes along for environments that are made in other processes.
    kwargs = {"game": str(file or name)}
    if env_id not in gymnasium.registry or gymnasium.spec(env_id).kwargs != kwargs:
        gymnasium.register(
            env_id, f"{__name__}:GameEnv", vector_entry_point=f"{__name__}:GameVectorEnv",
            kwargs=kwargs,
        )  # fmt: skip
    return env_id


def _suits(name: str) -> bool:
    kind = registry.game(name)
    traits = traits_of(kind)
    if traits.argument or not traits.decides_at_start or registry.scene(name).opponent:
        return False
    return team_size_of(kind, kind.Rules()) == 1


def _setup(game: str, rules: Mapping[str, object] | None, max_frames: int | None) -> GameSetup:
    values: dict[str, object] = {f"rules.{key}": value for key, value in (rules or {}).items()}
    values["game"] = registry.load_file(Path(game)) if game.endswith(".py") else game
    if max_frames is not None:
        values["max_frames"] = max_frames
    return resolve(entries_of(values, "gymnasium.make")).setup


def _spaces(setup: GameSetup) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    # An input's declared range is only where it usually stays, and a space must hold it always.
    # Huge finite limits would not do: whatever rescales by them turns each input into a constant.
    game = setup.sample
    return Box(-np.inf, np.inf, (len(game.inputs),), np.float32), Discrete(len(game.actions))


def _metadata(setup: GameSetup, modes: list[str], render_mode: str | None) -> Info:
    if render_mode not in (None, *modes):
        raise ValueError(f"render_mode must be None or one of {modes}, not {render_mode!r}")
    return {"render_modes": modes, "render_fps": setup.sample.tick_rate}


def _next_course(rng: np.random.Generator) -> int:
    return int(rng.integers(PUBLIC_COURSES))


def _picture(setup: GameSetup, game: Game, course: int) -> Picture:
    from swiftroll.ui.canvas import render

    return render(registry.scene(setup.name)(game), game, View.plain(game, course), PICTURE_SIDE)


class GameEnv(gymnasium.Env[Any, Any]):
    """One player on one course. `reset(seed=s)` gives course s."""

    metadata = {"render_modes": ["rgb_array", "human"]}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        render_mode: str | None = None,
        rules: Mapping[str, object] | None = None,
        max_frames: int | None = None,
    ) -> None:
        # One play a call gains nothing from being compiled.
        self.setup = replace(_setup(game, rules, max_frames), compile=False)
        self.metadata = _metadata(self.setup, self.metadata["render_modes"], render_mode)
        self.render_mode = render_mode
        self.observation_space, self.action_space = _spaces(self.setup)
        self._game: Game | None = None
        self._clock: Any = None

    @property
    def game(self) -> Game:
        if self._game is None:
            raise ResetNeeded("Call reset() first.")
        return self._game

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        course = _next_course(self.np_random) if seed is None else seed
        self._game = self.setup.start(1, [course])
        return self._observe(), {"course": course}

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, Info]:
        game = self.game
        if action not in range(len(game.actions)):
            raise InvalidAction(f"{action!r} is not in {self.action_space}")
        outcome = game.advance(np.array(int(action), ndmin=2))
        died = bool(outcome.died[0, 0])
        timed_out = outcome.timed_out is not None and bool(outcome.timed_out[0, 0])
        truncated = not died and (timed_out or game.frame >= self.setup.max_frames)
        info = {"score": float(np.asarray(game.score()).item())} if died or truncated else {}
        return self._observe(), float(np.asarray(outcome.reward).item()), died, truncated, info

    def _observe(self) -> Floats:
        observations = np.empty((len(self.game.inputs), 1, 1), np.float32)
        self.game.observe(observations)
        if self.render_mode == "human":
            self.render()
        return observations[:, 0, 0]

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return _picture(self.setup, self.game, 0)
        if self.render_mode == "human":
            self._show(_picture(self.setup, self.game, 0))
        return None

    def _show(self, picture: Picture) -> None:
        import pygame

        window = pygame.display.get_surface()
        if self._clock is None or window is None:
            pygame.display.init()
            pygame.display.set_caption(self.setup.title)
            window = pygame.display.set_mode(picture.shape[1::-1])
            self._clock = pygame.time.Clock()
        window.blit(pygame.surfarray.make_surface(picture.swapaxes(0, 1)), (0, 0))
        pygame.event.pump()
        pygame.display.flip()
        self._clock.tick(self.metadata["render_fps"])

    def close(self) -> None:
        if self._clock is not None:
            import pygame

            pygame.display.quit()
            self._clock = None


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
        game: str,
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
        self.setup = _setup(game, rules, max_frames)
        self._limit = min(self.setup.max_frames, max_episode_steps or self.setup.max_frames)
        self.metadata = _metadata(self.setup, ["rgb_array"], render_mode) | {"autoreset_mode": mode}
        self.render_mode = render_mode
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = _spaces(self.setup)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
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
        actions = np.asarray(actions)
        # Older versions of Gymnasium find 0.5 in a space of whole numbers.
        if not np.can_cast(actions.dtype, np.int64) or actions not in self.action_space:
            raise InvalidAction(f"{actions!r} is not in {self.action_space}")
        actions = np.append(actions, 0)[None]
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

    def _advance(self, cohort: _Cohort, actions: Ints, rewards: Floats, scores: Floats) -> None:
        game, envs = cohort.game, cohort.envs
        outcome = game.advance(actions.take(envs, axis=1))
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
            courses[env] = _next_course(self._rngs[env]) if seed is None else seed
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
        return tuple(_picture(self.setup, *place) for _, place in sorted(self._pictured.items()))


for _name in registry.GAMES.names():
    # A broken plugin must not take the other games with it. `register(name)` says what is wrong.
    with suppress(Exception):
        if _suits(_name):
            register(_name)
