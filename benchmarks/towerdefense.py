"""How tower defense's squads learn: shot by shot, and as champions, each beside a control."""

from functools import partial

import numpy as np

from benchmarks.common import config_of, each, hardware, print_table, seeded_parser, spread
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.runs.run import Run
from swiftroll.games.towerdefense import TowerDefense
from swiftroll.games.towerdefense.settings import SPEEDS

SHOTS = 60
FIRST_SHOTS = {
    "Defaults": {},
    "`qlearning.learning_rate=0`": {"qlearning.learning_rate": 0},
    "`rules.steady_speed=0.9`, `rules.aim_error=3`": {
        "rules.steady_speed": 0.9,
        "rules.aim_error": 3,
    },
}
CHAMPIONS = {
    "Q-learning": {},
    "Q-learning, `qlearning.learning_rate=0`": {"qlearning.learning_rate": 0},
    "Genetic algorithm": {"trainer": "ga"},
}


def arena_of(episode: Episode) -> TowerDefense:
    """Q-learning has only one."""
    assert isinstance(episode.game, PlainBatch)
    world: TowerDefense = episode.game.world(0, 0)
    return world


def first_shots(settings: dict[str, object], seed: int) -> list[list[float]]:
    """For each squad: whether each of its first shots hit, then its speed at the last of them."""
    run = Run(config_of("towerdefense", settings | {"seed": seed, "challengers": 1}))
    squads: list[list[float]] = [[] for _ in run.begin().episode.players]
    while min(map(len, squads)) < SHOTS:
        episode = run.begin().episode
        if episode.over:
            run.play()
            continue
        run.play_frame()
        world = arena_of(episode)
        for squad, shots in zip(world.squads, squads, strict=True):
            if world.deciding[squad.slot] and len(shots) < SHOTS:
                shots.append(squad.just_hit)
                shots += [squad.speed] * (len(shots) == SHOTS)
    return squads


def champion(settings: dict[str, object], seed: int) -> float:
    run = Run(config_of("towerdefense", settings | {"seed": seed}))
    run.run_to(10)
    assert run.champion
    return float(run.champion.evaluate(20).mean())


def against_the_gunner(seed: int) -> tuple[float, bool]:
    """The squads' hits in the third round, and whether the tower fell in it."""
    run = Run(config_of("towerdefense", {"seed": seed, "rules.gunner": "auto", "challengers": 1}))
    run.run_to(2)
    episode = run.begin().episode
    return float(episode.finish().mean()), not arena_of(episode).health


def rounds_won(scatter: float, seed: int) -> list[bool]:
    """In the first three rounds, by the automatic gunner with the window's gun."""
    reload = config_of("towerdefense", {}).setup.traits.window_defaults["rules.reload"]
    gun = {"rules.gunner": "auto", "rules.reload": reload, "rules.gunner_scatter": scatter}
    run, won = Run(config_of("towerdefense", gun | {"seed": seed})), []
    for generation in (1, 2, 3):
        episode = run.begin().episode
        episode.finish()
        won.append(arena_of(episode).health > 0)
        run.run_to(generation)
    return won


def main() -> None:
    seeds = seeded_parser(__doc__, range(1, 21)).parse_args().seeds
    print(hardware())
    rows = []
    for name, settings in FIRST_SHOTS.items():
        squads = np.concatenate(each(partial(first_shots, settings), seeds))
        rates = [f"{squads[:, part].mean():.0%}" for part in (slice(10), slice(40, SHOTS))]
        shares = {speed: np.mean(squads[:, -1] == speed) for speed in SPEEDS}
        common = (f"{speed}: {share:.0%}" for speed, share in shares.items() if share >= 0.1)
        rows.append([name, *rates, ", ".join(common)])
    print_table(["Idle gun", "Shots 1 to 10", "Shots 41 to 60", "Common speeds at shot 60"], rows)
    print_table(
        ["Champion after 10 rounds", "% hits: median (range)"],
        [[name, spread(each(partial(champion, one), seeds))] for name, one in CHAMPIONS.items()],
    )
    hits, fell = zip(*each(against_the_gunner, seeds), strict=True)
    print(f"\nThird round against the gunner: {spread(hits)} % hits, and {sum(fell)} towers fell.")
    wins = {wide: np.mean(each(partial(rounds_won, wide), seeds), axis=0) for wide in (8, 14, 25)}
    rows = [[f"±{wide}°", *(f"{share:.0%}" for share in shares)] for wide, shares in wins.items()]
    print_table(["Won, by a gunner who misaims", "Round 1", "Round 2", "Round 3"], rows)


if __name__ == "__main__":
    main()
