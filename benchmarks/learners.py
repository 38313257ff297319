"""What each learner's champion scores after a set time on one core, beside random key presses."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import swiftroll
from benchmarks.common import config_of, each, hardware, print_table, seeded_parser, spread
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.runs.run import Run
from swiftroll.lab import template

COURSES = 100
CASES = {
    "dino-neat": ("dino", "neat"),
    "dino-cmaes": ("dino", "cmaes"),
    "template": (template.__file__, "ga"),
    "cartpole": ("gym:CartPole-v1", "ga"),
}


def champion_scores(what: str, trainer: str, seconds: float, seed: int) -> np.ndarray:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "run"
        result = swiftroll.train(what, trainer=trainer, seed=seed, seconds=seconds, out=out)
    return result.champion.evaluate(COURSES)


def random_keys(what: str) -> float:
    config, rng = config_of(what, {}), np.random.default_rng(0)
    one = Run(config).trainer.propose().select(np.array([0]))
    episode = Episode(config.setup, one, range(COURSES))
    while episode.living:
        episode.step(rng.integers(len(config.task.actions), size=episode.alive.shape))
    return float(episode.scores.mean())


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--cases", nargs="+", default=CASES, choices=CASES, metavar="NAME")
    arguments = parser.parse_args()
    print(hardware())
    rows = []
    for name in arguments.cases:
        what, trainer = CASES[name]
        scores = each(partial(champion_scores, what, trainer, arguments.seconds), arguments.seeds)
        ceiling = config_of(what, {}).setup.ceiling
        finished = spread([100 * np.mean(one >= ceiling) for one in scores]) if ceiling else ""
        means = spread([one.mean() for one in scores])
        rows.append([name, means, finished, f"{random_keys(what):,.0f}"])
    print_table(["Case", "Mean: median (range)", "% at the ceiling", "Random keys"], rows)


if __name__ == "__main__":
    main()
