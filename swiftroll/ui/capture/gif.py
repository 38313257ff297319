"""Animated GIFs, small enough for slides."""

import heapq
import io
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pygame
from PIL import Image

from swiftroll.engine.runs.champion import Champion
from swiftroll.store import files
from swiftroll.ui.activities.base import new_scene
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.watching import playback_of
from swiftroll.ui.canvas import draw_scene, surface_for

FRAMES_A_SECOND = 20
MAX_SECONDS = 15
MAX_WIDTH = 960
STAGE_SIDE = 720
EXACT_COLOURS = 48


class Gif:
    """Frames are shrunk and packed on another thread, so that recording costs the window little."""

    def __init__(self, path: Path, size: tuple[int, int]) -> None:
        self.path = path
        shrink = min(1, MAX_WIDTH / size[0])
        self._size = round(size[0] * shrink), round(size[1] * shrink)
        self._thread = ThreadPoolExecutor(1)
        self._frames: list[Future[bytes]] = []
        self._times: list[float] = []

    @property
    def seconds(self) -> float:
        return self._times[-1] if self._times else 0

    def due(self, time: float) -> bool:
        """Whether a frame is wanted, `time` seconds in. None is while the packing lags."""
        lagging = len(self._frames) > 8 and not self._frames[-8].done()
        slot = int(time * FRAMES_A_SECOND + 1e-6)
        return not self._times or (slot > round(self.seconds * FRAMES_A_SECOND) and not lagging)

    def add(self, surface: pygame.Surface, time: float) -> None:
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        self._frames.append(self._thread.submit(self._pack, image))
        self._times.append(int(time * FRAMES_A_SECOND + 1e-6) / FRAMES_A_SECOND)

    def wait(self) -> None:
        self._frames[-1].result()

    def save(self) -> Future[None]:
        done = self._thread.submit(self._write)
        self._thread.shutdown(wait=False)
        return done

    def _pack(self, image: Image.Image) -> bytes:
        return zlib.compress(image.resize(self._size, Image.Resampling.HAMMING).tobytes(), 1)

    def _unpack(self, frame: Future[bytes]) -> Image.Image:
        return Image.frombytes("RGB", self._size, zlib.decompress(frame.result()))

    def _write(self) -> None:
        # One palette for the whole clip: nothing flickers, and still parts are stored once.
        samples = self._frames[:: max(1, len(self._frames) // 6)]
        sheet = Image.new("RGB", (self._size[0], self._size[1] * len(samples)))
        for index, frame in enumerate(samples):
            sheet.paste(self._unpack(frame), (0, index * self._size[1]))
        palette = _palette_for(sheet)
        images = (
            self._unpack(frame).quantize(palette=palette, dither=Image.Dither.NONE)
            for frame in self._frames
        )
        ends = [*self._times[1:], self.seconds + 1 / FRAMES_A_SECOND]
        durations = [round(1000 * (end - at)) for at, end in zip(self._times, ends, strict=True)]
        content = io.BytesIO()
        next(images).save(
            content, "GIF", save_all=True, append_images=images, duration=durations, loop=0
        )
        files.write(self.path, content.getvalue())


def _palette_for(sheet: Image.Image) -> Image.Image:
    """The commonest colours as they are, or large flat areas would take on a tint."""
    counts: list[Any] = sheet.getcolors(sheet.width * sheet.height) or []
    exact = [level for _, colour in heapq.nlargest(EXACT_COLOURS, counts) for level in colour]
    palette = sheet.quantize(255 - EXACT_COLOURS, Image.Quantize.MAXCOVERAGE)
    palette.putpalette(exact + (palette.getpalette() or []))
    return palette


def record_champion(champion: Champion, course: int, path: Path) -> Playback:
    """Film the start of a champion's play, with no window, then let it finish."""
    playback, scene = playback_of(champion, course), new_scene(champion.setup)
    episode, surface = playback.episode, surface_for(scene, STAGE_SIDE)
    gif = Gif(path, surface.size)
    while episode.living and (time := episode.frame / episode.game.tick_rate) < MAX_SECONDS:
        if gif.due(time):
            draw_scene(surface, scene, episode.game, playback.crowd())
            gif.add(surface, time)
            gif.wait()
        episode.step()
    saving = gif.save()
    episode.finish()
    saving.result()
    return playback
