"""Screenshots and recordings of the window."""

import io
import itertools
import time
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from swiftroll.store import files
from swiftroll.ui.activities.messages import Messages

if TYPE_CHECKING:
    from swiftroll.ui.capture.gif import Gif


def _free_name(suffix: str) -> Path:
    stem = time.strftime("swiftroll-%Y%m%d-%H%M%S")
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}{suffix}") for n in itertools.count(1))
    return next(path for path in names if not path.exists())


class Camera:
    def __init__(self, messages: Messages) -> None:
        self.gif: Gif | None = None
        self._messages = messages
        self._started = 0.0
        self._saving: tuple[Path, Future[None]] | None = None

    def screenshot(self, page: pygame.Surface) -> None:
        path, content = _free_name(".png"), io.BytesIO()
        pygame.image.save(page, content, "png")
        files.write(path, content.getvalue())
        self._messages.say(f"Saved {path.resolve()}")

    def toggle_recording(self, page: pygame.Surface) -> None:
        from swiftroll.ui.capture.gif import Gif

        if self.gif:
            self._stop(self.gif)
        elif not self._saving:
            self.gif, self._started = Gif(_free_name(".gif"), page.size), time.monotonic()
            self.gif.add(page, 0)

    def film(self, page: pygame.Surface) -> None:
        """Call once a frame."""
        if self.gif:
            from swiftroll.ui.capture.gif import MAX_SECONDS

            elapsed = time.monotonic() - self._started
            if elapsed >= MAX_SECONDS:
                self._stop(self.gif)
            elif self.gif.due(elapsed):
                self.gif.add(page, elapsed)
        if self._saving and self._saving[1].done():
            self.finish()

    def finish(self) -> None:
        """Wait for any recording to reach the disk."""
        if self.gif:
            self._stop(self.gif)
        if self._saving:
            (path, saving), self._saving = self._saving, None
            saving.result()
            self._messages.say(f"Saved {path.resolve()}")

    def _stop(self, gif: Gif) -> None:
        self.gif, self._saving = None, (gif.path, gif.save())
        self._messages.say(f"Writing {gif.path}…")
