"""The contract that every game keeps with every trainer."""

from pathlib import Path

import numpy as np
import pytest
from support import PAIRS, same_state, small_run

from swiftroll.store import champions
from swiftroll.store.opening import open_run


@pytest.mark.parametrize(("game", "trainer"), PAIRS)
def test_it_trains_resumes_exactly_and_its_champion_repeats(game, trainer):
    with small_run(game, Path("whole"), trainer=trainer)[0] as whole:
        whole.run.run_to(4)
    with small_run(game, Path("parts"), trainer=trainer)[0] as first:
        first.run.run_to(2)
        first.run.play(50)  # Stopping in the middle of a generation must leave no trace.
    with open_run("parts")[0] as second:
        assert not second.catching_up
        second.run.run_to(4)

    assert [row.generation for row in second.run.history] == [1, 2, 3, 4]
    assert all(row.steps > 0 and row.best >= row.mean for row in whole.run.history)
    assert same_state(whole.run.snapshot.trainer, second.run.snapshot.trainer)
    assert whole.run.snapshot.rng == second.run.snapshot.rng
    for name in ("history.csv", "champion.json", "record.jsonl", "config.yaml"):
        assert Path("whole", name).read_bytes() == Path("parts", name).read_bytes()

    loaded = champions.load("whole")
    together = loaded.evaluate(3, seed=7)
    assert np.array_equal(together, whole.run.champion.evaluate(3, seed=7))
    assert loaded.evaluate(1, seed=8)[0] == together[1]
