"""`fitness` changes what evolution seeks, and leaves the score alone."""

import numpy as np
import pytest
from sample_games import ArrayDock, Dock
from support import config_of, trained

from swiftroll import UserError


class Sparse(Dock):
    """Only a perfect berth scores, which chance hardly ever finds."""

    def score(self):
        return 1 if abs(self.gap) < 1e-3 else 0


class Shaped(Sparse):
    def fitness(self):
        return -abs(self.gap)


class Contrary(Dock):
    def fitness(self):
        return -self.score()


class ArrayContrary(ArrayDock):
    def fitness(self):
        return -self.score()


def test_shaping_leads_to_a_score_that_is_still_the_games_own():
    config = config_of(Shaped, "cmaes", population=24, courses=8, network__hidden=[])
    assert config.setup.is_compiled
    run = trained(config, 40)
    assert all(0 <= row.mean <= row.best <= 1 for row in run.history)
    assert set(run.champion.evaluate(50).tolist()) <= {0, 1}
    assert run.history[0].best == 0 and run.champion.score == 1


@pytest.mark.parametrize(
    ("kind", "compile"), [(Contrary, True), (Contrary, False), (ArrayContrary, True)]
)
def test_evolution_follows_the_fitness_and_the_champion_the_score(kind, compile):
    settings = {"population": 40, "compile": compile}
    contrary, control = (trained(config_of(one, **settings), 8) for one in (kind, Dock))
    assert contrary.history[0].results == control.history[0].results
    assert contrary.history[-1].median < 0 < 20 < control.history[-1].median
    assert contrary.champion.score == max(row.unseen for row in contrary.history)


def test_a_fitness_that_is_no_number_stops_the_run():
    broken = type("Broken", (Dock,), {"fitness": lambda self: np.nan})
    with pytest.raises(UserError, match="NaN or infinity as a fitness"):
        trained(config_of(broken, population=12), 1)
