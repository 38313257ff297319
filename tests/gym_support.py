"""What the tests of Gymnasium's tasks share."""

import warnings
from importlib.util import find_spec

import pytest
from support import small

import swiftroll
from swiftroll.export import python

gymnasium = pytest.importorskip("gymnasium")


def skip_without_box2d(task):
    if "box2d" in gymnasium.spec(task).entry_point and not find_spec("Box2D"):
        pytest.skip("needs the box2d extra")


@pytest.fixture(autouse=True)
def forgetting_tasks(monkeypatch):
    """Once it is imported, no test's registrations reach the next. Surveys are short."""
    from swiftroll.games.gym import pool, survey, task

    monkeypatch.setattr(survey, "SURVEY_STEPS", 100)
    monkeypatch.setattr(task, "known", {})
    before = dict(gymnasium.registry)
    yield
    pool.close_idle()
    gymnasium.registry.clear()
    gymnasium.registry.update(before)


def register(kind, steps=10, **changes):
    """This class with some of its attributes replaced. Returns the game's name."""
    gymnasium.registry.pop("Mine-v0", None)
    gymnasium.register("Mine-v0", type("Mine", (kind,), changes), max_episode_steps=steps)
    return "gym:Mine-v0"


def train(game, generations=2, out=None, **settings):
    return swiftroll.train(game, generations=generations, out=out, settings=small(game, **settings))


def exported(champion):
    names = {}
    exec(python.module(champion), names)
    return names


def play_exported(champion, task, courses, **options):
    """Its scores in the real task, each in a new environment."""
    module, totals = exported(champion), []
    for course in range(courses):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            env = gymnasium.make(task, disable_env_checker=True, **options)
        observation, total = env.reset(seed=course)[0], 0.0
        module["reset"]()
        for frame in range(champion.setup.max_frames):
            action = module["act"](observation, course, frame)
            assert action in env.action_space
            observation, reward, died, cut, _ = env.step(action)
            total += float(reward)
            if died or cut:
                break
        totals.append(total)
    return totals
