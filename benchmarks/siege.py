"""Siege: a counter for each gun, trainers against luck, and squads that adapt to a person."""

import copy
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np

from benchmarks.common import config_of, each, hardware, note, print_table, seeded_parser, spread
from benchmarks.stand_in import new_waves, play_wave, train
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.run import Run

STYLES = ("direct", "leading", "sweeping")
STEPS, COURSES = 30_000_000, 200
CHANGE_AT, WAVES, TRIES = 6, 9, 4


def trained(settings: dict[str, object], seed: int) -> Run:
    run = Run(config_of("siege", settings | {"seed": seed}))
    run.run_to(10**6, lambda: sum(row.steps for row in run.history) >= STEPS)
    return run


def damage(champion: Champion, style: str) -> float:
    rules = champion.setup.rules.model_copy(update={"gunner": style})
    return float(
        replace(champion, setup=replace(champion.setup, rules=rules)).evaluate(COURSES).mean()
    )


def against_each(style: str, seed: int) -> list[float]:
    champion = trained({"rules.gunner": style}, seed).champion
    return [damage(champion, other) for other in STYLES]


def counters(seeds: list[int]) -> None:
    rows = []
    for style in STYLES:
        by_seed = each(partial(against_each, style), seeds)
        rows.append([style, *map(spread, zip(*by_seed, strict=True))])
    print_table(["Trained against", *STYLES], rows)


def first_and_last(trainer: str, seed: int) -> tuple[float, float]:
    run = trained({"trainer": trainer}, seed)
    return run.history[0].unseen, damage(run.champion, "leading")


def trainers(seeds: list[int]) -> None:
    rows = []
    for trainer in ("ga", "qlearning", "random"):
        results = each(partial(first_and_last, trainer), seeds)
        note(f"{trainer}: {np.round(results).tolist()}")
        rows.append([trainer, *map(spread, zip(*results, strict=True))])
    print_table(["Against the leading gunner", "Generation 1", "Champion"], rows)


def campaign(styles: tuple[str, str], seed: int) -> list[tuple[float, ...]]:
    """Each wave's damage a squad: adapting, frozen at wave 1, and frozen at the change of style.

    One wave is mostly luck, so each is also played a few more times, unseen by the enemy.
    """
    settings = dict(config_of("siege", {}).setup.traits.window_defaults)
    settings |= {"seed": seed, "rules.tower_health": 1_000_000}
    waves, results = new_waves(Run(config_of("siege", settings))), []
    train(waves)
    frozen = waves.run.champion
    for wave in range(1, WAVES + 1):
        style = styles[wave >= CHANGE_AT]
        if wave <= CHANGE_AT:
            stopped = waves.run.champion
        aside = copy.copy(waves)
        aside.campaign = copy.deepcopy(waves.campaign)
        results.append(
            tuple(
                fmean(
                    play_wave(aside, style, seed + 1000 * at, who).scores.mean()
                    for at in range(TRIES)
                )
                for who in (None, frozen, stopped)
            )
        )
        waves.end_wave(play_wave(waves, style, seed))
        train(waves)
    return results


def live(seeds: list[int]) -> None:
    rows = []
    for styles in (("direct", "leading"), ("leading", "direct")):
        results = np.array(each(partial(campaign, styles), seeds))
        for column, name in enumerate(("adapting", "frozen at wave 1", "frozen at the change")):
            medians = np.median(results[..., column], axis=0)
            rows.append([" then ".join(styles), name, *(f"{one:.0f}" for one in medians)])
        note(f"{styles}: {np.round(results[..., 0] / results[..., 1], 1).tolist()}")
    print_table(["Stand-in", "Squads", *(f"Wave {wave + 1}" for wave in range(WAVES))], rows)


def main() -> None:
    parser = seeded_parser(__doc__)
    parts = {"counters": counters, "trainers": trainers, "live": live}
    parser.add_argument("--parts", nargs="+", default=parts, choices=parts)
    arguments = parser.parse_args()
    print(hardware())
    for name in arguments.parts:
        parts[name](arguments.seeds)


if __name__ == "__main__":
    main()
