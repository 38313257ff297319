"""Q-learning on problems small enough to solve by other means."""

from types import SimpleNamespace

import numpy as np
import pytest
from support import default_config, small_config

from swiftroll.engine.game import Game, Input, Outcome
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.runs.run import Run
from swiftroll.engine.settings import Settings
from swiftroll.engine.trainer import Task
from swiftroll.errors import UserError
from swiftroll.trainers.qlearning import QLearning, QOptions, epsilon_of

LENGTH, DISCOUNT = 5, 0.9


def walk(place, action):
    """Stepping off the left end is death. Pushing at the right end pays."""
    after = place + 2 * action - 1
    return after.clip(0, LENGTH - 1), np.where(after == LENGTH, 1, -0.1), after < 0


class Corridor(Game):
    inputs = (Input("place", 0, LENGTH - 1),)
    actions = ("left", "right")

    def __init__(self, rules, players, seeds):
        super().__init__(rules, players, seeds)
        self.place = np.tile(np.array(seeds) % LENGTH, (players, 1))

    def observe(self, observations):
        observations[0] = self.place

    def step(self, actions):
        self.place, reward, died = walk(self.place, actions)
        return Outcome(died, reward)


def learner(players=4, **options):
    task = Task(Corridor.inputs, Corridor.actions, players, NetworkSettings())
    settings = QOptions(**{"bins": (LENGTH,), "discount": DISCOUNT} | options)
    trainer = QLearning(settings, task, np.random.default_rng(0))
    trainer.propose()
    return trainer


def value_iteration():
    after, reward, died = walk(*np.meshgrid(range(LENGTH), range(2)))
    q = np.zeros((2, LENGTH))
    for _ in range(500):
        q = reward + DISCOUNT * np.where(died, 0, q.max(axis=0)[after])
    return q


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("rate", [0.7, 0])
def test_the_table_converges_to_value_iterations_only_by_learning(rate, shared):
    trainer = learner(learning_rate=rate, exploration=1, exploration_floor=1, shared=shared)
    # So short that most plays run out of time, which would skew the table if it were a death.
    setup = GameSetup("corridor", Corridor, Settings(), max_frames=4)
    for _ in range(80):
        Episode(setup, trainer.propose(), range(10), trainer.experience).finish()
    for table in trainer.q.swapaxes(0, 1):
        assert np.allclose(table, value_iteration(), atol=1e-3) == bool(rate)


def three_updates(trainer):
    places, zeros = np.full((1, 3), 2, np.float32), np.zeros(3, int)
    rewards = np.array([1, 2, 6], np.float32)
    trainer.experience(Transitions(np.arange(3), places, zeros, rewards, places, zeros == 0))
    return trainer.q[0, :, 2].tolist()


def test_simultaneous_updates_to_one_cell_are_averaged():
    assert three_updates(learner(learning_rate=0.5, shared=True)) == [1.5]
    assert three_updates(learner(learning_rate=0.5, shared=False)) == [0.5, 1, 3, 0]


def test_exploration_halves_down_to_its_floor():
    trainer = learner(exploration=0.4, exploration_half_life=1, exploration_floor=0.08)
    seen = []
    for _ in range(4):
        seen.append(epsilon_of(trainer.learner(0), 0))
        three_updates(trainer)
    assert seen == pytest.approx([0.4, 0.2, 0.1, 0.08])


@pytest.mark.parametrize("frozen", [True, False])
def test_ties_favour_no_action(frozen):
    policy = learner(exploration=0).propose()
    turn = SimpleNamespace(frame=3, seeds=range(1000))
    actions = (policy.frozen() if frozen else policy).act(np.zeros((1, 4, 1000), np.float32), turn)
    assert actions.mean() == pytest.approx(0.5, abs=0.05)


def test_a_champion_neither_explores_nor_learns():
    run = Run(small_config("dino", trainer="qlearning", max_frames=600, qlearning__exploration=1))
    run.run_to(2)
    table = run.champion.policy.q.copy()
    assert np.array_equal(run.champion.evaluate(20), run.champion.evaluate(20))
    assert np.array_equal(run.champion.policy.q, table)


def test_an_input_with_one_bin_is_left_out():
    grid = Run(
        small_config("dino", trainer="qlearning", qlearning__bins="[1,7,1,1,1]")
    ).trainer.grid
    observations = np.random.default_rng(0).uniform(-1, 1, (5, 200)).astype(np.float32)
    assert list(map(grid.state, observations.T)) == np.rint((observations[1] + 1) * 3).tolist()


def test_too_large_a_table_is_refused_with_its_size_and_bins():
    with pytest.raises(UserError, match=r"bins of 100 × 100 .* 40,000,000,000 values"):
        default_config("dino", trainer="qlearning", qlearning__bins=100)


def test_verbose_prints_each_update(cli):
    done = cli("train", "towerdefense", "--generations=1", "--set=max_frames=900", "--verbose")
    assert "speed 1.6, last shot hit 0;" in done.stdout
    assert "reward -1; Q +0.000 -> -0.700" in done.stdout


@pytest.mark.parametrize(("game", "factor"), [("dino", 2), ("rapidroll", 1.5)])
def test_the_action_games_are_learned_and_not_without_updates(game, factor):
    def champion(**settings):
        run = Run(default_config(game, trainer="qlearning", max_frames=1500, **settings))
        run.run_to(8)
        return run.champion.evaluate(40).mean()

    assert champion() > factor * champion(qlearning__learning_rate=0)
