"""The real command in a real X window, with real keys and clicks."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import ImageGrab
from support import small_options

from swiftroll.engine.scene import BLUE, YELLOW
from swiftroll.store.archive import Archive

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

# X's key codes are positions, named here as on a US keyboard.
KEY_4, KEY_5, KEY_Q, KEY_A, KEY_X, CTRL, ALT, ALT_GR = 13, 14, 24, 38, 53, 37, 64, 108


def wait_for(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("It never happened")


class Desktop:
    def __init__(self, display):
        self.environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        self.environment.pop("SDL_VIDEO_X11_WMCLASS", None)  # pygame has set it for pytest.
        # SDL drops a click that it reads together with the focus, as a busy machine makes it do.
        self.environment["SDL_MOUSE_FOCUS_CLICKTHROUGH"] = "1"
        self.process = None

    def launch(self, *arguments):
        command = [sys.executable, "-m", "swiftroll", *arguments]
        self.process = subprocess.Popen(command, env=self.environment)
        wait_for(lambda: self.pixel(640, 5) != (0, 0, 0) or self.process.poll() is not None)
        self.window = self.do("search", "--onlyvisible", "--class", "swiftroll").split()[0]
        self.do("windowfocus", "--sync", self.window)

    def do(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=60)

    def click(self, x, y):
        self.do("mousemove", round(x), round(y), "sleep", 0.1, "click", 1)

    def pixel(self, x, y):
        return ImageGrab.grab(xdisplay=self.environment["DISPLAY"]).getpixel((x, y))

    def quit(self):
        self.do("key", "q")
        assert self.process.wait(60) == 0


@pytest.fixture
def desktop():
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x800x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        desktop = Desktop(f":{int(server.stdout.readline())}")
        yield desktop
        if desktop.process:
            desktop.process.kill()
            desktop.process.wait()
        server.terminate()


def rows(folder):
    return Archive(Path(folder)).record.rows


def test_a_lesson_with_mouse_and_keys(desktop, window):
    places = window()  # The same layout, to know where things are.

    def corner(name):
        box = places.box(name)
        return round(box.x + 5), round(box.y + 8)

    desktop.launch("play", "rapidroll", *small_options(), "--out=run")
    desktop.click(*corner("Pause"))
    wait_for(lambda: desktop.pixel(*corner("Pause")) == YELLOW)
    desktop.click(*places.box("ga.mutation_chance").centre)
    desktop.click(*corner("Max"))
    wait_for(lambda: desktop.pixel(*corner("Max")) == BLUE)
    wait_for(lambda: {"ga.mutation_chance": 0.5} in [row.edit for row in rows("run")])
    desktop.do("key", "m")
    wait_for(Path("runs/personal-bests.json").exists)
    assert json.loads(Path("runs/personal-bests.json").read_text())["rapidroll"] > 0
    desktop.do("key", "m", "key", "x", "windowsize", desktop.window, 1024, 640)
    wait_for(lambda: list(Path().glob("*.png")) and desktop.pixel(1200, 700) == (0, 0, 0))
    desktop.quit()
    assert len(Path("run/history.csv").read_text().splitlines()) == len(rows("run")) + 1


def test_bare_swiftroll_opens_and_switches_game(desktop):
    desktop.launch()
    desktop.do("key", "g", "key", "Down", "key", "Return", "key", "4")
    wait_for(lambda: list(Path("runs").glob("dino-*/champion.json")))
    desktop.quit()


@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")
@pytest.mark.parametrize(
    ("layout", "harmless"),
    [("fr", (ALT_GR, KEY_5)), ("de", (ALT_GR, KEY_Q)), ("ru", (ALT, KEY_Q))],
)
def test_other_keyboard_layouts(desktop, window, layout, harmless):
    subprocess.run(["setxkbmap", layout], env=desktop.environment, check=True)
    box = window().box("Max")
    desktop.launch("play", "rapidroll", *small_options(compile=False), "--out=run")
    desktop.do("key", KEY_4)
    wait_for(lambda: rows("run"))
    modifier, key = harmless
    desktop.do("keydown", modifier, "key", key, "keyup", modifier, "key", KEY_X)
    wait_for(lambda: list(Path().glob("*.png")))
    assert desktop.process.poll() is None
    assert desktop.pixel(round(box.x + 5), round(box.y + 8)) == BLUE
    desktop.do("keydown", CTRL, "key", KEY_A if layout == "fr" else KEY_Q)
    assert desktop.process.wait(60) == 0


def test_real_shots_are_recorded(desktop):
    desktop.launch(
        "play", "towerdefense", *small_options("towerdefense", compile=False), "--out=run"
    )
    desktop.do("key", "2")  # Above 1×, there is no countdown.
    desktop.click(200, 200)
    desktop.do("sleep", 0.3, "key", "4")
    wait_for(lambda: any(row.commands for row in rows("run")))
    desktop.quit()


def test_a_track_is_drawn_with_the_real_mouse(desktop, window):
    places = window("cars", compile=False)
    desktop.launch("play", "cars", *small_options("cars", compile=False), "--out=run")
    desktop.click(*places.box("Draw a track").centre)
    corners = [(120, 220), (600, 200), (620, 620), (360, 450), (110, 620), (120, 230)]
    moves = [("mousemove", *corner, "sleep", 0.05) for corner in corners]
    desktop.do(*moves[0], "mousedown", 1, *itertools.chain(*moves), "mouseup", 1, "key", "Return")
    desktop.do("key", "4")
    wait_for(lambda: len(rows("run")) > 2)
    desktop.quit()
    assert any(row.edit.get("rules.track") for row in rows("run"))
