"""Parts and memory in the window: a person steers, and nothing disturbs what a player remembers."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_games import Dock

from swiftroll import Controls, UserError
from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.steering import steer

SPACE = ActionSpace.of(Dock.actions)
KEYS = st.frozensets(st.sampled_from(["left", "right", "up", "down", "space"]))


@pytest.fixture
def dock():
    Path("dock.py").write_text("import sample_games\n\nclass Dock(sample_games.Dock): pass\n")
    return "dock.py"


@given(KEYS, st.tuples(st.floats(-50, 700), st.floats(-50, 500)), st.booleans())
def test_keys_and_the_mouse_always_make_an_action(keys, pointer, held):
    assert SPACE.holds(steer(SPACE, Controls(keys, pointer=pointer, pointer_held=held), (600, 400)))


def test_the_held_mouse_steers_smoothly_and_a_games_own_keys_are_kept_in_range():
    assert steer(SPACE, Controls(pointer=(450, 300), pointer_held=True), (600, 400)) == [
        0.5,
        0.5,
        0,
    ]
    assert SPACE.nearest((-3, 1, 1)).tolist() == [-1, 1, 1]
    with pytest.raises(UserError, match="must return 3 numbers"):
        SPACE.nearest(1)


def test_a_person_steers_each_part(window, dock):
    ui = window(dock)
    ui.key("m")
    assert "Left and right: steer. Down and up: throttle" in ui.bench.activity.banner().lines[0]
    ui.playback.age = 3
    for key in ("left", "up", "space"):
        ui.key(key, hold=True)
    ui.frames(2)
    assert ui.playback.episode.actions[:, ui.playback.human, 0].tolist() == [-1, 2, 1]


@pytest.mark.parametrize("trainer", ["ga", "neat"])
def test_memory_survives_scrubbing_and_a_takeover(window, dock, trainer):
    ui = window(dock, trainer=trainer, network__recurrent=True, neat__add_loop=1)
    ui.train(2)
    ui.bench.toggle_pause()
    ui.bench.skip()
    ui.until(lambda: not ui.bench.activity.hurrying)
    episode = ui.playback.episode
    control, memories = Episode(episode.setup, ui.playback.population, episode.seeds), []
    for _ in range(9):
        memories.append(control.memory)
        control.step()
    while episode.frame < 8:
        ui.bench.step(1)
    ui.bench.scrub_to(4)
    ui.frames()
    assert memories[4].any() and np.array_equal(ui.playback.visible.memory, memories[4])

    ui.bench.take_over()
    for _ in range(3):
        ui.bench.step(1)
    others = np.arange(len(episode.players)) != ui.playback.human
    assert np.array_equal(ui.playback.episode.memory[:, others], memories[7][:, others])
    ui.bench.scrub_to(6)
    assert np.array_equal(ui.playback.visible.memory[:, others], memories[6][:, others])
    assert np.array_equal(episode.memory, memories[8])


@pytest.mark.parametrize("trainer", ["ga", "qlearning"])
def test_the_brain_shows_each_part_with_no_text_on_other_text(window, dock, trainer):
    ui = window(dock, (1024, 640), trainer=trainer, network__recurrent=True)
    ui.frames(3)
    if trainer == "ga":
        assert {"steer", "throttle", "horn: quiet", "horn: sound", "loops are its memory"} <= set(
            ui.text
        )
    else:
        assert any(re.fullmatch(r"[-+.\d]+, \+[.\d]+, (quiet|sound)", text) for text in ui.text)
    for drawn in ui.app.page.drawn.values():
        for (one, box), (other, other_box) in itertools.combinations(drawn.gui.written, 2):
            assert not box.colliderect(other_box), (one, other)
