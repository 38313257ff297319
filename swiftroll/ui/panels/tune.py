"""Sliders and choices, made from the settings models."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from swiftroll.config.writer import format_value
from swiftroll.engine.runs.config import Config
from swiftroll.engine.scene import BLUE, INK, MUTED, YELLOW
from swiftroll.engine.settings import Spec
from swiftroll.ui.activities.views import RunView, WindowView
from swiftroll.ui.drawing import theme
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.ticks import round_step
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.menu import Item, Menu
from swiftroll.ui.workbench import Workbench

ROW = 38
SAVE = "Save to YAML"
MAX_UNDECLARED_RANGE = 1000


def span_of(spec: Spec) -> tuple[float, float] | None:
    """The range of a setting's slider, if it can have one."""
    if spec.slider or spec.many or spec.low is None or spec.high is None:
        return spec.slider
    return (spec.low, spec.high) if spec.high - spec.low <= MAX_UNDECLARED_RANGE else None


def options_of(spec: Spec) -> list[Any]:
    if spec.kind is bool:
        return [True, False]
    if spec.many and spec.choices:
        return [*((choice,) for choice in spec.choices), spec.choices]
    return list(spec.choices)


def tunable(config: Config) -> list[str]:
    """The population first, then the trainer's own settings."""
    order = [config.general.trainer, "", "rules", "network"]
    keys = [key for key, spec in config.specs.items() if span_of(spec) or options_of(spec)]
    return sorted(
        filter(config.in_use, keys),
        key=lambda key: (key != "population", order.index(key.rpartition(".")[0])),
    )


def _number(value: Any) -> float:
    return float(max(value, default=0) if isinstance(value, tuple) else value)


def _value_at(spec: Spec, now: Any, number: float) -> Any:
    """A slider's number as a setting. A list keeps its proportions."""
    low, high = span_of(spec) or (0, 1)
    step = _step(spec)
    number = round(min(max(round(number / step) * step, low), high), 10)
    if not isinstance(now, tuple):
        return spec.kind(number)
    least = spec.low or 0
    scaled = (max(least, round(item * number / (_number(now) or 1))) for item in now)
    return tuple(map(spec.kind, scaled)) or (spec.kind(number),)


def _step(spec: Spec) -> float:
    low, high = span_of(spec) or (0, 1)
    step = round_step(high - low, 100)
    return max(1, math.floor(step)) if spec.kind is int else step


def _written(spec: Spec, value: Any) -> str:
    if spec.percent:
        return f"{100 * value:.4g} %"
    if spec.kind is bool:
        return "yes" if value else "no"
    if spec.many and spec.choices and sorted(value) == sorted(spec.choices):
        return "all"
    return format_value(value).strip("[]").replace("_", " ") or "none"


class Tune(Panel):
    title = "Tune"

    def __init__(self, bench: Workbench, open_menu: Callable[[Menu], None]) -> None:
        super().__init__(bench)
        self._open_menu = open_menu
        self._first = 0
        self._per_page = 1
        self._selected: int | None = None
        self._dragged: tuple[str, Any] | None = None

    def redraw_key(self, view: WindowView) -> object:
        assert view.run
        settings = view.run.config, view.run.pending, view.population.rewound_to
        return settings, self._first, self._selected, self._dragged

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        width = gui.button_width(SAVE) - 4
        save = Box(box.right - width, box.centre[1] - 12, width, 24)
        tip = "Write these settings into the config file, keeping its comments (Ctrl+S)"
        gui.button(save, SAVE, self.bench.save_yaml, tip)
        room = box.width - width - 8
        texts = ("applies from the next generation", "from next generation")
        if view.population.rewound_to:
            texts = ("a change here forks the run", "a change forks")
        gui.fitted(gui.first_that_fits(room, *texts), box.x, box.centre[1], room)

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        assert view.run
        keys = tunable(view.run.config)
        box = box.inset(0, 4, 0, 0)
        gui.hotspots.append(Hotspot("tune", box, scroll=self.turn_page))
        rows, across = max(1, int((box.height + 4) // ROW)), max(1, int(box.width // 200))
        self._per_page = rows * across
        pages = math.ceil(len(keys) / self._per_page)
        page = min(self._first // self._per_page, pages - 1)
        self._first = page * self._per_page
        columns = box.inset(0, 0, 18 * (pages > 1), 0).columns(*[1] * across, gap=18)
        pitch = min((box.height + 4) / rows, ROW + 6)
        for place, key in enumerate(keys[self._first : self._first + self._per_page]):
            column = columns[place % across]
            cell = Box(column.x, box.y + place // across * pitch, column.width, ROW - 4)
            self._setting(gui, cell, view.run, key, self._first + place == self._selected)
        if pages > 1:
            self._pager(gui, Box(box.right - 10, box.y, 16, box.height), page, pages)

    def _pager(self, gui: Gui, box: Box, page: int, pages: int) -> None:
        x, track = box.centre[0], box.inset(6, 16, 6, 16)
        gui.rect(*track, theme.GRID, radius=2)
        length = track.height / pages
        gui.rect(track.x, track.y + page * length, track.width, length, MUTED, radius=2)
        upper, lower = box.rows(page + 0.5, pages - page - 0.5, gap=0)
        for half, y, step, name in (
            (upper, box.y + 7, -1, "up"),
            (lower, box.bottom - 7, 1, "down"),
        ):
            gui.arrow(x, y, step, INK if 0 <= page + step < pages else theme.HOVER)
            tip = f"More settings (Page {name.title()}, or the wheel)"
            gui.hotspots.append(Hotspot(f"page {name}", half, tip, partial(self.turn_page, step)))

    def _setting(self, gui: Gui, box: Box, run: RunView, key: str, selected: bool) -> None:
        spec, now = run.config.specs[key], run.config.values[key]
        value = self._dragged[1] if self._dragged and self._dragged[0] == key else now
        tip = f"{key}\n{spec.help}" + "\nChanging it restarts the run." * spec.restart
        label = key.rpartition(".")[2].replace("_", " ").capitalize()
        written, room = _written(spec, value), box.width * 0.55
        if span := span_of(spec):
            y, written = box.y + 8, gui.shorten(written, TEXT, room)
            waiting = key in run.pending
            gui.text(written, box.right, y, TEXT, YELLOW if waiting else INK, align="right")
            taken = gui.width_of(written, TEXT)
            gui.hotspots.append(Hotspot(label, box, tip))
            position = (_number(value) - span[0]) / (span[1] - span[0])
            slide = partial(self._slide, key, spec, now)
            gui.slider(key, box.inset(-6, 16, -6, 0), position, slide, tip)
        else:
            y, taken = box.centre[1], min(gui.button_width(written) + 12, room)
            button = Box(box.right - taken, y - 12, taken, 24)
            items = [
                Item(_written(spec, option), partial(self._set, key, option), current=option == now)
                for option in options_of(spec)
            ]
            gui.hotspots.append(Hotspot(label, box, tip))
            gui.button(
                button, written, lambda: self._open_menu(Menu(items, button)), tip, menu=True
            )
        label = gui.shorten(label, SMALL + 1, box.width - taken - 6)
        gui.text(label, box.x, y, SMALL + 1, BLUE if selected else MUTED)

    def _slide(self, key: str, spec: Spec, now: Any, position: float, done: bool) -> None:
        low, high = span_of(spec) or (0, 1)
        value = _value_at(spec, now, low + position * (high - low))
        self._dragged = None if done else (key, value)
        if done:
            self._set(key, value)

    def _config(self) -> Config | None:
        run = self.bench.view().run
        return run.config if run else None

    def _set(self, key: str, value: Any) -> None:
        config = self._config()
        if config and config.values.get(key, value) != value:
            self.bench.edit({key: value})

    def turn_page(self, step: int) -> None:
        self._first = max(0, self._first + step * self._per_page)

    def select(self, step: int) -> None:
        if config := self._config():
            start = self._first if self._selected is None else self._selected + step
            self._first = self._selected = start % len(tunable(config))

    def _selection(self) -> tuple[str, Spec, Any] | None:
        """The key, range and value of the setting that the arrow keys have chosen."""
        config = self._config()
        if config is None or self._selected is None:
            return None
        keys = tunable(config)
        key = keys[self._selected % len(keys)]
        return key, config.specs[key], config.values[key]

    def on_slider(self) -> bool:
        selection = self._selection()
        return selection is not None and not options_of(selection[1])

    def nudge(self, step: int) -> None:
        if not (selection := self._selection()):
            return
        key, spec, now = selection
        if options := options_of(spec):
            index = options.index(now) if now in options else 0
            self._set(key, options[(index + step) % len(options)])
        else:
            self._set(key, _value_at(spec, now, _number(now) + step * _step(spec)))
