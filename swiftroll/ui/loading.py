"""Work is done off the main thread, so that the window answers even while a game compiles."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from time import perf_counter

import pygame

from swiftroll.ui.activities.views import Banner
from swiftroll.ui.controls.keys import names_of
from swiftroll.ui.drawing.gui import TEXT, Gui
from swiftroll.ui.drawing.layout import Box, scale_for
from swiftroll.ui.drawing.theme import theme

FRAME = 1 / 20
"""Seldom, because drawing takes its time from the compiler."""


class LoadingScreen:
    def __init__(self, window: pygame.Window, give_up: Callable[[], object] = lambda: None) -> None:
        """`give_up` is called if the person quits while work is still going on."""
        self._window = window
        self._give_up = give_up
        self._thread = ThreadPoolExecutor(1, "swiftroll-work")
        self._events: list[pygame.Event] = []

    def take_events(self) -> list[pygame.Event]:
        """All since the last call, with those that came while work was going on."""
        events, self._events = self._events + pygame.event.get(), []
        return events

    def run(
        self,
        work: Callable[[], object],
        banner: Callable[[], Banner | None],
        patience: float,
        behind: pygame.Surface | None = None,
    ) -> None:
        """Do `work`, and raise what it raises. After `patience` seconds, show `banner`."""
        job, started = self._thread.submit(work), perf_counter()
        while wait([job], FRAME).not_done:
            events = pygame.event.get()
            self._events += events
            if any(map(_quits, events)):
                self._events = [pygame.Event(pygame.QUIT)]
                self._window.hide()
                self._give_up()
                break
            if (shown := banner()) and perf_counter() - started > patience:
                self._draw(shown, perf_counter() - started, behind)
        job.result()

    def _draw(self, banner: Banner, seconds: float, behind: pygame.Surface | None) -> None:
        if not behind:
            self._window.show()
        surface = self._window.get_surface()
        gui = Gui(surface, scale_for(surface.size, large_text=False), None)
        screen = Box(0, 0, surface.width / gui.scale, surface.height / gui.scale)
        x, y = screen.centre
        surface.fill(theme.page)
        if behind:
            surface.blit(behind, (0, 0))
            surface.fill((110, 110, 110), special_flags=pygame.BLEND_RGB_MULT)
        else:
            gui.text("swiftroll", 14, 26, 19, theme.ink, bold=True)
        headline = gui.shorten(banner.headline, 24, screen.width - 120, bold=True)
        width = max(420, gui.width_of(headline, 24, bold=True) + 64)
        gui.card(Box(x - width / 2, y - 110, width, 210))
        for place, colour in enumerate(
            (theme.blue, theme.green, theme.yellow, theme.orange, theme.purple)
        ):
            height = abs(math.sin(3.5 * seconds - 0.45 * place))
            gui.circle(x + 34 * (place - 2), y - 34 - 40 * height, 10, colour)
        gui.rect(x - 92, y - 24, 184, 6, theme.hover, radius=3)
        gui.text(headline, x, y + 22, 24, theme.ink, align="center", bold=True)
        gui.text(" ".join(banner.lines), x, y + 60, TEXT, theme.muted, align="center")
        self._window.flip()


def _quits(event: pygame.Event) -> bool:
    typed = names_of(event) if event.type == pygame.KEYDOWN else ()
    return event.type in (pygame.QUIT, pygame.WINDOWCLOSE) or "q" in typed or "ctrl+q" in typed
