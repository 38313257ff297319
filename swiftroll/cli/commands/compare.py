import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from swiftroll.cli import options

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
    no_progress: options.NoProgress = False,
) -> None:
    """Compare trainers or settings over several seeds, and write a report."""
    from swiftroll.api.comparison import finish
    from swiftroll.api.progress import progress_bar
    from swiftroll.cli.progress import catching_interrupts
    from swiftroll.lab.compare.folder import Folder
    from swiftroll.lab.compare.plan import make_plan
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
    with Folder(plan, out) as folder:
        for group in plan.groups:
            print(
                f"{group.game}: {len(group.arms)} arms, {seeds} seeds, {group.steps:,} steps each"
            )
        print(f"Saving to {folder.path}", flush=True)
        typed = pasting.command(*sys.argv[1:])
        with catching_interrupts() as stop, progress_bar(not no_progress) as bar:
            log = None if bar.visible or no_progress else bar.say
            summaries = finish(plan, folder, typed, workers, cluster, bar, stop, log)
    if summaries is None:
        print("Stopped. Finished runs are kept: repeat the command to carry on.")
        raise Exit(INTERRUPTED)
    for summary in summaries:
        print(f"\n{summary.text()}")
    print(f"\nThe figures, and each run's champion and history, are in {folder.path}")
    print(f"The report: {folder.path / 'report.html'}")
