"""Team games, tower defense among them, as Gymnasium environments."""

from pathlib import Path

import numpy as np
import pytest
from exported import imported

import swiftroll
from swiftroll.export import python

gymnasium = pytest.importorskip("gymnasium")

from environments import forgetting_environments, register  # noqa: E402, F401
from gymnasium.spaces import Discrete, MultiDiscrete  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:.*value is -?infinity")

TOWER = "swiftroll.gym:swiftroll/TowerDefense-v0"
SLOWER, KEEP = 0, 1

RELAY = """
from swiftroll import Axis, Input, TeamGame

class Relay(TeamGame):
    '''Player p decides in every (p + 2)th frame, and is out once it strays.'''

    actions = (Axis("push"),)
    inputs = (Input("x"),)
    defaults = {"max_frames": 40}

    @classmethod
    def team_size(cls, rules):
        return 3

    def start(self):
        self.x = [self.uniform(-1, 1) for _ in range(3)]

    def observe(self, player):
        return (self.x[player],)

    def step(self, actions):
        for player in range(3):
            if self.deciding[player]:
                self.x[player] += actions[player][0] + self.uniform(-0.5, 0.5)
            self.deciding[player] = self.frame % (player + 2) == 0
            self.replaced[player] = self.frame == 7 + player
            self.out[player] = abs(self.x[player]) > 2
            self.rewards[player] = 2 - abs(self.x[player])
"""


def play(env, course, choose):
    """Each step's reward, how it ended, and the last info."""
    (observation, info), rewards = env.reset(seed=course), []
    while "score" not in info:
        observation, reward, *ended, info = env.step(choose(observation, info))
        rewards.append(reward)
    return rewards, ended, info


def score_of(champion, env, course):
    policy = imported(python.module(champion))
    memories = [policy.blank_memory() for _ in range(champion.setup.team_size)]

    def choose(observation, info):
        actions = np.zeros(env.action_space.shape)
        for player in np.flatnonzero(info["replaced"]):
            memories[player] = policy.blank_memory()
        for player in np.flatnonzero(info["deciding"]):
            seen = observation[player]
            actions[player] = policy.act(seen, course, info["frame"], memories[player])
        return actions

    return play(env, course, choose)[2]["score"]


@pytest.mark.filterwarnings("error::UserWarning", "ignore:.*value is -?infinity")
@pytest.mark.parametrize(
    ("enemies", "observed", "actions"),
    [(12, (3, 2), MultiDiscrete([3] * 3)), (4, (2,), Discrete(3))],
)
def test_the_spaces_have_a_row_for_each_squad_unless_there_is_one(enemies, observed, actions):
    env = gymnasium.make(TOWER, rules={"enemies": enemies})
    assert (env.observation_space.shape, env.action_space) == (observed, actions)
    check_env(env.unwrapped)


def test_the_shipped_champion_gets_the_score_of_eval():
    champion = swiftroll.load("towerdefense")
    assert score_of(champion, gymnasium.make(TOWER), 5) == champion.evaluate(1, seed=5)[0] > 80


def test_a_step_lasts_until_the_next_decision_and_loses_no_reward():
    env = gymnasium.make(TOWER, rules={"tower_health": 100})

    def slow_down(observation, info):
        assert info["deciding"].any()
        return [SLOWER] * 3

    rewards, ended, info = play(env, 1, slow_down)
    world = env.unwrapped.game.world(0, 0)
    shots = [hit for squad in world.squads for hit in squad.results]
    assert (world.health, ended) == (0, [True, False])
    assert len(rewards) < len(shots) < info["frame"] / 20
    assert sum(rewards) == shots.count(True) - shots.count(False)
    rewards, ended, idle = play(gymnasium.make(TOWER, max_frames=1500), 1, lambda *_: [KEEP] * 3)
    assert (ended, idle["frame"]) == ([False, True], 1500)
    assert max(rewards) <= 0 == idle["score"] < info["score"]


def test_time_that_runs_out_before_any_decision_ends_the_first_step():
    env = gymnasium.make(TOWER, max_frames=2)
    assert not env.reset(seed=0)[1]["deciding"].any()
    _, reward, *ended, info = env.step([KEEP] * 3)
    assert (reward, ended, info["frame"], info["score"]) == (0, [False, True], 2, 0)


def test_make_vec_gives_what_one_environment_gives():
    envs, env = gymnasium.make_vec(TOWER, 2, max_frames=900), gymnasium.make(TOWER, max_frames=900)
    assert envs.action_space.shape == (2, 3)
    envs.reset(seed=3), env.reset(seed=4)
    envs.action_space.seed(0)
    info = {}
    while "score" not in info:
        actions = envs.action_space.sample()
        *together, infos = envs.step(actions)
        *alone, info = env.step(actions[1])
        np.testing.assert_equal([values[1] for values in together], alone)
    assert infos["score"][1] == info["score"]
    assert envs.step(actions)[4]["_course"][1]


def test_the_picture_moves():
    env = gymnasium.make(TOWER, render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    env.step([SLOWER] * 3)
    assert not np.array_equal(first, env.render())


def test_a_team_of_ones_own_with_axes_deaths_and_memory_gets_the_score_of_eval():
    env = gymnasium.make(register(RELAY, "relay"))
    assert env.action_space.shape == (3, 1)
    check_env(env.unwrapped)
    settings = {"population": 12, "network.recurrent": True, "compile": False}
    champion = swiftroll.train(Path("relay.py"), generations=1, settings=settings).champion
    assert [score_of(champion, env, course) for course in range(8)] == champion.evaluate(8).tolist()


def test_a_player_who_is_out_earns_and_decides_no_more():
    env = gymnasium.make(register(RELAY, "relay"))
    observation, info = env.reset(seed=0)
    steps = []
    while "score" not in info:
        observation, _, *ended, info = env.step([[1], -observation[1], -observation[2]])
        steps.append((observation[0, 0], info["rewards"], info["deciding"]))
    seen, rewards, deciding = map(np.array, zip(*steps, strict=True))
    assert len(set(seen[10:])) == 1
    assert rewards[10:].any(axis=0).tolist() == [False, True, True]
    assert deciding[10:].any(axis=0).tolist() == [False, True, True]
    assert ended == [False, True]
    assert info["score"] == pytest.approx(rewards.sum() / 3)
    assert play(env, 0, lambda *_: np.ones((3, 1)))[1] == [True, False]
