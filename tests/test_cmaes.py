import copy

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from swiftroll.engine.game import Input
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.trainer import Task
from swiftroll.errors import SettingError
from swiftroll.store.files import to_json
from swiftroll.trainers.cmaes import Cmaes, CmaesOptions

BOTH = pytest.mark.parametrize("covariance", ["full", "diagonal"])


def make(covariance="auto", population=20, hidden=(), patience=0):
    task = Task([Input("a"), Input("b")], ["x", "y"], population, NetworkSettings(hidden=hidden))
    options = CmaesOptions(covariance=covariance, patience=patience)
    Cmaes.check(options, task)
    return Cmaes(options, task, np.random.default_rng(0))


def nearness(weights):
    return -((weights - 2) ** 2).sum(axis=1)


def train(trainer, generations, score=nearness):
    for _ in range(generations):
        policy = trainer.propose()
        trainer.learn(score(policy.weights))
    return policy


@BOTH
@pytest.mark.parametrize("population", [4, 21, 300])
def test_it_finds_a_known_optimum_and_only_by_the_scores(covariance, population):
    generations = {4: 150, 21: 40, 300: 15}[population]
    trainer, control = make(covariance, population), make(covariance, population)
    played = train(trainer, generations)
    centre = trainer.challengers(played, np.arange(3))[0].weights[0]
    assert centre == pytest.approx(2, abs=0.05)
    train(control, generations, lambda weights: np.zeros(len(weights)))
    assert control.gaussian.mean != pytest.approx(2, abs=0.5)


@BOTH
def test_a_restored_trainer_carries_on_exactly(covariance):
    trainer, twin = make(covariance, hidden=(3,)), make(covariance, hidden=(3,))
    train(trainer, 5)
    state, rng = trainer.state(), trainer.rng.bit_generator.state
    written = to_json(state)
    train(trainer, 5)
    twin.restore(state)
    twin.rng.bit_generator.state = rng
    train(twin, 5)
    assert to_json(twin.state()) == to_json(trainer.state())
    assert to_json(state) == written


def test_the_state_of_another_shape_is_refused():
    with pytest.raises(ValueError, match="reshape"):
        make(hidden=(3,)).restore(make().state())


def test_the_number_of_blas_threads_changes_nothing():
    results = []
    for threads in (1, 2):
        trainer = make("full", hidden=(60,))
        with threadpool_limits(threads):
            train(trainer, 3)
        results.append(trainer.state()["C"])
    assert np.array_equal(*results)


@BOTH
@pytest.mark.parametrize("score", [nearness, lambda weights: weights.sum(axis=1, dtype=float)])
@pytest.mark.filterwarnings("error")
def test_a_search_that_collapses_or_runs_away_starts_again(covariance, score):
    trainer = make(covariance)
    for _ in range(400):
        assert np.isfinite(train(trainer, 1, score).weights).all()
    assert trainer.gaussian.g < 400


def test_a_search_starts_afresh_once_it_has_stalled_and_not_while_it_climbs():
    patient, impatient = make(), make(patience=5)
    for trainer in (patient, impatient):
        train(trainer, 10)
    assert impatient.gaussian.g == patient.gaussian.g == 10

    resumed = make(patience=5)
    resumed.restore(impatient.state())
    resumed.rng = copy.deepcopy(impatient.rng)
    for trainer in (patient, impatient, resumed):
        train(trainer, 30)
    assert patient.gaussian.g == 40
    assert resumed.gaussian.g == impatient.gaussian.g < 30


def test_a_large_network_takes_a_diagonal_covariance_or_is_refused():
    assert make(hidden=(8,)).state()["C"].ndim == 2
    assert make(hidden=(64, 64)).state()["C"].ndim == 1
    with pytest.raises(SettingError, match=r"4,482 weights.*Use diagonal"):
        make("full", hidden=(64, 64))


@pytest.mark.parametrize("population", [1, 2, 3])
def test_too_small_a_population_is_refused(population):
    with pytest.raises(SettingError, match="at least 4"):
        make(population=population)
