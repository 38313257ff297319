import json
from typing import Annotated

from typer import Option

from swiftroll.cli import options
from swiftroll.errors import UserError


def command(
    champions: options.ChampionNames,
    courses: Annotated[int, Option(metavar="N", help="How many courses to play.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="The number of the first course.")] = 0,
    sets: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change a rule, or max_frames. Repeatable."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print the ranking as CSV.")] = False,
    loads: options.Loads = None,
) -> None:
    """Score a champion on courses that no run trains on, or rank several."""
    from swiftroll import registry
    from swiftroll.api.evaluation import in_other_world, load, world_of
    from swiftroll.cli.ranking import figures_of, rank
    from swiftroll.config.reader import parse_assignments
    from swiftroll.config.writer import format_value
    from swiftroll.engine.figures import figure

    if as_json and as_csv:
        raise UserError("Choose one of --json and --csv.")
    if len(champions) > 1 or as_csv:
        registry.load_files(loads or ())
        form = "json" if as_json else "csv" if as_csv else "table"
        rank(champions, courses, seed, parse_assignments(sets or []), form)
        return
    trained = load(champions[0], *loads or ())
    player = in_other_world(trained, parse_assignments(sets or []))
    scores = player.evaluate(courses, seed, registry.reloader())
    setup, before = player.setup, world_of(trained.setup)
    changed = {key: value for key, value in world_of(setup).items() if value != before[key]}
    figures = figures_of(scores)
    if as_json:
        about: dict[str, object] = {
            "game": setup.name,
            "unit": setup.kind.unit,
            "ceiling": setup.ceiling,
        }
        about |= {"changed": changed} if sets else {}
        print(json.dumps(about | {"seed": seed} | figures | {"scores": scores.tolist()}))
        return
    print(f"{setup.title}, courses {seed} to {seed + courses - 1}, in {setup.kind.unit}")
    for key, value in changed.items():
        print(f"With {key} = {format_value(value)}, in place of {format_value(before[key])}")
    if sets and not changed:
        print("--set changes nothing: those are the champion's own settings.")
    for name, score in figures.items():
        print(f"{name:<7}{figure(score):>10}")
    if setup.ceiling:
        reached = int((scores >= setup.ceiling).sum())
        print(f"It reaches the best possible, {figure(setup.ceiling)}, on {reached} of {courses}.")
