"""`swiftroll compare`: its numbers, its statistics and its report."""

import csv
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from distributed import Client, LocalCluster
from matplotlib.figure import Figure
from sample_games import Dock
from support import SMALL, small_config
from test_python import hill_climb, walk

import swiftroll
from swiftroll.config.resolve import entries_of
from swiftroll.engine.runs.run import Run
from swiftroll.errors import UserError
from swiftroll.lab.compare import report, statistics
from swiftroll.lab.compare.folder import Folder
from swiftroll.lab.compare.job import POINTS, Job, Result, perform
from swiftroll.lab.compare.plan import Arm, make_plan
from swiftroll.lab.compare.runner import carry_out
from swiftroll.lab.compare.summary import Standing, Summary, summarise

QUICK = ("--seeds=3", "--steps=60k", "--courses=5", "--set=population=20", "--set=max_frames=500")
QUICK += ("--set=courses=2", "--set=unseen_courses=4")


def results(folder):
    with Path(folder, "results.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_numbers_are_the_same_in_any_order_on_any_workers_and_after_a_stop(cli):
    cli("compare", "dino", "--trainers=ga,qlearning", *QUICK, "--workers=1", "--out=one")
    cli("compare", "dino", "--trainers=qlearning,ga", *QUICK, "--workers=2", "--out=two")
    rows = results("one")
    assert rows == results("two")
    assert sorted(row["trainer"] for row in rows) == sorted(["ga", "qlearning", "random"] * 3)
    assert all(40_000 <= int(row["steps"]) <= int(row["budget"]) == 60_000 for row in rows)

    kept, lost, torn, *_ = Path("two/jobs").iterdir()
    lost.unlink()
    torn.write_text('{"cur')
    written = kept.stat().st_mtime_ns
    again = cli("compare", "dino", "--trainers=ga,qlearning", *QUICK, "--out=two")
    assert "7/9 runs. carrying on" in again.stderr
    assert (results("two"), kept.stat().st_mtime_ns) == (rows, written)
    assert "a different comparison" in cli("compare", "dino", *QUICK, "--out=two", status=2).stderr


def test_a_dask_cluster_gives_the_same_numbers_for_a_game_of_ones_own(cli):
    cli("new", "flappy")
    cli("compare", "flappy.py", *QUICK, "--workers=1", "--out=here")
    with LocalCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"
    ) as cluster:
        cli("compare", "flappy.py", *QUICK, "--cluster", cluster.scheduler_address, "--out=there")
        assert cluster.scheduler.n_tasks >= 6
    assert results("there") == results("here")


def test_a_clusters_jobs_stop_with_the_command():
    plan = make_plan(["dino"], seeds=1, steps=["1000G"])
    with (
        LocalCluster(
            host="127.0.0.1",
            n_workers=1,
            threads_per_worker=1,
            dashboard_address="127.0.0.1:0",
        ) as cluster,
        Client(cluster) as client,
        Folder(plan, Path("out")) as folder,
    ):

        def running():
            return any(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

        assert not carry_out(plan, folder, cluster=cluster.scheduler_address, stop=running)
        assert client.submit(abs, -1).result(timeout=60) == 1


def test_python_compares_classes_in_workers_and_keeps_every_run():
    game, climb = walk(), hill_climb()
    settings = SMALL | {"compile": False}
    asked = {"settings": settings, "seeds": 2, "steps": {game: "2k"}, "courses": 3}
    asked |= {"trainers": ["ga", climb], "vary": {"hill_climb": {"noise": np.array([0.1, 1])}}}
    here = swiftroll.compare(game, workers=1, **asked)
    there = swiftroll.compare(game, workers=2, out="there", **asked)
    assert results("there") == results(here.folder)
    assert len(list(Path("pids").iterdir())) > 1
    labels = [arm.label for arm in there.standings]
    assert "hill_climb, hill_climb.noise = 0.1" in labels and len(labels) == 4
    for run in (run for arm in there.standings for run in arm.runs):
        assert swiftroll.evaluate(run.folder, 3).mean() == pytest.approx(run.score)

    run = there.standings[labels.index("ga")].runs[1]
    alone = swiftroll.train(game, seed=2, settings=settings, generations=len(run.history))
    for name in ("champion.json", "history.csv"):
        assert (run.folder / name).read_bytes() == (alone.folder / name).read_bytes()

    legend = there.plot(Figure().subplots()).get_legend()
    assert [text.get_text() for text in legend.get_texts()] == labels
    for name in ("curves", "scores"):
        assert set(labels) <= set(ElementTree.parse(f"there/walk-{name}.svg").getroot().itertext())
    asked["steps"] = 2000
    with pytest.raises(UserError, match="other code"):
        swiftroll.compare(walk(0.2), out="there", **asked)


@pytest.mark.parametrize(
    ("whats", "options", "words"),
    [
        ([], {}, "at least one game"),
        ([Dock, type("Dock", (Dock,), {})], {}, "Two of the games are called dock"),
        (["dino"], {"vary": {"population": 50}}, "a list of two or more"),
        (["dino"], {"seeds": 0}, "from 1"),
    ],
)
def test_python_refuses_a_mistake_too(whats, options, words):
    with pytest.raises(UserError, match=words):
        swiftroll.compare(*whats, **options)


def test_a_comparison_of_format_1_carries_on_with_the_defaults_that_it_had():
    Path("dino.yaml").write_text("{game: dino, qlearning: {bins: [2, 12, 2, 1, 1]}}")
    Path("pole.yaml").write_text(
        "{game: 'gym:CartPole-v1', network: {init_scale: 0.6},"
        " qlearning: {discount: 0.98, exploration: 0.2}}"
    )
    shutil.copytree(Path(__file__).parent / "data" / "comparison-format-1", "old")
    before = {path: path.read_bytes() for path in Path("old/jobs").iterdir()}
    settings = {"population": 12, "max_frames": 200, "courses": 1, "unseen_courses": 2}
    comparison = swiftroll.compare(
        ["dino.yaml", "pole.yaml"], trainers="neat,qlearning", settings=settings, seeds=2,
        steps="6k", courses=2, out="old", workers=1,
    )  # fmt: skip
    assert before == {path: path.read_bytes() for path in before}
    kept = [[run.champion is not None for run in arm.runs] for arm in comparison.standings]
    assert kept == [[False, True]] * 6


def compared(*vary, **settings):
    settings = {"population": 12, "courses": 1, "unseen_courses": 2, "max_frames": 400} | settings
    overrides = entries_of(settings, "test")
    plan = make_plan(["dino"], vary=vary, overrides=overrides, seeds=2, steps=["15k"], courses=2)
    with Folder(plan, None) as folder:
        carry_out(plan, folder)
        return summarise(plan, folder)[0]


@pytest.mark.parametrize(("change_at", "limits"), [(1, {200, 400}), (1000, {400})])
def test_the_caution_and_the_ceiling_follow_a_planned_change_that_was_reached(change_at, limits):
    summary = compared(f"change_at=0,{change_at}", change="max_frames=200")
    assert {exam.max_frames for one in summary.standings for exam in one.exams} == limits
    assert any("differ in max_frames" in text for text in summary.cautions()) == (len(limits) > 1)
    assert all(one.interval[1] <= one.exams[0].ceiling for one in summary.standings)


def test_an_arm_knows_the_rules_that_its_champion_is_scored_under():
    config = small_config("dino", change_at=2, change="max_frames=50")
    run = Run(config)
    for generations in (1, 2, 3):
        run.run_to(generations)
        assert Arm("", "", config).exam_after(generations) == run.champion.setup


def test_a_job_counts_exactly_the_generations_that_fit_its_budget():
    config = small_config()
    run = Run(config)
    run.run_to(3)
    steps = [row.steps for row in run.history]
    for budget, generations in ((sum(steps), 3), (sum(steps) - 1, 2)):
        result = perform(Job("job", "job", config.values, budget, courses=2))
        assert (result.generations, result.steps) == (generations, sum(steps[:generations]))


def test_small_scores_are_told_apart():
    plan = make_plan(["dino"], seeds=1)
    group = plan.groups[0]
    standings = [
        Standing(arm, [Result([score] * POINTS, score, 9, 1)])
        for arm, score in zip(group.arms, (0.00012, 0.0001), strict=True)
    ]
    page = report.page(plan, [Summary(group, standings)], "")
    assert re.findall("<b>(.*?)</b>", page) == ["0.00012", "0.0001"]


def test_out_may_be_under_the_home_folder_and_hold_litter(monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    Path("out").mkdir()
    for name in (".DS_Store", "._out", "desktop.ini"):
        Path("out", name).touch()
    with Folder(make_plan(["dino"]), Path("~/out")):
        Path("out/jobs/._result.json").touch()
    with Folder(make_plan(["rapidroll"]), Path("~/out")):
        assert Path("out/comparison.json").exists()


def test_the_report_stands_alone_and_keeps_names_as_text(cli):
    Path("=1+1 &amp;.yaml").write_text("game: rapidroll\nmusic: <script>alert(1)</script>\n")
    vary = "--vary=ga.mutation_chance=0.1,75%"
    cli("compare", "=1+1 &amp;.yaml", "rapidroll-classic", vary, *QUICK, "--out=out")
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "=1+1 &amp;amp;.yaml: ga, ga.mutation_chance = 0.75" in page
    assert "<svg" in page
    assert "&amp;.yaml: random" in "".join(
        ElementTree.parse("out/rapidroll-curves.svg").getroot().itertext()
    )
    assert not re.search(r"<script|<link|\bsrc=|href=\"[^#]", page)
    assert "'=1+1 &amp;.yaml: random" in {row["arm"] for row in results("out")}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": ["population"]}, "KEY=a,b"),
        ({"vary": ["ga.mutaton_chance=0.1,0.2"]}, "mutation_chance"),
        ({"vary": ["neat.species=2,4"]}, "no trainer in this comparison uses"),
        ({"vary": ["seed=1,2"]}, "Use --seeds"),
        ({"trainers": "ga,neet"}, "Did you mean neat"),
        ({"steps": ["lots"]}, "such as 500k"),
    ],
)
def test_a_mistake_is_refused_before_any_work(options, words):
    with pytest.raises(UserError, match=words):
        make_plan(["dino"], **options)


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (4, 2.776), (9, 2.262), (120, 1.980)])
def test_critical_values_match_the_tables(freedom, t):
    assert statistics.t_critical(freedom) == pytest.approx(t, abs=1e-3)


def test_only_a_gap_beyond_the_noise_is_called_real():
    noise = [-2, -1, 0, 1, 2]
    samples = [[base + wobble for wobble in noise] for base in (10, 11, 30)]
    found = {(pair.higher, pair.lower): pair.real for pair in statistics.differences(samples)}
    assert found == {(2, 1): True, (2, 0): True, (1, 0): False}
    assert not statistics.differences([[92.81, 92.82, 92.81], [92.75, 92.76, 92.75]])[0].real
    # t = 1 with 8 degrees of freedom.
    assert statistics.p_value(*samples[:2]) == pytest.approx(0.3466, abs=1e-4)
    assert statistics.holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])
