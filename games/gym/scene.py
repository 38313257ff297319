"""Shows the focused player as its task renders it."""

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.figures import figure
from swiftroll.engine.scene import BLUE, MUTED, Canvas, Controls, Scene, View

from .play import borrowed
from .rules import GymGame

WIDTH, HEIGHT = 600, 400
MAX_BARS = 12


class GymScene(Scene[GymGame]):
    size = (WIDTH, HEIGHT)
    hint = "Left is the first action and right the last. No key is the middle one"

    def __init__(self, game: GymGame) -> None:
        super().__init__(game)
        self._actions = len(game.actions)
        self._renders = game.task.render_mode is not None

    def draw(self, canvas: Canvas, game: GymGame, view: View) -> None:
        pixels = self._render(game, view)
        if pixels is not None:
            canvas.picture(pixels)
            return
        canvas.text("This task has no picture. These are its inputs.", WIDTH / 2, 28, 16, MUTED)
        observed = game.observations[view.focus, view.course]
        shares = ((game.translation().inputs(observed) + 1) / 2).clip(0, 1)
        for index, share in enumerate(shares[:MAX_BARS].tolist()):
            y = 70 + 26 * index
            canvas.text(game.inputs[index].name, 220, y, 14, align="right")
            canvas.rect(235, y - 7, 2 + 330 * share, 14, BLUE)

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

    def action(self, controls: Controls) -> int:
        if "left" in controls.held:
            return 0
        return self._actions - 1 if "right" in controls.held else (self._actions - 1) // 2

    def tiles(self, game: GymGame, view: View) -> list[tuple[str, str]]:
        return [("reward", figure(game.returns[view.focus, view.course]))]
