"""One environment."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from swiftroll.engine.arrays import Floats
from swiftroll.engine.game import Game
from swiftroll.gym import spaces
from swiftroll.gym.options import Info, course_of, metadata_of, setup_of
from swiftroll.gym.pictures import Window, picture_of
from swiftroll.gym.plays import Play, Step, TeamPlay, takes_turns


class GameEnv(gymnasium.Env[Any, Any]):
    """One player, or one team, on one course. `reset(seed=s)` gives course s."""

    metadata = {"render_modes": ["rgb_array", "human"]}  # noqa: RUF012

    def __init__(
        self,
        game: str | type,
        render_mode: str | None = None,
        rules: Mapping[str, object] | None = None,
        max_frames: int | None = None,
    ) -> None:
        # One play a call gains nothing from being compiled.
        self.setup = setup = replace(setup_of(game, rules, max_frames), compile=False)
        self.metadata = metadata_of(setup, self.metadata["render_modes"], render_mode)
        self.render_mode = render_mode
        team = (setup.team_size,) if setup.team_size > 1 else ()
        self.observation_space = spaces.observation_space(setup.sample, team)
        self.action_space = spaces.action_space(setup.action_space, team)
        self._reader = spaces.ActionReader(setup.action_space, team)
        self._window = Window(setup)
        self._play: Play | None = None

    @property
    def play(self) -> Play:
        if self._play is None:
            raise ResetNeeded("Call reset() first.")
        return self._play

    @property
    def game(self) -> Game:
        return self.play.game

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        setup, course = self.setup, course_of(seed, self.np_random)
        kind = TeamPlay if takes_turns(setup.kind, setup.rules) else Play
        self._play = kind(setup, course, self._show)
        observation, info = self._play.begin()
        return observation, {"course": course} | info

    def step(self, action: Any) -> Step:
        return self.play.step(self._reader.read(action))

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return picture_of(self.setup, self.game, 0)
        if self.render_mode == "human":
            self._show(self.game)
        return None

    def _show(self, game: Game) -> None:
        if self.render_mode == "human":
            self._window.show(picture_of(self.setup, game, 0))

    def close(self) -> None:
        self._window.close()
