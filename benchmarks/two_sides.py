"""Whether a two-sided run's last champion beats all the earlier ones, or only goes in circles."""

from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np

from benchmarks.common import config_of, each, hardware, note, print_table, seeded_parser, spread
from swiftroll.engine.policy import Policy
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.run import Run

COURSES = 60


class Follower(Policy):
    """A Pong paddle that goes for the ball. No run ever meets it."""

    def __init__(self, count: int = 1) -> None:
        self.count = count

    def __len__(self) -> int:
        return self.count

    def act(self, observations, turn):
        below = observations[0]
        return 1 + (below > 0.04).astype(int) - (below < -0.04)

    def select(self, rows):
        return Follower(len(rows))


def champions(what: str, generations: int, seed: int) -> tuple[list[Champion], list[Champion]]:
    """Every player who has held the title, on each side."""
    run, own, rivals = Run(config_of(what, {"seed": seed})), {}, {}
    for generation in range(1, generations + 1):
        run.run_to(generation)
        own[run.champion.generation] = run.champion
        if rival := run.rivalry.rival:
            rivals[rival.champion.generation] = rival.champion
    return list(own.values()), list(rivals.values())


def score(champion: Champion, opponents: list[Policy], courses: int = COURSES) -> float:
    facing = replace(champion, setup=replace(champion.setup, opponents=tuple(opponents)))
    return float(facing.evaluate(courses).mean())


def pong(generations: int, seed: int) -> tuple[float, ...]:
    (*earlier, last), _ = champions("pong", generations, seed)
    beaten = fmean(score(last, [one.policy]) > 0 for one in earlier)
    scripts = (100 * (score(one, [Follower()], 200) / 3 + 1) / 2 for one in (earlier[0], last))
    return len(earlier), 100 * beaten, *scripts


def duel(generations: int, seed: int) -> tuple[float, ...]:
    """The sides are unlike, so each champion is judged against all of the other side's."""
    sides, results = champions("siege-duel", generations, seed), []
    for own, others in (sides, sides[::-1]):
        opponents = [one.policy for one in others]
        *earlier, last = (score(one, opponents, 6 * len(opponents)) for one in own)
        results += [len(earlier), 100 * fmean(last > one for one in earlier)]
    return tuple(results)


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--games", nargs="+", default=("pong", "duel"), choices=("pong", "duel"))
    arguments = parser.parse_args()
    print(hardware())
    for name in arguments.games:
        results = each(partial(globals()[name], arguments.generations), arguments.seeds)
        note(str(np.round(results).tolist()))
        headings = {
            "pong": ["Earlier champions", "% beaten", "% of points off the script: first", "Last"],
            "duel": ["Earlier squads", "% beaten", "Earlier gunners", "% beaten"],
        }
        print_table(headings[name], [[*map(spread, zip(*results, strict=True))]])


if __name__ == "__main__":
    main()
