"""What `render` draws. pygame is only imported once there is something to see."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from swiftroll import registry
from swiftroll.engine.game import Game
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.scene import View

Picture = NDArray[np.uint8]
PICTURE_SIDE = 600


def picture_of(setup: GameSetup, game: Game, course: int) -> Picture:
    from swiftroll.ui.canvas import render

    return render(registry.scene(setup.name)(game), game, View.plain(game, course), PICTURE_SIDE)


class Window:
    """Shows pictures at the game's own pace."""

    def __init__(self, setup: GameSetup) -> None:
        self._setup = setup
        self._clock: Any = None

    def show(self, picture: Picture) -> None:
        import pygame

        surface = pygame.display.get_surface()
        if self._clock is None or surface is None:
            pygame.display.init()
            pygame.display.set_caption(self._setup.title)
            surface = pygame.display.set_mode(picture.shape[1::-1])
            self._clock = pygame.time.Clock()
        surface.blit(pygame.surfarray.make_surface(picture.swapaxes(0, 1)), (0, 0))
        pygame.event.pump()
        pygame.display.flip()
        self._clock.tick(self._setup.sample.tick_rate)

    def close(self) -> None:
        if self._clock is not None:
            import pygame

            pygame.display.quit()
            self._clock = None
