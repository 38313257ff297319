"""A built wheel holds everything, and plays from another folder."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from support import GAMES

from swiftroll.paths import ROOT

PLAY = """
import json, sys
sys.path.insert(0, "installed")
import pygame, swiftroll.paths
from swiftroll.config.reader import parse_assignments
from swiftroll.store.opening import open_run
from swiftroll.ui.app import App
from swiftroll.ui.display import open_window
from swiftroll.ui.workbench import Workbench
pygame.display.init()
bench, played = Workbench(), []
for game in sys.argv[1:]:
    settings = parse_assignments([f"compile={not played}"])  # One shows that the compiler works.
    bench.adopt(*open_run(game, settings, window=True))
    App(bench, open_window()).frame(0.05)
    played.append([bench.project.editor.source.installed, swiftroll.load(game).setup.name])
print(json.dumps([str(swiftroll.paths.ROOT), played]))
"""


def test_the_wheel_plays_every_game():
    wheel = next(WheelBuilder(str(ROOT)).build(directory="dist", versions=["standard"]))
    with zipfile.ZipFile(wheel) as files:
        files.extractall("installed")
        assert "swiftroll/py.typed" in files.namelist()
    output = subprocess.check_output([sys.executable, "-c", PLAY, *GAMES], text=True)
    root, played = json.loads(output.splitlines()[-1])
    assert Path(root) == Path("installed/swiftroll").resolve()
    assert played == [[True, game] for game in GAMES]
