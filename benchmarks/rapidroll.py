"""How well Rapid Roll is learned in a fixed time, beside the original's choices."""

from statistics import median

from benchmarks.common import evaluate, hardware, note, print_table, seeded_parser, trained

PRESETS = ("rapidroll", "rapidroll-classic")


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=150)
    parser.add_argument("--presets", nargs="+", default=PRESETS, metavar="NAME")
    arguments = parser.parse_args()
    print(hardware())
    print(f"The champion's mean on 200 unseen courses, after {arguments.seconds:g} s of training.")
    rows = []
    for preset in arguments.presets:
        means, generations = [], []
        for seed in arguments.seeds:
            with trained(preset, seed, "--seconds", arguments.seconds) as run:
                means.append(evaluate(run.folder)["mean"])
            generations.append(len(run.history))
            note(f"{preset}, seed {seed}: {means[-1]:,.0f} after {generations[-1]} generations")
        figures = (median(means), *means, median(generations))
        rows.append([preset, *(f"{figure:,.0f}" for figure in figures)])
    seeds = (f"Seed {seed}" for seed in arguments.seeds)
    print_table(["Config", "Median", *seeds, "Generations (median)"], rows)


if __name__ == "__main__":
    main()
