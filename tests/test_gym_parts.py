"""Games whose actions have parts, as Gymnasium environments."""

from pathlib import Path

import numpy as np
import pytest
from exported import OnnxPlayer, imported
from hypothesis import given
from hypothesis import strategies as st

import swiftroll
from swiftroll import Axis, Choice
from swiftroll.engine.actions import ActionSpace
from swiftroll.export import python

gymnasium = pytest.importorskip("gymnasium")

from environments import compare_with_sync, forgetting_environments, register  # noqa: E402, F401
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Tuple  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

from swiftroll.gym import spaces  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:.*value is -?infinity", "ignore:.*we recommend")

DRIFT = """
from swiftroll import Axis, Choice, Input, PlainGame

class Drift(PlainGame):
    actions = ({parts})
    inputs = (Input("x", -3, 3), Input("first part"), Input("second part", 0, 2))
    defaults = {{"max_frames": 12}}

    def start(self):
        self.x, self.first, self.second = self.uniform(-1, 1), 0.0, 0.0

    def observe(self):
        return self.x, self.first, self.second

    def step(self, action):
        self.first, self.second = action[0], action[1]
        self.x += action[0] - 0.4 * action[1] + self.uniform(-0.5, 0.5)
        self.over = abs(self.x) > 3
        return 3 - abs(self.x)
"""
PARTS = {
    "axes": 'Axis("push"), Axis("brake", 0.1, 2)',
    "choices": 'Choice("push", ("no", "yes")), Choice("brake", ("off", "soft", "hard"))',
    "mixed": 'Axis("push"), Choice("brake", ("off", "soft", "hard"))',
}
SPACES = {
    "axes": Box(np.float32([-1, 0.1]), np.float32([1, 2])),
    "choices": MultiDiscrete([2, 3]),
    "mixed": Tuple([Box(-1, 1, ()), Discrete(3)]),
}
every_kind = pytest.mark.parametrize("kind", PARTS)


def drift(kind):
    return register(DRIFT.format(parts=PARTS[kind]), "drift")


@every_kind
def test_the_space_fits_the_parts_and_the_vector_agrees_with_separate_envs(kind):
    env = gymnasium.make(env_id := drift(kind))
    assert env.action_space == SPACES[kind]
    check_env(env.unwrapped)
    compare_with_sync(env_id, 150)


def test_an_axis_is_clipped_to_its_range_and_otherwise_reaches_the_game_as_it_is():
    env, envs = gymnasium.make(env_id := drift("axes")), gymnasium.make_vec(env_id, 3)
    actions = np.array([[5, -np.inf], [-1.5, 3], [0.25, 1]])
    expected = np.float32([[1, 0.1], [-1, 2], [0.25, 1]]).tolist()
    env.reset(seed=0), envs.reset(seed=0)
    assert [env.step(action)[0][1:].tolist() for action in actions] == expected
    assert envs.step(actions)[0][:, 1:].tolist() == expected
    assert actions[0, 0] == 5


@pytest.mark.parametrize(
    "action",
    [(np.nan, 0), (0, np.nan), (0, 3), (0, -1), (0, 0.5), (0,), (0, 0, 0), ("0", "1"), None],
)
def test_what_is_no_action_is_refused_and_plays_no_frame(action):
    env = gymnasium.make(drift("mixed"))
    env.reset()
    with pytest.raises(gymnasium.error.InvalidAction, match="is not in Tuple"):
        env.step(action)
    assert env.unwrapped.game.frame == 0


any_part = st.builds(Choice, st.just("c"), st.sampled_from(["a", "ab", "abcde"]).map(tuple)) | (
    st.builds(Axis, st.just("a"), st.floats(-9, 0), st.floats(0.1, 9))
)


@given(st.lists(any_part, min_size=1, max_size=4), st.sampled_from([(), (1,), (2,), (3,)]))
def test_whatever_a_space_gives_is_read_part_by_part(parts, shape):
    actions = ActionSpace.of(parts)
    space = spaces.action_space(actions, shape)
    space.seed(0)
    sample = space.sample()
    read = spaces.ActionReader(actions, shape).read(sample)
    by_part = sample if isinstance(space, Tuple) else np.moveaxis(sample, -1, 0)
    np.testing.assert_allclose(read, np.reshape(by_part, (len(parts), -1)), atol=1e-6)
    assert all(map(actions.holds, read.T))


@every_kind
@pytest.mark.parametrize(
    ("trainer", "recurrent"), [("ga", False), ("ga", True), ("neat", True), ("qlearning", False)]
)
def test_an_exported_champion_gets_the_score_of_eval(kind, trainer, recurrent):
    env = gymnasium.make(drift(kind))
    settings = {"population": 12, "unseen_courses": 2, "network.recurrent": recurrent}
    settings |= {"compile": False, "courses": 1}
    champion = swiftroll.train(
        Path("drift.py"), trainer=trainer, generations=3, settings=settings
    ).champion
    players = [imported(python.module(champion))]
    if trainer != "qlearning":
        from swiftroll.export import onnx_model

        players.append(OnnxPlayer(onnx_model.model(champion)))
    for player in players:
        scores = []
        for course in range(4):
            (observation, info), frame = env.reset(seed=course), 0
            player.reset()
            while "score" not in info:
                observation, _, _, _, info = env.step(player.act(observation, course, frame))
                frame += 1
            scores.append(info["score"])
        assert scores == champion.evaluate(4).tolist()
