"""NEAT on XOR with 150 genomes, beside neat-python. Needs `bench`.

Stanley and Miikkulainen (2002) needed a mean of 4,755 evaluations over 100 runs, with no failure.
A run has succeeded once a network puts all four outputs on the right side of 0.5. Its fitness is
theirs: the square of four less the summed error.
"""

import random
import tempfile
from collections.abc import Callable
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


def judge(outputs: np.ndarray) -> tuple[np.ndarray, int | None]:
    """Each genome's fitness, and how many were evaluated up to the first that is right."""
    right = np.flatnonzero(((outputs > 0.5) == WANTED).all(axis=1))
    return (4 - abs(outputs - WANTED).sum(axis=1)) ** 2, int(right[0]) + 1 if len(right) else None


def ours(seed: int, network: dict | None = None, options: dict | None = None) -> int | None:
    """With NEAT's and the network's defaults, but for the single output."""
    settings = NetworkSettings(readout="keys", **network or {})
    task = Task([Input("a", 0, 1), Input("b", 0, 1)], ("same", "differ"), GENOMES, settings)
    neat = Neat(Neat.Options(**options or {}), task, np.random.default_rng(seed))
    for generation in range(GENERATIONS):
        sums = neat.propose().forward(CASES[:, None].repeat(GENOMES, axis=1))[-1]
        fitness, found = judge(sigmoid(sums))
        if found:
            return generation * GENOMES + found
        neat.learn(fitness)
    return None
