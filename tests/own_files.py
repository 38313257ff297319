"""Loads and checks a user's files within the test's own process."""

from functools import partial
from pathlib import Path

import pytest

from swiftroll import registry
from swiftroll.lab.check.file import check
from swiftroll.ui.canvas import render

DATA = Path(__file__).parent / "data"


@pytest.fixture(autouse=True)
def forget_own_files(monkeypatch):
    monkeypatch.setattr(registry.GAMES, "added", {})
    monkeypatch.setattr(registry.TRAINERS, "added", {})
    monkeypatch.setattr(registry, "_files", {})


def checked(what):
    (report,) = check(str(what), partial(render, longest_side=200))
    return report
