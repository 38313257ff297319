"""Rapid Roll against its reference runs, and against its rules read one ball at a time."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swiftroll.engine.playing.setup import GameSetup
from swiftroll.games.rapidroll.rules import CEILING, RELATIVE_SENSES, RapidRoll, RapidRollRules

RUNS = json.loads((Path(__file__).parent / "data" / "rapidroll-runs.json").read_text())["runs"]


class OneBall:
    """The rules as they are written."""

    def __init__(self, rules, seed):
        self.rules, self.rng = rules, np.random.default_rng(seed)
        self.x, self.y, self.v, self.out = 375.0, 1258.0, rules.start_speed, False
        self.paddles = [[self.lane(), -rules.paddle_gap * index] for index in range(3)]

    def lane(self):
        return 100 + 275 * int(3 * self.rng.random())

    def step(self, action):
        radius = self.rules.ball_radius
        self.y -= self.v
        if action == 0 and self.x - radius > 0:
            self.x -= self.v
        if action == 2 and self.x + radius < 750:
            self.x += self.v
        for x, y in self.paddles:
            level = abs(self.y - y) <= radius + 15
            if level and abs(self.x - x) <= radius + self.rules.paddle_width / 2:
                self.y = y + (radius + 15)
        for index, paddle in enumerate(self.paddles):
            paddle[1] += self.v
            if paddle[1] - 15 >= 1334:
                paddle[:] = self.lane(), self.paddles[index - 1][1] - self.rules.paddle_gap
        self.v += self.rules.acceleration
        self.out = self.y + radius > 1334 or self.y - radius < 0

    def ahead(self):
        """The paddles from the first that can still catch the ball, then round from the top."""
        downward = sorted(self.paddles, key=lambda paddle: -paddle[1])
        passed = sum(y - (self.y - self.v) > self.rules.ball_radius + 15 for _, y in downward)
        return downward[passed:] + downward[:passed]

    def relative_senses(self):
        xs, ys = (np.array(self.ahead()) - (self.x, self.y)).T
        raw = [self.x, self.y, np.clip(xs[0], -275, 275), *xs[1:], *ys, self.v]
        return [(value - row[1]) / row[2] for value, row in zip(raw, RELATIVE_SENSES, strict=True)]

    def steer(self):
        """Well enough to meet many paddles: aim for the next one, and leave it when high."""
        x, y = self.ahead()[0]
        if y > 950:
            return 2 if x < 375 or (x == 375 and self.ahead()[1][0] > 375) else 0
        return 2 if x > self.x else 0


def senses_of(game):
    senses = np.empty((9, *game.x.shape), np.float32)
    game.observe(senses)
    return senses


def quarters(low, high):
    """Sizes that are exact in binary, so that a rule means the same however it is rearranged."""
    return st.integers(4 * low, 4 * high).map(lambda number: number / 4)


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"seed{run['seed']}")
def test_a_reference_run_ends_in_its_frame(run):
    game = RapidRoll(RapidRollRules(), 1, [run["seed"]])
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
    paddle_width=quarters(10, 750),
    paddle_gap=st.floats(450, 1000),
    ball_radius=quarters(5, 70),
)


@settings(max_examples=40, deadline=None)
@given(st.just(RapidRollRules()) | ANY_RULES, st.integers(0, 2**32))
def test_every_ball_of_a_batch_follows_the_rules(rules, seed):
    seeds, clumsiness = [seed, seed + 1], np.array([[0], [0.2], [1]])
    rng = np.random.default_rng(seed)
    game = RapidRoll(rules, len(clumsiness), seeds)
    balls = {cell: OneBall(rules, seeds[cell[1]]) for cell in np.ndindex(game.x.shape)}
    while balls and game.frame < 700:
        senses, actions = senses_of(game), rng.integers(3, size=game.x.shape)
        careful = rng.random(actions.shape) >= clumsiness
        for cell, ball in balls.items():
            if game.frame % 7 == 0:
                assert senses[:, *cell] == pytest.approx(ball.relative_senses(), abs=1e-4)
            if careful[cell]:
                actions[cell] = ball.steer()
            ball.step(actions[cell])
        died = game.advance(actions).died
        assert all(died[cell] == ball.out for cell, ball in balls.items())
        balls = {cell: ball for cell, ball in balls.items() if not ball.out}
        for cell, ball in balls.items():
            assert (game.x[cell], game.y[cell]) == (ball.x, ball.y)


def test_inputs_fill_their_declared_ranges_and_seldom_leave_them():
    seen = []
    for seed in range(3):
        ball = OneBall(RapidRollRules(), seed)
        while not ball.out:
            seen.append(ball.relative_senses())
            ball.step(ball.steer())
    inputs = RapidRoll(RapidRollRules(), 1, [0]).inputs
    for values, (name, low, high) in zip(np.transpose(seen), inputs, strict=True):
        assert np.mean((low <= values) & (values <= high)) > 0.9, name
        assert np.ptp(values.clip(low, high)) > (high - low) / 2, name


def test_classic_senses_are_places_on_the_field():
    rules = RapidRollRules(senses="classic")
    game, ball = RapidRoll(rules, 1, [7]), OneBall(rules, 7)
    for _ in range(40):
        game.advance(np.array([[0]]))
        ball.step(0)
    xs, ys = np.transpose(ball.paddles)
    expected = [ball.x / 750, ball.y / 1334, *xs / 750, *ys / 1334, ball.v / (1 + ball.v)]
    assert senses_of(game).ravel() == pytest.approx(expected)


def test_dropping_players_and_copying_change_nothing_for_the_rest():
    game = RapidRoll(RapidRollRules(), 5, [1, 2, 3])
    moves = np.random.default_rng(0).integers(3, size=(12, 5, 3)).repeat(30, axis=0)
    for actions in moves[:180]:
        game.advance(actions)
    rows, few = np.array([1, 4]), game.copy()
    few.keep(rows)
    for actions in moves[180:]:
        game.advance(actions)
        few.advance(actions[rows])
        assert np.array_equal(senses_of(few), senses_of(game)[:, rows])


def test_near_the_ceiling_a_ball_falls_through_its_paddle():
    def holds_at(frame):
        rules = RapidRollRules()
        speed = rules.start_speed + rules.acceleration * frame
        # A paddle as wide as the field, which the rules' own ranges do not offer at this speed.
        changes = {"start_speed": speed, "acceleration": 0, "paddle_width": 750}
        game = RapidRoll(rules.model_copy(update=changes), 1, [0])
        while not game.advance(np.array([[1]])).died.item():
            pass
        return game.y.item() > 1000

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
