"""Siege's dilemma, its guns, its model of a person, and a campaign."""

import json
import math
from pathlib import Path

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import default_config, trained

import swiftroll
from swiftroll.engine.runs.run import Run
from swiftroll.engine.runs.waves import Waves
from swiftroll.games.siege.gun import Style
from swiftroll.games.siege.habits import Habits, changes
from swiftroll.games.siege.model import Sighting, fitted
from swiftroll.games.siege.rules import KEEP_ON, SCATTER, Siege
from swiftroll.store.archive import Archive

STAND, SLOW, FAST = NEAR, _, FAR = range(3)


def played(order, course=0, **rules):
    """A wave in which every squad keeps to one order."""
    settings = {f"rules__{rule}": value for rule, value in rules.items()}
    world = Siege(default_config("siege", **settings).setup.rules, course)
    while not world.over:
        world.frame += 1
        world.step([order] * 3)
    return world


def test_standing_aims_best_and_is_shot_first():
    unopposed = [sum(played((speed, NEAR, KEEP_ON), gunner="manual").damage) for speed in range(3)]
    assert unopposed[STAND] > 1.2 * unopposed[SLOW] > 1.5 * unopposed[FAST]
    standing, moving = (played((speed, NEAR, KEEP_ON), gunner="direct") for speed in (STAND, SLOW))
    assert standing.kills == 9 > 2 * moving.kills
    assert sum(moving.damage) > 2 * sum(standing.damage)


def test_moving_steadily_is_no_answer_to_a_gunner_who_leads():
    assert played((SLOW, NEAR, KEEP_ON), gunner="leading").kills == 9


def test_a_scattered_squad_holds_its_fire_and_all_withdraw_in_time():
    world = played((SLOW, FAR, SCATTER), gunner="manual", wave_ticks=300)
    assert (sum(world.damage), world.health, any(world.out)) == (0, 2500, False)
    assert 300 < world.frame < 500


@given(st.sampled_from([0.0, 0.5, 1.0]), st.integers(0, 1000))
def test_the_model_finds_the_lead_that_made_the_shots(lead, seed):
    rng, shots = np.random.default_rng(seed), []
    for _ in range(25):
        enemies = list(zip(rng.uniform(-3, 3, 3), rng.choice([-0.3, 0.14, 0.3], 3), strict=True))
        shots.append(Sighting(enemies[0][0] + lead * enemies[0][1] + rng.normal(0, 0.02), enemies))
    style = fitted(shots, 1500, Style(0, 0.8, 4, 0))
    assert (style.pace, style.sweep, style.lead) == (60, 0, pytest.approx(lead, abs=0.11))


def test_the_model_tells_a_sweep_and_a_silent_gun():
    shots = [Sighting(math.remainder(-0.4 * at, math.tau), [(1, 0), (3, 0)]) for at in range(40)]
    assert fitted(shots, 1200, Style(0, 0.5, 4, 0)) == (30, 0.5, 0, -22.9)
    assert fitted([], 1200, Style(50, 1, 4, 0)).pace == 0


def test_a_shot_at_standing_squads_says_nothing_of_the_lead():
    assert not Sighting(0.1, [(0.1, 0.0), (2.0, 0.3)]).shows_lead
    assert Sighting(2.2, [(0.1, 0.0), (2.0, 0.3)]).shows_lead


def test_the_card_says_what_the_squads_really_changed():
    near, far = (played((SLOW, at, KEEP_ON), gunner="manual").habits for at in (NEAR, FAR))
    assert changes([near], [far]) == "They now keep their distance."
    assert changes([near], [near]) == "They keep to what they were doing."
    dodging = Habits()
    vars(dodging).update(vars(far), threats=10, turns=8)
    assert changes([near], [dodging]) == "They now keep their distance, and turn when you fire."


def test_squads_adapt_to_a_person_and_frozen_ones_do_not():
    run = Run(default_config("siege", rules__gunner="manual", seed=100))
    waves = Waves(run, Siege.campaign(run.config.setup.rules), run.edit)

    def wave(champion=None):
        while waves.progress < 1:
            waves.train(1)
        episode = waves.begin_wave(champion)
        episode.command(0, ["gunner", 0, "manual"])
        while episode.living:
            squads = [one for one in episode.game.world(0, 0).squads if one.members]
            if squads and episode.frame % 60 == 59:
                leader = squads[episode.frame // 60 % len(squads)].members[0]
                episode.command(0, ["fire", 0, math.atan2(leader.y, leader.x)])
            episode.step()
            waves.watch(episode)
        return episode

    waves.end_wave(wave())
    first = waves.champion
    waves.end_wave(wave())
    assert wave().scores.mean() > 1.5 * wave(first).scores.mean()
    assert run.upcoming.values["rules.your_lead"] < 0.3


def test_a_champion_meets_the_gunner_that_it_trained_with():
    run = trained(default_config("siege", rules__gunner="sweeping", population=12), 1)
    assert run.champion.setup.rules.gunner == "sweeping"
    other = swiftroll.evaluate("siege", 20, settings={"rules.gunner": "sweeping"})
    assert swiftroll.evaluate("siege", 20).tolist() != other.tolist()


def test_a_campaign_in_the_window_scores_upgrades_ends_and_replays(window):
    ui = window("siege", rules__wave_ticks=200, rules__tower_health=100, max_frames=600)
    holding = ui.bench.playing

    def card():
        field = ui.app.stage.field
        while not (holding.out or ((banner := holding.banner()) and banner.options)):
            ui.post(pygame.MOUSEBUTTONDOWN, pos=(field.right - 30, field.y + 200), button=1)
            ui.frames(seconds=0.2)

    card()
    assert "Wave 1 is held" in ui.text
    assert any(text.startswith("They") for text in ui.text)
    ui.key("1")
    assert holding.waves.campaign.reload < 30
    while not holding.out:
        card()
        ui.key("2")
    points = holding.waves.campaign.points
    assert f"Score: {points:,}" in ui.text
    assert list(json.loads(Path("runs/personal-bests.json").read_text()).values()) == [points]
    ui.bench.project.saved.save()
    again = Archive(ui.bench.project.saved.path).rewind(0)
    again.run_to(len(ui.run.history))
    assert again.history == ui.run.history
    assert any(row.edit for row in again.history)


def test_a_person_can_lead_a_squad(window):
    ui = window("siege", rules__gunner="direct")
    ui.key("shift+m")
    ui.key("right", hold=True)
    ui.until(lambda: ui.playback.episode.frame > 120)
    world = ui.playback.episode.game.world(0, 0)
    assert (world.squads[0].drift, world.gun.gunner) == (pytest.approx(0.55), "auto")
