"""For the tests of our games as Gymnasium environments."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest

from swiftroll import gym


@pytest.fixture(autouse=True)
def forgetting_environments():
    known = set(gymnasium.registry)
    yield
    for env_id in set(gymnasium.registry) - known:
        del gymnasium.registry[env_id]


def register(source, name="short_walk"):
    Path(f"{name}.py").write_text(source)
    return gym.register(f"{name}.py")


def compare_with_sync(env_id, steps, **options):
    ours = gymnasium.make_vec(env_id, 5, **options)
    theirs = gymnasium.make_vec(env_id, 5, "sync", **options)
    assert type(ours).__name__ == "GameVectorEnv"
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    ours.action_space.seed(0)
    ends = np.zeros(2)
    for step in range(steps):
        if step == steps // 2:
            mask = np.array([False, True, False, True, False])
            np.testing.assert_equal(
                *(e.reset(options={"reset_mask": mask}) for e in (ours, theirs))
            )
        actions = ours.action_space.sample()
        result = ours.step(actions)
        np.testing.assert_equal(result, theirs.step(actions))
        ends += np.sum(result[2:4], axis=1)
    assert (ends > 1).all(), "some died and some ran out of time"
