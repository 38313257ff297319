"""Tower defense against its rules, and that its squads learn."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import default_config

from swiftroll.engine.runs.run import Run
from swiftroll.errors import UserError
from swiftroll.games.towerdefense.enemies import FLEEING, FREE, GONE, SQUAD
from swiftroll.games.towerdefense.rules import TowerDefense
from swiftroll.games.towerdefense.settings import NEVER, SPEEDS, TowerRules
from swiftroll.games.towerdefense.vectors import length

SLOWER, KEEP = 0, 1


def new_game(seeds=(0,), arenas=1, **rules):
    rules = TowerRules(**rules)
    return TowerDefense(rules, arenas * rules.slots, seeds)


def play(game, ticks, speed=1.6):
    """Every squad slows down to `speed`, and stays there."""
    for _ in range(ticks):
        too_fast = game.squads.gear > SPEEDS.index(speed)
        outcome = game.advance(np.where(too_fast, SLOWER, KEEP).reshape(game.players, -1))
    return outcome


def shoot(game, enemy):
    """With bullets so fast that no lead is needed."""
    x, y = game.enemies.position[:, enemy] + 2 * game.enemies.velocity[:, enemy]
    game.command(0, ["fire", 0, math.atan2(y, x)])
    play(game, 6, 0.2)


def test_a_wave_starts_outside_the_circle_and_a_squad_forms_within_three_seconds():
    game = new_game(range(30))
    position = game.enemies.position
    assert position.shape == (2, 30 * 12)
    assert (length(position) > 300).all()
    assert (abs(position) <= [[390], [340]]).all()
    before = position.copy()
    play(game, 1)
    assert length(position - before) == pytest.approx(0.25)
    play(game, 299)
    assert (game.squads.formed >= 1).all()


def test_squads_of_four_line_up_behind_a_leader_that_circles():
    game = new_game(range(3), tower_health=10**6)
    play(game, 4000, speed=0.4)
    enemies, members = game.enemies, game.squads.members
    assert (game.squads.size == 4).all()
    assert sorted(members.ravel()) == list(range(36))
    assert length(np.diff(enemies.position[:, members])) == pytest.approx(55, abs=4)
    leaders = members[:, 0]
    assert length(enemies.velocity[:, leaders]) == pytest.approx(2 * 0.4)
    assert length(enemies.position[:, leaders]) == pytest.approx(enemies.orbit[leaders], abs=1)
    assert ((enemies.orbit >= 150) & (enemies.orbit <= 300)).all()


def test_a_leader_spirals_in_85_degrees_off_its_bearing():
    game = new_game()
    while not game.squads.size[0]:
        play(game, 1)
    leader = game.squads.members[0, 0]
    play(game, 10)
    inward = -game.enemies.position[:, leader].copy()
    play(game, 1)
    velocity = game.enemies.velocity[:, leader]
    assert length(velocity) == pytest.approx(3.2)
    assert math.degrees(math.acos(inward @ velocity / length(inward) / 3.2)) == pytest.approx(85)


@pytest.mark.parametrize(
    ("law", "hitting"),
    [({}, {0.2, 0.4, 0.6}), ({"steady_speed": 0.9, "aim_error": 3}, {0.8, 1.0})],
)
def test_the_hidden_law_decides_which_speeds_hit(law, hitting):
    game = new_game(range(8), arenas=1, tower_health=10**6, shot_speed=30, **law)
    play(game, 1200)
    for speed in reversed(SPEEDS):
        play(game, 40, speed)
        before, health = game.shots.landed.copy(), game.health.sum()
        play(game, 150, speed)
        hits = np.concatenate([game.shots.results(s)[n:] for s, n in enumerate(before)])
        # The error is set by the leader's distance, so a follower well inside it may get lucky.
        assert hits.mean() == pytest.approx(float(speed in hitting), abs=0.3)
        assert health - game.health.sum() == 10 * hits.sum()


def test_a_squad_decides_only_when_its_shot_lands():
    game = new_game()
    for _ in range(1500):
        before = game.shots.landed.copy()
        outcome = play(game, 1, speed=0.4)
        landed = game.shots.landed > before
        assert outcome.deciding[:, 0].tolist() == landed.tolist()
        for squad in np.flatnonzero(landed):
            assert outcome.reward[squad, 0] == (1 if game.shots.results(squad)[-1] else -1)
    assert 0 < game.score().max() < 100


def test_the_next_one_leads_and_the_last_one_flees():
    game = new_game(enemies=4, waves=1, gunner="manual", reload=1, bullet_speed=100)
    play(game, 2500, speed=0.2)
    line = game.squads.members[0].tolist()
    for dead in (1, 2):
        shoot(game, line[dead - 1])
        assert game.squads.members[0, : game.squads.size[0]].tolist() == line[dead:]
    shoot(game, line[2])
    assert game.enemies.state[line].tolist() == [GONE, GONE, GONE, FLEEING]
    away = game.enemies.position[:, line[3]]
    assert game.enemies.velocity[:, line[3]] == pytest.approx(2 * away / length(away))
    play(game, 300)
    assert game.ended_at[0] != NEVER
    assert game.health[0] > 0


def test_the_gun_reloads_and_obeys_only_a_person_in_charge():
    game = new_game()
    game.command(0, ["fire", 0, 1.0])
    assert not len(game.guns.bullet_world)
    game.command(0, ["gunner", 0, "manual"])
    fired = []
    for tick in range(250):
        game.command(0, ["fire", 0, 1.0])
        fired += [tick] * int(game.guns.fired_at[0] == tick)
        play(game, 1)
    assert fired == [0, 100, 200]


@pytest.mark.parametrize("command", [[], ["fire", 9, 0], ["fire", 0, math.nan], ["dance", 0]])
def test_a_damaged_command_is_refused(command):
    with pytest.raises(UserError, match="command"):
        new_game().command(0, command)


def test_a_round_is_lost_at_no_health_and_nobody_dies_of_it():
    game = new_game(tower_health=30)
    while (outcome := play(game, 1, speed=0.2)).timed_out is None:
        assert not outcome.died.any()
    assert outcome.timed_out.all()
    assert (game.health[0], np.count_nonzero(game.shots.log > 0)) == (0, 3)


def test_the_automatic_gunner_clears_wave_after_wave():
    game = new_game(gunner="auto", reload=10, gunner_scatter=0, waves=3)
    while play(game, 1).timed_out is None:
        assert np.isin(game.enemies.state, (GONE, FREE, SQUAD, FLEEING)).all()
    assert (game.wave[0], game.health[0]) == (3, 2000)
    assert (game.enemies.state == GONE).all()


@settings(max_examples=6)
@given(st.integers(1, 14), st.integers(0, 3), st.integers(0, 2**52))
def test_a_world_plays_alike_alone_and_among_others(enemies, flee_at, seed):
    rules = {"enemies": enemies, "flee_at": flee_at, "gunner": "auto", "reload": 40}
    alone, many = new_game([seed], **rules), new_game([5, seed], arenas=2, **rules)
    for game in (alone, many):
        play(game, 1200, speed=0.6)
    assert np.array_equal(many.enemies.position[:, -enemies:], alone.enemies.position)
    assert np.array_equal(many.score()[alone.players :, 1], alone.score()[:, 0])


def hits_by_shot(**changes):
    """The share of 30 squads that hit, for each of their first 60 shots."""
    run = Run(default_config("towerdefense", population=30, rules__tower_health=10**6, **changes))
    game = run.begin().episode.game
    while game.shots.landed.min() < 60:
        run.play()
    return (game.shots.log[:, :60] > 0).mean(axis=0), np.take(SPEEDS, game.squads.gear)


def test_squads_learn_to_hit_and_not_without_updates():
    rates, _ = hits_by_shot()
    assert rates[:10].mean() < 0.3
    assert rates[40:].mean() >= 0.9
    assert hits_by_shot(qlearning__learning_rate=0)[0][40:].mean() < 0.5


def test_they_learn_another_law_too():
    rates, speeds = hits_by_shot(rules__steady_speed=0.9, rules__aim_error=3)
    assert rates[40:].mean() >= 0.9
    assert np.isin(speeds, (0.8, 1.0)).mean() >= 0.9
