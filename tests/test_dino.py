"""Dino against recordings of Chrome's game, and against its rules read one frame at a time."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import swiftroll
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.scene import YELLOW, Controls, View
from swiftroll.games.dino import Dino, DinoScene
from swiftroll.games.dino.body import DUCK, JUMP, Body, move, rounded
from swiftroll.games.dino.obstacles import KINDS, SPECIES
from swiftroll.games.dino.rules import DinoRules
from swiftroll.ui.canvas import render


def recorded(name):
    return json.loads((Path(__file__).parent / "data" / f"dino-{name}.json").read_text())


def start(players=1, seeds=(0,), **rules):
    return Dino(DinoRules(**rules), players, seeds)


def senses_of(game):
    observations = np.empty((5, *game.state.shape), np.float32)
    game.observe(observations)
    return observations


def run_for(game, frames, action=0):
    for _ in range(frames):
        game.advance(np.full(game.state.shape, action))
    return game


def test_recorded_runs_repeat_frame_for_frame_in_one_batch():
    runs = recorded("runs")["runs"]
    scripts = [[action for action, held in run["actions"] for _ in range(held)] for run in runs]
    game = start(seeds=[run["seed"] for run in runs])
    heights, hits, points, scores = [], [], [], []
    for frame in range(max(map(len, scripts))):
        actions = [script[frame] if frame < len(script) else 0 for script in scripts]
        hits.append(game.advance(np.array([actions])).died[0])
        heights.append(game.pace.moves.y[game.state[0]])
        points.append(game.points)
        scores.append(game.score()[0])
    for course, run in enumerate(runs):
        played = run["frames"] + run["crashed"]
        assert np.array(heights)[:played, course].tolist() == run["y"]
        crashes = np.flatnonzero(np.array(hits)[:played, course]).tolist()
        assert crashes == [run["frames"]] * run["crashed"]
        assert scores[played - 1][course] == run["frames"]
        assert points[run["frames"] - 1] == run["score"]


@pytest.mark.parametrize("case", recorded("jumps")["cases"], ids="{0[name]}-{0[speed]}".format)
def test_recorded_jump(case):
    game = start(start_speed=case["speed"], top_speed=case["speed"])
    for frame, expected in enumerate(zip(case["y"], case["ducking"], strict=True)):
        jump = case["release_after"] is None or frame < case["release_after"]
        duck = case["down_after"] is not None and frame >= case["down_after"]
        state = run_for(game, 1, JUMP * jump + DUCK * duck).state[0, 0]
        assert (game.pace.moves.y[state], game.pace.moves.ducking[state]) == expected


def test_recorded_collisions():
    data, pace = recorded("collisions"), start().pace
    names = dict(zip(("CACTUS_SMALL", "CACTUS_LARGE", "PTERODACTYL"), SPECIES, strict=True))
    x = np.arange(data["scanned_x"][0], data["scanned_x"][1] + 1)
    for case in data["cases"]:
        kind = KINDS.index((names[case["type"]], case["size"], case["y"]))
        posed = (pace.moves.y == case["trex_y"]) & (
            pace.moves.ducking == (case["pose"] == "ducking")
        )
        hit = pace.hits.table[pace.hits.threats(kind, x) + np.flatnonzero(posed)[0]]
        expected = [at for low, high in case["ranges"] for at in range(low, high + 1)]
        assert x[hit].tolist() == expected, case


@pytest.mark.parametrize("rules", [{}, {"start_speed": 6, "acceleration": 0.01, "top_speed": 18}])
def test_the_table_of_moves_agrees_with_the_rule_at_every_speed(rules):
    game, rng = start(4, **rules), np.random.default_rng(0)
    bodies = [Body()] * 4
    for actions in rng.choice(4, (2500, 4), p=[0.3, 0.5, 0.1, 0.1]).repeat(3, axis=0):
        speed = game.speed
        bodies = [
            move(body, keys, speed) for body, keys in zip(bodies, actions.tolist(), strict=True)
        ]
        game.advance(actions[:, None])
        assert game.pace.moves.y[game.state[:, 0]].tolist() == [body.y for body in bodies]


def plain_course(seed, rules):
    """Each frame's obstacles as [kind, x, drift, gap], straight from the rules."""
    rng, speed, obstacles, history = np.random.default_rng(seed), rules.start_speed, [], []

    def between(low, high):
        return low + math.floor(rng.random() * (high - low + 1))

    def spawn():
        species = SPECIES[between(0, 2)]
        while speed < species.from_speed or history[-2:] == [species] * 2:
            species = SPECIES[between(0, 2)]
        history.append(species)
        size, y, drift = between(1, 3), species.levels[0], 0
        size = size if speed >= species.groups_from_speed else 1
        if species is SPECIES[2]:
            y, drift = species.levels[between(0, 2)], 0.8 if rng.random() > 0.5 else -0.8
        least = rounded(species.width * size * speed + 0.6 * species.base_gap)
        kind = KINDS[KINDS.index((species, size, y))]
        return [kind, 600 + species.width, drift, between(least, rounded(1.5 * least))]

    for frame in range(1, 20_001):
        for obstacle in obstacles:
            obstacle[1] -= math.floor(speed + obstacle[2])
        obstacles = [obstacle for obstacle in obstacles if obstacle[1] + obstacle[0].width > 0]
        last = obstacles[-1] if obstacles else None
        if frame > 180 and (not last or last[1] + last[0].width + last[3] < 600):
            obstacles.append(spawn())
        speed += rules.acceleration if speed < rules.top_speed else 0
        yield speed, [(kind, x) for kind, x, _, _ in obstacles]


@pytest.mark.parametrize("rules", [{}, {"start_speed": 9, "acceleration": 0.01, "top_speed": 18}])
def test_a_whole_course_and_its_inputs_follow_the_rules(rules):
    game, seen, expected = start(seeds=[3, 2**51 + 5], **rules), [], []
    for speed, obstacles in plain_course(2**51 + 5, game.rules):
        run_for(game, 1)
        assert (game.speed, game.obstacles(1)) == (speed, obstacles)
        ahead = [(kind, x) for kind, x in obstacles if x + kind.width > 50]
        kind, x = ahead[0] if ahead else (KINDS[0], 1000)
        expected.append([speed, x - 50, kind.y, kind.width, kind.species.height])
        seen.append(senses_of(game)[:, 0, 1])
    scaled = (np.array(expected) - [9.5, 125, 77.5, 46, 42.5]) / [3.5, 200, -27.5, 29, 7.5]
    np.testing.assert_allclose(seen, scaled.clip(-1, 1), atol=1e-6)
    assert (np.ptp(seen, axis=0)[1:] > 1.9).all(), "the declared ranges are the ones in use"


def test_a_copy_is_independent_and_dropping_players_keeps_the_rest():
    game = start(3, [1, 2])
    for _ in range(1000):
        game.advance(np.array([[0, 0], [1, 1], [2, 2]]))
    twin, before = game.copy(), (game.state.copy(), senses_of(game), game.obstacles(0))
    twin.keep(np.array([1]))
    run_for(twin, 100, JUMP)
    np.testing.assert_equal((game.state, senses_of(game), game.obstacles(0)), before)
    run_for(game, 100, JUMP)
    np.testing.assert_array_equal(game.state[1:2], twin.state)
    assert game.obstacles(1) == twin.obstacles(1)


def test_jitter_blurs_only_the_sensed_distance_and_only_in_training():
    exact, blurred, errors = start(), start(jitter=3), []
    for _ in range(3000):
        true, seeming = (senses_of(run_for(game, 1))[:, 0, 0] for game in (exact, blurred))
        assert (exact.obstacles(0), exact.hit) == (blurred.obstacles(0), blurred.hit)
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
    game = start()
    scene, view = DinoScene(game), View.plain(game)
    heard = [cue for at in range(700) for cue in scene.cues(run_for(game, 1, at == 5), view)]
    assert heard == ["jump", "land", "point"]


def test_the_scene_marks_the_next_obstacle_and_has_a_night():
    game = run_for(start(), 230)
    scene, view = DinoScene(game), View.plain(game)
    day = render(scene, game, view, 600)
    kind, x = game.obstacles(0)[0]
    marked = np.flatnonzero((day[:172] == YELLOW).all(axis=2).any(axis=0))
    assert (marked[0], marked[-1]) == (x - 3, x + kind.width + 3)

    run_for(game, 3500)
    assert render(scene, game, view, 600).mean() > 0.9 * day.mean(), "no strobe in fast-forward"
    assert render(scene, run_for(game, 1), view, 600).mean() < 0.6 * day.mean()
