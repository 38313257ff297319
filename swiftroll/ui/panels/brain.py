"""The followed player's observations, its network or table, and the action that comes of them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import figure
from swiftroll.engine.policies.grid import dimension_names
from swiftroll.engine.policy import Diagram, Heatmap
from swiftroll.ui.activities.views import BrainView, StageView, WindowView
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.decision import draw_decision, rows_of, short_number, width_for
from swiftroll.ui.panels.heatmap import draw_heatmap
from swiftroll.ui.panels.wiring import Wiring
from swiftroll.ui.workbench import Workbench

FOOTER = 20
REWIRE_EVERY = 120
LOOPS = "loops are its memory"
VALUE_WIDTH = 42
LEAST_PITCH = 12.5


def _telling_inputs(observation: Floats, one_hot: Sequence[range]) -> list[int]:
    """Of a run of one-hot inputs, only the one that is on."""
    off = {at for run in one_hot for at in run} - {
        run[int(observation[run.start : run.stop].argmax())] for run in one_hot
    }
    return [index for index in range(len(observation)) if index not in off]


class Brain(Panel):
    title = "Brain"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._along: int | None = None
        self._wiring: tuple[object, Wiring] | None = None

    def available(self, view: WindowView) -> bool:
        return True

    def redraw_key(self, view: WindowView) -> object:
        stage = view.stage
        moment = stage.identity, stage.frame, stage.focus, stage.followed, stage.brain is None
        return moment, view.paused, self._along, view.blinding

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        stage, name = view.stage, view.stage.focus_name
        if stage.has_person:
            options = ["what it would do in your place", "in your place"]
        elif stage.standings:
            options = [f"{name}  ·  J and K: another", name]
        elif not view.run:
            options = ["the champion"]
        elif stage.followed:
            options = [f"{name}  ·  Esc lets go", name]
        else:
            name += "" if stage.scene.opponent else ", the leader"
            options = [f"{name}  ·  click any player to follow it", name]
        gui.fitted(gui.first_that_fits(box.width, *options), box.x, box.centre[1], box.width)

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        stage, brain = view.stage, view.stage.brain
        self._footer(gui, box.inset(0, box.height - FOOTER + 4, 0, -4), view)
        if brain is None:
            if not stage.focus_alive:
                gui.text("This player is out.", *box.centre, TEXT, theme.muted, align="center")
            return
        box = box.inset(0, 0, 0, FOOTER)
        names = [one.name for one in brain.inputs]
        along = self._along if self._along is not None and self._along < len(names) else None
        longest = sorted(names, key=len)[-8:]
        margin = (
            min(max(gui.width_of(one, SMALL) for one in longest), box.width / 3.2) + VALUE_WIDTH
        )
        labels, rest = box._replace(width=margin), box.inset(margin + 4, 0, 0, 0)
        reasons = brain.explain(along)
        listed = list(range(len(names)))
        if isinstance(reasons, Heatmap) or box.height < LEAST_PITCH * len(names):
            listed = _telling_inputs(brain.observation, brain.one_hot)
        pitch = min(box.height / len(listed), 22 if isinstance(reasons, Heatmap) else 46)
        blinded = view.blinding.inputs if view.blinding else frozenset()
        self._inputs(gui, labels, names, listed, brain.observation, pitch, blinded)
        if isinstance(reasons, Diagram):
            self._network(gui, rest, reasons, stage, brain)
        elif isinstance(reasons, Heatmap):
            rest = rest.inset(12, 0, 0, 0)
            tip = (
                "What each action is expected to earn, with the other inputs as they are now. "
                "Click to look along another input (H)."
            )
            gui.hotspots.append(Hotspot("table", rest, tip, self.next_slice))
            draw_heatmap(gui, rest, reasons, dimension_names(names, brain.one_hot))

    def next_slice(self) -> None:
        """Look along the next input that the table uses."""
        if not (brain := self.bench.view().stage.brain):
            return
        count = len(brain.observation)
        now = brain.explain(self._along and self._along % count)
        for step in range(1, count) if isinstance(now, Heatmap) else ():
            wanted = (cast(Heatmap, now).input + step) % count
            there = cast(Heatmap, brain.explain(wanted))
            if there.input == wanted and len(there.centres) > 1:
                self._along = wanted
                return

    def _inputs(
        self,
        gui: Gui,
        box: Box,
        names: list[str],
        listed: list[int],
        observation: Floats,
        pitch: float,
        blinded: frozenset[int],
    ) -> None:
        for place, index in list(enumerate(listed))[:: math.ceil(LEAST_PITCH / pitch)]:
            y = box.centre[1] + (place - (len(listed) - 1) / 2) * pitch
            line = Box(box.x - 4, y - min(pitch, 22) / 2, box.width + 6, min(pitch, 22))
            blind = index in blinded
            if gui.over(line):
                gui.rect(*line, theme.control, radius=4)
            gui.fitted(
                names[index],
                box.x,
                y,
                box.width - VALUE_WIDTH + 1,
                theme.orange if blind else theme.muted,
            )
            text = short_number(float(observation[index]))
            gui.text(text, box.right, y, SMALL, theme.ink, align="right")
            if blind:
                gui.rect(box.x, y, box.width, 1, theme.orange)
            tip = "Click to switch this input off in a twin, and race the two (I). Training waits."
            gui.hotspots.append(Hotspot(names[index], line, tip, partial(self.bench.blind, index)))

    def _network(
        self, gui: Gui, box: Box, diagram: Diagram, stage: StageView, brain: BrainView
    ) -> None:
        q = diagram.action_values
        space = replace(brain.actions, parts=diagram.parts) if diagram.parts else brain.actions
        width = min(width_for(gui, space, with_q=q is not None), box.width / 2.5)
        # A Q-network's weights change as it plays, so its picture is renewed now and then.
        age = 0 if q is None else stage.frame // REWIRE_EVERY
        key = stage.identity, stage.focus, box, gui.scale, age, theme.is_light
        if not self._wiring or self._wiring[0] != key:
            self._wiring = key, Wiring(diagram, box.inset(0, 0, width + 8, 0), gui)
        self._wiring[1].draw(gui, diagram)
        rows = rows_of(space, brain.choose(), q, box.height)
        draw_decision(gui, box.inset(box.width - width, 0, 0, 0), rows)

    def _footer(self, gui: Gui, box: Box, view: WindowView) -> None:
        stage, test = view.stage, view.blinding
        y = box.centre[1]
        scrubbing = stage.rewindable is not None and (view.paused or stage.scrubbed)
        if test:
            text = "Scoring it with and without"
            if scores := test.scores:
                name = test.player_name
                both = f"{figure(scores[0])} with, {figure(scores[1])} without"
                full = f"{name} scores {both}, over {test.courses} courses"
                room = box.width - 120 * scrubbing
                text = gui.first_that_fits(room, full, f"{name}: {both}") or both
            gui.fitted(text, box.x, y, box.width, theme.yellow)
            box = box.inset(gui.width_of(text, SMALL) + 10, 0, 0, 0)
        elif not scrubbing:
            hints = [
                "Click an input to switch it off. Pause to scrub back.",
                "Click an input to switch it off.",
            ]
            if stage.brain and stage.brain.remembers:
                gui.text(LOOPS, box.right, y, SMALL, theme.purple, align="right")
                box = box.inset(0, 0, gui.width_of(LOOPS, SMALL) + 10, 0)
            gui.fitted(gui.first_that_fits(box.width, *hints), box.x, y, box.width)
        if scrubbing and stage.rewindable and box.width > 100:
            first, last = stage.rewindable
            ago = (last - stage.frame) / stage.game.tick_rate
            gui.text(
                f"−{ago:.2f} s" if ago else "now", box.right, y, SMALL, theme.muted, align="right"
            )
            gui.slider(
                "scrub",
                box.inset(0, 0, 50, 0),
                (stage.frame - first) / (last - first) if last > first else 1,
                lambda position, _: self.bench.scrub_to(first + round(position * (last - first))),
                "Scrub through the last seconds ( , and . )",
            )
