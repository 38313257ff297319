"""Champions exported as ONNX models, played by onnxruntime."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from exported import (
    ACTIONS,
    ACTIVATIONS,
    AWKWARD,
    OBSERVATIONS,
    engine_play,
    every_net,
    graph,
    imported,
    network,
    session_of,
)
from hypothesis import given
from hypothesis import strategies as st

import swiftroll
from swiftroll.cli.commands import export
from swiftroll.errors import UserError
from swiftroll.export import python

onnx = pytest.importorskip("onnx")
pytest.importorskip("onnxruntime")

from swiftroll.export import onnx_model  # noqa: E402

NETS = every_net()


def assert_plays_alike(champion, observations):
    """All the frames of one play go in as one batch, each with the memory that it had."""
    model = onnx_model.model(champion)
    onnx.checker.check_model(model, full_check=True)
    actions, sums, memories = engine_play(champion, observations)
    feed, expected = {"observation": observations}, {"action": actions, "outputs": sums}
    if champion.policy.memory_size:
        feed["memory"] = np.vstack([0 * memories[:1], memories[:-1]])
        expected["next_memory"] = memories
    session = session_of(model)
    assert [output.name for output in session.get_outputs()] == list(expected)
    results = session.run(None, feed)
    assert [one.tolist() for one in results] == [one.tolist() for one in expected.values()]
    return actions


@pytest.mark.parametrize("name", NETS)
def test_the_model_gives_the_same_actions_sums_and_memory_bit_for_bit(name):
    assert_plays_alike(NETS[name], OBSERVATIONS[:60])


@given(
    shape=st.tuples(st.just(network), st.lists(st.integers(1, 40), max_size=3).map(tuple))
    | st.tuples(st.just(graph), st.integers(0, 20)),
    actions=st.sampled_from(list(ACTIONS)),
    activation=st.sampled_from(ACTIVATIONS),
    recurrent=st.booleans(),
    seed=st.integers(0, 1000),
    size=st.sampled_from([0, 1e-20, 1e-3, 1, 1e6]),
)
def test_any_network_is_the_same_in_the_engine_the_model_and_the_module(
    shape, actions, activation, recurrent, seed, size
):
    make, hidden = shape
    champion = make(actions, hidden, activation, recurrent, seed)
    observations = OBSERVATIONS[:8] * np.float32(size)
    expected = assert_plays_alike(champion, observations)
    assert np.array_equal(list(map(imported(python.module(champion)).act, observations)), expected)


def test_the_first_of_equal_outputs_wins():
    champion = network("argmax", (3,))
    champion.policy.weights[:] = 1
    assert not assert_plays_alike(champion, OBSERVATIONS[:4]).any()


def test_the_model_is_of_an_old_version_and_holds_the_champions_facts():
    champion = network("axes", (3,))
    model = onnx.load_from_string(onnx_model.model(champion))
    assert (model.ir_version, [opset.version for opset in model.opset_import]) == (7, [13])
    facts = {entry.key: json.loads(entry.value) for entry in model.metadata_props}
    assert facts == {
        "game": "still",
        "trainer": AWKWARD,
        "generation": 3,
        "score": 1.5,
        "rules": {},
        "inputs": [f"input {index}" for index in range(5)],
        "actions": ["steer (-1 to 1)", "gas (0.1 to 0.7)"],
    }


def test_the_command_pipes_a_model_or_writes_it_where_the_name_says_so(cli, tmp_path):
    model = onnx_model.model(swiftroll.load("dino"))
    cli("export", "dino", "--out", "dino.ONNX")
    assert (tmp_path / "dino.ONNX").read_bytes() == model
    command = [sys.executable, "-m", "swiftroll", "export", "dino", "--format", "onnx"]
    assert subprocess.check_output(command) == model


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no full device to write to.")
def test_a_full_standard_output_is_said_in_a_line():
    command = [sys.executable, "-m", "swiftroll", "export", "dino", "--format", "onnx"]
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Cannot write to standard output" in done.stderr


def test_an_earlier_model_is_replaced_and_someone_elses_is_not(tmp_path):
    path = tmp_path / "policy.onnx"
    for game in ("dino", "rapidroll"):
        export.command(game, out=path)
        assert path.read_bytes() == onnx_model.model(swiftroll.load(game))
    other = onnx.load(path)
    other.producer_name = "pytorch"
    onnx.save(other, path)
    with pytest.raises(UserError, match="--overwrite"):
        export.command("dino", out=path)
    assert onnx.load(path) == other


def test_a_model_is_never_written_to_a_terminal(capsysbinary, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(UserError, match=r"--out FILE\.onnx"):
        export.command("dino", export.Format.ONNX)
    assert not capsysbinary.readouterr().out


def test_a_table_is_refused_and_offered_python(tmp_path):
    with pytest.raises(UserError, match=r"table\. Use --format py"):
        export.command("towerdefense", out=tmp_path / "table.onnx")
    assert not list(tmp_path.iterdir())


def test_without_the_package_the_extra_is_named(cli, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['onnx'] = None")
    paths = os.pathsep.join([str(tmp_path), *sys.path])
    error = cli("export", "dino", "--out", "dino.onnx", status=2, PYTHONPATH=paths).stderr
    assert error == "swiftroll: ONNX export needs the onnx extra: pip install onnx\n"
