"""Drives the real App in this process, on SDL's invisible display."""

import pygame
from support import small_run

from swiftroll.ui.activities import warm_up
from swiftroll.ui.app import FRAME, App
from swiftroll.ui.controls.keys import US_LAYOUT
from swiftroll.ui.workbench import Workbench

MODIFIERS = {"": 0, "shift": pygame.KMOD_SHIFT, "ctrl": pygame.KMOD_CTRL}
SCANCODES = {name: scancode for scancode, name in US_LAYOUT.items()}


class Driver:
    def __init__(self, game="rapidroll", size=(1280, 800), **settings):
        pygame.display.init()
        self.bench = Workbench()
        self.bench.adopt(*small_run(game, window=True, **settings))
        self.app = App(self.bench, pygame.Window("test", size, resizable=True))
        self.bench.advance(0, deadline=0)
        warm_up.wait()
        pygame.event.clear()
        self.app.draw()

    def close(self):
        self.app.camera.finish()
        self.bench.close()
        self.bench.context.sound.close()
        self.app.window.destroy()

    @property
    def run(self):
        return self.bench.project.saved.run

    @property
    def playback(self):
        return self.bench.activity.playback

    @property
    def message(self):
        return self.bench.messages.current.text

    @property
    def text(self):
        return [text for drawn in self.app.page.drawn.values() for text, _ in drawn.gui.written]

    def frames(self, count=1, seconds=FRAME):
        for _ in range(count):
            self.app.frame(seconds)

    def until(self, condition):
        for _ in range(20_000):
            if condition():
                return
            self.frames(seconds=0.25)
        raise AssertionError("It never happened")

    def train(self, generations):
        self.key("4")
        self.until(lambda: len(self.run.history) >= generations)
        self.key("1")

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))

    def key(self, name, hold=False):
        self.post_key(pygame.KEYDOWN, name)
        if not hold:
            self.post_key(pygame.KEYUP, name)
        self.frames()

    def post_key(self, kind, name):
        """As a US keyboard sends it."""
        modifier, _, name = name.rpartition("+")
        key, typed = pygame.key.key_code(name), name * (len(name) == 1)
        scancode = SCANCODES.get(name, key)
        self.post(kind, key=key, scancode=scancode, mod=MODIFIERS[modifier], unicode=typed)

    def click_at(self, x, y):
        position = x * self.app.page.scale, y * self.app.page.scale
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.post(kind, pos=position, button=pygame.BUTTON_LEFT)
        self.frames()

    def box(self, name):
        hotspots = self.app.page.hotspots + self.app.popups.hotspots
        return next(hotspot.box for hotspot in reversed(hotspots) if hotspot.name == name)

    def click(self, name, along=0.5):
        box = self.box(name)
        self.click_at(box.x + box.width * along, box.centre[1])

    def resize(self, size):
        self.app.window.size = size
        self.frames()
