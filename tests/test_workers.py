"""Other processes make a run quicker, and change nothing else."""

import time

import pytest
from support import same_state, small_config

from swiftroll import registry
from swiftroll.engine.playing.workers import Workers
from swiftroll.engine.runs import evaluation
from swiftroll.engine.runs.run import Run


@pytest.fixture(scope="module")
def workers():
    with Workers(2, registry.reloader()) as pool:
        while not pool.ready:
            time.sleep(0.02)
        yield pool


@pytest.mark.parametrize(
    ("game", "trainer", "courses", "shared_out"),
    [
        ("rapidroll", "ga", 1, True),
        ("rapidroll", "cmaes", 12, True),
        ("dino", "neat", 3, True),
        ("dino", "qlearning", 2, False),
        ("towerdefense", "ga", 2, False),
    ],
)
def test_results_do_not_depend_on_workers(workers, game, trainer, courses, shared_out):
    config = small_config(game, trainer=trainer, courses=courses, max_frames=450, compile=False)
    alone, helped = Run(config), Run(config)
    helped.cores = evaluation.Cores(1, workers)
    assert (len(helped.begin().episode.players) == 4) == shared_out
    for run in (alone, helped):
        run.run_to(3)
    assert helped.history == alone.history
    assert same_state(helped.snapshot.trainer, alone.snapshot.trainer)


def test_a_job_reports_why_its_worker_could_not_be_prepared():
    with Workers(1, lambda: 1 / 0) as pool, pytest.raises(RuntimeError, match="ZeroDivisionError"):
        pool.submit(abs, -1).result()
