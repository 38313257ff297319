"""Switching game, preset, trainer and run."""

from collections.abc import Callable
from functools import partial

from swiftroll import registry
from swiftroll.config.source import find, lessons, presets, summary
from swiftroll.errors import UserError
from swiftroll.store import labels
from swiftroll.store.archive import recent_runs
from swiftroll.ui import shelving
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing.gui import SMALL, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Part
from swiftroll.ui.panels.menu import Item, Menu
from swiftroll.ui.panels.prompt import Prompt
from swiftroll.ui.workbench import Workbench

BESIDE_GAMES = 660
"""The room that the name, the menus and the `?` need. Games that do not fit become a menu."""


class TopBar(Part):
    def __init__(
        self,
        bench: Workbench,
        pop_up: Callable[[Menu | Prompt], None],
        show_keys: Callable[[], None],
    ) -> None:
        super().__init__(bench)
        self._pop_up = pop_up
        self._show_keys = show_keys
        self._anchors: dict[str, Box] = {}

    def redraw_key(self, view: WindowView) -> object:
        run = view.run and (view.run.identity, view.run.source.path, view.run.name)
        return view.stage.title, run, view.update is None, view.breeding is None

    def open(self, name: str) -> None:
        lists = {"game": self._games, "preset": self._presets, "trainer": self._trainers}
        items = lists.get(name, self._runs)(self.bench.view())
        self._pop_up(Menu(items, self._anchors.get(name, Box(10, 10, 0, 32))))

    def _start(self, name: str) -> None:
        self.bench.start(find(name))

    def _games(self, view: WindowView) -> list[Item]:
        now = view.stage.game_name
        return [
            Item(
                registry.game(name).title or name,
                partial(shelving.switch_game, self.bench, name),
                current=name == now,
            )
            for name in registry.playable_games()
        ]

    def _presets(self, view: WindowView) -> list[Item]:
        """The lessons in teaching order, and then the other configs."""
        now, taught = view.run.source.name if view.run else None, lessons()
        games = registry.playable_games()
        others = sorted(presets().items(), key=lambda pair: pair[0] in games)
        return [
            Item(f"{number}. {one.title}", partial(self._start, name), one.question, name == now)
            for number, (name, one) in enumerate(taught.items(), 1)
        ] + [
            Item(name, partial(self._start, name), summary(path), name == now)
            for name, path in others
            if name not in taught
        ]

    def _trainers(self, view: WindowView) -> list[Item]:
        now = view.run.config.general.trainer if view.run else None
        switch = self.bench.switch_trainer
        return [
            Item(registry.trainer(name).title or name, partial(switch, name), name, name == now)
            for name in registry.TRAINERS.names()
        ]

    def _runs(self, view: WindowView) -> list[Item]:
        now = view.run.folder.resolve() if view.run else None
        items = [Item("Name this run…", self.name_run, "F2")] if view.run else []
        for path in recent_runs(200):
            folder = path.resolve()
            pin = (
                "Unpin" if folder in view.pinned else "Pin",
                partial(shelving.toggle_pin, self.bench, path),
            )
            opening, note = partial(self.bench.open, path), labels.summary(path)
            items.append(Item(labels.name_of(path), opening, note, folder == now, pin))
        if not items:
            raise UserError("There are no runs in ./runs. Drop a run's folder here to open it.")
        return items

    def name_run(self) -> None:
        if run := self.bench.view().run:
            anchor = self._anchors.get("run", Box(10, 10, 0, 32))
            self._pop_up(
                Prompt("This run's name", run.name, anchor, partial(shelving.name_run, self.bench))
            )

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        run = view.run
        x, y = box.x, box.centre[1]

        def width_of(label: str) -> float:
            return min(gui.button_width(label) + 6, 130)

        def button(label: str, click: Callable[[], object], tip: str, *, on: bool = False) -> None:
            nonlocal x
            place = Box(x, box.y, width_of(label), box.height)
            gui.button(place, label, click, tip, on=on)
            x = place.right + 6

        def menu(name: str, label: str, tip: str) -> None:
            nonlocal x
            place = Box(x, box.y, min(gui.button_width(label) + 14, 210), box.height)
            gui.button(place, label, partial(self.open, name), tip, menu=True)
            self._anchors[name], x = place, place.right + 6

        gui.text("swiftroll", x + 4, y, 19, theme.ink, bold=True)
        x += 104
        games = self._games(view)
        if sum(width_of(game.label) + 6 for game in games) <= box.width - BESIDE_GAMES:
            self._anchors["game"] = Box(x, box.y, 0, box.height)
            for game in games:
                stay = game.current and run is not None
                button(
                    game.label,
                    (lambda: None) if stay else game.choose,
                    "Switch game (G)",
                    on=game.current,
                )
            x += 10
        else:
            menu("game", view.stage.title, "Switch game (G)")
        trainer = view.population.trainer or "train"
        menu("trainer", trainer[:1].upper() + trainer[1:], "Start again with another trainer (T)")
        if label := view.population.tour_label:
            on = bool(view.update or view.breeding)
            button(label, self.bench.toggle_tour, "See how it learns, step by step (E)", on=on)
        menu("preset", "Lessons", "Lessons and other configs (L)")
        menu("run", "Runs", "Open, pin or name a run (O)")
        keys = Box(box.right - 34, box.y, 34, box.height)
        gui.button(keys, "?", self._show_keys, "All keys (?)")
        if run:
            label, seed = run.source.label, run.seed
            place = Box(x, box.y, keys.x - x - 10, box.height)
            full = f"{label}  ·  seed {seed}  ·  saved in {run.folder}"
            name = run.source.path.name if run.source.path else label
            shorter = f"{label}  ·  seed {seed}", label, name, f"seed {seed}"
            named = [run.name] * (run.name != run.folder.name)
            text = gui.first_that_fits(place.width, *named, full, *shorter)
            gui.text(text, place.right, y, SMALL, theme.muted, align="right")
            gui.hotspots.append(Hotspot("source", place, full.replace("  ·  ", "\n")))
