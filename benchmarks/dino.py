"""How many unseen Dino courses a champion finishes, and how soon one finishes 99 % of them."""

from statistics import median

import numpy as np

from benchmarks.common import config_of, hardware, note, print_table, seeded_parser, trained
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.run import Run

COURSES = 200
GOAL = 198


def finished(champion: Champion) -> int:
    """On the courses of `swiftroll eval --courses 200`."""
    return int(np.count_nonzero(champion.evaluate(COURSES) == champion.setup.ceiling))


def learn(seed: int, trainer: str, generations: int) -> tuple[Champion, int | None]:
    """The last champion, and the first generation whose champion reached the goal."""
    run = Run(config_of("dino", {"trainer": trainer, "seed": seed}))
    first = None
    for generation in range(1, generations + 1):
        run.run_to(generation)
        champion = run.champion
        assert champion
        # One that is far from perfect on its own exam is not worth the test.
        hopeful = champion.generation == generation and champion.score > 18_000
        if first is None and hopeful and finished(champion) >= GOAL:
            first = generation
    assert run.champion
    return run.champion, first


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--no-timing", action="store_true", help="leave out the wall times")
    arguments = parser.parse_args()
    print(hardware())
    rows, times, passed = [], [], 0
    for seed in arguments.seeds:
        champion, first = learn(seed, "ga", arguments.generations)
        control, _ = learn(seed, "random", arguments.generations)
        count, seconds = finished(champion), float("inf")
        if first and not arguments.no_timing:
            # A seed always gives the same run, so this is the same champion, timed from outside.
            with trained("dino", seed, "--generations", first) as run:
                seconds = run.seconds
        passed += count >= GOAL
        times.append(seconds)
        shown = f"{seconds:.1f}" if np.isfinite(seconds) else "-"
        rows.append([seed, count, finished(control), first or "never", shown])
        note(f"seed {seed}: {count} of {COURSES}, first at 99 % in generation {first}")
    header = [f"Finished of {COURSES}", "By random search", "First generation at 99 %", "Seconds"]
    print_table(["Seed", *header], rows)
    print(f"\nAt 99 % after {arguments.generations} generations: {passed} of {len(rows)} seeds.")
    if not arguments.no_timing:
        print(f"Median wall time from the command to such a champion: {median(times):.1f} s.")


if __name__ == "__main__":
    main()
