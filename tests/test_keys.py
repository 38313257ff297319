"""Keys on other layouts, with modifiers, and held down."""

import pygame
import pytest
from pygame import KMOD_CAPS, KMOD_LALT, KMOD_LCTRL, KMOD_LGUI, KMOD_LSHIFT, KMOD_MODE, KMOD_RALT
from window_driver import SCANCODES

from swiftroll.ui.activities.training import Past
from swiftroll.ui.controls.keys import names_of

ALT_GR = [KMOD_RALT, KMOD_MODE, KMOD_LCTRL | KMOD_RALT, KMOD_LCTRL | KMOD_LALT, KMOD_LALT]
"""As X11 reports it, as Windows does, and macOS' Option."""


def press(place, key, typed, mod=0, kind=pygame.KEYDOWN):
    """`place` is what a US keyboard has there, and `key` is what this layout has."""
    return pygame.Event(kind, scancode=SCANCODES[place], key=ord(key), unicode=typed, mod=mod)


def send(ui, *events):
    for event in events:
        pygame.event.post(event)
    ui.frames()


@pytest.mark.parametrize("mod", ALT_GR)
def test_the_sign_typed_with_alt_gr_decides(window, mod):
    ui = window()
    ui.train(2)
    send(ui, press("q", "q", "@", mod), press("5", "5", "[", mod))
    assert (ui.app.running, ui.bench.speed_control.speed) == (True, "1×")
    assert isinstance(ui.bench.base, Past)


@pytest.mark.parametrize(
    ("event", "names"),
    [
        (press("r", "r", "r", KMOD_LALT), []),
        (press("r", "r", "®", KMOD_LALT), []),
        (press("1", "1", "1", KMOD_LALT), []),
        (press("s", "s", "ś", KMOD_LCTRL | KMOD_RALT), []),
        (press("r", "к", "к", KMOD_LALT), []),
        (press("r", "r", "r", KMOD_LGUI), ["ctrl+r"]),
        (press("r", "r", "R", KMOD_CAPS), ["r"]),
        (press("r", "r", "r", KMOD_CAPS | KMOD_LSHIFT), ["shift+r"]),
        # French and German: letters are where they are printed.
        (press("q", "a", "a"), ["a"]),
        (press("5", "5", "("), ["(", "5"]),
        (press(",", ";", ".", KMOD_LSHIFT), ["."]),
        (press("[", "ü", "ü"), [""]),
        # Russian under X11 and under Windows, Greek, and a Thai vowel.
        (press("r", "к", "к"), ["r"]),
        (press("r", "r", "к"), ["r"]),
        (press("l", "д", "Д", KMOD_LSHIFT), ["shift+l"]),
        (press("s", "ы", "ы", KMOD_LCTRL), ["ctrl+s"]),
        (press("]", "ъ", "ъ"), ["]"]),
        (press("p", "π", "π"), ["p"]),
        (press("b", "\u0e34", "\u0e34"), ["b"]),
    ],
)
def test_what_a_press_is_called(event, names):
    pygame.display.init()
    assert names_of(event) == names


def test_alt_or_cmd_with_a_letter_leaves_the_run_alone(window):
    ui = window()
    run = ui.run
    send(ui, press("r", "r", "r", KMOD_LALT), press("r", "r", "r", KMOD_LGUI))
    assert ui.run is run
    send(ui, press("r", "к", "к"))
    assert ui.run is not run


def test_game_keys_work_by_position_and_are_let_go_after_a_change_of_layout(window):
    ui = window()
    player_input = ui.bench.context.player_input
    send(ui, press("m", "ь", "ь"), press("a", "ф", "ф"), press("d", "в", "в", KMOD_LALT))
    assert player_input.take().held == {"left"}
    send(ui, press("a", "a", "a", kind=pygame.KEYUP))
    assert not player_input.take().held


def hold(ui, name):
    ui.key(name, hold=True)
    ui.frames(16, seconds=0.05)
    ui.post_key(pygame.KEYUP, name)
    ui.frames(3, seconds=0.05)


def test_step_and_scrub_keys_repeat_until_they_are_let_go(window):
    ui = window()
    ui.key("p")
    start = ui.playback.episode.frame
    ui.key(".")
    ui.frames(10, seconds=0.05)
    assert ui.playback.episode.frame == start + 1
    hold(ui, ".")
    assert ui.playback.episode.frame == start + 12
    hold(ui, ",")
    assert ui.playback.visible.frame == start + 1


def test_a_slider_repeats_but_a_choice_or_a_switch_does_not(window):
    ui = window()
    hold(ui, "p")
    assert ui.bench.speed_control.paused
    ui.click("Run")
    ui.key("down")
    hold(ui, "right")
    assert ui.run.upcoming.general.population == 120
    while ui.app.tune.on_slider():
        ui.key("down")
    edits = []
    ui.bench.edit = edits.append
    hold(ui, "right")
    assert len(edits) == 1
