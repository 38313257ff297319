"""The followed player's observations, its network or table, and the action that comes of them."""

import math
from functools import partial
from types import SimpleNamespace
from typing import cast

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import figure
from swiftroll.engine.policy import Diagram, Heatmap, Policy, Turn, explanation, frozen
from swiftroll.engine.scene import BLUE, INK, MUTED, ORANGE, YELLOW
from swiftroll.ui.activities import blinding
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.drawing import theme
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.heatmap import draw_heatmap
from swiftroll.ui.panels.wiring import Wiring
from swiftroll.ui.workbench import Workbench

FOOTER = 20
VALUE_WIDTH = 42


class Brain(Panel):
    title = "Brain"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._along: int | None = None
        self._wiring: tuple[object, Wiring, Policy] | None = None

    @property
    def available(self) -> bool:
        return True

    @property
    def _playback(self) -> Playback:
        return self.bench.activity.playback

    def redraw_key(self) -> object:
        playback, test = self._playback, self.bench.blinding
        moment = (
            playback,
            playback.visible.frame,
            playback.focus,
            playback.followed,
            self.bench.speed_control.paused,
        )
        return moment, self._along, test, test and test.scores

    def caption(self, gui: Gui, box: Box) -> None:
        playback, scene = self._playback, self.bench.activity.scene
        name = scene.player_name(playback.focus)
        if playback.human is not None:
            options = ["what it would do in your place", "in your place"]
        elif not self.bench.project:
            options = ["the champion"]
        elif playback.followed:
            options = [f"{name}  ·  Esc lets go", name]
        else:
            name += "" if scene.opponent else ", the leader"
            options = [f"{name}  ·  click any player to follow it", name]
        gui.fitted(gui.first_that_fits(box.width, *options), box.x, box.centre[1], box.width)

    def draw(self, gui: Gui, box: Box) -> None:
        playback = self._playback
        episode = playback.visible
        self._footer(gui, box.inset(0, box.height - FOOTER + 4, 0, -4))
        row = episode.row_of(playback.focus)
        if row is None:
            gui.text("This player is out.", *box.centre, TEXT, MUTED, align="center")
            return
        box = box.inset(0, 0, 0, FOOTER)
        observations = episode.observations[:, row, playback.course]
        names = [sense.name for sense in episode.game.inputs]
        along = self._along if self._along is not None and self._along < len(names) else None
        margin = min(max(gui.width_of(name, SMALL) for name in names), box.width / 4) + VALUE_WIDTH
        labels, rest = box._replace(width=margin), box.inset(margin + 4, 0, 0, 0)
        reasons = explanation(episode.policy, row, observations, along)
        pitch = min(box.height / len(names), 22 if isinstance(reasons, Heatmap) else 46)
        self._senses(gui, labels, names, observations, pitch)
        if isinstance(reasons, Diagram):
            self._network(gui, rest, reasons, row, observations)
        elif isinstance(reasons, Heatmap):
            rest = rest.inset(12, 0, 0, 0)
            draw_heatmap(gui, rest, reasons, episode.game.actions, names)
            tip = (
                "What each action is expected to earn, with the other inputs as they are now. "
                "Click to look along another input (H)."
            )
            gui.hotspots.append(Hotspot("table", rest, tip, self.next_slice))

    def next_slice(self) -> None:
        """Look along the next input that the table uses."""
        episode = self._playback.visible
        row = episode.row_of(self._playback.focus) or 0
        observations, count = (
            episode.observations[:, row, self._playback.course],
            len(episode.observations),
        )
        now = explanation(episode.policy, row, observations, self._along and self._along % count)
        for step in range(1, count) if isinstance(now, Heatmap) else ():
            wanted = (cast(Heatmap, now).input + step) % count
            there = cast(Heatmap, explanation(episode.policy, row, observations, wanted))
            if there.input == wanted and len(there.centres) > 1:
                self._along = wanted
                return

    def _senses(
        self, gui: Gui, box: Box, names: list[str], observations: Floats, pitch: float
    ) -> None:
        test = self.bench.blinding
        for index in range(0, len(names), math.ceil(12.5 / pitch)):
            y = box.centre[1] + (index - (len(names) - 1) / 2) * pitch
            line = Box(box.x - 4, y - min(pitch, 22) / 2, box.width + 6, min(pitch, 22))
            blind = test is not None and index in test.inputs
            if gui.over(line):
                gui.rect(*line, theme.CONTROL, radius=4)
            gui.fitted(
                names[index], box.x, y, box.width - VALUE_WIDTH + 1, ORANGE if blind else MUTED
            )
            value = float(observations[index])
            text = f"{value:+.2f}" if abs(value) < 9.99 else f"{max(-9999, min(value, 9999)):+.0f}"
            gui.text(text, box.right, y, SMALL, INK, align="right")
            if blind:
                gui.rect(box.x, y, box.width, 1, ORANGE)
            tip = "Click to score this player without this sense (I). Training is not affected."
            gui.hotspots.append(Hotspot(names[index], line, tip, partial(self.bench.blind, index)))

    def _network(
        self, gui: Gui, box: Box, diagram: Diagram, row: int, observations: Floats
    ) -> None:
        playback, episode = self._playback, self._playback.visible
        actions = episode.game.actions
        width = min(max(gui.button_width(action) for action in actions), box.width / 3)
        key = playback, playback.focus, box, gui.scale
        if not self._wiring or self._wiring[0] != key:
            wiring = Wiring(diagram, box.inset(0, 0, width + 8, 0), gui)
            self._wiring = key, wiring, frozen(episode.policy).select(np.array([row]))
        _, wiring, alone = self._wiring
        wiring.draw(gui, diagram.values)
        seeds = [episode.seeds[playback.course]]
        turn = SimpleNamespace(frame=episode.frame, seeds=seeds, deciding=None)
        chosen = int(alone.act(observations[:, None, None], cast(Turn, turn))[0, 0])
        listed = list(range(len(actions))) if len(actions) * 20 <= box.height else [chosen]
        pitch = min(box.height / len(listed), 34)
        for place, action in enumerate(listed):
            top = box.centre[1] + (place - len(listed) / 2) * pitch
            pill, on = Box(box.right - width, top + 2, width, pitch - 4), action == chosen
            gui.rect(*pill, BLUE if on else theme.CONTROL, radius=7)
            label = gui.shorten(actions[action], TEXT, width - 6, on)
            gui.text(
                label, *pill.centre, TEXT, theme.DARK if on else theme.SOFT, align="center", bold=on
            )

    def _footer(self, gui: Gui, box: Box) -> None:
        playback, test = self._playback, self.bench.blinding
        y = box.centre[1]
        scrubbing = playback.rewind is not None and (
            self.bench.speed_control.paused or playback.scrubbed is not None
        )
        if test:
            text = "Playing with and without…"
            if scores := test.scores:
                name = self.bench.activity.scene.player_name(test.player)
                both = f"{figure(scores[0])} with, {figure(scores[1])} without"
                full = f"{name} scores {both}, over {blinding.COURSES} courses"
                room = box.width - 120 * scrubbing
                text = gui.first_that_fits(room, full, f"{name}: {both}") or both
            gui.fitted(text, box.x, y, box.width, YELLOW)
            box = box.inset(gui.width_of(text, SMALL) + 10, 0, 0, 0)
        elif not scrubbing:
            hints = (
                "Click an input to blind it. Pause to scrub back.",
                "Click an input to blind it.",
            )
            gui.fitted(gui.first_that_fits(box.width, *hints), box.x, y, box.width)
        if scrubbing and playback.rewind and box.width > 100:
            first, last = playback.rewind.first_frame, playback.episode.frame
            ago = (last - playback.visible.frame) / playback.episode.game.tick_rate
            gui.text(f"−{ago:.2f} s" if ago else "now", box.right, y, SMALL, MUTED, align="right")
            gui.slider(
                "scrub",
                box.inset(0, 0, 50, 0),
                (playback.visible.frame - first) / (last - first) if last > first else 1,
                lambda position, _: playback.scrub_to(first + round(position * (last - first))),
                "Scrub through the last seconds ( , and . )",
            )
