"""The commands, run as a person runs them."""

import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image
from support import GAMES, TRAINERS, small, small_options

import swiftroll
from swiftroll import registry
from swiftroll.cli import explain
from swiftroll.cli.app import app
from swiftroll.errors import UserError
from swiftroll.store import pasting

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="It needs a POSIX shell or signal")


@pytest.fixture
def here(capsys):
    """Run a command in this process, which is quicker, and return what it printed."""

    def run(*arguments):
        app(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr().out

    return run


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
    assert f"Course 11: {result['scores'][1]:,.0f} frames" in watched.stdout
    with Image.open("clip.gif") as clip:
        assert clip.n_frames > 10


def test_python_gives_what_the_command_gives(cli):
    cli("train", "dino", *small_options(), "--generations=3", "--seed=4", "--out=run")
    result = swiftroll.train("dino", generations=3, seed=4, settings=small())
    assert (result.folder / "history.csv").read_text() == Path("run/history.csv").read_text()
    assert list(swiftroll.evaluate("run", 3)) == list(swiftroll.evaluate(result.champion, 3))


def test_train_says_why_it_stopped(here):
    said = here("train", "dino", *small_options(), "--target=100", "--out=run")
    assert "reached the target of 100" in said and generations_recorded("run") == 1
    said = here(
        "train", "dino", *small_options(), "--start-from=run", "--patience=2", "--target=1e6"
    )
    assert "after 2 generations without gain, short of the target of 1,000,000" in said


def test_eval_says_what_it_changed(here):
    changes = "--set=rules.jitter=2", "--set=max_frames=500", "--courses=3"
    assert "With rules.jitter = 2, in place of 0" in here("eval", "dino", *changes)
    result = json.loads(here("eval", "dino", *changes, "--json"))
    assert (result["changed"], result["max"]) == ({"rules.jitter": 2, "max_frames": 500}, 500)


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


STUCK_GAME = """
import ctypes, pathlib
import numpy as np
from swiftroll import Game, Input, Outcome, Scene

class Stuck(Game):
    title, actions, inputs, made = "Stuck", ("left", "right"), (Input("nothing"),), 0

    def observe(self, observations):
        observations[0] = 0

    def step(self, actions):
        Stuck.made += 1
        if Stuck.made > 12:
            # Like compiled code: it lets go of the GIL, and never returns to Python.
            library, mutex = ctypes.CDLL(None), ctypes.create_string_buffer(128)
            library.pthread_mutex_init(mutex, None)
            library.pthread_mutex_lock(mutex)
            pathlib.Path("stuck").touch()
            library.pthread_mutex_lock(mutex)
        return Outcome(np.ones(actions.shape, bool))

class StuckScene(Scene):
    size = (100, 100)

    def draw(self, canvas, game, view):
        pass

    def action(self, controls):
        return 0
"""


@posix_only
def test_a_second_ctrl_c_ends_an_endless_game_with_the_run_saved():
    Path("endless.py").write_text(STUCK_GAME)
    command = [sys.executable, "-m", "swiftroll", "train", "endless.py", "--out=run", "--workers=1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            while process.poll() is None:
                time.sleep(0.05)
                if Path("stuck").exists():
                    process.send_signal(signal.SIGINT)
                    time.sleep(0.1)
                    process.send_signal(signal.SIGINT)
                    break
            output = process.communicate(timeout=60)[0].decode()
        finally:
            process.kill()
    assert (process.returncode, "endless loop" in output) == (130, True), output
    done = generations_recorded("run")
    assert done >= 3
    assert len(Path("run/history.csv").read_text().splitlines()) == done + 1
    assert json.loads(Path("run/champion.json").read_text())["generation"] == done


@posix_only
def test_printed_commands_work_when_pasted(cli):
    def paste(line, *more):
        words = line[line.index("swiftroll ") :].replace("swiftroll", "-m swiftroll", 1)
        script = f"{shlex.quote(sys.executable)} {words} {shlex.join(more)}"
        return subprocess.run(script, shell=True, capture_output=True, text=True)

    game = './-it\'s "$HOME" x/bird.py'
    check = cli("new", game).stdout.splitlines()[-1]
    assert "passes every check" in paste(check).stdout
    done = cli("train", game, *small_options(max_frames=9), "--generations=1", "--out=-my $run")
    assert "Saved" in paste(done.stdout.splitlines()[-1], "--record=clip.gif").stdout


@pytest.mark.parametrize(
    ("word", "pasted"),
    [
        (r"runs\dino-1", r"runs\dino-1"),
        (r"my runs\it's", r'"my runs\it' + "'s\""),
        ("C:\\my runs\\", r'"C:\my runs\\"'),
        ("a,b", '"a,b"'),
        ("--set=courses=[2, 4]", '"--set=courses=[2, 4]"'),
        ("cost$5 x", 'cost"$"5" "x'),
        ("a%PATH%b", 'a"%"PATH"%"b'),
    ],
)
def test_a_command_is_quoted_for_cmd_and_powershell_alike(monkeypatch, word, pasted):
    monkeypatch.setattr(pasting, "WINDOWS", True)
    monkeypatch.setattr(registry, "loaded_files", list)
    assert pasting.command("watch", word) == f"swiftroll watch {pasted}"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["export", "dino", "--out"], "mine.py"),
        (["export", "dino", "--out"], "mine.js"),
        (["watch", "run", "--record"], "mine.gif"),
    ],
)
def test_only_an_earlier_result_is_overwritten_unasked(here, command, name):
    swiftroll.train("rapidroll", generations=1, settings=small(max_frames=5), out="run")
    Image.new("P", (4, 4)).save(name, "GIF")
    theirs = Path(name).read_bytes()
    with pytest.raises(UserError, match="add --overwrite"):
        here(*command, name)
    assert Path(name).read_bytes() == theirs
    here(*command, name, "--overwrite")
    here(*command, name)
    assert Path(name).read_bytes() != theirs


def test_a_tilde_is_the_home_folder(here, monkeypatch):
    Path("home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path("home").resolve()))
    here("train", "dino", *small_options(), "--generations=1", "--workers=1", "--out=~/run")
    here("export", "~/run", "--out=~/policy.py")
    swiftroll.train("~/run", generations=1, out="~/fork")
    assert sorted(map(str, Path().iterdir())) == ["home"]
    assert {path.name for path in Path("home").iterdir()} == {"run", "fork", "policy.py"}


@pytest.mark.parametrize("path", ["~no-such-user/x", "x" * 300], ids=["tilde", "long"])
@pytest.mark.parametrize(
    "command",
    [
        "train {}", "train {}.py", "train dino --out={}", "train dino --trainer={}.py", "eval {}",
        "watch dino --record={}.gif", "export dino --out={}", "config {}.yaml", "new {}/bird",
        "check {}.py", "list --load={}.py", "compare {}", "compare dino --out={}",
    ],
)  # fmt: skip
def test_a_path_that_cannot_be_used_gets_one_line(here, command, path):
    with pytest.raises((UserError, OSError)) as refusal:
        here(*command.format(path).split())
    assert len(explain(refusal.value).splitlines()) == 1
    assert not list(Path().iterdir())


@pytest.mark.parametrize("path", ["~no-such-user/x", "x" * 300], ids=["tilde", "long"])
def test_python_refuses_such_a_path_too(path):
    with pytest.raises(UserError):
        swiftroll.train("dino", out=path)
    with pytest.raises(UserError):
        swiftroll.load(path)


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full")
@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
def test_a_closed_or_full_output_gets_one_line(redirection):
    script = f"{shlex.quote(sys.executable)} -m swiftroll config dino {redirection}"
    done = subprocess.run(script, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Cannot write to standard output" in done.stderr


def test_running_out_of_memory_gets_one_line(cli):
    Path("greedy.py").write_text(STUCK_GAME.replace("Stuck.made += 1", "raise MemoryError"))
    assert (
        cli("train", "greedy.py", "--workers=1", status=2)
        .stderr.splitlines()[-1]
        .startswith("swiftroll: There is not enough memory.")
    )


def test_small_scores_are_shown_with_their_digits(cli):
    scoring = "    def score(self):\n        return 0.755\n\n    def observe"
    Path("tiny.py").write_text(STUCK_GAME.replace("    def observe", scoring))
    done = cli("train", "tiny.py", "--generations=1", "--workers=1", "--out=run")
    assert ("scores 0.755 on" in done.stdout, "best 0.755," in done.stderr) == (True, True)
    assert cli("eval", "run", "--load=tiny.py").stdout.count("0.755") == 4


def test_list_survives_broken_plugins(cli):
    Path("broken-1.dist-info").mkdir()
    Path("broken-1.dist-info/METADATA").write_text("Name: broken\nVersion: 1\n")
    points = "[swiftroll.games]\nbadgame = missing\n[swiftroll.trainers]\nbadtrainer = json\n"
    Path("broken-1.dist-info/entry_points.txt").write_text(points)
    listed = cli("list", PYTHONPATH=str(Path.cwd())).stdout
    assert {*GAMES, *TRAINERS, "badgame", "badtrainer"} <= set(listed.split())
    assert listed.count("Broken.") == 2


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
    assert "pip uninstall -y pygame pygame-ce" in cli("play", status=2, PYTHONPATH=".").stderr
