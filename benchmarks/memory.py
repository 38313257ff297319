"""A cue that must be remembered for six frames, with and without `network.recurrent`."""

from functools import partial

from benchmarks.common import each, hardware, print_table, seeded_parser, spread
from swiftroll.engine.runs.run import Run
from tests.sample_games import Cue
from tests.support import config_of

GENERATIONS, COURSES = 100, 1000
POPULATION = 20


def right_answers(trainer: str, recurrent: bool, seed: int) -> tuple[float, float]:
    """In percent: the champions of the first and the last generation, on unseen courses."""
    settings = {"population": POPULATION, "courses": 16, "network__recurrent": recurrent}
    run, scores = Run(config_of(Cue, trainer, seed=seed, **settings)), []
    for generations in (1, GENERATIONS):
        run.run_to(generations)
        assert run.champion
        scores.append(100 * float(run.champion.evaluate(COURSES).mean()))
    return scores[0], scores[1]


def main() -> None:
    seeds = seeded_parser(__doc__).parse_args().seeds
    print(hardware())
    rows = []
    for trainer in ("ga", "cmaes", "neat"):
        for recurrent in (True, False):
            first, last = zip(*each(partial(right_answers, trainer, recurrent), seeds), strict=True)
            rows.append([trainer, recurrent, spread(first), spread(last)])
    print_table(["Trainer", "Memory", "% right, generation 1", f"Generation {GENERATIONS}"], rows)


if __name__ == "__main__":
    main()
