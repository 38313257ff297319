"""The engine's own promises, whatever the game and trainer."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import small_config

from swiftroll import registry
from swiftroll.engine.playing import courses
from swiftroll.engine.runs.run import Run
from swiftroll.errors import GameError, UserError
from swiftroll.games.rapidroll import RapidRoll


def history(generations=3, **settings):
    run = Run(small_config(**settings))
    run.run_to(generations)
    return run.history


def test_the_seed_decides_the_history():
    assert history(seed=3) == history(seed=3) != history(seed=4)


@given(st.integers(0, 2**53), st.integers(0, 10**6))
def test_the_three_sets_of_courses_are_disjoint(seed, generation):
    training = courses.training_courses(seed, generation, 20)
    unseen = courses.unseen_courses(seed, 20)
    assert courses.PUBLIC_COURSES <= min(training) <= max(training) < min(unseen)
    assert courses.training_courses(seed, generation, 5) == training[:5]


@pytest.mark.parametrize("fresh", [True, False])
def test_everyone_is_scored_again_on_each_generations_courses(fresh):
    run = Run(small_config(fresh_courses=fresh))
    first = run.begin().episode.seeds
    run.run_to(1)
    assert set(first).isdisjoint(run.begin().episode.seeds) == fresh
    assert run.begin().episode.alive.all()


def test_a_player_that_never_dies_is_stopped():
    assert {(row.best, row.median) for row in history(max_frames=20)} == {(20, 20)}


def test_the_champion_is_the_best_on_unseen_courses():
    run = Run(small_config(max_frames=2000))
    run.run_to(4)
    assert run.champion.score == max(row.unseen for row in run.history)
    assert run.champion.episode(courses.unseen_courses(1, 2)).finish().mean() == run.champion.score


def test_new_rules_make_the_champion_earn_its_title_again():
    run = Run(small_config())
    run.run_to(2)
    run.edit({"max_frames": 30})
    run.run_to(3)
    assert run.history[1].champion > 30
    assert run.champion.score == run.champion.setup.max_frames == 30


def test_an_edit_waits_for_the_next_generation():
    run = Run(small_config())
    run.play(1)
    run.edit({"population": 20})
    run.run_to(2)
    assert run.history[0] == history(1)[0]
    assert run.history[1].edit == {"population": 20}
    assert len(run.begin().episode.players) == 20
    with pytest.raises(UserError, match=r"network.hidden cannot change"):
        run.edit({"network.hidden": [4]})


def test_a_planned_change_is_an_edit():
    rows = history(change_at=2, change="ga.mutation_chance=10% max_frames=50")
    assert [row.edit for row in rows] == [{}, {"max_frames": 50, "ga.mutation_chance": 0.1}, {}]


def test_nan_stops_the_run_and_names_the_game_and_input(monkeypatch):
    class Faulty(RapidRoll):
        def observe(self):
            return 0, math.nan if self.frame == 5 else 0, 0, 0, 0, 0, 0, 0, 0

    monkeypatch.setattr(registry, "game", lambda name: Faulty)
    with pytest.raises(GameError, match=r"rapidroll .* 'ball y', in frame 5"):
        history()


def test_reading_a_run_never_begins_a_generation():
    run = Run(small_config())
    for name, value in vars(Run).items():
        if isinstance(value, property):
            getattr(run, name)
    assert run.training.evaluation is None


def test_a_challenger_that_returns_is_not_played_again_unless_the_rules_have_changed():
    run, played = Run(small_config(ga__mutation_chance=0, ga__crossover="none", population=11)), []
    for generation in range(1, 14):
        run.edit({"max_frames": 40} if generation == 13 else {})
        while run.generation == generation:
            run.play()
        played.append(run.selection._challenge[0]._play is not None)
        run.run_to(generation)
    assert played[0] and played[-1] and sum(played) < 8
    assert run.history[-1].unseen == 40
