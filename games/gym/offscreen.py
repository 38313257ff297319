"""Many tasks are pygame games that take the screen, the events and the clock for their own.

Inside a `Shield`, such calls get stand-ins. Everywhere else pygame works as it always does.
"""

import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce, wraps
from pathlib import Path
from typing import Any, ClassVar

SILENCED = (
    *("quit", "display.quit", "font.quit", "mixer.quit", "time.set_timer"),
    *("display.flip", "display.update", "display.set_caption", "display.set_icon"),
    *("event.pump", "event.clear", "event.post", "event.peek"),
    *("event.set_allowed", "event.set_blocked", "event.set_grab", "key.set_repeat"),
    *("mouse.set_visible", "mixer.music.load", "mixer.music.play", "mixer.music.stop"),
)


class _Thread(threading.local):
    """The window goes on reading its events while another thread is inside a task."""

    in_task = False


this_thread = _Thread()
stray_window = threading.Event()
"""A task has opened a window before there were any stand-ins, and it is yet to be hidden."""


@cache
def install() -> dict[int, Any]:
    """Put the switches into pygame. Returns each by the id of what it replaced."""
    import pygame

    real_set_mode, real_get_surface = pygame.display.set_mode, pygame.display.get_surface
    screen: Any = None

    def set_mode(size: Any = (0, 0), *more: Any, **named: Any) -> Any:
        """As in pygame there is one screen, so each environment finds it by `get_surface`."""
        nonlocal screen
        size = tuple(size) if all(size) else (640, 480)
        if not screen or screen.size != size:
            screen = pygame.Surface(size)
        try:
            screen.convert()
        except pygame.error:  # Images cannot be converted before some window exists.
            if _may_touch_windows():
                real_set_mode((1, 1), pygame.HIDDEN)
        return screen

    stand_ins: dict[str, Callable[..., Any]] = dict.fromkeys(SILENCED, lambda *_, **__: None) | {
        "display.set_mode": set_mode,
        "display.get_surface": lambda: screen or real_get_surface(),
        "event.get": lambda *_, **__: [],
        "event.poll": lambda: pygame.event.Event(pygame.NOEVENT),
        "event.wait": lambda *_, **__: pygame.event.Event(pygame.NOEVENT),
        "time.wait": int,
        "time.delay": int,
    }
    Clock.real = pygame.time.Clock
    switches: dict[int, Any] = {id(Clock.real): Clock}
    vars(pygame.time)["Clock"] = vars(pygame)["Clock"] = Clock
    for path, stand_in in stand_ins.items():
        *modules, name = path.split(".")
        owner = reduce(getattr, modules, pygame)
        real = getattr(owner, name)
        switches[id(real)] = _switch(real, stand_in)
        setattr(owner, name, switches[id(real)])
    return switches


def _switch(real: Callable[..., Any], stand_in: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(real)
    def call(*arguments: Any, **named: Any) -> Any:
        return (stand_in if this_thread.in_task else real)(*arguments, **named)

    return call


class Clock:
    """pygame's own, except that in a task it never waits."""

    real: ClassVar[Any] = None

    def __init__(self) -> None:
        self._clock = Clock.real()

    def tick(self, framerate: float = 0) -> int:
        # A task is told that exactly one frame has passed, so that its plays repeat.
        frame = round(1000 / (framerate or 60))
        return frame if this_thread.in_task else int(self._clock.tick(framerate))

    def tick_busy_loop(self, framerate: float = 0) -> int:
        tick = self.tick if this_thread.in_task else self._clock.tick_busy_loop
        return int(tick(framerate))

    def __getattr__(self, name: str) -> Any:
        return partial(getattr(Clock.real, name), self._clock)


def adopt(classes: Sequence[type]) -> None:
    """Catch up with what these classes, their modules and those beside them took on import."""
    if not (pygame := sys.modules.get("pygame")):
        return
    switches, screen = install(), pygame.display.get_surface.__wrapped__()
    homes = {kind.__module__ for kind in classes}
    folders = {_folder(sys.modules.get(name)) for name in homes} - {None}
    modules = [
        module
        for name, module in list(sys.modules.items())
        if name in homes or (folders and _folder(module) in folders)
    ]
    for owner in (*classes, *modules):
        for key, value in list(vars(owner).items()):
            if id(value) in switches:
                setattr(owner, key, switches[id(value)])
            elif type(value) is Clock.real:
                setattr(owner, key, Clock())
            elif screen and value is screen:
                stray_window.set()


def get_ready() -> None:
    """Before each call into a task, once pygame is imported."""
    install()
    if stray_window.is_set() and _may_touch_windows():
        stray_window.clear()
        pygame: Any = sys.modules["pygame"]
        if screen := pygame.display.get_surface.__wrapped__():
            pygame.display.set_mode.__wrapped__(screen.get_size(), pygame.HIDDEN)


def _may_touch_windows() -> bool:
    return threading.current_thread() is threading.main_thread()


def _folder(module: object) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file).parent if isinstance(file, str) else None
