"""DQN: its gradients, what it learns, and that it resumes exactly."""

import runpy
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_games import Dock
from support import config_of, same_state, small_run, trained
from test_qlearning import DISCOUNT, LENGTH, Corridor, value_iteration

from swiftroll import UserError
from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.network import Architecture
from swiftroll.engine.playing.episode import Episode
from swiftroll.export import onnx_model, python
from swiftroll.store.opening import open_run
from swiftroll.trainers.dqn.options import DqnOptions
from swiftroll.trainers.dqn.outputs import Outputs
from swiftroll.trainers.dqn.qnetwork import Adam, QNetwork
from swiftroll.trainers.dqn.replay import Batch, ReplayBuffer
from swiftroll.trainers.dqn.trainer import loss_and_gradient, td_targets

OUTPUTS = Outputs(ActionSpace.of(Dock.actions), 3)


def network(hidden, rng):
    """In float64, where a small step can be told from rounding."""
    shape = Architecture((4, *hidden, 8), "relu", "argmax")
    return QNetwork(shape, rng.normal(0, 0.5, shape.weight_count), rng.uniform(1, 3, (4, 1)))


def batch_of(count, rng):
    before, after = rng.normal(size=(2, 4, count))
    return Batch(
        before, OUTPUTS.random(count, rng), rng.normal(size=count), after, rng.random(count) < 0.3
    )


@given(st.lists(st.integers(1, 6), max_size=3), st.integers(1, 9), st.integers(0, 99))
def test_the_gradient_is_the_losss_own_slope(hidden, count, seed):
    rng = np.random.default_rng(seed)
    online, batch, targets = network(hidden, rng), batch_of(count, rng), rng.normal(size=count)
    _, gradient = loss_and_gradient(online, batch, targets)

    def loss_at(index, step):
        online.weights[index] += step
        loss, _ = loss_and_gradient(online, batch, targets)
        online.weights[index] -= step
        return loss

    slopes = [(loss_at(at, 1e-6) - loss_at(at, -1e-6)) / 2e-6 for at in range(len(gradient))]
    assert gradient == pytest.approx(slopes, rel=1e-4, abs=1e-6) and gradient.any()


def test_double_q_lets_one_network_pick_and_the_other_value():
    rng = np.random.default_rng(0)
    online, target, batch = network([5], rng), network([5], rng), batch_of(50, rng)
    double, single = (
        td_targets(online, target, batch, OUTPUTS, DqnOptions(double=double, discount=0.5))
        for double in (True, False)
    )
    best = sum(part.max(axis=0) for part in np.split(target.q(batch.after), [3, 6]))
    assert single == pytest.approx(batch.rewards + 0.5 * best * ~batch.died)
    assert (double <= single).all() and (double < single).any()
    assert np.array_equal(double[batch.died], batch.rewards[batch.died])


def test_adam_takes_steps_of_the_learning_rate_whatever_the_slope():
    weights, adam = np.zeros(3), Adam(np.zeros(3), np.zeros(3))
    for _ in range(10):
        adam.step(weights, np.array([1e-3, -50, 0]), 0.1)
    assert weights == pytest.approx([-1, 1, 0], abs=1e-4)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=6))
def test_the_buffer_holds_the_newest_transitions(sizes):
    rng, buffer, rewards = np.random.default_rng(0), ReplayBuffer(10, 4, 3), []
    for size in sizes:
        buffer.add(batch := batch_of(size, rng))
        rewards += batch.rewards.astype(np.float32).tolist()
    assert set(buffer.sample(300, rng).rewards.tolist()) == set(rewards[-10:])


def test_it_learns_the_values_that_value_iteration_gives():
    settings = {"population": 4, "courses": 5, "max_frames": 8, "dqn__discount": DISCOUNT}
    settings |= {"dqn__exploration_floor": 1, "dqn__hidden": [24, 24], "dqn__target_every": 30}
    settings |= {"compile": False, "unseen_courses": 1, "dqn__learning_rate": 0.003}
    run = trained(config_of(Corridor, "dqn", **settings), 70)
    q = run.trainer.online.q(np.arange(LENGTH, dtype=np.float32)[None])
    assert q == pytest.approx(value_iteration(), abs=0.5)
    assert value_iteration().max() > 9


@pytest.fixture(scope="module")
def steering():
    config = config_of(
        Dock, "dqn", population=32, courses=2, dqn__exploration_half_life=300, dqn__discount=0.8
    )
    return config, trained(config, 4)


def test_it_learns_to_steer_and_not_without_updates(steering):
    config, run = steering
    control = trained(config.changed({"dqn.learning_rate": 0}), 2)
    assert control.champion.evaluate(50).mean() < 22
    assert run.champion.evaluate(50).mean() > 28


def test_a_champion_with_stepped_axes_plays_alike_in_every_form(steering):
    champion = steering[1].champion
    episode = Episode(champion.setup, champion.policy, range(20))
    seen, actions = episode.observations[:, 0].T.copy(), episode.choose()[:, 0].T
    assert set(actions[:, 0]) <= {-1, -0.5, 0, 0.5, 1} and len(set(actions[:, 0])) > 1
    Path("exported.py").write_text(python.module(champion))
    assert np.array_equal(list(map(runpy.run_path("exported.py")["act"], seen)), actions)
    session = onnxruntime.InferenceSession(onnx_model.model(champion))
    assert np.array_equal(session.run(["action"], {"observation": seen})[0], actions)
    while episode.living:
        episode.step()
    assert np.array_equal(episode.scores[0], champion.evaluate(20))


def test_it_resumes_exactly_from_a_small_checkpoint():
    settings = {"trainer": "dqn", "dqn__buffer_size": 3000, "dqn__train_every": 20}
    with small_run(out=Path("whole"), **settings)[0] as whole:
        whole.run.run_to(3)
    with small_run(out=Path("parts"), **settings)[0] as first:
        first.run.run_to(1)
        first.run.play(50)
    with open_run("parts")[0] as second:
        second.run.run_to(3)
    assert first.run.trainer.adam.steps > 100 and whole.run.trainer.buffer.added > 6000
    assert same_state(whole.run.snapshot.trainer, second.run.snapshot.trainer)
    assert max(path.stat().st_size for path in Path("whole/checkpoints").iterdir()) < 300_000


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_values_that_grow_without_end_stop_the_run():
    wild = type("Wild", (Dock,), {"step": lambda self, action: 1e30})
    with pytest.raises(UserError, match=r"Lower dqn\.learning_rate"):
        trained(config_of(wild, "dqn", max_frames=50, compile=False), 2)


def test_the_window_shows_its_q_values_and_its_loss(window):
    ui = window("dino", trainer="dqn", dqn__train_every=20)
    ui.train(2)
    ui.frames(3)
    q = ui.playback.brain().explain(None).action_values
    assert {"Loss", *(f"{value:.2f}" for value in q)} <= set(ui.text)
    assert ui.bench.view().population.plot.curves[0].values
