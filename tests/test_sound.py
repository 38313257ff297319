"""Sound, with a device and without."""

from pathlib import Path
from typing import get_args

import numpy as np
import pygame
import pytest

from swiftroll.engine.scene import Cue
from swiftroll.errors import UserError
from swiftroll.ui.audio import synth
from swiftroll.ui.audio.sound import Sound


@pytest.fixture(params=["dummy", "no-such-driver"])
def sound(request, monkeypatch):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", request.param)
    sound = Sound()
    assert sound.audible == (request.param == "dummy")
    yield sound
    sound.close()


def test_every_sound_is_audible_unclipped_and_its_own():
    waves = [*map(synth.effect, get_args(Cue)), synth.music()]
    assert all(0.01 < np.abs(wave).max() <= 1 for wave in waves)
    assert len({wave.tobytes() for wave in waves}) == len(waves)


def test_muting_silences_effects(sound):
    sound.play("won")
    assert not sound.audible or pygame.mixer.get_busy()
    sound.toggle()
    sound.play("lost")
    assert sound.muted
    assert not (sound.audible and pygame.mixer.get_busy())


def test_a_music_file_plays_and_a_bad_one_is_explained(sound):
    Path("tune é.wav").write_bytes(synth.as_wav(synth.effect("won")).getvalue())
    Path("notes.ogg").write_text("not music")
    sound.set_music("tune é.wav")
    for name, words in (("notes.ogg", "cannot be played"), ("gone.ogg", "no music file")):
        with pytest.raises(UserError, match=words):
            sound.set_music(name)
    assert not sound.audible or pygame.mixer.music.get_busy()
