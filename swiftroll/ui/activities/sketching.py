"""A person draws a rule, and the players meet it on a copy of the game. Training waits."""

from dataclasses import replace
from typing import Any

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.policy import frozen
from swiftroll.engine.scene import MAX_CROWD, Point, Sketchable
from swiftroll.errors import UserError
from swiftroll.ui.activities.base import Activity, new_scene
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.views import Banner, SketchView, StageView

MAX_STROKE = 4000
"""Points. Each is drawn in every frame."""
LEAST_MOVE = 0.004
"""Of the stage's width. A smaller move adds no point."""


def with_rule(setup: GameSetup, rule: str, value: object) -> GameSetup:
    return replace(setup, rules=setup.kind.Rules.read(dict(setup.rules) | {rule: value}, "rules."))


class Sketching(Activity):
    def __init__(self, context: Context, source: Playback) -> None:
        """The players of `source` try each drawing."""
        self._source = source
        super().__init__(context, self._trial(source.episode.setup))
        self.sketch = self._sketchable.sketch
        self.has_drawing = False
        self._stroke: list[Point] = []

    @property
    def _sketchable(self) -> Sketchable:
        if not isinstance(self.scene, Sketchable):
            raise UserError(f"{self.playback.episode.setup.title} has nothing for you to draw.")
        return self.scene

    @property
    def value(self) -> Any:
        """The rule, as drawn so far."""
        return getattr(self.playback.episode.setup.rules, self.sketch.rule)

    @property
    def _is_drawing(self) -> bool:
        return bool(self._stroke) or not self.has_drawing

    def _trial(self, setup: GameSetup) -> Playback:
        source = self._source
        rows = np.arange(min(len(source.population), MAX_CROWD))
        policy, seed = frozen(source.population).select(rows), source.episode.seeds[source.course]
        return Playback(Episode(setup, policy, [seed]), source.colours[rows], source.veterans[rows])

    def drag(self, point: Point, *, done: bool) -> None:
        """Add to the stroke. Once it is done, the scene makes a rule of it, or says why not."""
        stroke, least = self._stroke, LEAST_MOVE * self.scene.size[0]
        if not stroke:
            self.context.messages.clear()
        if not stroke or np.hypot(*np.subtract(point, stroke[-1])) >= least:
            stroke.append(point)
        if len(stroke) > MAX_STROKE:
            del stroke[1::2]
        if done:
            self._stroke = []
            value = self._sketchable.sketched(stroke)
            setup = with_rule(self.playback.episode.setup, self.sketch.rule, value)
            self.playback, self.scene, self.has_drawing = self._trial(setup), new_scene(setup), True
            self.context.speed_control.paused = False

    @property
    def speed(self) -> float:
        return 0 if self._is_drawing else super().speed

    def play_frame(self) -> None:
        self.playback.episode.step()

    def skip(self) -> None:
        self.playback = self._trial(self.playback.episode.setup)

    def banner(self) -> Banner | None:
        if self._is_drawing:
            return None if self._stroke else Banner(self.sketch.invitation, (self.sketch.hint,))
        episode = self.playback.visible
        if not episode.over:
            return None
        best = f"Best: {figure(episode.scores.max())} {episode.setup.kind.unit}"
        return Banner(best, ("Enter: keep it", "N: once more", "M: play it yourself"))

    def view(self) -> StageView:
        stroke = tuple(self._stroke) if self._is_drawing else None
        sketch = SketchView(self.sketch, is_open=True, can_keep=self.has_drawing, stroke=stroke)
        return replace(super().view(), sketch=sketch)
