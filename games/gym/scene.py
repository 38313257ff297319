"""Shows the focused player as its task renders it, or else its inputs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.figures import figure
from swiftroll.engine.scene import MUTED, Canvas, InputsScene, View
from swiftroll.errors import GameError

from .game import GymGame


class GymScene(InputsScene):
    def __init__(self, game: GymGame) -> None:
        super().__init__(game)
        self._draws = game.task.pool.recipe.maker.draws
        self._picture: NDArray[np.uint8] | None = None
        self._failure = ""

    def draw(self, canvas: Canvas, game: Any, view: View) -> None:
        if self._draws:
            self._render(game, view)
        if self._picture is not None:
            canvas.picture(self._picture)
            return
        super().draw(canvas, game, view)
        if self._failure:
            width, height = self.size
            canvas.text(self._failure[:100], width / 2, height - 16, 11, MUTED)

    def _render(self, game: GymGame, view: View) -> None:
        """A task that cannot draw can still be learned."""
        try:
            if (pixels := game.render(view.focus, view.course)) is not None:
                self._picture = _as_picture(pixels)
        except GameError as error:
            self._draws, self._picture, self._failure = False, None, str(error)

    def tiles(self, game: Any, view: View) -> list[tuple[str, str]]:
        return [("reward", figure(game.returns[view.focus, view.course]))]


def _as_picture(rendered: Any) -> NDArray[np.uint8]:
    """Grey pictures, and those with an alpha channel or with colours from 0 to 1, will do."""
    pixels = np.asarray(rendered)
    if pixels.ndim not in (2, 3) or pixels.dtype.kind not in "buif" or not pixels.size:
        raise GameError("render must return an array of shape (height, width, 3).")
    if pixels.dtype.kind in "bf" and pixels.max() <= 1:
        pixels = pixels * 255
    pixels = np.atleast_3d(pixels.astype(np.uint8))
    return pixels[:, :, :3] if pixels.shape[2] >= 3 else pixels[:, :, [0, 0, 0]]
