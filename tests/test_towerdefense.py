"""Tower defense against its rules, and that its squads learn."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from support import default_config

from swiftroll import Controls, UserError, View, load
from swiftroll.engine.runs.run import Run
from swiftroll.games.towerdefense import TowerDefense, TowerDefenseScene
from swiftroll.games.towerdefense.settings import SPEEDS, TowerRules
from swiftroll.games.towerdefense.squads import FASTER, KEEP, SLOWER

CHAMPION = Path(__file__).parents[1] / "assets" / "champions" / "towerdefense.json"


def new_world(course=0, players=None, **rules):
    return TowerDefense(TowerRules(**rules), course, players)


def play(world, ticks, speed=1.6):
    """Every squad slows down to `speed`, and stays there."""
    for _ in range(ticks):
        world.frame += 1
        world.rewards = [0.0] * len(world.squads)
        world.step([SLOWER if squad.speed > speed else KEEP for squad in world.squads])


def shoot(world, enemy):
    """With bullets so fast that little lead is needed."""
    world.command(["fire", 0, math.atan2(enemy.y + 2 * enemy.vy, enemy.x + 2 * enemy.vx)])
    play(world, 6, 0.2)


def place(enemy):
    return enemy.x, enemy.y


def new_episode(**settings):
    return Run(default_config("towerdefense", **settings)).begin().episode


@pytest.mark.parametrize("course", range(5))
def test_a_wave_starts_outside_the_circle_and_a_squad_forms_within_three_seconds(course):
    world = new_world(course)
    before = [place(enemy) for enemy in world.enemies]
    assert len(before) == 12
    assert all(math.hypot(x, y) > 300 and abs(x) <= 390 and abs(y) <= 340 for x, y in before)
    play(world, 1)
    moved = list(map(math.dist, before, map(place, world.enemies), strict=True))
    assert moved == pytest.approx([0.25] * 12)
    play(world, 299)
    assert world.squads_formed >= 1


def test_squads_of_four_line_up_behind_a_leader_that_circles():
    world = new_world(tower_health=10**6)
    play(world, 4000, speed=0.4)
    assert len({member for squad in world.squads for member in squad.members}) == 12
    for squad in world.squads:
        gaps = [math.dist(*pair) for pair in pairwise(map(place, squad.members))]
        assert gaps == pytest.approx([55] * 3, abs=4)
        leader = squad.members[0]
        assert math.hypot(leader.vx, leader.vy) == pytest.approx(2 * 0.4)
        assert leader.distance() == pytest.approx(leader.orbit, abs=1)
    assert all(150 <= enemy.orbit <= 300 for enemy in world.enemies)


def test_a_leader_spirals_in_85_degrees_off_its_bearing():
    world = new_world()
    while not world.squads_formed:
        play(world, 1)
    leader = world.squads[0].members[0]
    play(world, 10)
    inward = -complex(leader.x, leader.y)
    play(world, 1)
    velocity = complex(leader.vx, leader.vy)
    assert abs(velocity) == pytest.approx(3.2)
    assert np.angle(velocity / inward, deg=True) == pytest.approx(85)


@pytest.mark.parametrize(
    ("law", "hitting"),
    [({}, {0.2, 0.4, 0.6}), ({"steady_speed": 0.9, "aim_error": 3}, {0.8, 1.0})],
)
def test_the_hidden_law_decides_which_speeds_hit(law, hitting):
    world = new_world(enemies=24, tower_health=10**6, shot_speed=30, **law)
    play(world, 1200)
    for speed in reversed(SPEEDS):
        play(world, 40, speed)
        before, health = [len(squad.results) for squad in world.squads], world.health
        play(world, 150, speed)
        hits = [hit for squad in world.squads for hit in squad.results[before[squad.slot] :]]
        # The error is set by the leader's distance, so a follower well inside it may get lucky.
        assert np.mean(hits) == pytest.approx(float(speed in hitting), abs=0.3)
        assert health - world.health == 10 * sum(hits)


def test_a_squad_decides_only_when_its_shot_lands():
    world = new_world()
    for _ in range(1500):
        before = [len(squad.results) for squad in world.squads]
        play(world, 1, speed=0.4)
        for slot, squad in enumerate(world.squads):
            landed = len(squad.results) > before[slot]
            assert world.deciding[slot] == landed
            assert world.rewards[slot] == (0 if not landed else 1 if squad.results[-1] else -1)
    assert world.observe(0) == (0.4, True)
    assert 0 < world.score(0) < 100


def test_speed_stays_in_its_range_and_a_squad_with_no_player_keeps_its_own():
    world = new_world(players=2)
    play(world, 2000, speed=0)
    assert [squad.speed for squad in world.squads] == [0.2, 0.2, 1.6]
    assert world.squads[2].results
    world.squads[2].change_speed(FASTER)
    assert world.squads[2].speed == 1.6


def test_the_next_one_leads_and_the_last_one_flees():
    world = new_world(enemies=4, waves=1, gunner="manual", reload=1, bullet_speed=100)
    play(world, 2500, speed=0.2)
    line = list(world.squads[0].members)
    for dead in (1, 2):
        shoot(world, line[dead - 1])
        assert world.squads[0].members == line[dead:]
    shoot(world, line[2])
    assert [enemy.state for enemy in line] == ["gone", "gone", "gone", "fleeing"]
    away = complex(*place(line[3]))
    assert complex(line[3].vx, line[3].vy) == pytest.approx(2 * away / abs(away))
    play(world, 300)
    assert world.over
    assert world.health > 0


def test_the_gun_reloads_and_obeys_only_a_person_in_charge():
    world = new_world()
    world.command(["fire", 0, 1.0])
    assert not world.gun.bullets
    world.command(["gunner", 0, "manual"])
    fired = []
    for tick in range(250):
        world.command(["fire", 0, 1.0])
        fired += [tick] * (world.gun.fired_at == tick)
        play(world, 1)
    assert fired == [0, 100, 200]


@pytest.mark.parametrize(
    "command",
    [[], ["fire", 9, 0], ["fire", 0, math.nan], ["turn", 0, 1, 2], ["gunner", 0, "x"], ["hop", 0]],
)
def test_a_damaged_command_is_refused(command):
    with pytest.raises(UserError, match="command"):
        new_episode(compile=False).command(0, command)


def test_a_round_is_lost_at_no_health_and_nobody_dies_of_it():
    world = new_world(tower_health=25)
    while not world.over:
        play(world, 1, speed=0.2)
    assert not any(world.out)
    assert (world.health, sum(sum(squad.results) for squad in world.squads)) == (0, 3)


def test_the_automatic_gunner_clears_wave_after_wave():
    world = new_world(gunner="auto", reload=10, gunner_scatter=0, waves=3)
    while not world.over:
        play(world, 1)
    assert (world.wave, world.health) == (3, 2000)
    assert {enemy.state for enemy in world.enemies} == {"gone"}


@pytest.mark.parametrize(("enemies", "lines"), [(1, [0]), (5, [4, 0]), (7, [4, 3])])
def test_the_last_squad_takes_whoever_is_left_unless_they_are_too_few(enemies, lines):
    world = new_world(enemies=enemies)
    while world.squads_formed < len(lines):
        play(world, 1)
    assert [len(squad.members) for squad in world.squads] == lines
    assert sum(enemy.state == "fleeing" for enemy in world.enemies) == enemies - sum(lines)


@pytest.mark.parametrize("flee_at", [0, 1, 3])
def test_a_world_plays_alike_compiled_among_others_and_alone_as_python(flee_at):
    rules = {"flee_at": flee_at, "gunner": "auto", "reload": 40, "waves": 50}
    config = default_config("towerdefense", **{f"rules.{key}": rules[key] for key in rules})
    assert config.setup.is_compiled, config.setup.how_it_runs
    alone, slots = new_world(8, **rules), config.setup.team_size
    many = config.setup.start(2 * slots, [5, 8])
    for _ in range(1200):
        many.advance(np.full((2 * slots, 2), SLOWER))
    play(alone, 1200, speed=0)
    assert list(map(place, many.world(slots, 1).enemies)) == list(map(place, alone.enemies))
    assert many.score()[slots:, 1].tolist() == [alone.score(slot) for slot in range(slots)]


# The figures in the next two tests were recorded from the first release.


def test_the_shipped_champion_keeps_its_scores():
    assert load(CHAMPION).evaluate(3).tolist() == pytest.approx([92.99473, 93.00027, 92.78791])


@pytest.mark.parametrize("compiled", [True, False])
def test_a_persons_round_keeps_its_scores(compiled):
    """Eight players leave a spare place in the third arena."""
    episode = new_episode(trainer="ga", population=8, max_frames=2400, compile=compiled)
    episode.command(0, ["gunner", 2, "auto"])
    episode.command(0, ["gunner", 1, "manual"])
    for tick in range(100, 2400, 100):
        episode.advance(tick - episode.frame, seconds=math.inf)
        episode.command(0, ["fire", 1, tick / 400])
    assert episode.finish().ravel().tolist() == pytest.approx(
        [0.0, 87.17949, 84.84848, 0.0, 0.0, 84.84848, 0.0, 0.0]
    )
    worlds = [episode.game.world(row, 0) for row in (0, 3, 6)]
    assert [world.health for world in worlds] == [1380, 1720, 2000]
    assert [sum(enemy.x for enemy in world.enemies) for world in worlds] == pytest.approx(
        [-2138.53469, -1366.19756, -666.30889]
    )


def test_the_scene_steers_and_tells_how_the_round_goes():
    episode = new_episode(rules__gunner="manual", rules__tower_health=30)
    game, view = episode.game, View.plain(episode.game)
    scene = TowerDefenseScene(game)
    episode.step()
    click = Controls(pointer=(700, 350), clicked=True)
    assert scene.commands(game, view, click, None) == [["fire", 0, 0]]
    episode.command(0, ["fire", 0, 0])
    assert scene.commands(game, view, click, None) == []
    heard = []
    while episode.living:
        assert scene.verdict(game, view) is None
        episode.step()
        heard += scene.cues(game, view)
    assert (heard[0], heard.count("hit"), heard[-1]) == ("shot", 2, "lost")
    assert scene.verdict(game, view) == "You lost in wave 1"
    assert scene.tiles(game, view)[:2] == [("Wave", "1 of 5"), ("Tower", "0")]
    plotted = [len(curve.values) for curve in scene.plot(game, view).curves]
    assert plotted == [len(squad.results) for squad in game.world(0, 0).squads]


def hits_by_shot(**changes):
    """The share of 30 squads that hit, for each of their first 60 shots, and their last speeds."""
    episode, squads = new_episode(population=30, rules__tower_health=10**6, **changes), []
    while not squads or min(len(squad.results) for squad in squads) < 60:
        episode.advance(500, seconds=math.inf)
        squads = [episode.game.world(row, 0).squads[row % 3] for row in range(30)]
    rates = np.mean([squad.results[:60] for squad in squads], axis=0)
    return rates, [squad.speed for squad in squads]


def test_squads_learn_to_hit_and_not_without_updates():
    rates, _ = hits_by_shot()
    assert rates[:10].mean() < 0.3
    assert rates[40:].mean() >= 0.9
    assert hits_by_shot(qlearning__learning_rate=0)[0][40:].mean() < 0.5


def test_they_learn_another_law_too():
    rates, speeds = hits_by_shot(rules__steady_speed=0.9, rules__aim_error=3)
    assert rates[40:].mean() >= 0.9
    assert np.isin(speeds, (0.8, 1.0)).mean() >= 0.9


def test_a_persons_round_counts_down_and_keeps_a_best(window):
    ui = window("towerdefense", population=3, courses=1, rules__tower_health=20, max_frames=3000)
    ui.frames(3)
    assert (ui.playback.episode.frame, "3" in ui.text) == (0, True)
    ui.until(lambda: "Personal best: 0" in ui.text)
    assert "You lost in wave 1" in ui.text
