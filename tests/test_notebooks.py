"""The examples run in a real kernel, and so does what people do around them."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from swiftroll.paths import ROOT

EXAMPLES = sorted((ROOT / "examples").glob("*.ipynb"))
GAME = """
import os
from pathlib import Path
import swiftroll
from beside import START
from swiftroll import Input, PlainGame

class Count(PlainGame):
    actions, inputs = ("wait",), (Input("nothing"),)

    def start(self):
        self.left = START

    def observe(self):
        return (0.0,)

    def step(self, action):
        self.left -= 1
        self.over = self.left == 0
        return PRIZE * {factor}
"""
SESSION = [
    GAME.format(factor=1),
    """
PRIZE, small = 1, {"population": 11, "courses": 1, "unseen_courses": 1}
slow = swiftroll.train(Count, generations=1, settings=small | {"compile": False}, progress=False)
first = swiftroll.train(Count, generations=1, settings=small, out="run").champion
assert first.score == 3 and first.setup.is_compiled

from swiftroll.engine.playing.workers import Workers
with Workers(1, swiftroll.registry.reloader(Count)) as pool:  # As a comparison's worker.
    assert pool.submit(getattr, first.setup, "is_compiled").result()
""",
    GAME.format(factor=2),
    """
# A cell that was run again, and a number that a later cell changed.
small["compile"] = False
assert swiftroll.load("run").setup.kind is Count
second = swiftroll.train(Count, generations=1, settings=small, progress=False).champion
PRIZE = 5
third = swiftroll.train(Count, generations=1, settings=small, progress=False).champion
assert (second.score, third.score) == (6, 30)
assert len({first.code, second.code, third.code}) == 3
""",
    """
# As after a restart of the kernel.
swiftroll.registry.GAMES.classes.clear()
assert swiftroll.train("run", generations=2, settings=small).champion.score == 30
""",
    """
home = os.getpid()

class Homesick(Count):
    def start(self):
        self.left = 1 // (os.getpid() == home)

swiftroll.train(Homesick, seconds=100, settings=small, workers=2, progress=False)
""",
    """
import signal
def stop(row):
    signal.raise_signal(signal.SIGINT)
print(swiftroll.train(Count, settings=small, on_generation=stop, progress=False).stopped_by)
""",
    "first.plot()",
]


def run(notebook):
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": "."}}).execute()
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


def count(outputs, kind):
    return sum(kind in output.get("data", ()) for output in outputs)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_stores_no_output_and_draws_each_picture_once(path):
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    cells = run(notebook)
    assert max(count(outputs, "image/png") for outputs in cells) == 1
    assert not [one for outputs in cells for one in outputs if one.get("name") == "stderr"]
    shown = [one.data for outputs in cells for one in outputs if "data" in one]
    pictures = [data["text/plain"] for data in shown if "image/png" in data]
    assert "stopped by target" in pictures[0] and pictures[1].startswith("<Champion of")
    assert "<progress" in shown[0]["text/html"]


def test_a_notebook_follows_its_cells():
    Path("beside.py").write_text("START = 3")
    cells = list(map(nbformat.v4.new_code_cell, SESSION))
    cells[5].metadata["tags"] = ["raises-exception"]
    outputs = run(nbformat.v4.new_notebook(cells=cells))
    assert (count(outputs[1], "text/html"), outputs[3]) == (1, [])
    assert any("code has changed" in one.get("text", "") for one in outputs[4])
    assert outputs[5][-1].evalue.startswith("start, line 5, at `self.left = 1 //")
    assert outputs[6][-1].text == "interrupt\n"
    assert count(outputs[7], "image/png") == 1
