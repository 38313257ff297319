"""What a person can do in the window, through its keys and buttons."""

import time
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from support import GAMES, small, small_config

from swiftroll.config import watch, writer
from swiftroll.config.source import find
from swiftroll.engine.runs.run import Run
from swiftroll.paths import CONFIGS
from swiftroll.store import champions
from swiftroll.store.archive import Archive
from swiftroll.ui.activities import watching
from swiftroll.ui.activities.playing import COUNTDOWN_SECONDS
from swiftroll.ui.activities.training import Past


def headless(game, generations, **settings):
    run = Run(small_config(game, **settings))
    run.run_to(generations)
    return run.history


def replayed(folder):
    """The history again, from the record alone."""
    archive = Archive(folder)
    run = archive.rewind(0)
    run.run_to(len(archive.record.rows))
    return run.history


@pytest.mark.parametrize(
    ("game", "speed"), [*((game, "16×") for game in GAMES), ("rapidroll", "Max"), ("dino", "Auto")]
)
def test_the_window_gives_the_headless_history(window, game, speed):
    settings = {}
    if game == "siege":  # With a manual gun, its window plays waves and not generations.
        settings = small_config(game).setup.traits.window_defaults | small(game)
        settings["rules.gunner"] = "leading"
    ui = window(game, **settings)
    ui.click(speed)
    ui.playback.age = 3  # Auto has begun to speed up.
    ui.until(lambda: len(ui.run.history) >= 2)
    assert ui.run.history[:2] == headless(game, 2, **settings)


@pytest.mark.parametrize("trainer", ["ga", "qlearning"])
def test_playing_and_looking_leave_the_training_alone(window, trainer):
    ui = window(trainer=trainer)
    ui.frames(20)
    for start in ("m", "shift+m", "c"):
        ui.key(start)
        ui.playback.age = COUNTDOWN_SECONDS
        frame = ui.run.begin().episode.frame
        ui.until(lambda: ui.bench.playing.out)
        assert ui.run.begin().episode.frame == frame
        ui.key("m")
    for key in ("i", ",", ",", "k", "escape"):
        ui.key(key)
    ui.train(2)
    assert ui.run.history[:2] == headless("rapidroll", 2, trainer=trainer)


def test_pause_step_and_next_generation(window):
    ui = window()
    ui.click("Pause")
    ui.frames(3)
    assert ui.playback.episode.frame == 0
    ui.key(".")
    assert ui.playback.episode.frame == 1
    ui.click("Next gen")
    ui.until(lambda: ui.run.history)
    assert ui.run.history == headless("rapidroll", 1)
    assert (ui.bench.base.generation, ui.playback.episode.frame) == (2, 0)


def test_time_that_was_lost_is_not_caught_up(window):
    ui = window()
    ui.bench.set_speed("16×")
    ui.bench.advance(0.05, deadline=0)
    ui.bench.advance(0, deadline=time.perf_counter() + 10)
    assert ui.playback.episode.frame == 1


def test_the_stage_is_never_empty_while_others_play(window):
    ui = window(courses=6, max_frames=1500)
    ui.key("3")
    courses = set()
    while len(ui.run.history) < 3:
        ui.frames()
        assert ui.playback.focus_alive or ui.playback.episode.over
        courses.add(ui.playback.course)
    assert len(courses) > 1


def test_manual_play_counts_down_steers_and_keeps_a_best(window):
    ui = window()
    seed = ui.playback.episode.seeds[0]
    ui.key("m")
    ui.frames(5)
    assert "3" in ui.text
    assert (ui.playback.episode.frame, list(ui.playback.episode.seeds)) == (0, [seed])
    ui.key("a", hold=True)
    ui.until(lambda: ui.playback.episode.frame > 10)
    assert ui.playback.episode.game.world(ui.playback.crowd().human, 0).x < 330
    ui.until(lambda: ui.bench.playing.out)
    assert f"Personal best: {ui.bench.playing.score:.0f}" in ui.text
    ui.key("return")
    assert (ui.bench.playing.out, ui.playback.episode.frame) == (False, 0)


def test_the_champion_beats_an_idle_racer(window):
    ui = window("dino")
    ui.click("Race")
    ui.click("You against the champion")
    ui.until(lambda: ui.bench.playing.out)
    assert "The champion wins" in ui.text


def test_a_followed_players_end_can_be_scrubbed(window):
    ui = window(max_frames=5000)
    ui.key("2")
    ui.frames(5)
    ui.key("p")
    field, zoom = ui.app.stage.field, ui.app.stage.field.width / 750
    game, frame = ui.playback.episode.game, ui.playback.episode.frame
    x, y = game.column("x", 0), game.column("y", 0)
    ui.click_at(field.x + x[5] * zoom, field.bottom - y[5] * zoom)
    player = ui.playback.focus
    assert ui.playback.followed
    assert (x[player], y[player]) == (x[5], y[5])
    ui.key("p")
    ui.until(lambda: ui.bench.speed_control.paused)
    assert "is out" in ui.message
    assert ui.playback.visible.frame == ui.playback.episode.scores[player, 0] - 1
    ui.click("scrub", along=0.01)
    assert ui.playback.visible.frame == ui.playback.rewind.first_frame <= frame
    ui.playback.scrub_to(frame)
    assert ui.playback.visible.game.column("x", 0).tolist() == x.tolist()


def test_a_champion_that_cannot_see_the_obstacle_does_worse(window):
    ui = window("dino")
    champion = champions.load("dino")
    ui.bench.watch(replace(champion, setup=replace(champion.setup, max_frames=800)), 3)
    ui.frames()
    ui.click("distance")
    ui.until(lambda: ui.bench.blinding.view().scores)
    seeing, blind = ui.bench.blinding.view().scores
    assert seeing == 800 > 1.5 * blind
    ui.key("4")
    ui.until(lambda: ui.bench.activity.finished)
    assert watching.score_of(ui.playback) == ui.bench.base.champion.evaluate(1, seed=3)[0]


def test_a_slider_is_an_edit_and_saves_to_a_local_copy(window):
    ui = window()
    packaged = (CONFIGS / "rapidroll.yaml").read_text("utf-8")
    ui.click("ga.mutation_chance", along=0.001)
    assert ui.message == "From generation 2: ga.mutation_chance = 0"
    ui.train(3)
    assert ui.run.history[1].edit == {"ga.mutation_chance": 0}
    assert replayed(ui.bench.project.saved.path)[:3] == ui.run.history[:3]
    ui.click("Save to YAML")
    assert find("rapidroll").load().values == ui.run.config.values
    saved = Path("configs/rapidroll.yaml").read_text("utf-8")
    comments = [[line for line in text.splitlines() if "#" in line] for text in (saved, packaged)]
    assert comments[0] == comments[1]
    assert (CONFIGS / "rapidroll.yaml").read_text("utf-8") == packaged


def test_saving_the_file_edits_the_run(window, monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    path = Path("configs/rapidroll.yaml")
    path.parent.mkdir()
    path.write_text("game: rapidroll\n")
    ui = window()
    ui.train(1)
    first = ui.bench.project.saved.path

    def save(text):
        path.write_text(f"game: rapidroll\n{text}\n")
        ui.frames(3)

    save("ga:\n  mutation_chance: 75")
    assert "line 3" in ui.message
    assert not ui.run.pending
    save("ga:\n  mutation_chance: 20%")
    assert ui.run.upcoming.values["ga.mutation_chance"] == 0.2
    assert ui.run.upcoming.general.population == 12
    save("ga:\n  mutation_chance: 20%\nnetwork:\n  hidden: [4]")
    assert ui.run.upcoming.values["network.hidden"] == (10, 10)
    ui.click("Restart (Enter)")
    assert ui.bench.project.saved.path != first
    assert ui.run.config.values["network.hidden"] == (4,)
    assert ui.run.config.values["ga.mutation_chance"] == 0.2


@pytest.fixture
def editing(window, monkeypatch):
    """A paused window after three generations, and a function that saves its YAML file."""
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    source = Path("configs/rapidroll.yaml")
    source.parent.mkdir()
    source.write_text("game: rapidroll\nga.mutation_chance: 0.1\n")
    ui = window()
    ui.train(3)
    ui.key("p")

    def save(*lines):
        source.write_text("\n".join(["game: rapidroll", *lines]))
        ui.frames(3, seconds=0)

    return ui, save


def test_a_refused_save_says_why_and_the_rest_of_it_applies_once_it_is_mended(editing):
    ui, save = editing
    rest = "ga.mutation_chance: 0.2", "change: max_frames=100"
    save(*rest, "change_at: 2")
    assert ui.bench.messages.complaining
    assert "change_at" in ui.message
    assert not ui.run.pending
    save(*rest, "change_at: 20")
    assert ui.run.pending.keys() == {"ga.mutation_chance", "change", "change_at"}


def test_a_restart_stays_on_offer_and_does_not_hold_up_the_rest_of_a_save(editing):
    ui, save = editing
    save("ga.mutation_chance: 0.2", "network.hidden: [4]")
    assert ui.run.pending == {"ga.mutation_chance": 0.2}
    ui.key("u")
    ui.click("message")
    assert ui.message == "network.hidden = 4 needs a new population."
    save("ga.mutation_chance: 0.2")
    ui.click("message")
    assert ui.bench.messages.current is None


def test_a_save_in_the_past_forks_and_later_saves_reach_the_branch(editing):
    ui, save = editing
    original = ui.run
    ui.bench.edit({"ga.mutation_chance": 0.2})
    ui.bench.rewind(2)
    ui.frames(3, seconds=0)
    assert ui.run is original
    save("ga.mutation_chance: 0.2")
    assert "branches off after generation 2" in ui.message
    save("ga.mutation_chance: 0.3")
    assert ui.run.upcoming.values["ga.mutation_chance"] == 0.3
    assert original.upcoming.values["ga.mutation_chance"] == 0.2


def test_a_runs_own_config_edits_the_live_run_even_from_the_past(editing):
    ui, _ = editing
    original, path = ui.run, ui.bench.project.saved.path / "config.yaml"
    ui.bench.rewind(2)
    path.write_bytes(writer.patch(path.read_bytes(), {"ga.mutation_chance": 0.3}))
    ui.frames(3, seconds=0)
    assert ui.run is original
    assert original.pending == {"ga.mutation_chance": 0.3}


def test_small_scores_keep_their_digits(window):
    ui = window("dino")
    ui.bench.watch(replace(champions.load("dino"), score=0.755), 3)
    ui.frames()
    assert "0.755" in ui.text


def test_rewind_shows_the_past_and_an_edit_there_forks(window):
    ui = window()
    ui.train(4)
    original = ui.bench.project.saved
    ui.key("p")
    ui.bench.rewind(2)
    ui.until(lambda: ui.bench.base.generation == 2)
    assert isinstance(ui.bench.base, Past)
    ui.click("ga.mutation_chance", along=0.2)
    assert ui.bench.project.saved.path != original.path
    ui.train(4)
    assert ui.run.history[:2] == original.run.history[:2]
    assert list(ui.run.history[2].edit) == ["ga.mutation_chance"]
    assert "original" in ui.text
    assert Archive(original.path).record.rows == original.run.history


@pytest.mark.parametrize("tampered", [False, True])
def test_rewind_checks_itself_against_the_record(window, tampered):
    ui = window()
    ui.train(3)
    rows = ui.bench.project.saved.archive.record.rows
    rows[1] = replace(rows[1], best=rows[1].best + tampered)
    ui.click("timeline", along=0.01)
    assert ui.bench.base.watched == 1
    ui.key("4")
    ui.until(lambda: not isinstance(ui.bench.base, Past))
    assert ("came out differently" if tampered else "matched the record") in ui.message


def test_a_persons_shots_change_the_training_and_replay(window):
    ui = window("towerdefense", trainer="qlearning", population=3, courses=1, max_frames=900)
    assert ui.bench.speed_control.speed == "1×"
    field = ui.app.stage.field
    while not ui.run.history:
        ui.frames(3, seconds=0.05)
        for _, x, y in ui.app.stage.targets[:1]:
            ui.click_at(field.x + x * field.width / 800, field.y + y * field.height / 700)
    row = ui.run.history[0]
    assert row.commands
    assert replayed(ui.bench.project.saved.path)[0] == row
    ui.key("m")
    ui.playback.age = COUNTDOWN_SECONDS
    ui.frames(3)
    assert not ui.bench.activity.person_playing


def test_switching_never_loses_a_run(window):
    ui = window()
    ui.train(2)
    first = ui.bench.project.saved
    ui.key("g")
    ui.click("Dino")
    assert ui.run.config.general.game == "dino"
    ui.key("t")
    ui.click("random search")
    assert ui.run.config.general.trainer == "random"
    ui.click("Lessons")
    ui.click("rapidroll-classic")
    assert ui.run.config.values["rules.senses"] == "classic"
    ui.click("Runs")
    ui.click(first.path.name)
    assert ui.run.history == first.run.history
    assert list(Path("runs").iterdir()) == [first.path]


def test_recording_and_screenshots(window):
    ui = window()
    ui.click("Record")
    ui.until(lambda: ui.app.camera.gif.seconds > 0.3)
    ui.click("Stop")
    ui.key("x")
    ui.app.camera.finish()
    with (
        Image.open(next(Path().glob("*.gif"))) as clip,
        Image.open(next(Path().glob("*.png"))) as shot,
    ):
        assert (clip.size, clip.n_frames > 1, shot.size) == ((960, 600), True, (1280, 800))
