"""A champion's points in the real game at chrome://dino, in real time or on a virtual clock."""

import argparse
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Error, Page, Playwright, sync_playwright

from benchmarks.common import hardware, note, print_table, swiftroll

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
RUNNER = "(Runner.getInstance?.() ?? Runner.instance_)"
POINTS = f"Math.round(0.025 * Math.ceil({RUNNER}.distanceRan))"
# How steady the frames are goes beside each score, as the one depends on the other.
COUNT_FRAMES = f"""() => {{
  globalThis.tally = {{frames: 0, late: 0}};
  let last;
  requestAnimationFrame(function count(now) {{
    if ({RUNNER}.crashed) return;
    tally.frames++;
    tally.late += now - last > 25;
    last = now;
    requestAnimationFrame(count);
  }});
}}"""
READ = f"""() => {{
  const {{crashed, playing}} = {RUNNER};
  return {{points: {POINTS}, crashed, playing, ...globalThis.tally}};
}}"""
# Stands in for the page's display, clock and dice. The game's own code is left as it is.
VIRTUAL_CLOCK = """(rate, wobble, seed) => {
  const dice = state => () => {  // Mulberry32
    state = state + 0x6D2B79F5 | 0;
    let bits = Math.imul(state ^ state >>> 15, state | 1);
    bits ^= bits + Math.imul(bits ^ bits >>> 7, bits | 61);
    return ((bits ^ bits >>> 14) >>> 0) / 2 ** 32;
  };
  const lateness = dice(~seed), waiting = new Map();
  let frame = 0, now = 1000, requests = 0;
  Math.random = dice(seed);
  performance.now = () => now;
  globalThis.requestAnimationFrame = call => (waiting.set(++requests, call), requests);
  globalThis.cancelAnimationFrame = request => waiting.delete(request);
  globalThis.playUntil = done => {
    while (waiting.size && !done()) {
      now = 1000 + ++frame * 1000 / rate + wobble * lateness();
      for (const [request, call] of [...waiting]) if (waiting.delete(request)) call(now);
    }
  };
}"""
PLAY_OPENING = f"""() => {{
  playUntil(() => {RUNNER}.playingIntro);
  const end = performance.now() + 400;
  playUntil(() => performance.now() >= end);
}}"""
PLAY_ON = f"goal => playUntil(() => !{RUNNER}.playing || {POINTS} >= goal)"


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright: Playwright, path: str) -> Browser:
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


def open_game(browser: Browser, first: str = "") -> Page:
    """The JavaScript in `first` runs before the game's."""
    page = browser.new_page(viewport={"width": 800, "height": 400})
    page.add_init_script(first)
    # The game is the browser's error page, so getting there counts as a failure.
    with suppress(Error):
        page.goto("chrome://dino")
    # Asking for the runner before it has made its canvas can throw.
    ready = f"() => !!document.querySelector('.runner-canvas') && !!{RUNNER}.tRex"
    page.wait_for_function(ready, polling=50)
    return page


def play_virtually(
    browser: Browser, script: str, rate: float, seed: int, goal: int, wobble: float = 0
) -> int:
    """One game's points, up to `goal`, at `rate` frames a second, each up to `wobble` ms late."""
    with open_game(browser, f"({VIRTUAL_CLOCK})({rate}, {wobble}, {seed})") as page:
        # Started while the dino still blinks, the game updates twice a frame and speeds up twice
        # as fast. That hurries past the slow stretch, which is the hard one, so wait it out.
        page.evaluate("playUntil(() => false)")
        page.evaluate(script)
        page.evaluate(PLAY_OPENING)
        # The opening ends with a CSS animation of 400 ms, which runs on the real clock.
        page.wait_for_function(f"() => !{RUNNER}.playingIntro", polling=50)
        page.evaluate(PLAY_ON, goal)
        points: int = page.evaluate(POINTS)
    return min(points, goal)


def report_rates(browser: Browser, script: str, arguments: argparse.Namespace) -> None:
    goal, rows = arguments.points, []
    seeds = range(arguments.seed, arguments.seed + arguments.games)
    for rate in arguments.rates:
        points = [
            play_virtually(browser, script, rate, seed, goal, arguments.wobble) for seed in seeds
        ]
        note(f"{rate:g} Hz: {points}")
        rows.append([f"{rate:g}", f"{points.count(goal)} of {len(points)}", f"{min(points):,}"])
    print_table(["Hz", f"Reached {goal:,} points", "Fewest points"], rows)


def report_real_time(browser: Browser, script: str, arguments: argparse.Namespace) -> None:
    pages = {game: open_game(browser) for game in range(1, arguments.games + 1)}
    for page in pages.values():
        page.evaluate(script)
        page.evaluate(COUNT_FRAMES)
    results: dict[int, dict[str, Any]] = {}
    while pages:
        time.sleep(1)
        for game, page in list(pages.items()):
            state = page.evaluate(READ)
            if not state["playing"] or state["points"] >= arguments.points:
                note(f"game {game}: {state['points']:,} points")
                results[game] = state
                pages.pop(game).close()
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("champion", nargs="?", default="dino")
    parser.add_argument("--script", type=Path, help="play this exported file instead")
    parser.add_argument("--games", type=int, default=5, help="how many, side by side or per rate")
    parser.add_argument("--points", type=int, default=6000, help="stop a game that gets this far")
    parser.add_argument("--browser", default=find_browser(), help="its executable")
    virtual = parser.add_argument_group("on a virtual clock, quicker than real time")
    virtual.add_argument("--rates", type=float, nargs="+", metavar="HZ", help="frames a second")
    virtual.add_argument(
        "--wobble", type=float, default=0, help="frames are up to this many ms late"
    )
    virtual.add_argument("--seed", type=int, default=1, help="the first game's; the rest count up")
    arguments = parser.parse_args()
    if not arguments.browser:
        sys.exit("There is no Chromium on PATH. Name one with --browser.")
    if not all(rate > 0 and 0 <= arguments.wobble < 1000 / rate for rate in arguments.rates or ()):
        parser.error("Each rate must be above 0, and --wobble shorter than its frames.")
    if arguments.script:
        script = arguments.script.read_text(encoding="utf-8")
    else:
        script = swiftroll("export", arguments.champion, "--format", "js")
    with sync_playwright() as playwright, launch(playwright, arguments.browser) as browser:
        print(f"{hardware()}, Chromium {browser.version}")
        (report_rates if arguments.rates else report_real_time)(browser, script, arguments)


if __name__ == "__main__":
    main()
