"""The project's own effects and music, made from sine waves."""

import io
import wave
from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.scene import Cue

RATE = 22_050
BEAT = 0.4
"""Seconds."""


class Note(NamedTuple):
    pitch: float
    """In semitones, where 69 is the A of 440 Hz."""
    length: float
    volume: float
    start: float = 0
    glide: float = 0
    """Semitones that it rises by, over its length."""
    attack: float = 0.005


def _run_of(*pitches: int, gap: float, volume: float) -> list[Note]:
    return [Note(pitch, 4 * gap, volume, step * gap) for step, pitch in enumerate(pitches)]


EFFECTS: dict[Cue, list[Note]] = {
    "jump": [Note(67, 0.14, 0.14, glide=9)],
    "land": [Note(55, 0.09, 0.16, glide=-5)],
    "point": _run_of(79, 84, gap=0.06, volume=0.11),
    "shot": [Note(76, 0.13, 0.15, glide=-22)],
    "hit": [Note(48, 0.18, 0.18, glide=-8), Note(60, 0.06, 0.05, glide=-12)],
    "miss": [Note(88, 0.12, 0.025, glide=-5, attack=0.03)],
    "skid": [Note(pitch, 0.22, 0.012, glide=-2, attack=0.03) for pitch in (86, 86.7, 91.3)],
    "crash": [Note(pitch, 0.14, 0.04, glide=-10) for pitch in (43, 49.5, 56)],
    "out": [Note(62, 0.35, 0.14, glide=-14)],
    "won": _run_of(72, 76, 79, 84, gap=0.13, volume=0.13),
    "lost": _run_of(64, 60, 57, 52, gap=0.18, volume=0.14),
}

# Each bar is a bass note, and a chord that is plucked in the order of one of the figures.
BARS = (
    (45, (60, 64, 67, 71)),
    (41, (60, 64, 65, 69)),
    (48, (60, 64, 67, 74)),
    (43, (59, 62, 67, 69)),
    (50, (60, 65, 69, 72)),
    (45, (60, 64, 69, 71)),
    (41, (57, 64, 67, 72)),
    (43, (59, 62, 64, 67)),
)
FIGURES = ((0, 2, 1, 3, None, 2, None, 1), (0, 1, 3, None, 2, None, None, None))


def effect(cue: Cue) -> Floats:
    notes = EFFECTS[cue]
    return mix(notes, max(note.start + note.length for note in notes) + 0.01)


def music() -> Floats:
    notes = []
    for bar, (bass, chord) in enumerate(BARS):
        start = 8 * BEAT * bar
        notes += [Note(pitch, 11 * BEAT, 0.035, start, attack=0.5) for pitch in (bass, bass + 7)]
        for beat, place in enumerate(FIGURES[bar % 2]):
            if place is not None:
                notes.append(Note(chord[place], 4 * BEAT, 0.03, start + beat * BEAT, attack=0.02))
    return mix(notes, 8 * BEAT * len(BARS))


def mix(notes: list[Note], seconds: float) -> Floats:
    """What rings past the end is heard at the start, so that a loop has no seam."""
    samples = np.zeros(round(seconds * RATE), np.float32)
    for note in notes:
        sound, first = tone(note), round(note.start * RATE)
        fits = min(len(sound), len(samples) - first)
        samples[first : first + fits] += sound[:fits]
        samples[: len(sound) - fits] += sound[fits:]
    return samples


def tone(note: Note) -> Floats:
    progress = np.linspace(0, 1, round(note.length * RATE), dtype=np.float32)
    hertz = 440 * 2 ** ((note.pitch - 69 + note.glide * progress) / 12)
    phase = (np.cumsum(hertz, dtype=float) * (2 * np.pi / RATE)).astype(np.float32)
    # It rises from silence and returns to it, or it would click.
    loudness = np.minimum(progress * (note.length / note.attack), 1) * (1 - progress) ** 2
    samples: Floats = note.volume * loudness * (np.sin(phase) + 0.2 * np.sin(2 * phase))
    return samples


def as_wav(samples: Floats) -> io.BytesIO:
    """As a file, which the mixer converts to whatever the device wants."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, len(samples), "NONE", ""))
        writer.writeframes((samples * 32_767).astype(np.int16).tobytes())
    file.seek(0)
    return file
