"""Run folders and champion files, whole and damaged."""

import contextlib
import errno
import io
import itertools
import json
import os
import pickle
import shutil
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import small, small_run

import swiftroll
from swiftroll import api
from swiftroll.config import watch
from swiftroll.config.resolve import entries_of
from swiftroll.errors import UserError
from swiftroll.store import champions, checkpoints, files, record, saved_run
from swiftroll.store.archive import Archive
from swiftroll.store.opening import open_run

STORED = Path(__file__).parent / "data" / "format-1"
STORED_RUNS = sorted(STORED.parent.glob("format-*/*"))


@pytest.fixture(autouse=True)
def checkpoint_every_generation(monkeypatch):
    monkeypatch.setattr(saved_run, "CHECKPOINT_SECONDS", 0)


def trained(folder, generations=4, **settings):
    with small_run(out=Path(folder), **settings)[0] as saved:
        saved.run.run_to(generations)
    return saved


def resumed(folder, generations, out=None, start=None, **changes):
    with open_run(folder, entries_of(changes, "--set"), out, from_generation=start)[0] as saved:
        saved.run.run_to(generations)
    return saved


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def same_results(first, second):
    names = ("history.csv", "champion.json", "record.jsonl")
    return all(contents(first)[name] == contents(second)[name] for name in names)


@pytest.mark.parametrize("keep", [0, 0.5])
def test_a_cut_checkpoint_falls_back_on_the_one_before(keep):
    trained("whole", 6), trained("cut")
    newest = checkpoints.listing(Path("cut"))[4]
    os.truncate(newest, int(newest.stat().st_size * keep))
    assert "000004.npz is damaged" in resumed("cut", 6).notices[0]
    assert same_results("whole", "cut")


def test_a_line_torn_by_a_crash_is_dropped():
    trained("whole", 6), trained("torn")
    os.truncate("torn/record.jsonl", Path("torn/record.jsonl").stat().st_size - 20)
    resumed("torn", 6)
    assert same_results("whole", "torn")


def test_a_version_1_run_does_not_take_on_a_default_that_came_later():
    """Rapid Roll's CMA-ES now starts afresh when it stalls."""
    assert trained("run", 1, trainer="cmaes").run.trainer.settings.patience > 0
    log, config = Path("run/record.jsonl"), Path("run/config.yaml")
    first, row = log.read_text().splitlines()
    header = json.loads(first) | {"version": 1}
    del header["settings"]["cmaes.patience"]
    log.write_text(f"{json.dumps(header)}\n{row}\n")
    config.write_text(config.read_text().replace("patience:", "# patience:"))

    run = resumed("run", 2).run
    assert run.trainer.settings.patience == 0
    assert run.history[-1].edit == {}


def test_edits_replay_from_the_record_alone():
    trained("run", 2)
    resumed("run", 4, population=20)
    config = Path("run/config.yaml")
    config.write_text(config.read_text().replace("mutation_range: 3", "mutation_range: 1"))
    edits = [row.edit for row in resumed("run", 5).run.history]
    assert edits == [{}, {}, {"population": 20}, {}, {"ga.mutation_range": 1}]
    shutil.copytree("run", "bare", ignore=shutil.ignore_patterns("checkpoints"))
    assert champions.load("bare").score > 0
    assert not resumed("bare", 6).notices
    resumed("run", 6)
    assert same_results("run", "bare")


def test_a_planned_change_survives_a_resume():
    plan = {"change_at": 2, "change": "population=20"}
    trained("whole", 4, **plan), trained("parts", 2, **plan)
    resumed("parts", 4)
    assert same_results("whole", "parts")


def test_a_change_that_needs_a_restart_is_refused_on_resume():
    trained("run")
    before = contents("run")
    with pytest.raises(UserError, match=r"network.hidden cannot change.*restart"):
        resumed("run", 5, **{"network.hidden": "4"})
    assert contents("run") == before
    assert len(resumed("run", 5).run.history) == 5


def test_a_fork_shares_the_past_and_leaves_the_original_whole():
    original, before = trained("run", 5).run.history, contents("run")
    assert resumed("run", 5, Path("same"), 2).run.history == original
    branch = resumed("run", 5, Path("branch"), 2, population=30)
    assert branch.run.history[:2] == original[:2]
    assert branch.run.history[2].edit == {"population": 30}
    assert Archive(Path("branch")).record.header.origin.unseen == [row.unseen for row in original]
    assert contents("run") == before
    with pytest.raises(UserError, match="has 5 generations"):
        resumed("run", 9, Path("late"), 6)
    assert not Path("late").exists()


def test_a_replay_that_differs_says_so_and_keeps_both():
    trained("run")
    shutil.rmtree("run/checkpoints")
    kept = record.Record.read(Path("run"))
    kept.rewrite([replace(row, best=-1) if row.generation == 2 else row for row in kept.rows])
    before = kept.path.read_bytes()
    assert "Generation 2 came out differently" in resumed("run", 5).notices[0]
    assert next(Path("run").glob("earlier-*/record.jsonl")).read_bytes() == before
    trained("whole", 5)
    assert Path("run/record.jsonl").read_bytes() == Path("whole/record.jsonl").read_bytes()


def test_checkpoints_are_thinned_evenly(monkeypatch):
    monkeypatch.setattr(checkpoints, "KEEP_MOST", 10)
    trained("run", 60, max_frames=5)
    kept = list(checkpoints.listing(Path("run")))
    assert len(kept) == 10
    assert kept[-3:] == [58, 59, 60]
    assert np.diff([0, *kept]).max() <= 16


def test_out_must_be_new_or_empty():
    trained("run")
    Path("notes").mkdir()
    Path("notes/todo.txt").write_text("mine")
    before = contents(".")
    with pytest.raises(UserError, match="To resume it: swiftroll train run"):
        trained("run")
    with pytest.raises(UserError, match="other files"):
        trained("notes")
    with pytest.raises(UserError, match="Cannot write"):
        trained("notes/todo.txt/run")
    assert contents(".") == before


def test_one_folder_has_one_writer():
    with small_run(out=Path("run"))[0], pytest.raises(UserError, match="in use"):
        open_run("run")
    assert resumed("run", 1).run.champion


def test_two_launches_at_once_get_two_folders():
    with small_run()[0] as first, small_run()[0] as second:
        assert first.path != second.path


def test_a_full_disk_leaves_the_last_save_whole(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    trained("whole", 5), trained("run", 2)
    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space left"):
        patch.setattr(os, "fsync", full)
        resumed("run", 5)
    resumed("run", 5)
    assert same_results("whole", "run")


def test_a_spreadsheet_cannot_harm_the_run():
    trained("whole", 6), trained("run", 2)
    history = Path("run/history.csv")
    history.unlink()
    history.mkdir()  # It can no more be replaced than a file that Excel holds open.
    assert len(resumed("run", 4).notices) == 1
    history.rmdir()
    history.write_text("generation;best\r\n1;12,5\r\n")
    resumed("run", 6)
    assert same_results("whole", "run")


def test_a_run_can_be_moved():
    trained("whole"), trained("run", 2)
    resumed(Path("run").rename("mes données [1]"), 4)
    assert same_results("whole", "mes données [1]")


renames_open_folders = pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids it")


@renames_open_folders
@pytest.mark.parametrize("new_name", ["renamed", "elsewhere/moved", None])
def test_an_open_run_writes_nothing_into_one_that_took_its_name(new_name):
    trained("whole", 2), resumed("whole", 4, population=20)
    Path("elsewhere").mkdir()
    with small_run(out=Path("run"))[0] as paused:
        paused.run.run_to(2)
        Path("run").rename(new_name) if new_name else shutil.rmtree("run")
        trained("run", 1, seed=9)
        newcomer = contents("run")
        paused.edit({"population": 20})
        paused.run.run_to(4)
    assert contents("run") == newcomer
    assert (paused.path == Path("renamed")) == (new_name == "renamed")
    assert same_results("whole", paused.path)
    assert str(paused.path) in paused.notices[0]
    assert not resumed(paused.path, 5).notices


@renames_open_folders
def test_an_open_run_takes_no_edits_from_one_that_took_its_name(monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    trained("run", 1)
    paused, source = open_run("run")
    with paused:
        watcher = watch.Watcher(source)
        Path("run").rename("renamed")
        trained("run", 1, population=30)
        assert watcher.source.path == Path("renamed/config.yaml")
        assert [watcher.poll() for _ in range(3)] == [{}, {}, {}]


def keep_lines(path, count):
    lines = Path(path).read_bytes().splitlines(keepends=True)
    Path(path).write_bytes(b"".join(lines[:count]) + lines[count][:30])


@pytest.mark.parametrize("checkpoints_copied", [True, False])
def test_a_record_cut_short_is_said_and_the_later_champion_kept(checkpoints_copied):
    later = trained("run", 8).run.champion
    assert later.generation > 2
    trained("whole", 9)
    before = Path("run/champion.json").read_bytes()
    keep_lines("run/record.jsonl", 2)
    if not checkpoints_copied:
        shutil.rmtree("run/checkpoints")
    saved = resumed("run", 2)
    assert "cut short: it ends at generation 1" in saved.notices[0]
    assert Path("run/champion.json").read_bytes() == before
    assert saved.champion.generation == later.generation
    resumed("run", 9)
    assert same_results("whole", "run")


def test_a_later_champion_that_does_not_come_again_is_set_aside():
    trained("run", 8)
    before = Path("run/champion.json").read_bytes()
    keep_lines("run/record.jsonl", 2)
    assert "did not bring the same champion" in resumed("run", 9, population=200).notices[-1]
    assert next(Path("run").glob("earlier-*/champion.json")).read_bytes() == before
    assert not resumed("run", 10).notices


@pytest.mark.parametrize(
    ("old", "new"), [(b'"best"', b"\0\0\0"), (b'"edit":{}', b'"edit":{"population":-1}')]
)
def test_the_generations_before_a_damaged_line_can_be_forked(old, new):
    trained("run", 5), trained("whole", 5)
    lines = Path("run/record.jsonl").read_bytes().splitlines(keepends=True)
    lines[4] = lines[4].replace(old, new)
    Path("run/record.jsonl").write_bytes(b"".join(lines))
    before = contents("run")
    for out, start in [(None, None), (Path("fork"), None), (Path("fork"), 4)]:
        with pytest.raises(UserError, match=r"line 5.*swiftroll train run --from-generation 3"):
            resumed("run", 5, out, start)
    resumed("run", 5, Path("fork"), 3)
    assert Path("fork/history.csv").read_bytes() == Path("whole/history.csv").read_bytes()
    assert contents("run") == before


def test_a_file_that_windows_holds_for_a_moment_is_tried_again(monkeypatch):
    def refusing_twice(method, applies):
        calls = itertools.count(1)

        def refuse(path, *arguments, **options):
            if applies(*arguments) and next(calls) % 3:
                raise PermissionError(errno.EACCES, "It is being used by another process")
            return method(path, *arguments, **options)

        return refuse

    trained("whole")
    with monkeypatch.context() as patch:
        patch.setattr(files, "RETRY_SECONDS", (0, 0))
        patch.setattr(checkpoints, "KEEP_MOST", 3)
        patch.setattr(Path, "replace", refusing_twice(Path.replace, lambda *_: True))
        patch.setattr(Path, "unlink", refusing_twice(Path.unlink, lambda *_: True))
        patch.setattr(Path, "open", refusing_twice(Path.open, lambda *mode: "r+b" in mode))
        assert not trained("run").notices
    assert same_results("whole", "run")


def test_a_file_managers_notes_leave_a_folder_empty():
    Path("run").mkdir()
    for name in (".DS_Store", "._run", "desktop.ini", "Thumbs.db"):
        Path("run", name).write_text("note")
    assert trained("run", 1).run.champion


def edit_config(old, new):
    path = Path("run/config.yaml")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("start", [None, 1])
def test_a_fork_takes_the_edits_that_wait_in_config_yaml(start):
    trained("run", 2), resumed("run", 3, population=20)
    edit_config("mutation_range: 3", "mutation_range: 1")
    first_new = resumed("run", 4, Path("fork"), start).run.history[start or 3]
    assert first_new.edit == {"ga.mutation_range": 1}


@pytest.mark.parametrize("out", [None, Path("fork")])
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("seed: 1", "seed: 2", "seed cannot change"), ("change_at: 0", "change_at: 2", "past")],
)
def test_an_edit_of_config_yaml_that_cannot_apply_is_refused(out, old, new, words):
    trained("run", 3)
    edit_config(old, new)
    with pytest.raises(UserError, match=words):
        resumed("run", 4, out)
    assert not Path("fork").exists()


def test_an_edit_of_config_yaml_during_training_is_applied_or_refused(monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    saves = {
        1: [("population: 12", "population: 20"), ("seed: 1", "seed: 2")],
        3: [("seed: 2", "seed: 1")],
    }

    def edit_on_the_way():
        for old, new in saves.pop(len(saved.run.history), []):
            edit_config(old, new)
        return False

    with small_run(out=Path("run"))[0] as saved:
        api.carry_on(saved, 6, None, 1, edit_on_the_way)
    assert "refused: seed cannot change" in saved.notices[0]
    assert [row.edit for row in saved.run.history[3:] if row.edit] == [{"population": 20}]


def test_a_replay_that_is_stopped_keeps_the_champion_and_its_own_progress():
    whole = swiftroll.train("rapidroll", generations=4, settings=small(), out="run")
    shutil.rmtree("run/checkpoints")
    stopped = swiftroll.train("run", seconds=1e-9)
    assert (stopped.champion.score, stopped.history) == (whole.champion.score, whole.history)
    assert resumed("run", 2).champion.generation == whole.champion.generation
    with open_run("run")[0] as saved:
        assert len(saved.run.history) == 2


def test_a_pickle_in_a_checkpoint_is_never_run():
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    trained("run")
    member = io.BytesIO()
    np.save(member, np.array([Payload()], object))
    with zipfile.ZipFile("run/checkpoints/000004.npz", "w") as planted:
        planted.writestr("state.npy", member.getvalue())
    Path("run/checkpoints/000003.npz").write_bytes(pickle.dumps(Payload()))
    assert len(resumed("run", 5).notices) == 2
    assert not Path("ran").exists()


def altered(change):
    data = json.loads((STORED / "rapidroll-ga" / "champion.json").read_bytes())
    change(data)
    Path("altered.json").write_text(json.dumps(data))
    return champions.load("altered.json")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data.update(version=99), "newer"),
        (lambda data: data.update(game="dino"), "does not fit the game dino"),
        (lambda data: data.update(game="dino", rules={}), "not those of the game dino"),
        (lambda data: data.update(game="evil.py"), "no game called"),
        (lambda data: data["policy"]["weights"].pop(), r"shape \(221,\), not \(220,\)"),
        (lambda data: data["policy"].update(weights=[float("nan")] * 221), "finite"),
        (lambda data: data["policy"].update(hidden=[10**9]), "to 1,024"),
        (lambda data: data["policy"].update(kind="os.system"), "unknown kind"),
        (lambda data: data.pop("format"), "format"),
    ],
)
def test_a_bad_champion_is_refused_with_the_cause(change, words):
    with pytest.raises(UserError, match=words):
        altered(change)


def test_a_champion_in_another_games_run_is_refused():
    trained("run")
    shutil.copyfile(champions.shipped("dino"), "run/champion.json")
    with pytest.raises(UserError, match="champion of dino, in a run of rapidroll"):
        champions.load("run")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@pytest.mark.parametrize(
    "path", [folder / "champion.json" for folder in STORED_RUNS], ids=lambda p: p.parent.name
)
@given(data=st.data())
def test_no_value_in_a_champion_crashes_the_reader(path, data):
    stored = json.loads(path.read_bytes())
    part = data.draw(st.sampled_from([stored, stored["policy"], stored["rules"]]))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(JSON)
    Path("odd.json").write_text(json.dumps(stored))
    with contextlib.suppress(UserError):
        episode = champions.load("odd.json").episode([0])
        episode.step()
        assert episode.frame == 1


@pytest.mark.parametrize("folder", STORED_RUNS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_runs_saved_in_every_format_open_whole(folder):
    """These folders are never regenerated: every later version must open them as they are."""
    shutil.copytree(folder, "run")
    champion = champions.load("run")
    assert champion.evaluate(2).shape == (2,)
    with open_run("run")[0] as saved:
        assert (len(saved.run.history), saved.notices) == (3, [])
        assert saved.run.champion.score == champion.score
        saved.run.run_to(4)
    assert Path("run/history.csv").read_bytes().startswith((folder / "history.csv").read_bytes())
