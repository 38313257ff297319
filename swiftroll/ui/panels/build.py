"""Shape a network by clicking: layers, and the neurons in each."""

from functools import partial
from itertools import pairwise

import numpy as np

from swiftroll.engine.network import MAX_LAYERS
from swiftroll.engine.scene import mix
from swiftroll.ui import shelving
from swiftroll.ui.activities.views import RunView, WindowView
from swiftroll.ui.drawing.gui import SMALL, Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.workbench import Workbench

MOST_DRAWN, NEW_LAYER, LEAST_COLUMN, BUTTON = 12, 4, 52, 24


def _key(run: RunView | None) -> str | None:
    """The setting that holds the hidden layers, if the trainer has one."""
    keys = run.config.effective if run else ()
    return next((key for key in keys if key.endswith(".hidden") and key[:6] != "rules."), None)


class Build(Panel):
    title = "Build"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._draft: tuple[object, tuple[int, ...]] | None = None

    def available(self, view: WindowView) -> bool:
        key = _key(view.run)
        return bool(view.run and key and view.run.config.specs[key].many)

    def _layers(self, view: WindowView) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """As the run has them, and as they have been clicked."""
        run = view.run
        assert run
        now = run.config.values[_key(run) or ""]
        return now, self._draft[1] if self._draft and self._draft[0] is run.identity else now

    def redraw_key(self, view: WindowView) -> object:
        return view.run and view.run.identity, self._layers(view)

    def _change(self, view: WindowView, layers: tuple[int, ...]) -> None:
        self._draft = view.run and view.run.identity, layers

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        pass

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        now, layers = self._layers(view)
        game, brain = view.stage.game, view.stage.brain
        diagram = brain.explain(None) if brain else None
        columns = getattr(diagram, "columns", np.zeros(1))
        sizes = (len(game.inputs), *layers, int((columns == columns.max()).sum()))
        footer = Box(box.x, box.bottom - BUTTON, box.width, BUTTON)
        picture = box.inset(0, 0, 0, 2 * BUTTON + 26)
        places = picture.columns(0.9, *[1] * len(layers), 0.9, gap=0)
        self._network(gui, places, sizes)
        names = (f"{sizes[0]} in", *map(str, layers), f"{sizes[-1]} out")
        for place, name in zip(places, names, strict=True):
            at = place.centre[0], place.bottom + 9
            gui.text(name, *at, SMALL, theme.ink, align="center", optional=True)
        for depth, (place, size) in enumerate(zip(places[1:], layers, strict=False)):
            width = min(place.width - 4, 60)
            pair = Box(place.centre[0] - width / 2, place.bottom + 19, width, BUTTON)
            for button, label, step in zip(pair.columns(1, 1, gap=2), "−+", (-1, 1), strict=True):
                resized = (size + step,) * (size + step > 0)
                changed = (*layers[:depth], *resized, *layers[depth + 1 :])
                tip = f"{'Add' if step > 0 else 'Remove'} a neuron"
                click = partial(self._change, view, changed)
                gui.button(button, label, click, tip, name=f"{label} neuron {depth + 1}")
        add, remove, train = footer.columns(1, 1, 1, gap=4)
        has_room = len(layers) < min(MAX_LAYERS, box.width // LEAST_COLUMN - 2)
        longer = (*layers, layers[-1] if layers else NEW_LAYER) if has_room else layers
        gui.button(add, "+ layer", partial(self._change, view, longer), "Add a hidden layer")
        gui.button(remove, "− layer", partial(self._change, view, layers[:-1]), "Remove the last")
        weights = sum((before + 1) * after for before, after in pairwise(sizes))
        tip = f"A new run with these {weights:,} weights. This run's curve stays on the chart."
        start = partial(shelving.rebuild, self.bench, _key(view.run) or "", layers)
        gui.button(train, "Train it", start, tip, on=layers != now)

    def _network(self, gui: Gui, places: list[Box], sizes: tuple[int, ...]) -> None:
        columns = []
        for place, size in zip(places, sizes, strict=True):
            count = min(size, MOST_DRAWN)
            heights = (np.arange(count) - (count - 1) / 2) * min(place.height / count, 26)
            columns.append([(place.centre[0], place.centre[1] + y) for y in heights.tolist()])
        for left, right in pairwise(columns):
            for start in left:
                for end in right:
                    gui.line(start, end, mix(theme.panel, theme.muted, 0.22))
        radius = min(places[0].height / MOST_DRAWN * 0.42, 7)
        for depth, column in enumerate(columns):
            for x, y in column:
                gui.circle(x, y, radius, theme.blue if 0 < depth < len(sizes) - 1 else theme.muted)
