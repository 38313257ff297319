"""Shows the focused player as its task renders it, or else its inputs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.figures import figure
from swiftroll.engine.scene import Canvas, InputsScene, View

from .play import borrowed
from .rules import GymGame


class GymScene(InputsScene):
    def __init__(self, game: GymGame) -> None:
        super().__init__(game)
        self._renders = game.task.render_mode is not None

    def draw(self, canvas: Canvas, game: Any, view: View) -> None:
        pixels = self._render(game, view)
        if pixels is None:
            super().draw(canvas, game, view)
        else:
            canvas.picture(pixels)

    def _render(self, game: GymGame, view: View) -> NDArray[np.uint8] | None:
        from gymnasium.error import DependencyNotInstalled

        if not self._renders:
            return None
        try:
            with borrowed(game.task.generators):
                pixels = game.plays[view.focus, view.course].env.render()
        except DependencyNotInstalled:
            self._renders = False
            return None
        return None if pixels is None else np.asarray(pixels, np.uint8)[:, :, :3]

    def tiles(self, game: Any, view: View) -> list[tuple[str, str]]:
        return [("reward", figure(game.returns[view.focus, view.course]))]
