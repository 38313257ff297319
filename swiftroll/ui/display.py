"""Getting a real window, or saying why there is none."""

import os
from typing import TYPE_CHECKING

from swiftroll.errors import UserError

if TYPE_CHECKING:
    import pygame

DEFAULT_SIZE = (1280, 800)
MINIMUM_SIZE = (1024, 640)


def require_pygame() -> None:
    # Or a taskbar would name the window after the script.
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "swiftroll")
    try:
        import pygame

        working = getattr(pygame, "IS_CE", False)
    except ImportError, AttributeError:
        working = False
    if not working:
        raise UserError(
            "swiftroll needs pygame-ce, and plain pygame has overwritten or removed it. To mend it:"
            "\n  python -m pip uninstall -y pygame pygame-ce\n  python -m pip install pygame-ce"
        )


def require_display() -> None:
    require_pygame()
    import pygame

    # Without this, Windows stretches a low-resolution picture over a HiDPI screen.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        pygame.display.init()
        # SDL falls back on an invisible display. That counts only if it was asked for.
        invisible = pygame.display.get_driver() in ("offscreen", "dummy")
        found = not invisible or bool(os.environ.get("SDL_VIDEODRIVER"))
    except pygame.error:
        found = False
    if not found:
        raise UserError(
            "There is no display to open a window on. `swiftroll train` learns without one, and "
            "`swiftroll watch --record FILE.gif` shows the result."
        )
    if pygame.display.get_driver() == "x11":
        # Everything is drawn in software. Going through OpenGL only adds a copy and its drivers.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def open_window() -> pygame.Window:
    """It stays hidden until there is something to show."""
    import pygame

    desktop = pygame.display.get_desktop_sizes()[0]
    zoom = max(1, desktop[1] / 1200)
    size = [
        max(least, round(min(wanted * zoom, room if room == wanted else room * 0.9)))
        for wanted, least, room in zip(DEFAULT_SIZE, MINIMUM_SIZE, desktop, strict=True)
    ]
    window = pygame.Window("swiftroll", size, resizable=True, allow_high_dpi=True, hidden=True)
    window.minimum_size = MINIMUM_SIZE
    return window
