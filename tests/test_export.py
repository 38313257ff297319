"""Champions exported as Python modules, and the command that writes them."""

import ast
from dataclasses import replace

import numpy as np
import pytest
from exported import (
    AWKWARD,
    OBSERVATIONS,
    engine_play,
    every_net,
    every_table,
    imported,
    network,
    observations_for,
)

import swiftroll
from swiftroll.export import browser, python
from swiftroll.store import champions

NETS = every_net()
CHAMPIONS = NETS | every_table()


@pytest.mark.parametrize("name", CHAMPIONS)
def test_the_module_picks_the_same_actions_with_numpy_alone(name):
    champion = CHAMPIONS[name]
    source, observations = python.module(champion), observations_for(champion)
    imports = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    assert list(map(ast.unparse, imports)) == ["import numpy as np"]
    module = imported(source)
    actions, sums, _ = engine_play(champion, observations, course=9)
    assert len(np.unique(sums if name in NETS else actions, axis=0)) > 1
    for frame, seen in enumerate(observations.tolist()):
        if name in NETS:
            assert module.outputs(seen).tolist() == sums[frame].tolist()
        action = module.act(seen, 9, frame)
        assert np.array_equal(action, actions[frame])
        assert type(action) is (np.ndarray if champion.setup.action_space.has_parts else int)
    module.reset()
    assert np.array_equal(module.act(observations[0], 9, 0), actions[0])


def test_a_memory_lasts_until_reset_and_each_game_can_have_its_own():
    module = imported(python.module(network("axes", (8,), recurrent=True)))
    seen, own = OBSERVATIONS[0], module.blank_memory()
    first, second = module.act(seen).tolist(), module.act(seen).tolist()
    assert first != second
    assert module.act(seen, memory=own).tolist() == first
    module.reset()
    assert module.act(seen, memory=own).tolist() == second
    assert module.act(seen).tolist() == first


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
