"""Sliders, choices and typed values, made from the settings models."""

from collections.abc import Callable
from functools import partial
from typing import Any

from swiftroll.engine.settings import Spec
from swiftroll.errors import UserError
from swiftroll.ui.activities.views import RunView, WindowView
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Panel
from swiftroll.ui.panels.menu import Item, Menu
from swiftroll.ui.panels.prompt import Prompt
from swiftroll.ui.panels.tuning import (
    groups_of,
    number_of,
    options_of,
    span_of,
    step_of,
    value_at,
    written,
)
from swiftroll.ui.workbench import Workbench

ONE_LINE, TWO_LINES, WIDE = 26, 34, 270
"""The height of a setting, in a column that is at least WIDE and in a narrower one."""
GROUPS, VALUE, RESET = 28, 52, 16


class Tune(Panel):
    title = "Tune"

    def __init__(self, bench: Workbench, pop_up: Callable[[Menu | Prompt], None]) -> None:
        super().__init__(bench)
        self._pop_up = pop_up
        self._showing = ""
        """A key that is on the page shown."""
        self._pages: list[list[str]] = []
        self._selected: str | None = None
        self._dragged: tuple[str, Any] | None = None
        self._lesson: object = None
        self._places: dict[str, Box] = {}

    def claim(self, view: WindowView) -> object:
        """A lesson's last step is about its slider."""
        guide = view.guide
        return guide and guide.slider and guide.step + 1 == guide.steps and guide.title

    def redraw_key(self, view: WindowView) -> object:
        assert view.run
        settings = view.run.config, view.run.pending, view.population.rewound_to, view.guide
        return settings, self._showing, self._selected, self._dragged

    def caption(self, gui: Gui, box: Box, view: WindowView) -> None:
        label = gui.first_that_fits(box.width - 20, "Save to YAML", "Save", size=TEXT + 1)
        width = gui.button_width(label) - 4
        save = Box(box.right - width, box.centre[1] - 12, width, 24)
        tip = "Write these settings into the config file, keeping its comments (Ctrl+S)"
        if label:
            gui.button(save, label, self.bench.save_yaml, tip)
        room = box.width - width - 8
        texts = ("applies from the next generation", "from next generation")
        if view.population.rewound_to:
            texts = ("a change here forks the run", "a change forks")
        gui.fitted(gui.first_that_fits(room, *texts), box.x, box.centre[1], room)

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        run, taught = view.run, view.guide and view.guide.slider
        assert run
        if self._lesson != (run.identity, taught):
            self._lesson, self._showing = (run.identity, taught), taught or self._showing
        groups, room = groups_of(run.config), box.inset(0, GROUPS, 0, -4)
        across = max(1, int(room.width // (WIDE + 30)))
        pitch = ONE_LINE if room.width - 18 >= WIDE else TWO_LINES
        rows = max(1, int(room.height // pitch))
        self._pages = [
            keys[first : first + rows * across]
            for keys in groups.values()
            for first in range(0, len(keys), rows * across)
        ]
        page = self._pages[self._page]
        gui.hotspots.append(Hotspot("tune", box, scroll=self.turn_page))
        tabs = Box(box.x, box.y, box.width, 22).columns(*(len(name) + 2 for name in groups), gap=3)
        for (name, keys), tab in zip(groups.items(), tabs, strict=True):
            gui.chip(tab, name, partial(self.show, keys[0]), on=page[0] in keys)
        columns = room.inset(0, 0, 18, 0).columns(*[1] * across, gap=18)
        for place, key in enumerate(page):
            cell = columns[place % across]._replace(
                y=room.y + place // across * pitch, height=pitch
            )
            if key == taught:
                gui.rect(*cell.inset(-7, 0, -5, 0), theme.yellow, radius=6, outline=2)
            self._setting(gui, cell.inset(0, 1, 0, 1), run, key)
        self._pager(gui, Box(room.right - 10, room.y, 16, room.height - 4))

    @property
    def _page(self) -> int:
        return next((at for at, page in enumerate(self._pages) if self._showing in page), 0)

    def _pager(self, gui: Gui, box: Box) -> None:
        page, pages, track = self._page, len(self._pages), box.inset(6, 16, 6, 16)
        gui.rect(*track, theme.grid, radius=2)
        length = track.height / pages
        gui.rect(track.x, track.y + page * length, track.width, length, theme.muted, radius=2)
        upper, lower = box.rows(page + 0.5, pages - page - 0.5, gap=0)
        for half, y, step, name in (
            (upper, box.y + 7, -1, "up"),
            (lower, box.bottom - 7, 1, "down"),
        ):
            gui.arrow(
                box.centre[0], y, step, theme.ink if 0 <= page + step < pages else theme.hover
            )
            tip = f"More settings (Page {name.title()}, or the wheel)"
            gui.hotspots.append(Hotspot(f"page {name}", half, tip, partial(self.turn_page, step)))

    def _setting(self, gui: Gui, box: Box, run: RunView, key: str) -> None:
        spec, now, default = run.config.specs[key], run.config.values[key], run.defaults.get(key)
        value = self._dragged[1] if self._dragged and self._dragged[0] == key else now
        tip = f"{key}\n{spec.help}" + "\nChanging it restarts the run." * spec.restart
        label, text = key.rpartition(".")[2].replace("_", " ").capitalize(), written(spec, value)
        gui.hotspots.append(Hotspot(label, box, tip))
        span, is_tall = span_of(spec), box.height > ONE_LINE
        line = box._replace(height=18) if span and is_tall else box
        y, right, self._places[key] = line.centre[1], box.right - RESET, line
        if default is not None and now != default:
            reset = Box(right + 2, y - 9, RESET, 18)
            gui.undo_sign(*reset.centre, theme.ink if gui.over(reset) else theme.muted)
            back = f"Reset to {written(spec, default)} (Delete)"
            gui.hotspots.append(
                Hotspot(f"reset {key}", reset, back, partial(self._set, key, default))
            )
        if options := options_of(spec):
            taken = min(gui.button_width(text) + 10, box.width * 0.5)
            button = Box(right - taken, y - 11, taken, 22)
            items = [
                Item(written(spec, option), partial(self._set, key, option), current=option == now)
                for option in options
            ]
            gui.button(button, text, lambda: self._pop_up(Menu(items, button)), tip, menu=True)
        else:
            text = gui.first_that_fits(box.width * 0.5, text, "a list", size=TEXT)
            taken = max(gui.width_of(text, TEXT) + 6, VALUE - 8)
            field = Box(right - taken, y - 9, taken, 18)
            if gui.over(field) or not span:
                gui.rect(*field, theme.control, radius=4)
            ink = theme.yellow if key in run.pending else theme.ink
            gui.text(text, right - 3, y, TEXT, ink, align="right")
            typing = partial(self.type_value, key)
            gui.hotspots.append(Hotspot(f"type {key}", field, "Click to type a value", typing))
        label = gui.shorten(label, SMALL + 0.5, right - box.x - taken - 4)
        gui.text(label, box.x, y, SMALL + 0.5, theme.blue if key == self._selected else theme.muted)
        if span:
            start = max(box.width * 0.4, gui.width_of(label, SMALL + 0.5) + 4)
            beside = box.inset(start, 0, max(taken, VALUE) + RESET, 0)
            position = (number_of(value) - span[0]) / (span[1] - span[0])
            slide = partial(self._slide, key, spec, now)
            gui.slider(key, box.inset(-4, 17, 0, 0) if is_tall else beside, position, slide, tip)

    def _slide(self, key: str, spec: Spec, now: Any, position: float, done: bool) -> None:
        low, high = span_of(spec) or (0, 1)
        value = value_at(spec, now, low + position * (high - low))
        self._dragged = None if done else (key, value)
        if done:
            self._set(key, value)

    def _set(self, key: str, value: Any) -> None:
        run = self.bench.view().run
        if run and run.config.values.get(key, value) != value:
            self.bench.edit({key: value})

    def show(self, key: str) -> None:
        self._showing = key

    def turn_page(self, step: int) -> None:
        if self._pages:
            self._showing = self._pages[min(max(self._page + step, 0), len(self._pages) - 1)][0]

    def select(self, step: int) -> None:
        if run := self.bench.view().run:
            keys = [key for keys in groups_of(run.config).values() for key in keys]
            if self._selected in keys:
                self._selected = keys[(keys.index(self._selected) + step) % len(keys)]
            else:
                self._selected = self._showing if self._showing in keys else keys[0]
            self._showing = self._selected

    def _chosen(self, key: str | None = None) -> tuple[RunView, str, Spec] | None:
        """This setting, or else the one that the arrow keys have chosen."""
        run, key = self.bench.view().run, key or self._selected
        return (
            (run, key, run.config.specs[key]) if run and key and key in run.config.specs else None
        )

    def on_slider(self) -> bool:
        return bool((chosen := self._chosen()) and span_of(chosen[2]))

    def nudge(self, step: int) -> None:
        if not (chosen := self._chosen()):
            return
        run, key, spec = chosen
        now = run.config.values[key]
        if options := options_of(spec):
            index = options.index(now) if now in options else 0
            self._set(key, options[(index + step) % len(options)])
        elif span_of(spec):
            self._set(key, value_at(spec, now, number_of(now) + step * step_of(spec)))

    def reset(self) -> None:
        if (chosen := self._chosen()) and chosen[1] in chosen[0].defaults:
            self._set(chosen[1], chosen[0].defaults[chosen[1]])

    def type_value(self, key: str | None = None) -> None:
        if not (chosen := self._chosen(key)):
            return
        run, name, spec = chosen

        def submit(text: str) -> None:
            try:
                self._set(name, spec.parse("[]" if spec.many and text.strip() == "none" else text))
            except ValueError as error:
                raise UserError(f"{name} {error}. It must be {spec.allowed}.") from None

        place = self._places.get(name, Box(0, 50, 340, 0))
        now, allowed = (
            written(spec, run.config.values[name]),
            f"It must be {spec.allowed}{', or a percentage' * spec.percent}.",
        )
        self._pop_up(Prompt(name, now, place, submit, allowed))
