"""The cliff walk's rules, its walls, and that a table learns it."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import default_config, trained

from swiftroll.errors import UserError
from swiftroll.games.cliff.rules import DOWN, RIGHT, START, UP, Cliff, CliffRules, fewest_steps
from swiftroll.games.cliff.scene import SIDE, TOP
from swiftroll.ui.activities.playing import COUNTDOWN_SECONDS


def test_the_best_walk_costs_13_and_a_fall_100():
    walk = Cliff(CliffRules(), 0)
    assert (walk.step(RIGHT), walk.square, walk.over) == (-100, START, False)
    assert [walk.step(move) for move in (UP, *[RIGHT] * 11, DOWN)] == [-1] * 13
    assert (walk.over, walk.score(), walk.ceiling(100)) == (True, -113, -13)


@given(st.sets(st.integers(0, 35), max_size=8), st.lists(st.integers(0, 3), max_size=80))
def test_nobody_stands_in_a_wall_or_is_paid_their_score(walls, moves):
    assume(fewest_steps(tuple(walls)))
    walk = Cliff(CliffRules(walls=tuple(walls), step_reward=2), 0)
    for count, move in enumerate(moves, 1):
        walk.step(move)
        assert walk.square not in walls
        assert walk.score() <= -count


def test_walls_that_shut_the_goal_off_are_refused():
    with pytest.raises(UserError, match="no way"):
        default_config("cliff", rules__walls=[5, 17, 29])


@pytest.mark.parametrize(("walls", "best"), [((), -13), ((29, 17), -17)])
def test_a_table_finds_the_shortest_way_and_one_that_cannot_learn_does_not(walls, best):
    learner, control = (
        trained(default_config("cliff", rules__walls=walls, qlearning__learning_rate=rate), 40)
        for rate in (0.5, 0)
    )
    assert learner.history[0].unseen <= -100
    assert learner.champion.score == best == learner.config.setup.ceiling
    assert control.champion.score <= -100


def test_walls_are_drawn_and_rubbed_out(window):
    ui = window("cliff")
    ui.key("d")
    for row in (1, 2, 1):
        field = ui.app.stage.field
        zoom = field.width / (12 * SIDE)
        ui.click_at(field.x + 5.5 * SIDE * zoom, field.y + (TOP + (row + 0.5) * SIDE) * zoom)
    ui.key("return")
    assert ui.run.upcoming.values["rules.walls"] == (29,)


def test_the_game_waits_for_a_persons_each_step(window):
    ui = window("cliff")
    ui.key("m")
    ui.playback.age = COUNTDOWN_SECONDS
    for count, key in enumerate(["up", *["right"] * 11, "down"], 1):
        ui.key(key)
        ui.frames(4, seconds=0.05)
        assert ui.playback.episode.frame == count
    assert "You: -13" in ui.text
