"""The one main loop: hear the person, advance the workbench, draw."""

import gc
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import pygame

from swiftroll.config.source import find
from swiftroll.engine.scene import Point
from swiftroll.errors import GameError, UserError
from swiftroll.ui import drawn_rule
from swiftroll.ui.capture.camera import Camera
from swiftroll.ui.controls.keys import HeldKey, names_of
from swiftroll.ui.controls.player_input import GAME_KEYS
from swiftroll.ui.drawing.gui import Gui, Hotspot
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.loading import LoadingScreen
from swiftroll.ui.panels import overlays
from swiftroll.ui.panels.bottom_bar import BottomBar
from swiftroll.ui.panels.brain import Brain
from swiftroll.ui.panels.breeding import BreedingPanel
from swiftroll.ui.panels.build import Build
from swiftroll.ui.panels.families import Families
from swiftroll.ui.panels.guide import Guide
from swiftroll.ui.panels.league import Grid, Rating
from swiftroll.ui.panels.learning import Learning
from swiftroll.ui.panels.page import Page
from swiftroll.ui.panels.plot import DeclaredPlot
from swiftroll.ui.panels.popups import Popups
from swiftroll.ui.panels.stage import Stage
from swiftroll.ui.panels.standings import Standings
from swiftroll.ui.panels.tiles import Tiles
from swiftroll.ui.panels.top_bar import TopBar
from swiftroll.ui.panels.tune import Tune
from swiftroll.ui.panels.update import UpdatePanel
from swiftroll.ui.shortcuts import shortcuts
from swiftroll.ui.workbench import Workbench

FRAME = 1 / 60
FLAT_OUT_FRAME = 1 / 16
HEADROOM = 0.004
"""Of each frame, kept back for a panel that has to redraw."""
LONGEST_STEP = 0.05
"""A longer gap, from a sleep or a dragged window, is not caught up on."""
TOOLTIP_SECONDS = 0.35
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
PATIENCE = 0.25
"""Seconds for which the picture may stand still before the loading screen covers it."""


class App:
    def __init__(
        self, bench: Workbench, window: pygame.Window, give_up: Callable[[], object] = lambda: None
    ) -> None:
        """`give_up` is called if the person quits while the workbench is busy."""
        self.bench, self.window = bench, window
        self.loading = LoadingScreen(window, give_up)
        self.camera = Camera(bench.messages)
        self.popups = Popups()
        self.top = TopBar(bench, self.popups.open, self.popups.toggle_keys)
        self.bottom = BottomBar(bench, self.camera, self.record, self.popups.open)
        self.stage, self.brain, self.tune = (
            Stage(bench),
            Brain(bench),
            Tune(bench, self.popups.open),
        )
        self.page = Page(
            {
                "top": self.top,
                "bottom": self.bottom,
                "stage": self.stage,
                "tiles": Tiles(bench),
                "guide": Guide(bench),
            },
            {
                "brain": self.brain,
                "build": Build(bench),
                "tune": self.tune,
                "race": Standings(bench),
                "breeding": BreedingPanel(bench),
                "update": UpdatePanel(bench),
                "rating": Rating(bench),
                "grid": Grid(bench),
                "plot": DeclaredPlot(bench, lambda view: view.stage.plot),
                "trainer": DeclaredPlot(bench, lambda view: view.population.plot),
                "learning": Learning(bench),
                "families": Families(bench),
            },
        )
        self.shortcuts = shortcuts(bench, self)
        self.running = True
        theme.use(light=bench.preferences.light)
        self._fullscreen = self._is_fullscreen = False
        self._mouse: Point | None = None
        self._mouse_moved_at = 0.0
        self._dragging: Hotspot | None = None
        self._held: HeldKey | None = None
        self._draw_seconds = 0.005
        self._frame_seconds = deque([0.0], 2)
        self._drawn_for: object = None

    def load(self, prepare: Callable[[], object]) -> None:
        """Show the loading screen while `prepare` puts something on the workbench."""
        self.loading.run(prepare, lambda: self.bench.loading, patience=0)
        # Going through all of numba for garbage would stop the picture for a tenth of a second.
        gc.freeze()

    def run(self, interrupted: Callable[[], bool] = lambda: False) -> None:
        if not interrupted():
            self.window.show()
            self.draw()
        seconds, start = FRAME, perf_counter()
        while self.running and not interrupted():
            self.frame(seconds)
            time.sleep(max(0, start + FRAME - perf_counter()))
            # Keeping to the beat when nearly on it makes one game frame per drawn frame at 1×.
            late = perf_counter() - start - FRAME
            seconds = FRAME if late < FRAME / 2 else FRAME + late
            start += seconds
            seconds = min(seconds, LONGEST_STEP)
        self.camera.finish()

    def frame(self, seconds: float) -> None:
        start = perf_counter()
        for event in self.loading.take_events():
            if self.bench.base is not self._drawn_for:
                self.draw()  # Or a click would land on controls that are gone.
            self._work(self.handle, event)
        if not self.running:
            return
        if self._held:
            self._work(self._held.advance, seconds)
        length = FLAT_OUT_FRAME if self.bench.flat_out else FRAME - HEADROOM
        deadline = start + max(length - self._draw_seconds, 0.003, self._draw_seconds / 3)
        self._work(self.bench.advance, seconds, deadline)
        self._frame_seconds.append(perf_counter() - start)
        start = perf_counter()
        self.draw()
        self._guarded(self.camera.film, self.page.surface)
        self._draw_seconds += 0.1 * (perf_counter() - start - self._draw_seconds)

    def _work(self, action: Callable[..., object], *arguments: object) -> None:
        """For all that may compile. Where every frame is slow, the stage stays uncovered."""
        work = partial(self._guarded, action, *arguments)
        patience = PATIENCE + 2 * min(self._frame_seconds)
        self.loading.run(work, lambda: self.bench.loading, patience, self.page.surface)

    def _guarded(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except Exception as error:
            if isinstance(error, UserError) and not isinstance(error, GameError):
                self.bench.messages.complain(str(error))
            elif not self.bench.halt(error):
                raise

    def draw(self) -> None:
        try:
            self._draw()
        except Exception as error:
            if not self.bench.halt(error):
                raise
            self._draw()

    def _draw(self) -> None:
        # Only the main thread may change the window, and keys are handled on another.
        if self._fullscreen and not self._is_fullscreen:
            self.window.set_fullscreen(desktop=True)
        elif self._is_fullscreen and not self._fullscreen:
            self.window.set_windowed()
        self._is_fullscreen = self._fullscreen
        surface, view = self.window.get_surface(), self.bench.view()
        self._drawn_for = self.bench.base
        title = f"swiftroll: {view.stage.title}"
        if self.window.title != title:
            self.window.title = title
        self.page.draw(surface.size, view, None if self.popups.is_open else self._mouse)
        surface.blit(self.page.surface, (0, 0))
        gui, screen = Gui(surface, self.page.scale, self._mouse), self.page.box
        overlays.draw_message(gui, screen, self.page.message_room, self.bench.messages)
        self.popups.draw(gui, screen, self.shortcuts, view.stage.scene.hint)
        hotspot = self._hotspot(lambda hotspot: True)
        rested = perf_counter() - self._mouse_moved_at > TOOLTIP_SECONDS
        if (
            self._mouse
            and hotspot
            and hotspot.tip
            and not self._dragging
            and (rested or hotspot.name == "chart")
        ):
            overlays.draw_tooltip(gui, screen, hotspot.tip, self._mouse)
        self.window.flip()

    def _hotspot(self, wanted: Callable[[Hotspot], object]) -> Hotspot | None:
        """The topmost under the mouse."""
        mouse = self._mouse
        hotspots = reversed(self.page.hotspots + self.popups.hotspots) if mouse else ()
        return next(
            (
                hotspot
                for hotspot in hotspots
                if mouse and hotspot.box.holds(mouse) and wanted(hotspot)
            ),
            None,
        )

    # Events

    def handle(self, event: pygame.Event) -> None:
        player_input = self.bench.context.player_input
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.TEXTINPUT and self.popups.prompt:
            self.popups.prompt.type(event.text)
        elif event.type == pygame.KEYDOWN and (prompt := self.popups.prompt):
            self.bench.messages.clear()
            self.popups.press_in_prompt(prompt, event.key)
            is_rubbing = event.key == pygame.K_BACKSPACE
            self._held = HeldKey(event.scancode, prompt.rub_out) if is_rubbing else None
        elif event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.KEYUP:
            player_input.release(event.scancode)
            if self._held and self._held.scancode == event.scancode:
                self._held = None
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._pointer(event)
        elif event.type == pygame.MOUSEWHEEL and event.y:
            if (hotspot := self._hotspot(lambda hotspot: hotspot.scroll)) and hotspot.scroll:
                hotspot.scroll(-1 if event.y > 0 else 1)
        elif event.type == pygame.WINDOWLEAVE:
            self._mouse = None
        elif event.type == pygame.DROPFILE and Path(event.file).is_dir():
            self.bench.open(Path(event.file))
        elif event.type == pygame.DROPFILE and event.file.endswith((".yaml", ".yml")):
            self.bench.start(find(event.file))

    def _pointer(self, event: pygame.Event) -> None:
        # Events come in window units, which on a HiDPI screen are larger than pixels.
        units = self.page.box.width / self.window.size[0]
        self._mouse = mouse = (event.pos[0] * units, event.pos[1] * units)
        self._mouse_moved_at = perf_counter()
        on_stage = self.stage.field.holds(mouse)
        self.bench.context.player_input.point(self.stage.to_scene(mouse) if on_stage else None)
        left = event.type != pygame.MOUSEMOTION and event.button == pygame.BUTTON_LEFT
        if (
            event.type == pygame.MOUSEBUTTONDOWN
            and event.button == pygame.BUTTON_RIGHT
            and on_stage
        ):
            self.stage.follow_at(mouse)
        if event.type == pygame.MOUSEBUTTONDOWN and left:
            self._held = None
            self._dragging = self._hotspot(lambda hotspot: hotspot.click or hotspot.drag)
            if self._dragging and (click := self._dragging.click):
                self._dragging = None
                click()
        if (hotspot := self._dragging) and hotspot.drag:
            done = event.type == pygame.MOUSEBUTTONUP and left
            self._dragging = None if done else hotspot
            hotspot.drag(mouse, done)

    def _key(self, event: pygame.Event) -> None:
        self._held = None
        for name in names_of(event):
            if self._press(name, event.scancode):
                return

    def _press(self, name: str, scancode: int) -> bool:
        """False if nothing goes by this name."""
        bench, unshifted = self.bench, name.removeprefix("shift+")
        confirm = unshifted in ("return", "enter")
        if self.popups.press_in_menu(unshifted):
            return True
        if name in ARROWS and bench.tour and bench.tour.holds_training:
            across, down = ARROWS[name]
            bench.step(across)
            bench.other_child(down)
        elif name.isdigit() and (banner := bench.activity.banner()) and banner.options:
            for option in banner.options[int(name) - 1 :][: int(name) > 0]:
                option.choose()
        elif confirm and bench.playing and bench.playing.out:
            bench.playing.again()
        elif confirm and bench.activity is bench.sketching:
            drawn_rule.keep(bench)
        elif confirm:
            if not ((message := bench.messages.current) and (message.offer or message.error)):
                bench.turn_lesson(1)
            bench.messages.accept()
        elif unshifted in GAME_KEYS and bench.activity.person_playing:
            if unshifted == "space" and bench.speed_control.paused:
                bench.toggle_pause()
            else:
                bench.context.player_input.press(scancode, GAME_KEYS[unshifted])
        elif shortcut := next((line for line in self.shortcuts if name in line.keys), None):
            shortcut.keys[name]()
            if shortcut.repeats():
                self._held = HeldKey(scancode, shortcut.keys[name])
        else:
            return False
        return True

    # What buttons and keys do to the window itself

    def back(self) -> None:
        bench = self.bench
        if self.popups.is_open:
            self.popups.close()
        elif (message := bench.messages.current) and (message.error or message.offer):
            bench.messages.dismiss()
        elif not bench.let_go() and self._fullscreen:
            self.toggle_fullscreen()

    def toggle_large_text(self) -> None:
        self.page.large_text = not self.page.large_text

    def toggle_theme(self) -> None:
        preferences = self.bench.preferences
        preferences.light = not preferences.light
        preferences.save()
        theme.use(light=preferences.light)

    def toggle_fullscreen(self) -> None:
        self._fullscreen = not self._fullscreen

    def toggle_sound(self) -> None:
        sound = self.bench.context.sound
        sound.toggle()
        self.bench.messages.say("Sound is off." if sound.muted else "Sound is on.")

    def record(self) -> None:
        self.camera.toggle_recording(self.page.surface)

    def screenshot(self) -> None:
        self.camera.screenshot(self.page.surface)

    def quit(self) -> None:
        self.running = False
