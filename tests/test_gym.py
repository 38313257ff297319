"""Our games as Gymnasium environments."""

import importlib
import inspect
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import swiftroll
from swiftroll import registry
from swiftroll.errors import UserError
from swiftroll.lab import template

gymnasium = pytest.importorskip("gymnasium")
check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env

from environments import compare_with_sync, forgetting_environments, register  # noqa: E402, F401

DINO, RAPID_ROLL = (f"swiftroll.gym:swiftroll/{name}-v0" for name in ("Dino", "RapidRoll"))
both = pytest.mark.parametrize("env_id", [DINO, RAPID_ROLL])

WALK = """
import numpy as np
from swiftroll import Game, Input, Outcome, Scene

class Walk(Game):
    actions = ("left", "right")
    inputs = (Input("x"),)

    def __init__(self, rules, players, seeds):
        super().__init__(rules, players, seeds)
        self.x = np.zeros((players, len(seeds)))

    def observe(self, observations):
        observations[0] = self.x

    def step(self, actions):
        self.x += 2 * actions - 1
        return Outcome(died=self.x < -2, reward=self.x.copy(), timed_out=self.x > 2)

    def score(self):
        return self.x

class WalkScene(Scene):
    size = (100, 20)

    def draw(self, canvas, game, view):
        canvas.players(50 + 10 * game.x[:, view.course], 10, 5)
"""


@both
@pytest.mark.filterwarnings("error::UserWarning", "ignore:.*value is -?infinity")
def test_check_env_passes_and_remarks_only_on_the_open_limits(env_id):
    check_env(gymnasium.make(env_id).unwrapped)


@both
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_rescaling_by_the_limits_cannot_flatten_the_inputs_in_silence(env_id):
    env = gymnasium.make(env_id)
    assert not env.observation_space.is_bounded("below")
    with pytest.raises((AssertionError, ValueError)):
        gymnasium.wrappers.RescaleObservation(env, np.float32(-1), np.float32(1))


@pytest.mark.parametrize(("env_id", "game"), [(DINO, "dino"), (RAPID_ROLL, "rapidroll")])
def test_seed_s_is_the_course_s_of_eval(env_id, game):
    champion = swiftroll.train(game, generations=1, settings={"unseen_courses": 1}).champion
    env, scores, turn = gymnasium.make(env_id), [], SimpleNamespace(training=False)
    for seed in range(7, 11):
        observation, info = env.reset(seed=seed)
        assert info == {"course": seed}
        while "score" not in info:
            action = champion.policy.act(observation[:, None, None], turn)[0, 0]
            observation, _, _, _, info = env.step(action)
        scores.append(info["score"])
    assert scores == champion.evaluate(4, seed=7).tolist()


def test_rules_and_the_time_limit_can_be_set():
    env = gymnasium.make(DINO, rules={"start_speed": 13}, max_frames=2)
    assert env.reset(seed=0)[0][0] == 1
    assert env.step(0)[1:] == (1.0, False, False, {})
    assert env.step(0)[1:] == (1.0, False, True, {"score": 2})


def test_mistakes_are_refused():
    with pytest.raises(UserError, match=r"Did you mean rules\.top_speed"):
        gymnasium.make(DINO, rules={"topsped": 9})
    env, envs = gymnasium.make(DINO), gymnasium.make_vec(DINO, 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])
    env.reset(), envs.reset()
    for action in (4, -1, 0.5):
        with pytest.raises(gymnasium.error.InvalidAction):
            env.step(action)
        with pytest.raises(gymnasium.error.InvalidAction):
            envs.step([0, action])


@both
def test_the_vector_env_gives_what_separate_envs_give(env_id):
    compare_with_sync(env_id, 1200, max_frames={DINO: 271, RAPID_ROLL: 250}[env_id])


def test_without_autoreset_the_finished_wait_and_each_end_counts_once():
    envs = gymnasium.make_vec(DINO, 20, autoreset_mode="Disabled")
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=0)
    returns, scores, deaths = np.zeros((3, 20))
    for _ in range(1500):
        _, rewards, died, _, info = envs.step(np.ones(20, int))
        returns += rewards
        deaths += died
        scores += info.get("score", 0)
    assert deaths.tolist() == [1] * 20
    assert envs.episode_count == 20
    assert sorted(envs.return_queue) == sorted(returns)
    assert len(set(scores)) > 3
    np.testing.assert_array_equal(returns, scores + 1)


def test_without_autoreset_running_out_of_time_is_flagged_once_an_episode():
    envs = gymnasium.make_vec(DINO, 2, autoreset_mode="Disabled", max_frames=2)
    for _ in range(2):
        envs.reset()
        assert [envs.step([0, 0])[3].sum() for _ in range(4)] == [0, 2, 0, 0]


@both
def test_pictures_move_and_match_between_single_and_vector(env_id):
    env = gymnasium.make(env_id, render_mode="rgb_array")
    envs = gymnasium.make_vec(env_id, 2, render_mode="rgb_array")
    env.reset(seed=5), envs.reset(seed=4)
    first = env.render()
    for _ in range(100):
        env.step(1), envs.step([0, 1])
    assert max(first.shape) == 600
    assert not np.array_equal(first, env.render())
    np.testing.assert_array_equal(envs.render()[1], env.render())


def test_the_human_mode_shows_the_picture_in_a_window():
    import pygame

    shown, drawn = (gymnasium.make(DINO, render_mode=mode) for mode in ("human", "rgb_array"))
    for env in (shown, drawn):
        env.reset(seed=1), env.step(1)
    on_screen = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    np.testing.assert_array_equal(on_screen, drawn.render())
    shown.close()
    assert pygame.display.get_surface() is None


def test_stepping_needs_no_pygame():
    code = (
        f"import gymnasium, sys; env = gymnasium.make({DINO!r}); env.reset(); env.step(0); "
        "assert 'pygame' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.filterwarnings("ignore:.*value is -?infinity")
def test_a_game_file_of_ones_own():
    env_id = register(WALK)
    assert env_id == "swiftroll/ShortWalk-v0"
    check_env(gymnasium.make(env_id).unwrapped)
    compare_with_sync(env_id, 200)
    elsewhere = gymnasium.make_vec(env_id, 1, "async", vector_kwargs={"context": "spawn"})
    elsewhere.reset()
    assert elsewhere.step([1])[0].tolist() == [[1]]
    elsewhere.close()


@pytest.mark.filterwarnings("ignore:.*value is -?infinity")
def test_a_plain_game_of_ones_own_is_compiled_in_a_vector():
    env_id = register(inspect.getsource(template))
    check_env(gymnasium.make(env_id).unwrapped)
    compare_with_sync(env_id, 400, max_frames=35)
    assert gymnasium.make_vec(env_id, 2).setup.is_compiled


@pytest.mark.filterwarnings("ignore:.*value is -?infinity", "ignore:.*Overriding environment")
def test_a_game_class_can_be_registered_again_and_goes_along_to_other_processes():
    from swiftroll import gym

    def count_by(stride):
        class CountUp(swiftroll.PlainGame):
            actions = ("wait", "count")
            inputs = (swiftroll.Input("total"),)

            def start(self):
                self.total = 0

            def observe(self):
                return (self.total,)

            def step(self, action):
                self.total += stride * action

        return gym.register(CountUp)

    assert count_by(1) == count_by(3) == "swiftroll/CountUp-v0"
    check_env(gymnasium.make("swiftroll/CountUp-v0").unwrapped)
    for options in ({}, {"vectorization_mode": "async", "vector_kwargs": {"context": "spawn"}}):
        envs = gymnasium.make_vec("swiftroll/CountUp-v0", 1, **options)
        envs.reset()
        assert envs.step([1])[0].tolist() == [[3]]
        envs.close()
    dino = registry.game("dino")
    assert gym.register(dino) == "swiftroll/Dino-v0"
    assert gym.register(type("Dino", (dino,), {"__module__": __name__})) == "swiftroll/OwnDino-v0"
    with pytest.raises(UserError, match="not a subclass of PlainGame"):
        gym.register(dict)


def test_a_broken_plugin_leaves_the_other_games_registered(monkeypatch):
    from swiftroll import gym

    broken = {"broken": SimpleNamespace(module="no_such_module")}
    monkeypatch.setattr(registry.GAMES, "_installed", lambda: broken)
    del gymnasium.registry["swiftroll/Dino-v0"]
    importlib.reload(gym)
    assert "swiftroll/Dino-v0" in gymnasium.registry
    with pytest.raises(UserError, match="no_such_module"):
        gym.register("broken")


def test_every_game_is_registered_but_a_family_of_games():
    from swiftroll import gym

    ours = [
        spec.kwargs["game"] for spec in gymnasium.registry.values() if spec.namespace == "swiftroll"
    ]
    assert sorted(ours) == sorted(registry.playable_games())
    with pytest.raises(UserError, match="family of games"):
        gym.register("gym")
