import json
from typing import Annotated

from typer import Option

from swiftroll.cli import options


def command(
    champion: options.ChampionName,
    courses: Annotated[int, Option(metavar="N", help="How many courses to play.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="The number of the first course.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    loads: options.Loads = None,
) -> None:
    """Score a champion on courses that no run trains on."""
    import numpy as np

    from swiftroll.api import load
    from swiftroll.engine.figures import figure

    player = load(champion, *loads or ())
    scores = player.evaluate(courses, seed)
    setup = player.setup
    figures = {
        "mean": float(scores.mean()),
        "median": float(np.median(scores)),
        "min": float(scores.min()),
        "max": float(scores.max()),
    }
    if as_json:
        about = {"game": setup.name, "unit": setup.kind.unit, "ceiling": setup.ceiling}
        print(json.dumps(about | {"seed": seed} | figures | {"scores": scores.tolist()}))
        return
    print(f"{setup.title}, courses {seed} to {seed + courses - 1}, in {setup.kind.unit}")
    for name, score in figures.items():
        print(f"{name:<7}{figure(score):>10}")
    if setup.ceiling:
        reached = int((scores >= setup.ceiling).sum())
        print(f"It reaches the best possible, {figure(setup.ceiling)}, on {reached} of {courses}.")
