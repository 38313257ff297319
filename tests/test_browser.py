"""Exported scripts in a real browser, and in Chrome's own game at any display's rate."""

import json
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from exported import AWKWARD, engine_play, every_net, every_table, network, observations_for

import swiftroll
from swiftroll.export import browser

api = pytest.importorskip("playwright.sync_api")

from benchmarks.chromium import (  # noqa: E402
    PLAY_OPENING,
    RUNNER,
    VIRTUAL_CLOCK,
    find_browser,
    launch,
    open_game,
    play_virtually,
)


@pytest.fixture(scope="module")
def chromium():
    if not (path := find_browser()):
        pytest.skip("There is no Chromium on PATH.")
    with api.sync_playwright() as playwright, launch(playwright, path) as launched:
        yield launched


def dino_with(other):
    return replace(swiftroll.load("dino"), policy=other.policy)


def test_javascript_picks_the_same_actions_and_keeps_text_as_text(chromium):
    """It rounds as doubles do, and a loop could swell that. So each step gets the true memory."""
    page = chromium.new_page()
    for name, champion in every_net().items():
        seen = observations_for(champion)[:30]
        actions, _, memories = engine_play(champion, seen)
        about, steps, blank = page.evaluate(f"""() => {{
          {browser.policy(champion)}
          const memories = {json.dumps(memories.tolist())};
          const steps = {json.dumps(seen.tolist())}.map((inputs, frame) => {{
            const step = [act(inputs), [...memory]];
            Object.assign(memory, memories[frame]);
            return step;
          }});
          reset();
          return [about, steps, memory];
        }}""")
        assert about["trainer"] == AWKWARD
        assert not any(blank)
        for theirs, ours in zip(zip(*steps, strict=True), (actions, memories), strict=True):
            np.testing.assert_allclose(theirs, ours, rtol=1e-4, atol=1e-3, err_msg=name)
    assert page.evaluate("globalThis.ran") is None
    page.close()


def test_a_table_in_javascript_picks_one_of_its_best_actions(chromium):
    page = chromium.new_page()
    for name, champion in every_table().items():
        policy, seen = champion.policy, observations_for(champion)
        code = f"() => {{ {browser.policy(champion)} return {seen.tolist()}.map(act); }}"
        menu = policy.menu.actions.T.tolist()
        chosen = [menu.index(np.ravel(action).tolist()) for action in page.evaluate(code)]
        values = policy.q[:, 0, list(map(policy.grid.state, seen))]
        assert np.array_equal(values[chosen, range(len(seen))], values.max(axis=0)), name
    page.close()


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_a_memory_moves_on_sixty_times_a_second_on_any_display(chromium, rate):
    script = browser.script(dino_with(network("keys", (8,), recurrent=True)))
    counted = script.replace("function act(inputs) {", "function act(inputs) { calls++;")
    with open_game(chromium, f"({VIRTUAL_CLOCK})({rate}, 1, 1); globalThis.calls = 0") as page:
        page.evaluate("playUntil(() => false)")
        page.evaluate(counted)
        page.evaluate(PLAY_OPENING)
        page.wait_for_function(f"() => !{RUNNER}.playingIntro", polling=50)
        calls = page.evaluate("""() => {
          const before = calls, end = performance.now() + 2000;
          playUntil(() => performance.now() >= end);
          return calls - before;
        }""")
    assert calls == pytest.approx(120, abs=2)


def test_the_champion_allows_for_obstacles_that_move_slower_at_120_hz(chromium):
    """On this course, a script that trusts the game's stated speed lands on a cactus."""
    script = browser.script(swiftroll.load("dino"))
    assert play_virtually(chromium, script, rate=120, seed=1, goal=500) == 500


def test_a_fast_drop_never_leaves_the_dino_stuck_in_its_jump(chromium):
    """The quicker the display, the likelier that is, and the longer it lasts."""
    script = browser.script(swiftroll.load("dino"))
    assert play_virtually(chromium, script, rate=240, seed=3, goal=500, wobble=1) == 500


# The page's frames and clock, stepped by the test, so that a busy machine changes nothing.
STEADY_CLOCK = """
let now = 1000, waiting = [], dice = 1;
performance.now = () => now;
Math.random = () => (dice = dice * 48271 % 2147483647) / 2147483647;
globalThis.requestAnimationFrame = call => waiting.push(call);
globalThis.playFrames = count => {
  for (let frame = 0; frame < count; frame++) {
    now += 1000 / 60;
    for (const call of waiting.splice(0)) call(now);
  }
};
"""
# A view of the game that can be read and nothing else: no writes, and none of its methods.
READ_ONLY = """
const guard = value => typeof value !== "object" || value === null ? value : new Proxy(value, {
  get(target, key) {
    if (typeof target[key] === "function" && key !== "find") throw new Error(`called ${key}`);
    return guard(target[key]);
  },
  set(target, key) { throw new Error(`set ${key}`); },
});
const Runner = Object.assign(() => {}, {getInstance: () => guard(real)});
"""


def play_the_real_game(chromium, champion):
    """Whether it has crashed after 3,500 frames, and its points."""
    from playwright.sync_api import Error

    page = chromium.new_page(viewport={"width": 800, "height": 400})
    page.add_init_script(STEADY_CLOCK)
    with suppress(Error):  # The game is the page for a failed connection.
        page.goto("chrome://dino")
    game = "(Runner.getInstance?.() ?? Runner.instance_)"
    # Asking for the runner before it has made its canvas can throw.
    ready = f"() => !!document.querySelector('.runner-canvas') && !!{game}.tRex"
    page.wait_for_function(ready, polling=50)
    page.evaluate(f"() => {{ globalThis.real = {game}; }}")
    page.evaluate(f"() => {{ {READ_ONLY} {browser.script(champion)} }}")
    # The opening ends with a CSS animation, which runs on the real clock.
    page.evaluate("playFrames(60)")
    page.wait_for_function("() => real.activated && !real.playingIntro", polling=50)
    page.evaluate("playFrames(3500)")
    result = page.evaluate("[real.crashed, 0.025 * real.distanceRan]")
    page.close()
    return result


def test_the_champion_plays_chromes_game_by_keys_alone_and_an_untrained_network_cannot(chromium):
    crashed, points = play_the_real_game(chromium, swiftroll.load("dino"))
    assert not crashed
    assert points > 600
    crashed, points = play_the_real_game(chromium, dino_with(network("keys", (8,))))
    assert crashed
    assert points < 200
