"""Environments are reused, closed and shared among processes, and no result shows it."""

# ruff: noqa: NPY002

import time
from functools import partial

import numpy as np
import pytest
from gym_support import forgetting_tasks, gymnasium, register, skip_without_box2d, train  # noqa: F401
from hypothesis import given
from hypothesis import strategies as st
from support import default_config, small_config

from swiftroll.engine.playing import shares
from swiftroll.engine.playing.workers import Workers
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.run import Run
from swiftroll.errors import UserError
from swiftroll.games.gym import factories
from swiftroll.games.gym.pool import Reuse


class Coin(gymnasium.Env):
    """Guess the sign of the input."""

    observation_space = gymnasium.spaces.Box(-1, 1, (1,), np.float64)
    action_space = gymnasium.spaces.Discrete(2)
    prize = 1

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.start()
        return self.toss(), {}

    def step(self, action):
        reward = self.pay(action == (self.side[0] > 0))
        return self.toss(), reward, False, False, {}

    def start(self):
        pass

    def toss(self):
        self.side = self.np_random.uniform(-1, 1, 1)
        return self.side

    def pay(self, won):
        return self.prize * float(won)


def results(game, generations=3, workers=None, **settings):
    run = Run(small_config(game, **settings))
    run.cores = Cores(1, workers)
    run.run_to(generations)
    return [row.results for row in run.history]


def pool_of(game):
    return default_config(game).setup.sample.task.pool


def test_few_environments_are_made_and_each_is_closed_once():
    made, closed = [], []
    game = register(Coin, __init__=lambda self: made.append(self), close=lambda s: closed.append(s))
    setup = default_config(game).setup
    surveyed = len(made)
    results(game, 5)
    assert len(made) - surveyed == 12 * 2
    abandoned = setup.start(3, [0])
    abandoned.advance(np.zeros((3, 1), int))
    del abandoned
    setup.close_idle()
    assert sorted(map(id, closed)) == sorted(map(id, made))


class Forgetful(Coin):
    """Its prize rises after a run of wins that random play never has, and `reset` leaves it."""

    def start(self):
        self.streak = 0

    def pay(self, won):
        self.streak = (self.streak + 1) * won
        if self.streak == 25:
            self.prize += 1
        return super().pay(won)


class Tiring(Coin):
    plays = 0

    def start(self):
        self.plays += 1
        self.prize = 1 if self.plays < 6 else 0


class OneMap(Coin):
    def start(self):
        self.prize = vars(self).get("prize") or self.np_random.random()


class LuckyBirth(Coin):
    def __init__(self):
        self.prize = np.random.random()


@pytest.mark.parametrize(
    ("kind", "reuse"),
    [
        (Forgetful, Reuse.CHECKED),
        (Tiring, Reuse.NEVER),
        (OneMap, Reuse.NEVER),
        (LuckyBirth, Reuse.NEVER),
    ],
)
def test_state_that_reset_leaves_behind_changes_no_result(kind, reuse):
    game = register(kind, 30)
    pool = pool_of(game)
    assert pool.reuse is reuse
    generations = 2 if kind is LuckyBirth else 8
    usual = results(game, generations)
    pool.close_idle()
    pool.reuse = Reuse.NEVER
    assert results(game, generations) == usual
    pool.reuse = Reuse.ALWAYS
    assert results(game, generations) != usual


@pytest.mark.parametrize(
    ("task", "reuse"),
    [("Taxi", Reuse.ALWAYS), ("LunarLander", Reuse.ALWAYS), ("BipedalWalker", Reuse.NEVER)],
)
def test_gymnasiums_own_are_reused_unless_they_keep_their_physics(task, reuse):
    name = next(spec.id for spec in gymnasium.registry.values() if spec.name == task)
    skip_without_box2d(name)
    assert pool_of(f"gym:{name}").reuse is reuse


def test_a_task_whose_state_is_shared_plays_one_at_a_time():
    class Shared(Coin):
        side = np.zeros(1)

        def toss(self):
            self.side[:] = self.np_random.uniform(-1, 1, 1)
            return self.side

    expected = results(register(Coin), 2)
    assert results(register(Shared), 2) == expected
    with pytest.raises(UserError, match="keeps state outside"):
        results("gym:Mine-v0", trainer="qlearning")


@given(st.integers(1, 40), st.integers(1, 30), st.integers(1, 5), st.integers(1, 50))
def test_shares_hold_every_play_once(players, courses, processes, most):
    played = np.zeros((players, courses))
    for share in shares.by_plays(players, courses, processes, most):
        played[np.ix_(share.players, share.courses)] += share.only
        assert 0 < share.only.sum() <= most
    assert (played == 1).all()


def test_a_factory_gives_the_same_results_with_workers(monkeypatch):
    class Local(gymnasium.Env):
        observation_space, action_space = Coin.observation_space, Coin.action_space

        def reset(self, seed=None, options=None):
            super().reset(seed=seed)
            return self.np_random.random(1), {}

        def step(self, action):
            return self.np_random.random(1), action + self.np_random.random(), action > 0, False, {}

    gymnasium.register("Local-v0", Local)
    game = "gym:" + factories.register(
        lambda: gymnasium.wrappers.TimeLimit(gymnasium.make("Local-v0"), 9)
    )
    alone = results(game)
    with Workers(1, factories.reloader()) as workers:
        while not workers.ready:
            time.sleep(0.01)
        assert results(game, workers=workers) == alone
    champion = train(game, 1).champion
    monkeypatch.setattr(shares, "WORTH_WORKERS", 0)
    monkeypatch.setattr(shares, "cores", lambda: 2)
    assert (champion.evaluate(30, 0, factories.reloader()) == champion.evaluate(30)).all()


def test_registering_again_forgets_what_was_known():
    for size in (1, 3):
        space = gymnasium.spaces.Discrete(size)
        assert len(default_config(register(Coin, action_space=space)).task.actions) == size
        name = factories.register(type("Cell", (Coin,), {"action_space": space}))
        assert (name, len(default_config(f"gym:{name}").task.actions)) == ("my-Cell", size)


def test_factories_that_differ_get_ids_that_differ():
    def of(task):
        return lambda: gymnasium.make(task)

    different = [lambda: Coin(), lambda: Tiring(), of("a"), of("b"), partial(of, 1), partial(of, 2)]
    assert len(set(map(factories.register, different))) == len(different)
    assert factories.register(of("a")) == factories.register(of("a"))
    with pytest.raises(UserError, match="function that makes one"):
        factories.register(Coin())
