"""Champions of Gymnasium tasks, exported and played in the task itself."""

import numpy as np
import pytest
from exported import OnnxPlayer, imported

import swiftroll
from swiftroll.export import python

gymnasium = pytest.importorskip("gymnasium")
onnx = pytest.importorskip("onnx")

from environments import forgetting_environments  # noqa: E402, F401
from gymnasium.spaces import (  # noqa: E402
    Box,
    Dict,
    Discrete,
    MultiBinary,
    MultiDiscrete,
    Tuple,
    flatten,
)

from swiftroll.export import onnx_model  # noqa: E402

SPACES = {
    "Doubles": (Box(-3, 7, (2, 2), np.float64), Box(-1, 2, (2, 2), np.float64)),
    "Nested": (
        Dict(place=Discrete(3, start=1), rest=Tuple([MultiBinary(2), Box(0, 9, (2,))])),
        MultiDiscrete([3, 2], start=[-1, 5]),
    ),
    "Board": (Box(0, 255, (2, 3), np.uint8), MultiBinary(3)),
    "Dice": (MultiDiscrete([2, 3]), Discrete(3, start=-1)),
    "Whole": (Discrete(4), Box(-5, 5, (2,), np.int32)),
    "Scalar": (Box(-1, 1, (3,)), Box(0.1, 0.7, ())),
}


class Echo(gymnasium.Env):
    """Its reward depends on every bit of the action, which must lie in its space."""

    def __init__(self, name):
        self.observation_space, self.action_space = SPACES[name]

    def observe(self):
        self.observation_space.seed(int(self.np_random.integers(1000)))
        return self.observation_space.sample()

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.observe(), {}

    def step(self, action):
        assert np.asarray(action) in self.action_space
        reward = self.np_random.normal(size=np.size(action)) @ np.ravel(action)
        return self.observe(), float(reward), False, False, {}


@pytest.mark.parametrize(("trainer", "recurrent"), [("ga", True), ("neat", False)])
@pytest.mark.parametrize("name", [*SPACES, "Pendulum"])
def test_the_module_and_the_model_get_the_score_of_eval(name, trainer, recurrent):
    task = f"{name}-v1"
    if name in SPACES:
        task = f"Echo{name}{trainer}-v1"
        gymnasium.register(task, Echo, max_episode_steps=8, kwargs={"name": name})
    settings = {"population": 12, "courses": 1, "unseen_courses": 1, "challengers": 1}
    settings["network.recurrent"] = recurrent
    run = swiftroll.train(f"gym:{task}", trainer=trainer, generations=1, settings=settings)
    env, model = gymnasium.make(task), onnx_model.model(run.champion)
    onnx.checker.check_model(model, full_check=True)
    players = (
        (imported(python.module(run.champion)), lambda seen: seen),
        (OnnxPlayer(model), lambda seen: flatten(env.observation_space, seen)),
    )
    for player, prepared in players:
        scores = [0.0] * 3
        for course in range(3):
            observation, over = env.reset(seed=course)[0], False
            player.reset()
            while not over:
                observation, reward, _, over, _ = env.step(player.act(prepared(observation)))
                scores[course] += float(reward)
        assert scores == run.champion.evaluate(3).tolist()
