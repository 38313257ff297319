from functools import partial
from typing import Annotated

from typer import Argument

from swiftroll.cli import options
from swiftroll.errors import UserError


def command(
    file: Annotated[
        str, Argument(metavar="FILE.py", help="Your game or trainer, or an installed one's name.")
    ],
    loads: options.Loads = None,
) -> None:
    """Find the usual mistakes in a game or trainer of your own, and say if it compiles."""
    from swiftroll import registry
    from swiftroll.config.home import expand_home
    from swiftroll.lab.check.file import check
    from swiftroll.ui.canvas import render

    registry.load_files(loads or ())
    reports = check(str(expand_home(file)), partial(render, longest_side=400))
    for report in reports:
        if not report.findings:
            print(f"{report.subject} passes every check.")
        if report.how_it_runs:
            print(report.how_it_runs)
    if found := [finding for report in reports for finding in report.findings]:
        count = "1 problem" if len(found) == 1 else f"{len(found)} problems"
        raise UserError("\n  ".join([f"{count} in {file}", *found]))
