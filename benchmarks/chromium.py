"""A champion's points in the real game at chrome://dino, played in real time."""

import argparse
import shutil
import sys
import time
from contextlib import suppress
from statistics import median

from playwright.sync_api import Browser, Error, Page, Playwright, sync_playwright

from benchmarks.common import hardware, note, print_table, swiftroll

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# How steady the frames are goes beside each score, as the one depends on the other.
COUNT_FRAMES = """() => {
  globalThis.tally = {frames: 0, late: 0};
  let last;
  requestAnimationFrame(function count(now) {
    if ((Runner.getInstance?.() ?? Runner.instance_).crashed) return;
    tally.frames++;
    tally.late += now - last > 25;
    last = now;
    requestAnimationFrame(count);
  });
}"""
READ = """() => {
  const runner = Runner.getInstance?.() ?? Runner.instance_;
  const points = Math.round(0.025 * Math.ceil(runner.distanceRan));
  return {points, crashed: runner.crashed, playing: runner.playing, ...globalThis.tally};
}"""


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright: Playwright, path: str) -> Browser:
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


def open_game(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 800, "height": 400})
    # The game is the browser's error page, so getting there counts as a failure.
    with suppress(Error):
        page.goto("chrome://dino")
    page.wait_for_function(
        "() => typeof Runner === 'function' && !!(Runner.getInstance?.() ?? Runner.instance_)?.tRex"
    )
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("champion", nargs="?", default="dino")
    parser.add_argument("--games", type=int, default=5, help="how many, side by side")
    parser.add_argument("--points", type=int, default=6000, help="stop a game that gets this far")
    parser.add_argument("--browser", default=find_browser(), help="its executable")
    arguments = parser.parse_args()
    if not arguments.browser:
        sys.exit("There is no Chromium on PATH. Name one with --browser.")
    script = swiftroll("export", arguments.champion, "--format", "js")
    with sync_playwright() as playwright:
        browser = launch(playwright, arguments.browser)
        print(f"{hardware()}, Chromium {browser.version}")
        pages = {game: open_game(browser) for game in range(1, arguments.games + 1)}
        for page in pages.values():
            page.evaluate(script)
            page.evaluate(COUNT_FRAMES)
        results = {}
        while pages:
            time.sleep(1)
            for game, page in list(pages.items()):
                state = page.evaluate(READ)
                if not state["playing"] or state["points"] >= arguments.points:
                    note(f"game {game}: {state['points']:,} points")
                    results[game] = state
                    pages.pop(game).close()
        browser.close()
    rows = [
        [
            game,
            f"{state['points']:,}",
            "crashed" if state["crashed"] else "still running" if state["playing"] else "paused",
            f"{state['late'] / max(state['frames'], 1):.1%}",
        ]
        for game, state in sorted(results.items())
    ]
    print_table(["Game", "Points", "End", "Frames over 25 ms"], rows)
    print(f"\nMedian: {median(state['points'] for state in results.values()):,.0f} points.")


if __name__ == "__main__":
    main()
