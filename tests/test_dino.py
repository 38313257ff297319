"""Dino against recordings of Chrome's game, compiled and not."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import default_config

import swiftroll
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.scene import YELLOW, Controls, View
from swiftroll.games.dino import Dino, DinoScene
from swiftroll.games.dino.rules import DUCK, JUMP, SPECIES, DinoRules, Obstacle, rounded
from swiftroll.ui.canvas import render

FAST = {"start_speed": 9, "acceleration": 0.01, "top_speed": 18}


class Ghost(Dino):
    """Runs through everything, and so sees a whole course."""

    def collides(self, obstacle):
        return False


def recorded(name):
    return json.loads((Path(__file__).parent / "data" / f"dino-{name}.json").read_text())


def start(players=1, seeds=(0,), kind=Dino, compile=False, **rules):
    return GameSetup("dino", kind, DinoRules(**rules), 20_000, compile).start(players, seeds)


def observations_of(game):
    observations = np.empty((5, game.players, len(game.seeds)), np.float32)
    game.observe(observations)
    return observations


def run_for(game, frames, action=0):
    for _ in range(frames):
        game.advance(np.full((game.players, len(game.seeds)), action))
    return game


def step(world, action=0):
    world.frame += 1
    world.step(action)


@pytest.mark.parametrize("compile", [False, True])
def test_recorded_runs_repeat_frame_for_frame_in_one_batch(compile):
    runs = recorded("runs")["runs"]
    scripts = [[action for action, held in run["actions"] for _ in range(held)] for run in runs]
    game = start(seeds=[run["seed"] for run in runs], compile=compile)
    for frame in range(max(map(len, scripts))):
        actions = [script[frame] if frame < len(script) else 0 for script in scripts]
        outcome = game.advance(np.array([actions]))
        for course, run in enumerate(runs):
            if frame < len(run["y"]):
                assert game.column("y", course)[0] == run["y"][frame]
                assert outcome.died[0, course] == (frame == run["frames"])
                assert outcome.reward[0, course] == 1
            if frame == len(run["y"]) - 1:
                assert game.score()[0, course] == run["frames"]
                assert game.world(0, course).points == run["score"]


@pytest.mark.parametrize("case", recorded("jumps")["cases"], ids="{0[name]}-{0[speed]}".format)
def test_recorded_jump(case):
    world = Dino(DinoRules(start_speed=case["speed"], top_speed=case["speed"]), 0)
    for frame, expected in enumerate(zip(case["y"], case["ducking"], strict=True)):
        jump = case["release_after"] is None or frame < case["release_after"]
        duck = case["down_after"] is not None and frame >= case["down_after"]
        step(world, JUMP * jump + DUCK * duck)
        assert (world.y, world.ducking) == expected


def test_recorded_collisions():
    data, world = recorded("collisions"), Dino(DinoRules(), 0)
    names = dict(zip(("CACTUS_SMALL", "CACTUS_LARGE", "PTERODACTYL"), SPECIES, strict=True))
    scanned = range(data["scanned_x"][0], data["scanned_x"][1] + 1)
    for case in data["cases"]:
        species, size = names[case["type"]], case["size"]
        world.y, world.ducking = case["trex_y"], case["pose"] == "ducking"
        shape = case["y"], species.width * size, species.height
        hits = [x for x in scanned if world.collides(Obstacle(species, size, x, *shape))]
        assert hits == [x for low, high in case["ranges"] for x in range(low, high + 1)], case


@pytest.mark.parametrize("rules", [{}, FAST | {"jitter": 3}])
def test_compiled_play_equals_python_bit_for_bit(rules):
    assert GameSetup("dino", Dino, DinoRules(**rules), 1).is_compiled
    games = [start(8, [1, 2, 3], compile=compile, **rules) for compile in (False, True)]
    rng, died = np.random.default_rng(0), None
    for actions in rng.choice(4, (200, 8, 3), p=[0.2, 0.6, 0.1, 0.1]).repeat(3, axis=0):
        died, also_died = (game.advance(actions).died for game in games)
        assert np.array_equal(died, also_died)
        assert np.array_equal(*(observations_of(game)[:, ~died] for game in games))
    assert np.array_equal(*(game.score() for game in games))
    assert len(np.unique(games[0].score())) > 5


def test_a_weak_champion_scores_the_same_compiled_or_not():
    settings = {"population": 50, "max_frames": 2000, "unseen_courses": 4}
    champion = swiftroll.train("dino", generations=2, seed=1, settings=settings).champion
    setup = champion.setup
    python, compiled = (
        replace(champion, setup=replace(setup, compile=compile)).evaluate(8)
        for compile in (False, True)
    )
    assert np.array_equal(python, compiled)
    assert len(set(python)) > 2


def course_by_the_rules(seed, rules):
    """Each frame's speed, and its obstacles as (x, y, width, height), from numpy's own stream."""
    rng, speed, obstacles, history = np.random.default_rng(seed), rules.start_speed, [], []

    def between(low, high):
        return low + math.floor(rng.random() * (high - low + 1))

    def spawn():
        kind = between(0, 2)
        while (kind == 2 and speed < 8.5) or history[-2:] == [kind] * 2:
            kind = between(0, 2)
        history.append(kind)
        unit, height, y = [(17, 35, 105), (25, 50, 90), (46, 40, None)][kind]
        size, drift = between(1, 3), 0
        width = unit * (size if speed >= (0, 7, math.inf)[kind] else 1)
        if kind == 2:
            y, drift = (100, 75, 50)[between(0, 2)], 0.8 if rng.random() > 0.5 else -0.8
        least = rounded(width * speed + 0.6 * (120, 120, 150)[kind])
        return [600 + unit, y, width, height, drift, between(least, rounded(1.5 * least))]

    for frame in range(1, 20_001):
        for obstacle in obstacles:
            obstacle[0] -= math.floor(speed + obstacle[4])
        obstacles = [obstacle for obstacle in obstacles if obstacle[0] + obstacle[2] > 0]
        last = obstacles[-1] if obstacles else None
        if frame > 180 and (not last or last[0] + last[2] + last[5] < 600):
            obstacles.append(spawn())
        speed += rules.acceleration if speed < rules.top_speed else 0
        yield speed, [tuple(obstacle[:4]) for obstacle in obstacles]


@pytest.mark.parametrize("rules", [{}, FAST])
def test_a_whole_course_and_its_inputs_follow_the_rules(rules):
    world, seen, expected = Ghost(DinoRules(**rules), 2**51 + 5), [], []
    for speed, obstacles in course_by_the_rules(world.course, world.rules):
        step(world)
        assert world.speed == speed
        assert [(one.x, one.y, one.width, one.height) for one in world.obstacles] == obstacles
        x, *shape = next((one for one in obstacles if one[0] + one[2] > 50), (1000, 105, 17, 35))
        expected.append([speed, x - 50, *shape])
        seen.append(world.observe())
    scaled = (np.array(expected) - [9.5, 125, 77.5, 46, 42.5]) / [3.5, 200, -27.5, 29, 7.5]
    np.testing.assert_allclose(seen, scaled.clip(-1, 1), atol=1e-12)
    assert (np.ptp(seen, axis=0)[1:] > 1.9).all(), "the declared ranges are the ones in use"


def test_a_copy_is_independent_and_dropping_players_keeps_the_rest():
    def state(game, row):
        world = game.world(row, 1)
        return world.frame, world.y, world.speed, [one.x for one in world.obstacles]

    game = start(3, [1, 2], compile=True)
    for _ in range(200):
        game.advance(np.array([[0, 0], [1, 1], [2, 2]]))
    twin, before = game.copy(), state(game, 1)
    twin.keep(np.array([1]))
    run_for(twin, 50, JUMP)
    assert state(game, 1) == before
    assert state(run_for(game, 50, JUMP), 1) == state(twin, 0) != before


def test_jitter_blurs_only_the_observed_distance_and_only_in_training():
    exact, blurred, errors = Ghost(DinoRules(), 0), Ghost(DinoRules(jitter=3), 0), []
    for _ in range(3000):
        step(exact), step(blurred)
        true, seeming = exact.observe(), blurred.observe()
        assert exact.obstacles == blurred.obstacles
        assert np.array_equal(np.delete(true, 1), np.delete(seeming, 1))
        errors.append((seeming[1] - true[1]) * 200 / exact.speed)
    assert -3.01 < min(errors) < -2 < 2 < max(errors) < 3.01
    assert GameSetup("dino", Dino, blurred.rules, 100).for_exam().rules == DinoRules()


def test_evolution_beats_random_search():
    def score(trainer):
        settings = {"max_frames": 6000, "courses": 4, "unseen_courses": 8}
        result = swiftroll.train(
            "dino", trainer=trainer, generations=10, seed=100, settings=settings
        )
        return result.champion.evaluate(30).mean()

    assert score("ga") > max(4000, 1.5 * score("random"))


def test_the_shipped_champion_finishes_the_exact_game():
    champion = swiftroll.load("dino")
    assert champion.setup.rules == DinoRules()
    assert (champion.evaluate(20) == 20_000).all()


def test_keys():
    scene = DinoScene(start())
    held = [(), ("up",), ("space",), ("down",), ("up", "down"), ("left",)]
    assert [scene.action(Controls(frozenset(keys))) for keys in held] == [0, 1, 1, 2, 3, 0]
    assert scene.action(Controls(pressed=frozenset({"space"}))) == JUMP


def test_cues_come_once_each():
    game = start(kind=Ghost)
    scene, view = DinoScene(game), View.plain(game)
    heard = [cue for at in range(700) for cue in scene.cues(run_for(game, 1, int(at == 5)), view)]
    assert heard == ["jump", "land", "point"]


def test_the_scene_marks_the_next_obstacle_and_has_a_night():
    game = run_for(start(kind=Ghost), 230)
    scene, view = DinoScene(game), View.plain(game)
    day = render(scene, game, view, 600)
    obstacle = game.world(0, 0).obstacles[0]
    marked = np.flatnonzero((day[:172] == YELLOW).all(axis=2).any(axis=0))
    assert (marked[0], marked[-1]) == (obstacle.x - 3, obstacle.x + obstacle.width + 3)

    run_for(game, 3500)
    assert render(scene, game, view, 600).mean() > 0.9 * day.mean(), "no strobe in fast-forward"
    assert render(scene, run_for(game, 1), view, 600).mean() < 0.6 * day.mean()


def test_the_stage_moves_on_when_the_followed_dino_is_out():
    run = next(run for run in recorded("runs")["runs"] if run["frames"] > 500)
    game = start(2, [run["seed"]], compile=True)
    for action in [action for action, held in run["actions"] for _ in range(held)][:500]:
        alive = ~game.advance(np.array([[0], [action]])).died[:, 0]
    assert alive.tolist() == [False, True]
    views = (replace(View.plain(game), alive=alive, focus=focus) for focus in (0, 1))
    out, running = (render(DinoScene(game), game, view, 600) for view in views)
    assert np.array_equal(out[:, 150:], running[:, 150:])


def test_q_learners_get_the_full_senses_unless_their_table_was_sized_for_five():
    configs = [
        default_config("dino", **settings)
        for settings in (
            {},
            {"trainer": "qlearning"},
            {"trainer": "dqn"},
            {"trainer": "qlearning", "qlearning__bins": [2, 12, 2, 1, 1]},
            {"trainer": "qlearning", "qlearning__bins": [2] * 8},
            {"trainer": "qlearning", "rules__senses": "obstacle"},
        )
    ]
    assert [len(config.task.inputs) for config in configs] == [5, 8, 8, 5, 8, 5]
    assert all(config.setup.is_compiled for config in configs)
    game = configs[1].setup.start(1, [0])
    game.advance(np.array([[1]]))
    game.observe(seen := np.zeros((8, 1, 1), np.float32))
    height, rise, pose = seen[5:, 0, 0]
    assert -1 < height < -0.5 and rise > 0.5 and pose == -1
