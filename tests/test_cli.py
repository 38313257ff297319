"""The commands, run as a person runs them."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image
from support import GAMES, TRAINERS, small, small_options

import swiftroll


def generations_recorded(folder):
    path = Path(folder, "record.jsonl")
    return path.read_bytes().count(b"\n") - 1 if path.exists() else 0


def interrupt(number, *arguments, after):
    """Send a signal to `train` once it has recorded `after` generations in ./run."""
    command = [sys.executable, "-m", "swiftroll", "train", *arguments, "--generations=100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        while generations_recorded("run") < after and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        return process.communicate(timeout=60)[0].decode(), process.returncode


def test_train_eval_and_watch_agree(cli):
    done = cli("train", "rapidroll", *small_options(), "--generations=2", "--out=run")
    assert "rapidroll.yaml (packaged)" in done.stdout
    assert Path("run/history.csv").read_text().startswith("generation,best,median,mean")
    result = json.loads(cli("eval", "run", "--courses=3", "--seed=10", "--json").stdout)
    assert result["mean"] == pytest.approx(sum(result["scores"]) / 3)
    watched = cli("watch", "run", "--seed=11", "--record=clip.gif", SDL_VIDEODRIVER="")
    assert f"Course 11: {result['scores'][1]:g} frames" in watched.stdout
    with Image.open("clip.gif") as clip:
        assert clip.n_frames > 10


def test_python_gives_what_the_command_gives(cli):
    cli("train", "dino", *small_options(), "--generations=3", "--seed=4", "--out=run")
    result = swiftroll.train("dino", generations=3, seed=4, settings=small())
    assert (result.folder / "history.csv").read_text() == Path("run/history.csv").read_text()
    assert list(swiftroll.evaluate("run", 3)) == list(swiftroll.evaluate(result.champion, 3))


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
def test_ctrl_c_keeps_the_work():
    output, status = interrupt(signal.SIGINT, "rapidroll", *small_options(), "--out=run", after=3)
    assert (status, "Traceback" in output) == (0, False)
    assert len(Path("run/history.csv").read_text().splitlines()) == generations_recorded("run") + 1
    assert swiftroll.load("run").score > 0


def test_a_killed_run_ends_like_an_undisturbed_one(cli):
    kill = getattr(signal, "SIGKILL", signal.SIGTERM)
    interrupt(kill, "rapidroll", *small_options(), "--out=run", after=3)
    interrupt(kill, "run", after=generations_recorded("run") + 3)
    total = generations_recorded("run") + 2
    cli("train", "run", f"--generations={total}")
    swiftroll.train("rapidroll", generations=total, settings=small(), out="whole")
    for name in ("history.csv", "champion.json"):
        assert Path("run", name).read_bytes() == Path("whole", name).read_bytes()


def test_list_names_everything(cli):
    words = cli("list").stdout.split()
    assert {*GAMES, *TRAINERS, "rapidroll-classic"} <= set(words)


def test_a_printed_config_trains(cli):
    Path("mine.yaml").write_text(cli("config", "rapidroll-classic").stdout)
    run = swiftroll.train("mine.yaml", generations=1, settings=small())
    assert run.champion.setup.rules.senses == "classic"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train", "rapidrol"], "Did you mean rapidroll?"),
        (["train", "dino", "--set", "population"], "KEY=VALUE"),
        (["train", "dino", "--seconds", "nan"], "above 0"),
        (["train", "missing.yaml"], "Cannot read missing.yaml"),
        (["train", "dino", "--from-generation", "2"], "needs a run folder"),
        (["eval", "nowhere"], "not a run folder"),
        (["eval", "dino", "--courses", "0"], "from 1 to 100,000"),
        (["watch", "dino", "--record", "notes.txt"], "must end in .gif"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(cli, arguments, words):
    assert words in cli(*arguments, status=2).stderr
    assert not list(Path().iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="Windows and macOS always have a display")
def test_play_without_a_display_points_to_train(cli, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    assert "swiftroll train" in cli("play", "rapidroll", status=2).stderr
    assert not Path("runs").exists()


def test_plain_pygame_is_noticed(cli):
    Path("pygame.py").write_text("")
    assert "pip uninstall -y pygame pygame-ce" in cli("play", status=2).stderr
