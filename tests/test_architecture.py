"""Imports run one way, and the core knows no game or trainer by name."""

import ast
import subprocess
import sys

import pytest
from support import GAMES, TRAINERS

import swiftroll
from swiftroll.paths import ROOT

BELOW = {
    "engine": {"errors"},
    "trainers": {"engine", "errors"},
    "games": {"engine", "errors", "paths", *swiftroll.__all__},
    "config": {"engine", "errors", "paths", "registry"},
}
BELOW["store"] = BELOW["config"] | {"config"}
BELOW["ui"] = BELOW["store"] | {"store"}
BELOW["export"] = BELOW["ui"]
BELOW["plots"] = {"engine"}
BELOW["lab"] = BELOW["ui"] | {"plots"}
BELOW["api"] = BELOW["lab"] | {"lab", "games"}
BELOW["cli"] = BELOW["ui"] | {"ui", "lab", "export", "api"}


def nodes(package):
    folder = ROOT / "games" if package == "games" else ROOT / "swiftroll" / package
    # The template is a user's file, which imports the public names.
    for path in set(folder.rglob("*.py")) - {folder / "template.py"}:
        for node in ast.walk(ast.parse(path.read_bytes())):
            yield path, node


@pytest.mark.parametrize("package", BELOW)
def test_imports_run_one_way(package):
    for path, node in nodes(package):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("swiftroll"):
            parts = node.module.split(".")[1:2] or [alias.name for alias in node.names]
            assert set(parts) <= BELOW[package] | {package}, path


@pytest.mark.parametrize("package", ["engine", "ui", "cli", "store", "config"])
def test_the_core_names_no_game_or_trainer(package):
    # The default of the `trainer` setting has to be one of them.
    names = {*GAMES, *TRAINERS} - ({"ga"} if package == "engine" else set())
    for path, node in nodes(package):
        assert not (isinstance(node, ast.Constant) and node.value in names), path


def test_headless_training_never_imports_pygame():
    script = (
        "import sys, swiftroll\n"
        f"for game in {GAMES}:\n"
        "    settings = {'max_frames': 5, 'compile': game == 'rapidroll'}\n"
        "    swiftroll.train(game, generations=1, settings=settings)\n"
        "print({'pygame', 'matplotlib', 'gymnasium', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
