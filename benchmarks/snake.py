"""How well Snake is learned in a fixed time, beside random search."""

from statistics import median

from benchmarks.common import evaluate, hardware, note, print_table, seeded_parser, trained
from swiftroll.engine.playing.workers import cores

TRAINERS = ("cmaes", "random")


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--trainers", nargs="+", default=TRAINERS, metavar="NAME")
    parser.add_argument("--workers", type=int, default=cores())
    arguments = parser.parse_args()
    print(hardware())
    print(
        f"The champion's mean apples on 200 unseen courses, after {arguments.seconds:g} s of "
        f"training with --workers {arguments.workers}."
    )
    options = "--seconds", arguments.seconds, "--workers", arguments.workers
    means: dict[str, list[float]] = {trainer: [] for trainer in arguments.trainers}
    histories: dict[str, list[list[dict[str, str]]]] = {trainer: [] for trainer in means}
    # The trainers take turns, so that a busy spell of the machine falls on all of them.
    for seed in arguments.seeds:
        for trainer in means:
            with trained("snake", seed, "--trainer", trainer, *options) as run:
                means[trainer].append(evaluate(run.folder)["mean"])
            histories[trainer].append(run.history)
            note(f"{trainer}, seed {seed}: {means[trainer][-1]:.1f}, generation {len(run.history)}")
    rows = []
    for trainer, runs in histories.items():
        first = median(float(history[0]["champion"]) for history in runs)
        steps = median(sum(int(row["steps"]) for row in history) for history in runs)
        apples = (f"{figure:.1f}" for figure in (median(means[trainer]), *means[trainer], first))
        rows.append([trainer, *apples, f"{median(map(len, runs)):,.0f}", f"{steps / 1e6:,.0f}"])
    seeds = (f"Seed {seed}" for seed in arguments.seeds)
    print_table(["Trainer", "Median", *seeds, "Generation 1", "Generations", "Million steps"], rows)


if __name__ == "__main__":
    main()
