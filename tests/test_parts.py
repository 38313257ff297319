"""Actions made of parts: every trainer can have them, and every way of playing agrees."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_games import ArrayDock, Dock, Relay
from support import TRAINERS, config_of, same_state, trained

from swiftroll import Axis, Choice, Input, PlainGame, UserError
from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policies.grid import Grid, Menu, state_of
from swiftroll.engine.policies.neurons import outputs_for, read_action
from swiftroll.engine.policy import frozen
from swiftroll.engine.runs.run import Run

ENDS = st.floats(-1e6, 1e6, width=32)
AXES = st.lists(ENDS, min_size=2, max_size=2, unique=True).filter(lambda e: abs(e[0] - e[1]) > 1e-6)
PARTS = st.lists(
    AXES.map(lambda ends: Axis("axis", *sorted(ends)))
    | st.integers(1, 4).map(lambda count: Choice("choice", tuple("abcd"[:count]))),
    min_size=1,
    max_size=4,
)


@given(PARTS, st.floats(0.01, 1e6))
def test_a_network_stays_within_each_part(parts, size):
    space, outputs = ActionSpace.of(parts), sum(map(outputs_for, parts))
    sums = np.random.default_rng(0).normal(0, size, (outputs, 20, 1)).astype(np.float32)
    assert all(map(space.holds, read_action("argmax", sums, space.parts)[:, :, 0].T))
    assert space.holds(space.idle()) and space.holds(space.random(np.random.default_rng(1)))


@given(PARTS, st.integers(2, 5))
def test_every_action_on_a_menu_has_its_own_number(parts, steps):
    menu = Menu(ActionSpace.of(parts), steps)
    assert [state_of(menu.axes, action) for action in menu.actions.T] == list(range(menu.size))
    assert all(map(menu.space.holds, menu.actions.T)) and len(menu.names) == menu.size


def test_one_hot_inputs_are_a_row_each():
    grid = Grid([3, 1, 1, 2, 4, 1, 1, 1], [0] * 8, [1] * 8, [range(3), range(4, 8)])
    seen = [[*np.eye(3)[a], b, *np.eye(4)[c]] for a, b, c in np.ndindex(3, 2, 4)]
    assert [grid.state(np.array(one, np.float32)) for one in seen] == list(range(24))


@pytest.mark.parametrize("trainer", sorted(set(TRAINERS) - {"random", "dqn"}))
def test_every_trainer_learns_to_steer(trainer):
    config = config_of(Dock, trainer, population=60, courses=6)
    assert config.setup.is_compiled
    run = trained(config, 25)
    # The first networks are random. Q-learning has already learned by the end of its first round.
    control = (
        trained(config.changed({"qlearning.learning_rate": 0}), 1)
        if trainer == "qlearning"
        else run
    )
    assert control.history[0].median < 18
    assert run.history[-1].median > 25 and run.champion.evaluate(50).mean() > 27


@pytest.mark.parametrize("trainer", ["ga", "qlearning"])
def test_an_array_game_gets_the_same_parts(trainer):
    plain, arrays = (
        trained(config_of(kind, trainer, population=20), 3) for kind in (Dock, ArrayDock)
    )
    assert plain.history == arrays.history


@pytest.mark.parametrize("kind", [Dock, Relay])
def test_learning_in_one_call_equals_learning_a_frame_at_a_time(kind):
    config = config_of(kind, "qlearning", population=20, qlearning__steps=3)
    fast, watched = trained(config, 2), Run(config.changed({"compile": False}))
    watched.run_to(2)
    assert fast.history == watched.history
    assert same_state(fast.snapshot.trainer, watched.snapshot.trainer)


class Smooth(PlainGame):
    """It keeps the array that it was given."""

    actions = (Axis("a"), Axis("b"))
    inputs = (Input("noise"),)

    def start(self):
        self.noise, self.seen = 0.0, []

    def observe(self):
        return (self.noise,)

    def step(self, action):
        self.noise = self.uniform(-1, 1)
        self.seen.append(action)
        self.over = self.frame == 40
        return abs(self.seen[0][1] - action[1]) + max(action)


class InPlace(Smooth):
    def step(self, action):
        action *= 2
        return super().step(action) * np.all(action == action)


@pytest.mark.parametrize(("kind", "compiles"), [(Smooth, True), (InPlace, False)])
def test_the_action_is_an_array_of_the_games_own(kind, compiles):
    config = config_of(kind, population=12)
    policy = frozen(Run(config).trainer.propose())
    assert config.setup.is_compiled == compiles
    fast, python = (
        Episode(replace(config.setup, compile=compile), policy, [0]) for compile in (True, False)
    )
    assert fast.finish().tobytes() == python.finish().tobytes()
    world = Episode(config.setup, policy, [0])
    world.advance(5)
    seen = world.game.world(0, 0).seen
    assert isinstance(seen[0], np.ndarray) and len({float(action[0]) for action in seen}) == 5


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        (Axis("steer"), "must be a tuple"),
        (("jump", Axis("steer")), "mixes names with parts"),
        ((Axis("steer", 1, -1),), "finite and rise"),
        ((Axis("steer", 0, np.inf),), "finite and rise"),
        ((Choice("gun", "fire"),), "sequence of names"),
        ((Axis("joint"),) * 300, "limit is 256"),
    ],
)
def test_actions_that_make_no_sense_are_refused(actions, cause):
    with pytest.raises(UserError, match=cause):
        config_of(type("Bad", (Dock,), {"actions": actions}))


def test_settings_that_do_not_fit_parts_are_refused():
    with pytest.raises(UserError, match="thirds needs a list of actions"):
        config_of(Dock, network__readout="thirds")
    with pytest.raises(UserError, match=r"qlearning\.steps of 500 .* limit of 10,000"):
        config_of(Dock, "qlearning", qlearning__steps=500)
