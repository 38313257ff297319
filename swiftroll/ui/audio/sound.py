"""Plays effects and music. With no audio device it stays silent, and all else works the same."""

import io
import math
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import monotonic

import pygame

from swiftroll.config.home import expand_home
from swiftroll.engine.scene import Cue
from swiftroll.errors import UserError
from swiftroll.ui.audio import synth

MIN_GAP = 0.12
"""Seconds between two plays of one cue, so that a fast game does not buzz."""
VOICES = 4
FILE_VOLUME = 0.4
SIGNATURES = (b"OggS", b"RIFF", b"fLaC", b"ID3", b"\xff")


class Sound:
    """There is no music until `set_music` asks for some."""

    def __init__(self) -> None:
        self.audible = _open_device()
        self._muted = False
        self._volume = 1.0
        self._effects: dict[Cue, pygame.mixer.Sound] = {}
        self._played_at: dict[Cue, float] = {}
        self._music: str | None = None
        self._loop: bytes | None = None
        self._composer: threading.Thread | None = None
        self._lock = threading.RLock()

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        with self._lock:
            self._muted = muted
            if self.audible:
                pygame.mixer.stop()
                self._set_volume()

    def toggle(self) -> None:
        self.muted = not self.muted

    def play(self, cue: Cue) -> None:
        now = monotonic()
        if self._muted or not self.audible or now - self._played_at.get(cue, -math.inf) < MIN_GAP:
            return
        self._played_at[cue] = now
        if cue not in self._effects:
            self._effects[cue] = pygame.mixer.Sound(file=synth.as_wav(synth.effect(cue)))
        # With every voice busy an effect is dropped, unless it tells how the round ended.
        if voice := pygame.mixer.find_channel(cue in ("won", "lost")):
            voice.play(self._effects[cue])

    def set_music(self, path: str) -> None:
        """Loop this file, or the project's own music for "". A bad file changes nothing."""
        with self._lock:
            if path == self._music:
                return
            if path:
                self._play_file(expand_home(path))
            self._music = path
            if path or not self.audible:
                return
            if self._loop:
                self._start(io.BytesIO(self._loop))
            elif not self._composer:
                # Composing takes longer than a frame.
                self._composer = threading.Thread(target=self._compose, daemon=True)
                self._composer.start()

    def close(self) -> None:
        with self._lock:
            was_audible, self.audible = self.audible, False
        if self._composer:
            self._composer.join()
        self._effects.clear()
        if was_audible:
            pygame.mixer.quit()

    def _compose(self) -> None:
        loop = synth.as_wav(synth.music())
        with self._lock:
            self._loop = loop.getvalue()
            if self.audible and self._music == "" and pygame.mixer.get_init():
                self._start(loop)

    def _play_file(self, path: Path) -> None:
        try:
            if not path.is_file():
                raise UserError(f"There is no music file at {path}.")
            with path.open("rb") as file:
                # With no device there is no decoder to ask, so the first bytes must do.
                if not file.read(4).startswith(SIGNATURES):
                    raise pygame.error("it is not an OGG, MP3 or WAV file")
            if self.audible:
                self._start(path)
        except (OSError, pygame.error) as error:
            raise UserError(f"The music file {path} cannot be played: {error}.") from None

    def _start(self, source: Path | io.BytesIO) -> None:
        pygame.mixer.music.load(source)
        self._volume = FILE_VOLUME if isinstance(source, Path) else 1
        self._set_volume()
        pygame.mixer.music.play(loops=-1, fade_ms=1500)

    def _set_volume(self) -> None:
        pygame.mixer.music.set_volume(0 if self._muted else self._volume)


def _open_device() -> bool:
    try:
        with _quiet_stderr():
            pygame.mixer.init(buffer=1024)
        pygame.mixer.set_num_channels(VOICES)
    except pygame.error, NotImplementedError:
        return False
    return True


@contextmanager
def _quiet_stderr() -> Iterator[None]:
    """Audio drivers that find no device complain at length, straight to the terminal."""
    with ExitStack() as stack:
        with suppress(OSError):
            saved = os.dup(2)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, 2)
            os.dup2(stack.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield
