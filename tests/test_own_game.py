"""Games and trainers from a user's own files, as the docs teach them."""

import inspect
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from own_files import DATA, checked, forget_own_files  # noqa: F401 (a fixture)
from support import small_options

import swiftroll
from swiftroll.engine.plain.scene import Crowd
from swiftroll.engine.scene import Canvas
from swiftroll.paths import ROOT

TUTORIALS = ("own-game.md", "own-trainer.md", "array-games.md")


def tutorial_files():
    """Writes every code block of the tutorial that opens with a file's name."""
    page = "".join((ROOT / "docs" / name).read_text(encoding="utf-8") for name in TUTORIALS)
    blocks = dict(re.findall(r"```python\n# (\w+\.py)\n(.*?)```", page, re.DOTALL))
    for name, code in blocks.items():
        Path(name).write_text(code, encoding="utf-8")
    return list(blocks)


def mean_of(cli, *arguments):
    return json.loads(cli("eval", *arguments, "--courses=20", "--json").stdout)["mean"]


def climbed(game, noise):
    settings = {"climber.noise": noise, "max_frames": 1500}
    result = swiftroll.train(str(game), trainer="climber.py", generations=10, settings=settings)
    return swiftroll.evaluate(result.champion, 20).mean()


def test_the_template_is_short_passes_its_checks_and_is_learned(cli):
    cli("new", "flappy")
    assert len(Path("flappy.py").read_text().splitlines()) < 100
    assert "passes every check.\nThe game is compiled." in cli("check", "flappy.py").stdout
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


def test_the_tutorials_game_is_learned_by_the_tutorials_trainer():
    tutorial_files()
    # 37 apples fall in that time.
    assert climbed("catch.py", noise=0.3) > max(30, 3 * climbed("catch.py", noise=0))


def test_every_file_of_the_tutorials_passes_its_checks():
    names = tutorial_files()
    assert names == ["catch.py", "lander.py", "herd.py", "climber.py", "catch_arrays.py"]
    reports = [checked(name) for name in names]
    assert [report.findings for report in reports] == [[]] * 5
    assert [report.how_it_runs for report in reports[:3]] == ["The game is compiled."] * 3


def test_the_files_that_the_first_release_taught_keep_working():
    shutil.copy(DATA / "released_climber.py", "climber.py")
    for path in ("climber.py", DATA / "array_flappy.py", DATA / "array_catch.py"):
        assert checked(path).findings == []
    assert climbed(DATA / "array_catch.py", noise=0.3) > 1200
    settings = {"max_frames": 1000}
    result = swiftroll.train(str(DATA / "array_flappy.py"), generations=12, settings=settings)
    assert swiftroll.evaluate(result.champion, 20).mean() > 900


def test_the_docs_list_every_method_of_the_canvas():
    page = (ROOT / "docs" / "drawing.md").read_text(encoding="utf-8")
    methods = {name: it for name, it in vars(Canvas).items() if not name.startswith("_")}
    for name, method in (methods | {"player": Crowd.player}).items():
        listed = re.search(rf"\| `{name}\((.*?)\)` \|", page).group(1)
        parameters = list(inspect.signature(method).parameters)[1:]
        assert re.findall(r"(?:^|, )(\w+)", listed) == parameters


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
