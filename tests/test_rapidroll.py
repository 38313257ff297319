"""Rapid Roll against its reference runs, and against its rules read one ball at a time."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from swiftroll.engine.playing.setup import GameSetup
from swiftroll.games.rapidroll.rules import CEILING, RapidRoll, RapidRollRules

RUNS = json.loads((Path(__file__).parent / "data" / "rapidroll-runs.json").read_text())["runs"]


def setup_of(**rules):
    return GameSetup("rapidroll", RapidRoll, RapidRollRules(**rules), 10_000)


def steer(ball):
    """Well enough to meet many paddles: aim for the next one, and leave it when high."""
    first, second, _ = ball.paddles_from_ball()
    if first.y > 950:
        return 2 if first.x < 375 or (first.x == 375 and second.x > 375) else 0
    return 2 if first.x > ball.x else 0


def observations_of(senses, courses, choose):
    seen = []
    for course in courses:
        ball = RapidRoll(RapidRollRules(senses=senses), course)
        while not ball.over:
            seen.append(ball.observe())
            ball.step(choose(ball))
    return np.transpose(seen)


@pytest.mark.parametrize("compile", [True, False])
@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"seed{run['seed']}")
def test_a_reference_run_ends_in_its_frame(run, compile):
    game = replace(setup_of(), compile=compile).start(1, [run["seed"]])
    for action in (action for action, held in run["actions"] for _ in range(held)):
        if game.advance(np.array([[action]])).died.item():
            break
    else:
        pytest.fail("The ball outlived its actions.")
    assert game.score() == run["frames"]


ANY_RULES = st.builds(
    RapidRollRules,
    start_speed=st.floats(2, 50),
    acceleration=st.floats(0, 0.05) | st.floats(0, 1),
    paddle_width=st.floats(10, 750),
    paddle_gap=st.floats(450, 1000),
    ball_radius=st.floats(5, 70),
)


@given(st.just(RapidRollRules()) | ANY_RULES, st.integers(0, 2**32))
def test_paddles_are_listed_from_the_ball_downward_and_round(rules, course):
    ball = RapidRoll(rules, course)
    for _ in range(700):
        downward = sorted(ball.paddles, key=lambda paddle: -paddle.y)
        passed = sum(not ball.can_catch(paddle) for paddle in downward)
        assert list(ball.paddles_from_ball()) == downward[passed:] + downward[:passed]
        ball.step(steer(ball))
        if ball.over:
            break


def test_inputs_fill_their_declared_ranges_and_seldom_leave_them():
    seen = observations_of("relative", range(3), steer)
    for values, (name, low, high) in zip(seen, setup_of().sample.inputs, strict=True):
        assert np.mean((low <= values) & (values <= high)) > 0.9, name
        assert np.ptp(values.clip(low, high)) > (high - low) / 2, name


def test_even_senses_are_the_relative_ones_spread_over_all_that_they_can_be():
    def play(senses):
        rng = np.random.default_rng(0)
        careless = observations_of(senses, range(40), lambda ball: rng.choice([0, 2, 2]))
        return np.hstack([observations_of(senses, range(3), steer), careless])

    even, relative = play("even"), play("relative")
    assert abs(even).max() <= 1
    assert (even.min(axis=1) < -0.8).all()
    for index in (0, 1, 3, 4, 5, 6, 7, 8):  # Input 2 is clipped in `relative` alone.
        assert np.corrcoef(even[index], relative[index])[0, 1] == pytest.approx(1)
    assert np.ptp(even[2]) * 650 > np.ptp(relative[2]) * 50 * 1.5


def test_classic_senses_are_places_on_the_field():
    ball = RapidRoll(RapidRollRules(senses="classic"), 7)
    lanes = 100 + 275 * np.floor(3 * np.random.default_rng(7).random(3))
    assert ball.observe() == pytest.approx(
        [0.5, 1258 / 1334, *lanes / 750, 0, -0.3748, -0.7496, 5 / 6], abs=1e-4
    )


def test_near_the_ceiling_a_ball_falls_through_its_paddle():
    def holds_at(frame):
        rules = RapidRollRules()
        speed = rules.start_speed + rules.acceleration * frame
        # A paddle as wide as the field, which the rules' own ranges do not offer at this speed.
        changes = {"start_speed": speed, "acceleration": 0, "paddle_width": 750}
        ball = RapidRoll(rules.model_copy(update=changes), 0)
        while not ball.over:
            ball.step(1)
        return ball.y > 1000

    assert holds_at(CEILING - 50)
    assert not holds_at(CEILING)


@pytest.mark.parametrize(
    ("changes", "max_frames", "ceiling"),
    [
        ({}, 10_000, 9525),
        ({"senses": "classic"}, 10_000, 9525),
        ({}, 500, 500),
        ({"acceleration": 0}, 10_000, None),
    ],
)
def test_the_ceiling_is_claimed_only_for_the_default_rules(changes, max_frames, ceiling):
    setup = GameSetup("rapidroll", RapidRoll, RapidRollRules(**changes), max_frames)
    assert setup.ceiling == ceiling
