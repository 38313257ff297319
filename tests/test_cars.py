"""The tracks, the driving and the score of Cars."""

import math
from dataclasses import replace

import numpy as np
import pytest
from support import default_config, trained

import swiftroll
from swiftroll import UserError, View
from swiftroll.engine.steering import Controls
from swiftroll.games.cars import Cars, CarsScene
from swiftroll.games.cars.layout import HEIGHT, ROAD_WIDTH, SPACING, TIGHTEST_RADIUS, WIDTH
from swiftroll.games.cars.rules import PATIENCE, RAYS, TICK, TURNING_RADIUS, CarsRules
from swiftroll.games.cars.track import drawn_track, random_track
from swiftroll.ui.canvas import render

RULES = CarsRules()


def ellipse(width=380, height=300, turns=1.0):
    angles = np.linspace(0, turns * math.tau, 150)
    return np.column_stack([500 + width * np.cos(angles), 500 + height * np.sin(angles)])


@pytest.fixture
def scene():
    return CarsScene(default_config("cars").setup.sample)


def edges_of(track):
    """(start, end) of each piece of the road's two edges, as complex numbers."""
    posts = np.array([track.left, track.right]) @ [1, 1j]
    return posts[:, : track.gates].ravel(), posts[:, 1 : track.gates + 1].ravel()


def crossings(start, end, other_start, other_end):
    """How far along each first segment it crosses each other, or else infinity."""
    one, other, between = end - start, other_end - other_start, other_start - start
    slant = (one.conj() * other).imag
    slant = np.where(abs(slant) < 1e-3, np.nan, slant)  # Parallel segments never cross.
    along, across = ((between.conj() * way).imag / slant for way in (other, one))
    return np.where((abs(along - 0.5) < 0.5 - 1e-6) & (abs(across - 0.5) < 0.5), along, np.inf)


def assert_drivable(track):
    start, end = edges_of(track)
    assert np.isinf(crossings(start[:, None], end[:, None], start, end)).all()
    assert start.real.min() > 0 and start.real.max() < WIDTH
    assert start.imag.min() > 0 and start.imag.max() < HEIGHT
    steps = np.diff(track.centre @ [1, 1j], append=track.centre[0] @ [1, 1j])
    assert np.allclose(abs(steps), SPACING, rtol=0.1)
    turns = np.angle(steps / np.roll(steps, 1))
    assert abs(turns.sum()) == pytest.approx(math.tau)
    assert (abs(steps) > 0.95 * TIGHTEST_RADIUS * abs(turns)).all()
    return turns


def towards(car, gate):
    """The steering that points the car at the middle of a gate."""
    x, y = car.track.centre[gate % car.track.gates]
    wrong_by = math.remainder(math.atan2(y - car.y, x - car.x) - car.heading, math.tau)
    return min(max(4 * wrong_by, -1), 1)


def play(car, steering, speed, frames):
    """Returns the summed reward."""
    total = 0
    while not car.over and car.frame < frames:
        car.frame += 1
        total += car.step((steering(), 1 if car.speed < speed else -0.2))
    return total


def test_random_tracks_are_drivable_and_varied():
    turns = [assert_drivable(random_track(seed)) for seed in range(100)]
    assert 30 < sum(turn.sum() > 0 for turn in turns) < 70
    assert len({len(turn) for turn in turns}) > 30
    assert all(turn.min() < 0 < turn.max() for turn in turns)


@pytest.mark.parametrize("course", range(4))
def test_a_careful_driver_laps_and_is_scored_by_the_ground_covered(course):
    car = Cars(RULES, course)
    reward = play(car, lambda: towards(car, car.section + 3), 130, 2000)
    assert not car.over and car.score() > 1
    assert car.score() * car.track.gates == pytest.approx(reward)
    assert reward * SPACING == pytest.approx(130 * 2000 * TICK, rel=0.08)
    assert car.last_lap == pytest.approx(2000 / car.score(), rel=0.05)


def test_rays_agree_with_trying_every_edge():
    rng = np.random.default_rng(0)
    for course in range(10):
        car = Cars(RULES, course)
        track, edges = car.track, edges_of(car.track)
        for gate in rng.integers(-track.gates, 3 * track.gates, 20).tolist():
            car.x, car.y = track.centre[gate % track.gates] + rng.uniform(-20, 20, 2)
            car.heading, car.section = rng.uniform(-9, 9), track.section_of((car.x, car.y), gate)
            car.look()
            tips = np.array([car.point_at(*ray) for ray in RAYS]) @ [1, 1j]
            shares = crossings(complex(car.x, car.y), tips[:, None], *edges).min(axis=1)
            assert car.sight == pytest.approx(np.minimum(shares, 1))


def test_driving_backwards_earns_nothing():
    car = Cars(RULES, 0)
    car.heading += math.pi
    assert play(car, lambda: towards(car, car.section - 2), 130, 1000) == car.score() == 0
    assert (car.frame, car.crashed) == (PATIENCE, False) and car.section < -15


def test_circling_the_start_line_counts_once():
    car = Cars(RULES, 0)
    car.x, car.y = (np.add(car.track.left[0], car.track.centre[0] * 0.2) / 1.2).tolist()
    car.section = car.track.section_of((car.x, car.y), 0)
    play(car, lambda: 1, 100, 1000)
    assert not car.crashed and car.heading - Cars(RULES, 0).heading > 1.5 * math.tau
    assert car.over and car.score() * car.track.gates * SPACING < ROAD_WIDTH / 2


def test_the_fastest_car_cannot_jump_the_edge():
    for course in range(10):
        car = Cars(CarsRules(engine=1000), course)
        play(car, lambda: 0, math.inf, 1000)
        assert car.crashed and car.score() < 0.4


@pytest.mark.parametrize(("speed", "radius"), [(50, TURNING_RADIUS), (200, 100), (400, 400)])
def test_grip_limits_the_turn(speed, radius):
    car = Cars(RULES, 0)
    car.speed, car.heading = speed, 0
    car.drive(1)
    assert car.speed * TICK / car.heading == pytest.approx(radius, rel=0.02)


def test_the_shipped_champion_laps_and_needs_its_brakes():
    champion = swiftroll.load("cars")
    assert champion.evaluate(20).min() > 1.8
    without = replace(champion, setup=replace(champion.setup, rules=CarsRules(brakes=0)))
    assert without.evaluate(20).mean() < 0.7


def test_evolution_learns_what_random_search_does_not():
    settings = {"seed": 100, "population": 60, "courses": 1, "max_frames": 600, "unseen_courses": 4}
    evolved, guessed = (
        trained(default_config("cars", trainer=name, **settings), 15).champion.evaluate(10).mean()
        for name in ("ga", "random")
    )
    assert evolved > 1.3 * guessed


@pytest.mark.parametrize(
    "stroke",
    [
        ellipse(),
        ellipse()[::-1],
        ellipse(turns=0.85),
        ellipse(turns=1.15),
        ellipse(900, 900),
        ellipse() + np.random.default_rng(0).normal(0, 4, (150, 2)),
        np.array([(200, 200), (800, 200), (500, 800), (210, 220)]),
    ],
    ids=["plain", "anticlockwise", "open", "overshot", "off stage", "shaky", "sharp"],
)
def test_a_rough_loop_is_mended_and_runs_as_it_was_drawn(scene, stroke):
    track = drawn_track(scene.sketched(stroke.tolist()))
    clockwise = ((stroke[:-1] - 500) @ [1, -1j] * ((stroke[1:] - 500) @ [1, 1j])).imag.sum() > 0
    assert (assert_drivable(track).sum() > 0) == clockwise


@pytest.mark.parametrize(
    ("stroke", "message"),
    [
        ([(500, 500)], "too small"),
        (ellipse(60, 60), "too small"),
        (ellipse(400, 30), "too thin|touch itself"),
        ([(100, 200), (900, 800)], "not a loop"),
        ([(100, 200), (900, 800), (900, 200), (100, 800), (100, 200)], "cross"),
        (ellipse(turns=9), "too long"),
    ],
)
def test_what_cannot_be_mended_is_refused_in_plain_words(scene, stroke, message):
    with pytest.raises(UserError, match=message):
        scene.sketched(stroke)


def test_any_scribble_is_refused_or_drivable(scene):
    rng, accepted = np.random.default_rng(0), 0
    for _ in range(60):
        corners = rng.uniform(-100, 1100, (rng.integers(1, 9), 2)).tolist()
        try:
            numbers = scene.sketched([*corners, corners[0]])
        except UserError:
            continue
        assert_drivable(Cars(CarsRules(track=numbers), 0).track)
        accepted += 1
    assert 5 < accepted < 55


@pytest.mark.parametrize("track", ["5", "1, 2", "1, 2, 3", [500] * 20, [7] * 2000, "0, 0, 5000, 9"])
def test_a_bad_track_in_a_config_is_refused(track):
    with pytest.raises(UserError, match=r"rules\.track"):
        default_config("cars", rules__track=track)


def test_wrecks_stay_on_stage_and_the_car_in_front_leads(scene):
    run = trained(default_config("cars", population=40, courses=1, max_frames=400), 0)
    episode = run.begin().episode
    episode.advance(240, math.inf)
    game, alive = episode.game, episode.alive[:, 0]
    view = replace(View.plain(game), alive=alive, focus=int(alive.argmax()))
    laps, crashed = game.column("laps", 0), game.column("crashed", 0)
    assert len(alive) == 40 and crashed.sum() > 5
    assert laps[scene.leading_row(game, view)] == pytest.approx(laps[alive].max(), abs=0.01)

    fresh = episode.setup.start(1, episode.seeds)
    now, before = render(scene, game, view, WIDTH), render(scene, fresh, View.plain(fresh), WIDTH)
    x, y = (game.column(name, 0)[crashed].astype(int) for name in "xy")
    assert (now[y, x] != before[y, x]).any(axis=1).all()


def test_keys_turn_the_wheel_gently_and_space_brakes(scene):
    steering, throttle = zip(
        *(scene.action(Controls(frozenset({"left", "up"}))) for _ in range(30)), strict=True
    )
    assert -0.5 < steering[0] < 0 and steering[-1] < -0.99 and set(throttle) == {1}
    assert scene.action(Controls(frozenset({"space"})))[1] == -1
