"""Games and trainers from a user's own files, as docs/own-game.md teaches them."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import GAMES, TRAINERS, small_options

from swiftroll.paths import ROOT


def tutorial_files():
    """Writes every code block of the tutorial that opens with a file's name."""
    page = (ROOT / "docs" / "own-game.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```python\n# (\w+\.py)\n(.*?)```", page, re.DOTALL))
    for name, code in blocks.items():
        Path(name).write_text(code, encoding="utf-8")
    return list(blocks)


def mean_of(cli, *arguments):
    return json.loads(cli("eval", *arguments, "--courses=20", "--json").stdout)["mean"]


def test_the_template_is_short_passes_its_checks_and_is_learned(cli):
    cli("new", "flappy")
    assert len(Path("flappy.py").read_text().splitlines()) < 100
    assert "passes every check" in cli("check", "flappy.py").stdout
    cli("train", "flappy.py", "--generations=12", "--set=max_frames=1000", "--out=run")
    first = Path("run/history.csv").read_text().splitlines()[1].split(",")
    assert mean_of(cli, "run", "--load=flappy.py") > max(900, 5 * float(first[3]))
    cli("watch", "run", "--load=flappy.py", "--record=clip.gif")
    assert Path("clip.gif").stat().st_size > 10_000


def test_new_overwrites_nothing(cli):
    Path("flappy.yaml").write_text("mine")
    assert "exists already" in cli("new", "flappy", status=2).stderr
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_opening_a_run_never_runs_a_file_that_was_not_named(cli):
    cli("new", "flappy")
    cli("train", "flappy.py", *small_options(), "--generations=1", "--out=run")
    for path in (Path("flappy.py"), Path("run/flappy.py")):
        path.write_text("open('ran', 'w')")
    for command in ("eval", "train", "export"):
        assert "--load FILE.py" in cli(command, "run", status=2).stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("return Outcome(died)", "return Outcome(died[:, 0])", "shape"),
        ("self.fall / 10", "self.fall / self.fall", "NaN"),
        ("self.fall / 10", "self.y", "scale it"),
        ("np.random.default_rng(seed).uniform", "np.random.uniform", "global randomness"),
        ("self.y += self.fall", "self.y += self.fall.mean(axis=0)", "players affect each other"),
        ('("y", "fall")', '("y",)', "Add fall in per_player"),
    ],
)
def test_check_finds_a_mistake_and_says_where(cli, right, wrong, words):
    source = (ROOT / "swiftroll" / "lab" / "template.py").read_text(encoding="utf-8")
    assert right in source
    Path("flappy.py").write_text(source.replace(right, wrong), encoding="utf-8")
    complaint = cli("check", "flappy.py", status=2).stderr
    assert words in complaint
    assert re.search(r"flappy\.py, line \d+", complaint)


@pytest.mark.parametrize("name", [*GAMES, *TRAINERS])
def test_what_is_built_in_passes_the_same_checks(cli, name):
    assert "passes every check" in cli("check", name).stdout


def test_the_tutorials_game_is_learned_by_the_tutorials_trainer(cli):
    assert tutorial_files() == ["catch.py", "climber.py"]
    for name in ("catch.py", "climber.py"):
        assert "passes every check" in cli("check", name).stdout
    means = []
    for noise in (0.3, 0):
        options = ("--trainer=climber.py", f"--set=climber.noise={noise}", "--set=max_frames=1500")
        cli("train", "catch.py", *options, "--generations=10", f"--out={noise}")
        means.append(mean_of(cli, noise, "--load=catch.py"))
    assert means[0] > max(1200, 3 * means[1])


def test_an_installed_package_adds_a_game_and_a_trainer(cli, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    tutorial_files()
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    points = "[swiftroll.games]\ncatch = catch\n[swiftroll.trainers]\nclimber = climber\n"
    Path("mine-1.dist-info/entry_points.txt").write_text(points)
    cli("train", "catch", "--trainer=climber", *small_options(), "--generations=1", "--out=run")
    assert mean_of(cli, "run") > 0


@pytest.mark.parametrize("page", ["python.md", "gymnasium.md"])
def test_the_first_example_of_a_page_runs(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", text, re.DOTALL).group(1)
    assert float(subprocess.check_output([sys.executable, "-c", code], text=True).split()[-1]) > 0
