"""Every kind of observation and action, Gymnasium's own tasks, and their options."""

import json

import numpy as np
import pytest
from gym_support import (  # noqa: F401
    forgetting_tasks,
    gymnasium,
    play_exported,
    register,
    skip_without_box2d,
    train,
)
from hypothesis import given
from hypothesis import strategies as st
from support import default_config, small_config

import swiftroll
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.wrapped import Translation
from swiftroll.engine.runs.run import Run
from swiftroll.errors import UserError
from swiftroll.export import task as export
from swiftroll.games.gym.observations import Observations

spaces = gymnasium.spaces
GROUPS = tuple(f"gymnasium.envs.{group}" for group in ("classic_control", "toy_text", "box2d"))
STANDARD = [
    name
    for name, spec in gymnasium.registry.items()
    if str(spec.entry_point).startswith(GROUPS) and not name.startswith("CarRacing")
]
TINY = {"population": 6, "courses": 1, "max_frames": 25, "ga.keep_best": 2}


@pytest.mark.parametrize("task", STANDARD)
def test_a_standard_task_trains_resumes_exactly_and_exports(task):
    skip_without_box2d(task)
    trainer = "qlearning" if "toy_text" in gymnasium.spec(task).entry_point else "ga"
    whole = train(f"gym:{task}", 3, trainer=trainer, **TINY)
    resumed = swiftroll.train(
        train(f"gym:{task}", 1, trainer=trainer, **TINY).folder, generations=3
    )
    assert [row.results for row in resumed.history] == [row.results for row in whole.history]
    champion = swiftroll.load(resumed.folder)
    assert play_exported(champion, task, 3) == champion.evaluate(3).tolist()


def test_all_three_groups_are_there():
    assert {"Pendulum-v1", "Blackjack-v1", "BipedalWalker-v3"} <= set(STANDARD)


class Echo(gymnasium.Env):
    """It observes at random, and pays the sum of its flattened action."""

    observation_space = spaces.Box(-1, 1, (2,))
    action_space = spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return self.look(), {}

    def step(self, action):
        assert action in self.action_space
        return self.look(), float(np.sum(action)), False, False, {}

    def look(self):
        self.observation_space.seed(int(self.np_random.integers(1000)))
        return self.observation_space.sample()


LEAVES = st.sampled_from(
    [
        spaces.Box(-2, 3, (2, 2)),
        spaces.Box(0, 9, (), int),
        spaces.Discrete(3, start=-1),
        spaces.MultiDiscrete([[2, 3]], start=[[1, 0]]),
        spaces.MultiBinary([2, 1]),
    ]
)
SPACES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3).map(spaces.Tuple)
        | st.lists(inner, min_size=2, max_size=2).map(
            lambda two: spaces.Dict([("z'\n", two[0]), ("a", two[1])])
        )
    ),
    max_leaves=5,
)


@given(SPACES, st.integers(0, 99))
def test_an_observation_is_flattened_as_gymnasium_does_and_as_an_export_does(space, seed):
    space.seed(seed)
    observed, observation = Observations(space), space.sample()
    assert observed.flatten(observation).tolist() == spaces.flatten(space, observation).tolist()
    translation = Translation(observed.flatten, observed.leaves, *observed.declared, 0, None, False)
    inputs, module = translation.inputs(observation), {"np": np}
    exec(export.source(translation), module)
    np.testing.assert_array_equal(module["inputs"](observation), inputs, strict=True)
    assert len(set(observed.labels)) == len(inputs)
    for span in observed.one_hot:
        assert sorted(inputs[span]) == [0] * (len(span) - 1) + [1]


def test_inputs_have_readable_names():
    space = spaces.Dict(at=spaces.Box(0, 5, (1, 2)), way=spaces.Discrete(2, start=1))
    game = default_config(register(Echo, observation_space=space)).setup.sample
    names = ["at 0,0 (0 to 5)", "at 0,1 (0 to 5)", "way = 1", "way = 2"]
    assert ([one.name for one in game.inputs], game.one_hot) == (names, [range(2, 4)])


@pytest.mark.parametrize("trainer", ["ga", "qlearning"])
@pytest.mark.parametrize(
    "space",
    [
        spaces.Box(-0.3, 0.7, (2, 1)),
        spaces.Box(np.array([-np.inf, 2, 1]), np.array([np.inf, np.inf, 1]), dtype=np.float64),
        spaces.Box(0, 4, (), int),
        spaces.MultiDiscrete([2, 3], start=[-1, 4]),
        spaces.MultiBinary([1, 2]),
    ],
    ids=str,
)
def test_an_action_is_in_the_tasks_space_in_training_and_in_an_export(space, trainer):
    champion = train(register(Echo, action_space=space), 1, trainer=trainer, **TINY).champion
    assert play_exported(champion, "Mine-v0", 3) == champion.evaluate(3).tolist()


def test_an_action_without_limits_reaches_as_far_as_it_is_told():
    game = register(Echo, action_space=spaces.Box(-np.inf, np.inf, (1,)))
    assert default_config(game, rules__action_limit=5).setup.sample.actions[0][1:] == (-5, 5)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"observation_space": spaces.Dict(mission=spaces.Text(5))}, "observes a Text"),
        ({"observation_space": spaces.Discrete(10**9)}, "limit is 4,096"),
        ({"observation_space": None}, "must set self.observation_space"),
        ({"action_space": spaces.Tuple([spaces.Discrete(2)])}, "acts through a Tuple"),
        ({"action_space": spaces.Discrete(10**9)}, "limit is 1,024"),
        ({"action_space": spaces.Box(0, 1, (300,))}, "limit is 256"),
        ({"observation_space": spaces.Discrete(3), "look": lambda _: -1}, "not in Discrete"),
        (
            {"observation_space": spaces.Dict(at=spaces.Discrete(2)), "look": lambda _: {"x": 1}},
            "with the parts 'at'",
        ),
    ],
)
def test_a_space_that_cannot_be_learned_is_refused_in_a_line(changes, words):
    with pytest.raises(UserError, match=words) as refusal:
        default_config(register(Echo, **changes))
    assert "\n" not in str(refusal.value)


def test_a_table_has_a_row_for_each_square_and_crosses_the_lake():
    lake = {"trainer": "qlearning", "rules.options": {"is_slippery": False}}
    run = Run(default_config("gym:FrozenLake-v1", **lake))
    run.run_to(5)
    assert (run.trainer.grid.states, run.champion.score) == (16, 1)
    control = Run(default_config("gym:FrozenLake-v1", qlearning__learning_rate=0, **lake))
    control.run_to(5)
    assert control.champion.score < 0.3


def test_options_reach_the_constructor_and_stay_with_the_champion():
    options = {"desc": ["SG", "FH"], "is_slippery": False, "max_episode_steps": 1}
    champion = swiftroll.load(train("gym:FrozenLake-v1", 3, rules__options=options).folder)
    assert len(champion.setup.sample.inputs) == 4
    assert play_exported(champion, "FrozenLake-v1", 2, **options) == [1, 1]
    episode = champion.episode([0])
    episode.step(np.zeros((1, 1), int))
    assert episode.over


def test_options_are_plain_python_again_in_the_constructor():
    got = []
    game = register(Echo, __init__=lambda self, **given: got.append(given))
    options = {"id": "os:system", "disable_env_checker": False, "prizes": {1: [2.0, None]}}
    default_config(game, rules__options=json.loads(json.dumps(options)))
    assert got[0] == options


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"render_mode": "human"}, "cannot set render_mode"),
        ({"slippery": False}, "no option 'slippery'. It takes desc, map_name, is_slippery"),
        ({"map_name": "5x5"}, "KeyError: '5x5'"),
        ({"max_episode_steps": 0}, "whole number from 1"),
        ({"env_id": "os:Task"}, "never run code"),
    ],
)
def test_a_bad_option_is_refused(options, words):
    with pytest.raises(UserError, match=words):
        default_config("gym:FrozenLake-v1", rules__options=options)


def test_an_option_may_change_during_a_run_unless_the_inputs_would():
    run = Run(small_config("gym:FrozenLake-v1"))
    assert run.edit({"rules.options.is_slippery": False})
    with pytest.raises(UserError, match=r"rules\.options cannot change"):
        run.edit({"rules.options.map_name": "8x8"})
    with pytest.raises(UserError, match="would change the inputs"):
        train("gym:FrozenLake-v1", schedule={2: {"rules.options.map_name": "8x8"}})


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        ("CartPole-v1", {"network.recurrent": True}),
        ("Pendulum-v1", {"trainer": "neat"}),
        ("Blackjack-v1", {}),
    ],
)
def test_unwatched_play_is_the_same_as_frame_by_frame(task, settings):
    run = Run(small_config(f"gym:{task}", max_frames=60, **settings))
    slow, fast = (Episode(run.config.setup, policy, [3, 4]) for policy in [run.begin().policy] * 2)
    while slow.living:
        slow.step()
    while fast.living:
        fast.advance(7)
        if fast.living:
            fast.step()
    assert (fast.scores.tolist(), fast.steps) == (slow.scores.tolist(), slow.steps)
