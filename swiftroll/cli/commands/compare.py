import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from swiftroll.cli import options

if TYPE_CHECKING:
    from swiftroll.lab.compare.summary import Summary

INTERRUPTED = 130


def command(
    whats: Annotated[
        list[str], Argument(metavar="WHAT...", help="Games, presets, YAML files or .py files.")
    ],
    trainers: Annotated[
        str | None,
        Option(metavar="A,B", help="Names or .py files. Default: each config's own trainer."),
    ] = None,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B", help="An arm for each value. Repeatable.")
    ] = None,
    sets: options.Sets = None,
    seeds: Annotated[int, Option(min=1, max=1000, metavar="N", help="Runs of each arm.")] = 5,
    steps: Annotated[
        list[str] | None,
        Option(
            metavar="[GAME=]N",
            help="Each run's game steps, such as 20M. Default: population × courses × max_frames.",
        ),
    ] = None,
    courses: Annotated[
        int, Option(min=1, max=100_000, metavar="N", help="Test courses for each champion.")
    ] = 100,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR", readable=False, help="Default: a folder under ./runs for this command."
        ),
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, max=61, metavar="N", help="Processes. Default: one per core.")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Send the runs to this Dask scheduler.")
    ] = None,
    loads: options.Loads = None,
) -> None:
    """Compare trainers or settings over several seeds, and write a report."""
    from swiftroll.cli.progress import catching_interrupts, progress_bar
    from swiftroll.engine.playing.workers import cores
    from swiftroll.lab.compare import report
    from swiftroll.lab.compare.folder import Folder
    from swiftroll.lab.compare.plan import make_plan
    from swiftroll.lab.compare.runner import carry_out
    from swiftroll.lab.compare.summary import summarise
    from swiftroll.store import pasting

    plan = make_plan(
        whats,
        trainers=trainers,
        vary=vary or (),
        overrides=options.overrides(None, None, sets, loads),
        seeds=seeds,
        steps=steps or (),
        courses=courses,
    )

    def show(done: int, total: int, news: str) -> None:
        bar.update(task, completed=done, total=total, description=f"{done}/{total} runs. {news}")
        if not bar.console.is_terminal and done < total:
            bar.console.print(f"{done}/{total} runs. {news}")

    with Folder(plan, out) as folder:
        for group in plan.groups:
            print(
                f"{group.game}: {len(group.arms)} arms, {seeds} seeds, {group.steps:,} steps each"
            )
        print(f"Saving to {folder.path}", flush=True)
        count = workers or min(cores(), 61)
        with catching_interrupts() as stop, progress_bar() as bar:
            task = bar.add_task("starting")
            whole = carry_out(plan, folder, workers=count, cluster=cluster, stop=stop, show=show)
        if not whole:
            print("Stopped. Finished runs are kept: repeat the command to carry on.")
            raise Exit(INTERRUPTED)
        summaries = summarise(plan, folder)
        report.write(plan, summaries, folder.path, pasting.command(*sys.argv[1:]))
    for summary in summaries:
        _print(summary)
    print(f"\nThe report: {folder.path / 'report.html'}")


def _print(summary: "Summary") -> None:
    from swiftroll.engine.figures import figure

    print(f"\n{summary.setup.title}, in {summary.setup.kind.unit}: mean (95 % interval)")
    width = max(len(one.arm.label) for one in summary.standings)
    for one in summary.standings:
        mean = figure(one.mean)
        print(f"  {one.arm.label:<{width}} {mean:>9}  ({summary.interval_text(one)})")
    print(*summary.verdicts(), *summary.cautions(), sep="\n")
