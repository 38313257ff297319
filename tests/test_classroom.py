"""Lessons as files, races, rankings, and the window's smaller helps."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame
import pytest
from support import small, small_config, trained

from swiftroll.api.entrants import enter
from swiftroll.config.resolve import entries_of
from swiftroll.config.source import find, lessons
from swiftroll.engine.policy import Diagram, Heatmap
from swiftroll.errors import UserError
from swiftroll.store import champions, labels
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.heatmap import shades_of
from swiftroll.ui.panels.tuning import groups_of
from swiftroll.ui.panels.wiring import driving_links, influence
from swiftroll.ui.project.teaching import Teaching
from swiftroll.ui.shelving import switch_game

LESSON = """\
game: cliff
Lesson:
  title: Greed
  order: 1
  question: Is exploring worth it?
  steps:
    - Look: the walkers fall
    - Now wait.
  slider: qlearning.Exploration
  control: {qlearning.exploration: 0}
  generations: 2
"""


def write_lesson(text=LESSON):
    Path("configs").mkdir()
    Path("configs/greed.yaml").write_text(text, "utf-16")


def test_the_lessons_begin_with_the_basics_and_each_has_a_control_and_a_slider():
    assert list(lessons())[:4] == [
        f"lesson-{name}" for name in ("network", "selection", "crossover", "q-update")
    ]
    for name, lesson in lessons().items():
        teaching, config = Teaching(find(name), lesson), find(name).load(window=True)
        assert config.changes_to(teaching.control.config)
        assert any(teaching.slider in keys for keys in groups_of(config).values())


def test_a_teachers_lesson_shows_its_steps_its_slider_and_its_real_control(window):
    write_lesson()
    ui = window()
    ui.key("l")
    ui.click("1. Greed")
    assert {"Greed", "Is exploring worth it?", "Look: the walkers fall"} <= set(ui.text)
    ui.key("return")
    assert "Now wait." in ui.text
    assert ui.box("qlearning.exploration")
    ui.until(lambda: len(ui.bench.view().run.others[0].rows) == 2)
    control = trained(ui.run.config.changed({"qlearning.exploration": 0}), 2)
    assert ui.bench.view().run.others[0].rows == control.history


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("question", "questoin", "line 5.*Did you mean question"),
        ("  title: Greed\n", "", "needs its title"),
        ("Now wait.", "x" * 300, "limit is 260"),
        ("qlearning.Exploration", "qlearning.exploraton", "lesson.slider.*Did you mean"),
        ("exploration: 0}", "exploration: 7}", "lesson.control.*7%"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(old, new, said):
    write_lesson(LESSON.replace(old, new))
    with pytest.raises(UserError, match=said):
        Teaching(find("greed"), find("greed").lesson())


def saved(name, game="rapidroll", **settings):
    champion = trained(small_config(game, **{"max_frames": 900} | settings), 2).champion
    champions.save(champion, Path(name))
    return champion


def test_eval_ranks_on_the_same_rules_and_goes_past_bad_files(cli):
    ann = saved("=ann.json")
    saved("bo.json", rules__senses="classic")
    easy = saved("easy.json", rules__paddle_width=400, seed=2)
    Path("broken.json").write_text("{")
    names = "easy.json", "broken.json", "=ann.json", "dino", "bo.json"
    done = cli("eval", *names, "--courses=5", "--csv", status=2)
    assert "broken.json is not a usable champion" in done.stderr
    assert "dino is a champion of dino, not rapidroll" in done.stderr
    rows = list(csv.DictReader(done.stdout.splitlines()))
    means = {row["name"]: float(row["mean"]) for row in rows}
    assert (set(means), rows[0]["rank"]) == ({"'=ann", "bo", "easy"}, "1")
    assert list(means.values()) == sorted(means.values(), reverse=True)
    assert means["'=ann"] == ann.evaluate(5).mean()
    assert means["easy"] == replace(easy, setup=ann.setup).evaluate(5).mean()
    table = cli("eval", "easy.json", "bo.json", "--courses=5").stdout
    assert "easy plays with rules.paddle_width = 200" in table


@pytest.mark.parametrize(
    ("game", "unlike"),
    [("rapidroll", {"rules.senses": "even"}), ("towerdefense", {"trainer": "ga"})],
)
def test_a_race_gives_each_its_own_score_on_stage(window, game, unlike):
    saved("ann.json", game)
    saved("bo.json", game, seed=2, **unlike)
    entrants, _ = enter(["ann.json", "bo.json"])
    ui = window(game)
    ui.bench.watch(entrants[0].champion, 4)
    ui.bench.line_up({one.name: one.champion for one in entrants})
    ui.key("4")
    ui.until(lambda: ui.bench.activity.finished)
    alone = {one.name: pytest.approx(one.champion.evaluate(1, seed=4)[0]) for one in entrants}
    assert {one.name: one.score for one in ui.bench.view().stage.standings} == alone
    assert ui.playback.episode.scores.reshape(2, -1).mean(axis=1).tolist() == list(alone.values())
    assert {"ann", "bo"} <= set(ui.text)


def test_generation_1_races_the_champion(window):
    ui = window()
    ui.train(3)
    ui.key("shift+c")
    ui.click("Generation 1")
    champion, first = ui.bench.lineup.racers
    assert champion.policy is ui.run.champion.policy
    expected = trained(small_config(), 1).champion.policy
    assert np.array_equal(first.policy.weights, expected.weights)


def test_a_blinded_twin_falls_behind_on_stage(window):
    ui = window("dino")
    champion = champions.load("dino")
    ui.bench.watch(replace(champion, setup=replace(champion.setup, max_frames=600)), 3)
    ui.frames()
    ui.click("distance")
    ui.key("4")
    ui.until(lambda: ui.bench.activity.finished)
    sighted, twin = ui.bench.view().stage.standings
    assert (twin.name, sighted.score) == ("blinded twin", 600)
    assert twin.score < 500


def test_layers_are_built_by_clicking_and_the_old_curve_stays(window):
    ui = window()
    ui.train(1)
    old = ui.bench.project.saved.archive.record.rows
    for name in ("Build", "+ neuron 1", "− layer", "+ layer", "− neuron 2", "Train it"):
        ui.click(name)
    assert ui.run.config.values["network.hidden"] == (11, 10)
    assert [(one.name, one.rows) for one in ui.bench.view().run.others] == [("hidden 10-10", old)]


def type_in(ui, text):
    ui.post(pygame.TEXTINPUT, text=text)
    ui.key("return")


def test_a_value_is_typed_refused_and_reset(window):
    ui = window()
    ui.click("type ga.mutation_chance")
    type_in(ui, "40")
    assert "write 0.4 or 40%" in ui.message
    type_in(ui, " %")
    assert ui.run.upcoming.values["ga.mutation_chance"] == 0.4
    ui.click("reset ga.mutation_chance")
    assert ui.run.upcoming.values["ga.mutation_chance"] == 0.75


def test_tune_leaves_out_what_does_nothing():
    assert "ga.crossover_chance" not in groups_of(small_config("dino"))["Trainer"]
    assert (
        "ga.crossover_chance" in groups_of(small_config("dino", ga__crossover="uniform"))["Trainer"]
    )


def test_a_game_goes_on_where_it_was_left_and_its_run_can_be_named_and_pinned(window):
    ui = window()
    ui.train(2)
    ui.key("f2")
    type_in(ui, "Zoë's best")
    folder = ui.bench.project.saved.path
    switch_game(ui.bench, "cliff")
    switch_game(ui.bench, "rapidroll")
    assert (ui.bench.project.saved.path, labels.name_of(folder)) == (folder, "Zoë's best")
    assert labels.summary(folder).endswith(f"at generation {len(ui.run.record)}")
    ui.bench.start(find("rapidroll").with_overrides(entries_of(small(trainer="neat"), "test")))
    ui.key("o")
    ui.click("Pin Zoë's best")
    assert "Zoë's best" in ui.text


def test_the_introduction_and_the_theme_are_remembered(window):
    first = window()
    assert "ceiling is the best possible" in " ".join(first.text)
    first.click("Got it")
    first.key("shift+b")
    assert json.loads(Path("runs/window.json").read_text())["light"]
    second = window()
    assert "Got it" not in second.text
    assert second.app.page.surface.get_at((2, 2))[:3] == theme.page == (229, 233, 240)


def test_a_tables_colours_keep_the_sign_and_leave_untouched_cells_plain():
    values = np.array([[100, 28, 99, -3]], np.float32)
    untouched, low, high, negative = shades_of(Heatmap(values, 0, values[0], 0, ["a"], 100))[0]
    assert negative < untouched == 0 < low < high


def test_the_brain_brings_out_the_path_that_carries_the_decision():
    # The heaviest link reads an input that is 0, and the last leads to the output that lost.
    sources, targets, weights = np.array([[0, 1, 2, 2], [2, 2, 3, 4], [9, 1, 2, -1]])
    values = np.array([0, 1, 0.8, 0.9, -0.5])
    diagram = Diagram(
        np.array([0, 0, 1, 2, 2]), values, sources, targets, weights, np.zeros(4, bool)
    )
    assert sorted(driving_links(diagram, influence(diagram))) == [1, 2]
