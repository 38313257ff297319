"""A schedule: any number of planned edits, each from its own generation."""

from pathlib import Path

import pytest
from support import small_config, small_run, trained

import swiftroll
from swiftroll import UserError
from swiftroll.config import watch
from swiftroll.config.reader import parse, parse_assignments
from swiftroll.config.resolve import resolve
from swiftroll.store.opening import open_run

PLAN = {
    2: {"max_frames": 50, "ga.mutation_chance": 0.1},
    3: {"max_frames": 80},
    5: {"population": 20},
}


def test_each_edit_applies_from_its_generation():
    rows = trained(small_config(schedule=PLAN), 6).history
    assert {row.generation: row.edit for row in rows if row.edit} == PLAN
    assert [row.best for row in rows[1:3]] == [50, 80]


@pytest.mark.parametrize(
    "written",
    [
        "schedule:\n  2:\n    max_frames: 50\n    ga:\n      mutation_chance: 10%\n"
        "  3: {Max-Frames: 8e1}\n  05: population=20\n",
        "schedule: {2: {max_frames: '50', ga.mutation_chance: '0,1'}, 3: {max_frames: 080}}\n"
        "change_at: 5\nchange: population=20\n",
    ],
)
def test_it_may_be_written_as_people_write_it(written):
    assert resolve(parse(f"game: dino\n{written}", "plan.yaml")).plan == PLAN


def test_set_adds_to_it():
    entries = parse("game: dino\nschedule: {2: {max_frames: 50}}", "plan.yaml")
    config = resolve([*entries, *parse_assignments(["schedule.4.ga.keep_best=2"])])
    assert config.plan == {2: {"max_frames": 50}, 4: {"ga.keep_best": 2}}


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("{soon: {max_frames: 5}}", "keys are generations"),
        ("{0: {max_frames: 5}}", "keys are generations"),
        ("{2: {max_frames: 5}, 02: {max_frames: 6}}", "generation 2 twice"),
        ("{2: 5}", "holds settings"),
        ("{2: {max_frame: 5}}", "Did you mean max_frames"),
        ("{2: {population: many}}", "generation 2: population cannot be many"),
        ("{2: {network: {hidden: 3}}}", r"network\.hidden cannot change"),
    ],
)
def test_a_bad_one_is_refused_with_its_line(written, cause):
    with pytest.raises(UserError, match=f"plan.yaml, line 2: .*{cause}"):
        resolve(parse(f"game: dino\nschedule: {written}", "plan.yaml"))


def test_edits_that_clash_are_refused_before_the_run_begins():
    plan = {3: {"ga.keep_best": 11, "population": 30}, 900: {"population": 12}}
    with pytest.raises(UserError, match=r"generation 900 cannot apply: population is 12"):
        small_run(out=Path("run"), schedule=plan)
    assert not Path("run").exists()


def test_only_its_future_can_be_edited():
    run = trained(small_config(schedule=PLAN), 3)
    with pytest.raises(UserError, match="generation 2, which is past"):
        run.edit({"schedule.2.max_frames": 60})
    with pytest.raises(UserError, match="generation 5 cannot apply"):
        run.edit({"population": 40, "ga.keep_best": 30})
    assert run.edit({"schedule.6.max_frames": 60})


def test_a_resume_or_fork_at_any_generation_gives_the_same_run():
    # Generation 2's population would clash with what is kept later.
    plan = PLAN | {2: {"population": 11}, 6: {"ga.keep_best": 15}}
    whole = trained(small_config(schedule=plan), 8).history
    small_run(out=Path("run"), schedule=plan)[0].close()
    for generation in range(1, 9):
        with open_run("run")[0] as saved:
            saved.run.run_to(generation)
            saved.run.begin()
    with open_run("run", out=Path("fork"), from_generation=2)[0] as fork:
        fork.run.run_to(8)
    assert saved.run.history == whole == fork.run.history


def test_what_the_run_writes_into_its_config_is_not_taken_for_an_edit(monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    plan = {when: {"max_frames": 20 + when} for when in range(2, 12)}
    settings = {"population": 12, "schedule": plan}
    rows = swiftroll.train("rapidroll", generations=14, settings=settings).history
    assert {row.generation: row.edit for row in rows if row.edit} == plan
