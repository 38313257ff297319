"""Results that must be right, and code that must not run, with no option set."""

import os
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import default_config, small_config, small_options
from threadpoolctl import threadpool_info, threadpool_limits

import swiftroll
from swiftroll import Game, Input, Outcome, registry
from swiftroll.engine.network import Architecture, Networks
from swiftroll.engine.playing import courses
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.workers import WorkerLostError, Workers, cores
from swiftroll.engine.runs.run import Run
from swiftroll.errors import UserError

GOAL = """
import numpy as np
from swiftroll import Game, Input, Outcome
from prize import PRIZE

class Goal(Game):
    actions = ("left", "right")
    inputs = (Input("x"),)
    per_player = ("x",)

    def __init__(self, rules, players, seeds):
        super().__init__(rules, players, seeds)
        self.x = np.zeros((players, len(seeds)))

    def observe(self, observations):
        observations[0] = self.x / 10

    def step(self, actions):
        self.x += 2 * actions - 1
        return Outcome(self.x >= 10, PRIZE * (self.x >= 10))
"""
CONTRARY = """
from swiftroll.engine.network import Networks
from swiftroll.trainers.random import RandomSearch

class Mirrored(Networks):
    def act(self, observations, turn):
        return 2 - super().act(observations, turn)

class Contrary(RandomSearch):
    def propose(self):
        plain = super().propose()
        return Mirrored(plain.architecture, plain.weights)
"""
TINY = ("--set=population=12", "--set=max_frames=50", "--workers=1")


def write_goal(prize=1):
    Path("goal.py").write_text(GOAL)
    Path("prize.py").write_text(f"PRIZE = {prize}")


def test_a_game_with_no_score_is_scored_by_its_rewards(cli):
    write_goal()
    cli("train", "goal.py", *TINY, "--generations=3", "--out=run")
    assert "points" in (said := cli("eval", "run", "--load=goal.py").stdout)
    assert float(said.split("mean")[1].split()[0]) == 1


@pytest.mark.parametrize("edited", ["goal.py", "prize.py"])
def test_a_champion_is_scored_again_once_its_game_is_edited(cli, edited):
    write_goal(1000)
    cli("train", "goal.py", *TINY, "--generations=2", "--out=run")
    again = ("train", "run", "--load=goal.py", "--workers=1")
    assert "scored again" not in cli(*again, "--generations=2").stderr
    Path(edited).write_text(Path(edited).read_text() + "\nPRIZE = 69\n")
    assert "scored again: 69, where it had 1,000" in cli(*again, "--generations=2").stderr
    cli(*again, "--generations=3")
    assert '"score": 69.0' in Path("run/champion.json").read_text()
    assert '"generation": 3' in Path("run/champion.json").read_text()


def test_a_champion_with_no_fingerprint_is_scored_again():
    run = Run(small_config())
    run.run_to(2)
    stale = replace(run.snapshot, champion=replace(run.champion, score=1e6, code=""))
    resumed = Run(run.config, start=stale, record=run.history)
    resumed.run_to(2)
    assert (resumed.champion.score, resumed.champion.code) == (
        run.champion.score,
        run.champion.code,
    )


def test_with_no_ceiling_the_courses_rise_once_records_stop():
    run = Run(default_config("gym:CartPole-v1", population=12, courses="1-11", max_frames=9))
    run.run_to(5)
    assert [row.courses for row in run.history] == [1, 1, 2, 3, 4]


@given(st.lists(st.integers(-500, 500)), st.sampled_from([0.001, 1, 1e6]))
def test_strength_with_no_ceiling_never_falls_and_heeds_no_scale(bests, scale):
    strength = courses.strength(bests, None)
    assert 0 <= courses.strength(bests[:-1], None) <= strength <= 1
    assert courses.strength([best * scale - 700 for best in bests], None) == strength


def test_a_planned_change_that_is_past_is_refused():
    run = Run(small_config())
    run.run_to(3)
    with pytest.raises(UserError, match="change_at is 2, which is past"):
        run.edit({"change_at": 2, "change": "max_frames=50"})
    assert not run.pending


class Pairs(Game):
    """Each earns its partner's number in every frame, and is out in a frame of its own."""

    actions, inputs, per_player = ("a", "b"), (Input("nothing"),), ("number",)

    def __init__(self, rules, players, seeds):
        super().__init__(rules, players, seeds)
        self.number = np.arange(players)[:, None]

    @classmethod
    def team_size(cls, rules):
        return 2

    def observe(self, observations):
        observations[:] = 0

    def step(self, actions):
        partners = self.number.reshape(-1, 2)[:, ::-1].reshape(-1, 1)
        return Outcome(self.frame > self.number, partners)


def test_dropping_the_dead_keeps_teams_whole():
    policy = Networks(Architecture((1, 2), "tanh", "argmax"), np.zeros((6, 4)))
    episode = Episode(GameSetup("pairs", Pairs, Pairs.Rules(), 100), policy, [0])
    assert episode.finish()[:, 0].tolist() == [(n + 1) * (n ^ 1) for n in range(6)]
    assert len(episode.players) == 2


def test_a_subclass_of_networks_keeps_its_overrides_in_a_worker_and_in_a_file(cli):
    Path("contrary.py").write_text(CONTRARY)
    name = registry.load_file(Path("contrary.py"))
    result = swiftroll.train("rapidroll", trainer=name, generations=1, settings={"population": 30})
    champion, scores = result.champion, result.champion.evaluate(5).tolist()
    Path("contrary.py").write_text("raise SystemExit('edited since it was loaded')")
    with Workers(1, registry.reloader()) as pool:
        assert pool.submit(champion.evaluate, 5).result().tolist() == scores
    assert swiftroll.evaluate(result.folder, 5).tolist() == scores
    Path("contrary.py").write_text(CONTRARY)
    assert (
        "cannot be exported" in cli("export", result.folder, "--load=contrary.py", status=2).stderr
    )
    assert "--load FILE.py" in cli("eval", result.folder, status=2).stderr


def test_python_trains_on_one_blas_thread(monkeypatch):
    seen = set()
    step = Run.step

    def spy(run):
        seen.update(
            pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]
        )
        step(run)

    monkeypatch.setattr(Run, "step", spy)
    monkeypatch.delenv("VECLIB_MAXIMUM_THREADS", raising=False)
    with threadpool_limits(2):
        swiftroll.train("dino", generations=1, settings={"max_frames": 2})
    assert seen <= {1}
    assert os.environ["VECLIB_MAXIMUM_THREADS"] == "1"


def test_nothing_in_a_received_run_folder_is_imported(cli, monkeypatch):
    write_goal()
    cli("train", "goal.py", *TINY, "--generations=1", "--out=run")
    for name in ("signal", "pickle", "typing", "numpy", "threading", "prize", "sitecustomize"):
        Path("run", f"{name}.py").write_text("open('ran', 'w')")
    monkeypatch.chdir("run")
    cli("train", ".", "--load=../goal.py", "--workers=2", "--seconds=2")
    assert not Path("ran").exists()


def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        "import swiftroll, time\nprint('once')\nend = time.monotonic() + 3\n"
        "swiftroll.train('gym:CartPole-v1', generations=10**6, workers=2, "
        "settings={'max_frames': 9}, on_generation=lambda row: time.monotonic() > end)"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "once\n", "")


def test_a_worker_that_raises_or_is_killed_gives_a_short_message():
    Path("faulty.py").write_text(CONTRARY + "\ndef job():\n    return 1 / 0\n")
    job = registry.TRAINERS.module(registry.load_file(Path("faulty.py"))).job
    with Workers(1, registry.reloader()) as pool:
        with pytest.raises(UserError, match=r"^faulty.py, line \d+: ZeroDivisionError"):
            pool.submit(job).result()
        with pytest.raises(WorkerLostError):
            pool.submit(os._exit, 1).result()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to a group there")
def test_ctrl_c_while_workers_start_stops_quietly():
    command = [sys.executable, "-m", "swiftroll", "train", "gym:CartPole-v1", *small_options()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, "--workers=3"], start_new_session=True, **pipes) as process:
        while not psutil.Process(process.pid).children():
            assert process.poll() is None
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[0]
    assert process.returncode == 0


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="Only Linux has it")
def test_the_number_of_cores_heeds_affinity():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize(
    ("settings", "megabytes"),
    [
        ({"population": 5000, "ga.tournament_size": 1000}, 20),
        # 6.1 million weights. At the limit of 100 million, this share is 2.1 GB.
        ({"trainer": "cmaes", "population": 90, "network.hidden": "256,256"}, 130),
    ],
)
def test_breeding_takes_memory_in_step_with_the_population(settings, megabytes):
    trainer = Run(default_config("dino", **settings)).trainer
    tracemalloc.start()
    try:
        for _ in range(2):
            trainer.learn(np.arange(len(trainer.propose()), dtype=float))
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
    finally:
        tracemalloc.stop()
