"""The exported script in Chrome's own game, on displays quicker than the 60 Hz it learned at."""

import pytest

import swiftroll
from swiftroll.export import browser

api = pytest.importorskip("playwright.sync_api")

from benchmarks.chromium import find_browser, launch, play_virtually  # noqa: E402


@pytest.fixture(scope="module")
def chromium():
    if not (path := find_browser()):
        pytest.skip("There is no Chromium on PATH.")
    with api.sync_playwright() as playwright, launch(playwright, path) as launched:
        yield launched


def test_the_champion_allows_for_obstacles_that_move_slower_at_120_hz(chromium):
    """On this course, a script that trusts the game's stated speed lands on a cactus."""
    script = browser.script(swiftroll.load("dino"))
    assert play_virtually(chromium, script, rate=120, seed=1, goal=500) == 500


def test_a_fast_drop_never_leaves_the_dino_stuck_in_its_jump(chromium):
    """The quicker the display, the likelier that is, and the longer it lasts."""
    script = browser.script(swiftroll.load("dino"))
    assert play_virtually(chromium, script, rate=240, seed=3, goal=500, wobble=1) == 500
