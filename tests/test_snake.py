"""Snake against its rules read as a list of squares, and its keys and wall of boards."""

from dataclasses import replace

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import default_config, trained

import swiftroll
from swiftroll import Controls, View
from swiftroll.engine.plain.compiled import CompiledWorlds
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.games.snake import Snake, SnakeScene, art, wall
from swiftroll.games.snake.keys import TurnQueue
from swiftroll.games.snake.rules import (
    DOWN,
    EMPTY,
    LEFT,
    RIGHT,
    STRAIGHT,
    TURN_LEFT,
    TURN_RIGHT,
    UP,
    SnakeRules,
)
from swiftroll.ui.activities.playing import COUNTDOWN_SECONDS
from swiftroll.ui.canvas import draw_scene

COURSES = st.integers(0, 2**32)


def setup_of(compile=True):
    return GameSetup("snake", Snake, SnakeRules(), 10_000, compile)


def round_the_board(snake):
    """Along the rows, and back up the first column: it passes every square, and never dies."""
    x, y, size = snake.x, snake.y, snake.rules.size
    if x == 1:
        wanted = RIGHT if y == 1 else UP
    elif y % 2:
        wanted = DOWN if x == size else RIGHT
    else:
        wanted = DOWN if x == 2 and y < size else LEFT
    # A snake starts against this traffic, and turns right to join it.
    return {0: STRAIGHT, 3: TURN_LEFT}.get((wanted - snake.heading) % 4, TURN_RIGHT)


@given(COURSES, st.integers(4, 7), st.integers(1, 40), st.randoms(use_true_random=True))
def test_the_arrows_play_as_a_list_of_squares_does(course, size, limit, rng):
    snake = Snake(SnakeRules(size=size, hunger_limit=limit), course)
    body, (dx, dy), hunger = [(1, 2), (2, 2), (3, 2)], (1, 0), 0
    squares = {(x + 1, y + 1) for x in range(size) for y in range(size)}
    while not snake.over:
        apple, (x, y), free = (snake.apple_x, snake.apple_y), body[-1], squares - set(body[1:])
        assert apple in squares - set(body)
        ways = [(dy, -dx), (dx, dy), (-dy, dx)]
        safe = [action for action, way in enumerate(ways) if (x + way[0], y + way[1]) in free]
        action = rng.choice(safe if safe and rng.random() < 0.99 else range(3))
        dx, dy = ways[action]
        eats, crashes = (x + dx, y + dy) == apple, action not in safe
        if not crashes:
            body, hunger = [*body[0 if eats else 1 :], (x + dx, y + dy)], 0 if eats else hunger + 1
        dies = crashes or hunger == limit

        assert snake.step(action) == (-1 if dies else eats)
        assert snake.over == (dies or len(body) == size**2)
        assert art.squares_of(snake) == body
        assert np.count_nonzero(snake.board < EMPTY) == len(body) == snake.score() + 3
        assert all(
            low <= value <= high
            for value, (_, low, high) in zip(snake.observe(), Snake.inputs, strict=True)
        )


def test_a_snake_that_circles_starves_at_the_limit():
    snake = Snake(SnakeRules(), 0)
    snake.apple_x = snake.apple_y = 10
    rewards = [snake.step(TURN_RIGHT) for _ in range(100)]
    assert (rewards, snake.over, snake.score()) == ([0] * 99 + [-1], True, 0)


def test_the_board_can_be_filled_and_stays_compiled_to_the_last_square():
    game, twin = setup_of().start(1, [3]), Snake(SnakeRules(), 3)
    seen = np.empty((len(Snake.inputs), 1, 1), np.float32)
    while not twin.over:
        game.observe(seen)
        assert np.array_equal(seen.ravel(), np.float32(twin.observe()))
        action = round_the_board(twin)
        outcome = game.advance(np.array([[action]]))
        assert (outcome.reward.item(), outcome.died.item()) == (twin.step(action), twin.over)
    assert game.score().item() == twin.ceiling(10_000) == 97
    assert isinstance(game.state, CompiledWorlds)
    assert SnakeScene(game).verdict(game, View.plain(game)) == "The board is full"


def test_the_senses_are_as_the_head_finds_them():
    snake = Snake(SnakeRules(), 0)
    snake.apple_x, snake.apple_y = 8, 5
    snake.step(STRAIGHT)
    snake.step(TURN_RIGHT)  # It faces down at (4, 3), with its neck above and its tail at (3, 2).
    *near, apple_ahead, apple_right, tail_ahead, tail_right, ahead, right, length = snake.observe()
    assert near == [1 / steps for steps in (3, 7, 7, 8, 4, 4, 3)]
    assert (apple_ahead, apple_right, tail_ahead, tail_right) == (0.5, -1, -1, 1)
    assert (ahead, right, length) == pytest.approx((2.5 / 4.5, -1.5 / 4.5, 0))


@given(COURSES, st.integers(0, 400))
def test_turning_the_whole_board_changes_no_sense(course, moves):
    snake = Snake(SnakeRules(), course)
    for _ in range(moves):
        snake.step(round_the_board(snake))
    before = snake.observe()
    snake.board, snake.heading = np.rot90(snake.board), (snake.heading + 1) % 4
    snake.x, snake.y = 11 - snake.y, snake.x
    snake.tail_x, snake.tail_y = 11 - snake.tail_y, snake.tail_x
    snake.apple_x, snake.apple_y = 11 - snake.apple_y, snake.apple_x
    assert snake.observe() == before


def test_the_default_trainer_learns_where_random_search_does_not():
    learned, lucky = (
        trained(default_config("snake", seed=100, **settings), 130).champion.evaluate(50).mean()
        for settings in ({}, {"trainer": "random"})
    )
    assert learned > 15
    assert learned > 2 * lucky


def test_the_shipped_champion_eats_more_than_forty_apples():
    assert swiftroll.load("snake").evaluate(50).mean() > 40


@pytest.mark.parametrize(
    ("presses", "headings"),
    [
        (["up", "", "left"], [UP, UP, LEFT]),
        (["left", "right", "space"], [RIGHT, RIGHT, RIGHT]),
        (["down left", "", ""], [DOWN, LEFT, LEFT]),
        (["up right", "", ""], [UP, RIGHT, RIGHT]),
        (["up left", "down", ""], [UP, LEFT, DOWN]),
    ],
)
def test_keys_are_directions_and_each_turn_gets_a_move(presses, headings):
    turns, heading = TurnQueue(), RIGHT
    for keys, expected in zip(presses, headings, strict=True):
        keys = frozenset(keys.split())
        heading = (heading + turns.action(heading, Controls(keys, keys)) - STRAIGHT) % 4
        assert heading == expected


def test_a_key_held_from_before_the_start_turns_once():
    turns, up, left = TurnQueue(), frozenset({"up"}), frozenset({"left"})
    assert turns.action(RIGHT, Controls(held=up)) == TURN_LEFT
    assert turns.action(UP, Controls(held=up | left, pressed=left)) == TURN_LEFT
    assert turns.action(LEFT, Controls(held=up | left)) == STRAIGHT


@pytest.mark.parametrize("key", ["m", "shift+m", "c"])
def test_a_person_makes_a_u_turn_within_one_move(window, key):
    ui = window("snake")
    ui.key(key)
    ui.playback.age = COUNTDOWN_SECONDS
    episode = ui.playback.episode
    for name in ("down", "left"):
        ui.post_key(pygame.KEYDOWN, name)
        ui.post_key(pygame.KEYUP, name)
    while episode.frame < 2:
        ui.frames()
    snake = episode.game.world(episode.row_of(ui.playback.human), 0)
    assert (snake.x, snake.y, snake.heading) == (2, 3, LEFT)
    ui.until(lambda: ui.bench.playing.out)


def test_a_key_pressed_while_scrubbed_back_turns_the_snake_as_it_is_now(window):
    ui = window("snake")
    ui.key("m")
    ui.playback.age = COUNTDOWN_SECONDS
    episode = ui.playback.episode
    ui.key("down")
    while episode.frame < 2:
        ui.frames()
    for name in (",", ",", "right"):
        ui.key(name)
    assert ui.playback.visible.frame == 0
    ui.post_key(pygame.KEYDOWN, "p")
    while episode.frame < 3:
        ui.frames(seconds=0.15)
    assert episode.game.world(episode.row_of(ui.playback.human), 0).heading == RIGHT


@given(st.lists(st.integers(1, 60), min_size=1, max_size=150))
def test_a_living_snake_keeps_its_place_and_a_dead_one_soon_gives_way(deaths):
    deaths, before = np.array(deaths), []
    for frame in range(deaths.max()):
        now = wall.seating(deaths > frame, np.minimum(deaths, frame))
        assert all(now[place] == one for place, one in enumerate(before) if deaths[one] > frame)
        for waiting in np.flatnonzero(deaths > frame):
            assert deaths[now[waiting % len(wall.SMALL)]] > frame - wall.LINGER
        before = now


def test_dead_boards_stay_on_the_wall_and_look_dead():
    episode = Episode(setup_of(), swiftroll.load("snake").policy.select(np.zeros(4, int)), [0])
    episode.step(np.array([[TURN_LEFT], [STRAIGHT], [TURN_LEFT], [STRAIGHT]]))
    episode.step(np.full((4, 1), STRAIGHT))
    game, surface = episode.game, pygame.Surface(SnakeScene.size)
    view = replace(View.plain(game), alive=episode.alive[:, 0], focus=1)
    draw_scene(surface, SnakeScene(game), game, view)
    floors = [surface.get_at((x + 8, y + side - 3))[:3] for x, y, side in wall.SMALL[:4]]
    assert floors == [art.GRAVE, art.STRIPE, art.GRAVE, art.STRIPE]


def test_a_click_anywhere_on_a_board_follows_its_snake(window):
    ui = window("snake")
    ui.key("p")
    field = ui.app.stage.field
    zoom = field.width / wall.WIDTH
    for player, share in ((3, 0.03), (7, 0.5), (10, 0.97)):
        x, y, side = wall.SMALL[player]
        ui.click_at(field.x + (x + share * side) * zoom, field.y + (y + share * side) * zoom)
        assert (ui.playback.focus, ui.playback.followed) == (player, True)


def test_the_large_board_goes_to_a_living_snake_that_is_well_ahead():
    game = setup_of(compile=False).start(3, [0])
    for row, apples in enumerate((5, 7, 8)):
        game.world(row, 0).apples = apples
    scene, view = SnakeScene(game), View.plain(game)
    assert scene.leading_row(game, view) == 2
    assert scene.leading_row(game, replace(view, alive=np.array([True, True, False]))) == 0


def test_an_apple_and_hunger_are_heard():
    game, heard = setup_of().start(1, [3]), []
    scene = SnakeScene(game)
    while game.world(0, 0).apples < 12:
        game.advance(np.array([[round_the_board(game.world(0, 0))]]))
        heard += [(cue, game.world(0, 0).hunger) for cue in scene.cues(game, View.plain(game))]
    assert [cue for cue, hunger in heard if not hunger] == ["point"] * 9 + ["won"] + ["point"] * 2
    assert min(hunger for _, hunger in heard if hunger) == 75
