"""What covers the page until it is answered: a menu, a line to type, or the list of keys."""

from collections.abc import Sequence

import pygame

from swiftroll.ui.controls.keys import Shortcut
from swiftroll.ui.drawing.gui import Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.panels.menu import Item, Menu
from swiftroll.ui.panels.overlays import draw_keys
from swiftroll.ui.panels.prompt import Prompt


class Popups:
    """One at a time."""

    def __init__(self) -> None:
        self.menu: Menu | None = None
        self.prompt: Prompt | None = None
        self.showing_keys = False
        self.hotspots: list[Hotspot] = []

    @property
    def is_open(self) -> bool:
        return bool(self.menu or self.prompt or self.showing_keys)

    def open(self, what: Menu | Prompt) -> None:
        self.close()
        self.menu, self.prompt = (what, None) if isinstance(what, Menu) else (None, what)

    def close(self) -> None:
        self.menu, self.prompt, self.showing_keys, self.hotspots = None, None, False, []

    def toggle_keys(self) -> None:
        was_showing = self.showing_keys
        self.close()
        self.showing_keys = not was_showing

    def draw(self, gui: Gui, screen: Box, keys: Sequence[Shortcut], hint: str) -> None:
        if self.is_open:
            gui.hotspots.append(Hotspot("outside", screen, click=self.close))
        if self.showing_keys:
            draw_keys(gui, screen, keys, hint, self.close)
        if self.menu:
            self.menu.draw(gui, screen, self._choose)
        if self.prompt:
            self.prompt.draw(gui, screen)
        self.hotspots = gui.hotspots

    def _choose(self, item: Item) -> None:
        self.close()
        item.choose()

    def press_in_menu(self, name: str) -> bool:
        """False if there is no menu, or it has no use for this key."""
        if not (menu := self.menu):
            return False
        item = menu.items[menu.selected]
        if name in ("up", "down"):
            menu.move(1 if name == "down" else -1)
        elif name in ("return", "enter"):
            self._choose(item)
        elif name == "right" and item.side:
            self._choose(Item(*item.side))
        else:
            return False
        return True

    def press_in_prompt(self, prompt: Prompt, key: int) -> None:
        if key == pygame.K_BACKSPACE:
            prompt.rub_out()
        elif key in (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_END):
            prompt.deselect()
        elif key == pygame.K_ESCAPE:
            self.close()
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            prompt.submit(prompt.text)  # If that is refused, the text stays, to be mended.
            self.close()
