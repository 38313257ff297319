"""Every key, in one table that also fills the `?` overlay."""

import random
import sys
from collections.abc import Callable
from functools import partial
from typing import Protocol

from swiftroll.ui import drawn_rule, shelving
from swiftroll.ui.controls.keys import Action, Shortcut
from swiftroll.ui.controls.speed import SPEEDS
from swiftroll.ui.panels.bottom_bar import BottomBar
from swiftroll.ui.panels.brain import Brain
from swiftroll.ui.panels.page import Page
from swiftroll.ui.panels.popups import Popups
from swiftroll.ui.panels.top_bar import TopBar
from swiftroll.ui.panels.tune import Tune
from swiftroll.ui.workbench import Workbench


class Window(Protocol):
    """What the keys can reach, beside the workbench."""

    page: Page
    popups: Popups
    top: TopBar
    bottom: BottomBar
    brain: Brain
    tune: Tune

    def back(self) -> None: ...
    def quit(self) -> None: ...
    def record(self) -> None: ...
    def screenshot(self) -> None: ...
    def toggle_fullscreen(self) -> None: ...
    def toggle_large_text(self) -> None: ...
    def toggle_sound(self) -> None: ...
    def toggle_theme(self) -> None: ...


def shortcuts(bench: Workbench, app: Window) -> list[Shortcut]:
    tune = app.tune

    def one(key: str, meaning: str, action: Action, *others: str) -> Shortcut:
        return Shortcut(key.title(), meaning, dict.fromkeys((key, *others), action))

    def pair(
        label: str,
        meaning: str,
        back: str,
        on: str,
        move: Callable[[int], object],
        repeats: Callable[[], bool] = lambda: False,
    ) -> Shortcut:
        return Shortcut(label, meaning, {on: partial(move, 1), back: partial(move, -1)}, repeats)

    speeds: dict[str, Action] = {
        str(key): partial(bench.set_speed, speed) for key, speed in enumerate(SPEEDS, 1)
    }
    return [
        Shortcut("P, Space", "Pause", dict.fromkeys(("p", "space"), bench.toggle_pause)),
        pair(",  and  .", "Scrub back, step forward", ",", ".", bench.step, lambda: True),
        Shortcut("1 to 5", ", ".join(SPEEDS), speeds),
        one("n", "Next generation", bench.skip),
        one("r", "Restart as a new run", bench.restart),
        one(
            "shift+r",
            "Restart with a new seed",
            lambda: bench.restart({"seed": random.randrange(10**6)}),
        ),
        pair("[  and  ]", "A generation earlier, later", "[", "]", app.bottom.shift, lambda: True),
        one("end", "Back to the live run", partial(bench.rewind, sys.maxsize)),
        one("e", "See the breeding, or a Q-update", bench.toggle_tour),
        one("m", "Play yourself, or stop", bench.toggle_manual),
        one("shift+m", "Take over from the leader", bench.take_over),
        one("c", "Race the champion", bench.race),
        one("shift+c", "Race champions and generations", app.bottom.choose_racers),
        one("d", "Draw, in a game that allows it", bench.toggle_sketch),
        one("shift+d", "Go back to no drawing", partial(drawn_rule.reset, bench)),
        pair("J  and  K", "Follow another player", "j", "k", bench.follow_next),
        one("i", "Switch the next input off", bench.blind_next),
        one("h", "Another slice of the table", app.brain.next_slice),
        Shortcut("Esc", "Close, or let go", {"escape": app.back}),
        one("q", "Quit; the run is saved", app.quit, "ctrl+q"),
        one("g", "Switch game", partial(app.top.open, "game")),
        one("t", "Switch trainer", partial(app.top.open, "trainer")),
        one("l", "Lessons and presets", partial(app.top.open, "preset")),
        one("backspace", "Lesson: a step back. Enter: on", partial(bench.turn_lesson, -1)),
        one("a", "About this game", bench.toggle_introduction),
        one("o", "Open or pin an earlier run", partial(app.top.open, "run")),
        one("z", "Pin this run's curve", partial(shelving.toggle_pin, bench)),
        one("f2", "Name this run", app.top.name_run),
        pair("Up, Down", "Choose a setting", "up", "down", tune.select),
        pair("Left, Right", "Change it", "left", "right", tune.nudge, tune.on_slider),
        one("ctrl+t", "Type its value", tune.type_value),
        one("delete", "Reset it", tune.reset),
        pair("PgUp, PgDn", "More settings", "page up", "page down", tune.turn_page),
        one("ctrl+s", "Save to YAML", bench.save_yaml),
        one("tab", "Switch panel", app.page.next_tab),
        one("v", "Record a GIF", app.record),
        one("x", "Save a screenshot", app.screenshot, "f12"),
        one("u", "Sound on or off", app.toggle_sound),
        one("b", "Larger text", app.toggle_large_text),
        one("shift+b", "Light or dark", app.toggle_theme),
        one("f", "Fullscreen", app.toggle_fullscreen, "f11"),
        one("?", "This list", app.popups.toggle_keys, "/", "f1"),
    ]
