"""Exported champions: the Python module, and the script in a real browser."""

import ast
import json
import shutil
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import swiftroll
from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.network import Architecture, Networks
from swiftroll.engine.policies.graph import Graph, Graphs, GraphShape
from swiftroll.engine.policies.grid import Grid, Menu
from swiftroll.engine.policies.table import Tables
from swiftroll.export import browser, python
from swiftroll.store import champions

AWKWARD = "a\"\"\"'''\\\n`${globalThis.ran = 1}`*/ \u2028</script>\0é {0}"


def network(sizes, activation, readout):
    shape = Architecture(sizes, activation, readout)
    return Networks(shape, np.random.default_rng(1).normal(0, 1, (1, shape.weight_count)))


def graph(hidden, activation):
    rng = np.random.default_rng(2)
    sources, targets = np.triu_indices(5 + hidden + 2, 1)
    links = (sources < 5 + hidden) & (targets >= 5) & (rng.random(len(sources)) < 0.6)
    biases, weights = (rng.standard_normal(n, np.float32) for n in (hidden + 2, links.sum()))
    shape = GraphShape(5, 2, activation, "keys")
    return Graphs([Graph(shape, biases, sources[links], targets[links], weights)])


def table():
    """Its few different values make many ties."""
    values = np.random.default_rng(3).integers(3, size=(4, 1, 84)).astype(np.float32)
    return Tables(
        Grid([2, 7, 3, 1, 2], [-1] * 5, [1, 0.7, 1, 1, 1]),
        Menu(ActionSpace.of("abcd"), 2),
        values,
        np.zeros(1, int),
    )


NETS = {
    "tanh-keys": network((5, 8, 2), "tanh", "keys"),
    "sigmoid-thirds": network((5, 10, 10, 1), "sigmoid", "thirds"),
    "relu-argmax": network((5, 64, 3, 4), "relu", "argmax"),
    "hardtanh-thirds": network((5, 10, 10, 1), "hardtanh", "thirds"),
    "no hidden layer": network((5, 4), "tanh", "argmax"),
    "deep graph": graph(11, "tanh"),
    "flat graph": graph(0, "relu"),
}
POLICIES = NETS | {"table": table()}
OBSERVATIONS = np.random.default_rng(0).normal(0, 1.5, (400, 5)).astype(np.float32)


def with_policy(name):
    return replace(swiftroll.load("dino"), policy=POLICIES[name])


def engine_actions(policy, frame=0):
    turn = SimpleNamespace(frame=frame, seeds=range(len(OBSERVATIONS)), deciding=None)
    actions = policy.act(OBSERVATIONS.T[:, None].copy(), turn)[0].tolist()
    assert len(set(actions)) > 1
    return actions


def imported(source):
    names = {}
    exec(compile(source, "exported", "exec"), names)
    return SimpleNamespace(**names)


@pytest.mark.parametrize("name", POLICIES)
def test_the_module_picks_the_same_actions_with_numpy_alone(name):
    source = python.module(with_policy(name))
    imports = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    assert list(map(ast.unparse, imports)) == ["import numpy as np"]
    act = imported(source).act
    actions = [act(seen.tolist(), course, 9) for course, seen in enumerate(OBSERVATIONS)]
    assert actions == engine_actions(POLICIES[name], frame=9)


@pytest.mark.parametrize("name", NETS)
def test_the_module_gives_the_same_sums_bit_for_bit(name):
    policy, observations = NETS[name], OBSERVATIONS.T[:, None]
    if isinstance(policy, Graphs):
        sums = policy.forward(observations)[-policy.shape.outputs :]
    else:
        sums = policy.forward(observations)[-1]
    outputs = imported(python.module(with_policy(name))).outputs
    np.testing.assert_array_equal(list(map(outputs, OBSERVATIONS)), sums[:, 0].T)


def test_the_command_prints_or_writes_and_keeps_text_as_text(cli, tmp_path):
    champions.save(replace(swiftroll.load("dino"), trainer=AWKWARD), tmp_path / "odd.json")
    source = cli("export", "odd.json", "--format", "py").stdout
    assert source.isascii()
    assert imported(source).ABOUT["trainer"] == AWKWARD
    cli("export", "dino", "--out", "dino.js")
    assert (tmp_path / "dino.js").read_text() == browser.script(swiftroll.load("dino"))


def test_the_command_refuses_mistakes(cli):
    run = swiftroll.train("rapidroll", generations=1, settings={"max_frames": 5}).folder
    assert "Use --format py" in cli("export", run, "--format", "js", status=2).stderr
    assert "overwrite" in cli("export", run, "--out", run / "champion.json", status=2).stderr
    assert "no folder" in cli("export", run, "--out", "no/such/folder.py", status=2).stderr


@pytest.fixture(scope="module")
def chromium():
    api = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("There is no Chromium on PATH.")
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield launched
        launched.close()


def test_javascript_picks_the_same_actions_and_keeps_text_as_text(chromium):
    page = chromium.new_page()
    for name, policy in POLICIES.items():
        code = browser.policy(replace(with_policy(name), trainer=AWKWARD))
        seen = json.dumps(OBSERVATIONS.tolist())
        about, actions = page.evaluate(f"() => {{ {code} return [about, {seen}.map(act)]; }}")
        assert about["trainer"] == AWKWARD
        if name == "table":
            values = policy.q[:, 0, list(map(policy.grid.state, OBSERVATIONS))]
            assert np.array_equal(values[actions, range(len(actions))], values.max(axis=0))
        else:
            assert actions == engine_actions(policy), name
    assert page.evaluate("globalThis.ran") is None
    page.close()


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
    crashed, points = play_the_real_game(chromium, with_policy("tanh-keys"))
    assert crashed
    assert points < 200
