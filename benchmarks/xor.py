"""NEAT on XOR with 150 genomes, beside neat-python. Needs `bench`.

Stanley and Miikkulainen (2002) needed a mean of 4,755 evaluations over 100 runs, with no failure.
A run has succeeded once a network puts all four outputs on the right side of 0.5. Ours takes
their fitness: the square of four less the summed error.
"""

import configparser
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from benchmarks.common import hardware, print_table, seeded_parser
from swiftroll import Input, Task
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.policies.neurons import sigmoid
from swiftroll.trainers.neat import Neat

GENOMES, GENERATIONS = 150, 300
CASES = np.array([[0, 0, 1, 1], [0, 1, 0, 1]], np.float32)
WANTED = CASES[0] != CASES[1]


def first_right(outputs: np.ndarray) -> int | None:
    """How many of these genomes it takes to come to one that is right."""
    right = np.flatnonzero(((outputs > 0.5) == WANTED).all(axis=1))
    return int(right[0]) + 1 if len(right) else None


def ours(init_scale: float, seed: int) -> int | None:
    """The evaluations that it took, or None if it failed."""
    network = NetworkSettings(readout="keys", init_scale=init_scale)
    task = Task([Input("a", 0, 1), Input("b", 0, 1)], ("same", "differ"), GENOMES, network)
    neat = Neat(Neat.Options(), task, np.random.default_rng(seed))
    for generation in range(GENERATIONS):
        outputs = sigmoid(neat.propose().forward(CASES[:, None].repeat(GENOMES, axis=1))[-1])
        if found := first_right(outputs):
            return generation * GENOMES + found
        neat.learn((4 - abs(outputs - WANTED).sum(axis=1)) ** 2)
    return None


def theirs(seed: int) -> int | None:
    """With the settings and the fitness of neat-python's own XOR example."""
    import neat

    with tempfile.TemporaryDirectory() as folder:
        path, text = Path(folder, "config"), configparser.ConfigParser()
        text.read_dict(example_settings())
        with path.open("w", encoding="utf-8") as file:
            text.write(file)
        kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet
        config = neat.Config(*kinds, neat.DefaultStagnation, str(path))
    population, evaluated, found = neat.Population(config, seed=seed), 0, None

    def evaluate(genomes: list, config: object) -> None:
        nonlocal evaluated, found
        networks = [neat.nn.FeedForwardNetwork.create(genome, config) for _, genome in genomes]
        outputs = np.array(
            [[one.activate(case)[0] for case in CASES.T.tolist()] for one in networks]
        )
        if place := first_right(outputs):
            found = evaluated + place
        evaluated += len(genomes)
        for (_, genome), error in zip(genomes, ((outputs - WANTED) ** 2).sum(axis=1), strict=True):
            genome.fitness = 4 - float(error)

    while not found and population.generation < GENERATIONS:
        population.run(evaluate, 1)
    return found


def example_settings() -> dict[str, dict[str, object]]:
    genome: dict[str, object] = {
        "num_inputs": 2, "num_outputs": 1, "num_hidden": 0, "feed_forward": True,
        "initial_connection": "full", "enabled_default": True, "enabled_mutate_rate": 0.01,
        "enabled_rate_to_true_add": 0, "enabled_rate_to_false_add": 0,
        "compatibility_disjoint_coefficient": 1, "compatibility_weight_coefficient": 0.5,
        "conn_add_prob": 0.5, "conn_delete_prob": 0.5,
        "node_add_prob": 0.2, "node_delete_prob": 0.2,
        "single_structural_mutation": False, "structural_mutation_surer": "default",
    }  # fmt: skip
    for name, only in (("activation", "sigmoid"), ("aggregation", "sum")):
        genome |= {f"{name}_default": only, f"{name}_options": only, f"{name}_mutate_rate": 0}
    traits = "init_mean", "init_stdev", "mutate_power", "mutate_rate", "replace_rate"
    for name, values in {
        "weight": (0, 1, 0.5, 0.8, 0.1),
        "bias": (0, 1, 0.5, 0.7, 0.1),
        "response": (1, 0, 0, 0, 0),
    }.items():
        genome |= {f"{name}_{trait}": value for trait, value in zip(traits, values, strict=True)}
        genome |= {
            f"{name}_min_value": -30,
            f"{name}_max_value": 30,
            f"{name}_init_type": "gaussian",
        }
    run = {"pop_size": GENOMES, "fitness_criterion": "max", "fitness_threshold": 4}
    return {
        "NEAT": run | {"reset_on_extinction": False, "no_fitness_termination": True},
        "DefaultGenome": genome,
        "DefaultSpeciesSet": {"compatibility_threshold": 3},
        "DefaultStagnation": {
            "species_fitness_func": "max",
            "max_stagnation": 20,
            "species_elitism": 2,
        },
        "DefaultReproduction": {"elitism": 2, "survival_threshold": 0.2, "min_species_size": 2},
    }


def main() -> None:
    seeds = seeded_parser(__doc__, range(100)).parse_args().seeds
    print(hardware("neat-python"))
    rows = []
    for name, solve in {
        "swiftroll, init_scale 2": partial(ours, 2),
        "swiftroll, the default init_scale": partial(ours, NetworkSettings().init_scale),
        "neat-python": theirs,
    }.items():
        counts = [count for count in map(solve, seeds) if count]
        mean = f"{fmean(counts):,.0f} ± {1.96 * stdev(counts) / len(counts) ** 0.5:,.0f}"
        rows.append([name, mean, len(seeds) - len(counts)])
    print_table(["NEAT", "Evaluations: mean of successes, 95 %", "Failures"], rows)


if __name__ == "__main__":
    main()
