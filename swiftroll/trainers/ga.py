"""A genetic algorithm: choose parents by score, cross their genes, mutate the children."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Data, Floats, Ints
from swiftroll.engine.heredity import COLOUR_GENES, Family, descend, gene_colours, largest_families
from swiftroll.engine.network import Networks
from swiftroll.engine.settings import Settings, chance, setting
from swiftroll.engine.trainer import Ancestry, Task, Trainer
from swiftroll.errors import SettingError


class GAOptions(Settings):
    keep_best: int = setting(
        9, "The best players pass into the next generation unchanged.", 0, 100_000, slider=(1, 50)
    )
    keep_worst: int = setting(
        1, "So do this many of the worst, to keep unlike genes around.", 0, 100_000, slider=(0, 10)
    )
    crossover_chance: float = chance(
        0.75, "The chance that a child has two parents and not one, unless crossover is none."
    )
    mutation_chance: float = chance(0.75, "The chance that a child is mutated at all.")
    genes_mutated: float = chance(
        0.05, "The share of a mutated child's genes that change. Too many, and skill is lost."
    )
    mutation_range: float = setting(
        3.0,
        "A mutation's random value lies between minus this and plus this.",
        0,
        100,
        slider=(0, 6),
    )
    selection: Literal["kept", "tournament"] = setting(
        "kept",
        "Who the parents are. kept: the players kept above, with equal shares of the children. "
        "tournament: for each child, the best of a few players drawn at random.",
    )
    tournament_size: int = setting(
        8, "Players per tournament. More is harsher on the weak.", 1, 1000, slider=(1, 32)
    )
    crossover: Literal["uniform", "one_point", "none"] = setting(
        "uniform",
        "How two parents mix. uniform: each gene from either. one_point: one's genes up to a "
        "random cut, then the other's. none: every child is a clone.",
    )
    mutations: tuple[Literal["add", "replace", "multiply"], ...] = setting(
        ("add",), "What a mutation does with its random value. Each gene draws one of these."
    )


GENE_LIMIT = 1e4
"""Repeated multiplication would otherwise reach infinity."""


class GeneticAlgorithm(Trainer):
    title = "genetic algorithm"
    Options = GAOptions
    settings: GAOptions

    def __init__(self, settings: GAOptions, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        genes = COLOUR_GENES + task.architecture.weight_count
        self.genomes = task.network.draw(rng, 0, genes)
        self.scores: Floats = np.empty(0)
        self.lines: Ints = np.empty(0, int)
        # How the generation in play was bred, for the window.
        self.kept = 0
        self.parents: Ints = np.empty((0, 2), int)
        self.from_second: Bools = np.empty((0, genes), bool)
        self.mutated: Bools = np.empty((0, genes), bool)

    @classmethod
    def check(cls, settings: GAOptions, task: Task) -> None:
        kept = settings.keep_best + settings.keep_worst
        if kept >= task.population:
            raise SettingError(
                "population",
                f"population is {task.population}, but ga.keep_best and ga.keep_worst keep {kept} "
                "parents, which leaves no room for children. Raise the one or lower the others.",
            )
        if not kept and settings.selection == "kept":
            raise SettingError("ga.keep_best", "ga.keep_best and ga.keep_worst keep no parents.")
        if not settings.mutations:
            raise SettingError("ga.mutations", "ga.mutations needs add, replace or multiply.")

    def propose(self) -> Networks:
        if len(self.scores):
            self.breed()
        else:
            population, genes = self.task.population, self.genomes.shape[1]
            self.genomes = self.task.network.draw(self.rng, population, genes)
            self.lines = np.arange(population)
        return Networks(self.task.architecture, self.genomes[:, COLOUR_GENES:])

    def learn(self, scores: Floats) -> None:
        self.scores = scores

    def breed(self) -> None:
        """Replace the population with those who are kept, followed by the children."""
        ranking = np.argsort(-self.scores, kind="stable")
        best, rest = np.split(ranking, [self.settings.keep_best])
        kept = np.concatenate([best, rest[::-1][: self.settings.keep_worst]])
        self.kept = len(kept)

        self.parents = self.select(kept, self.task.population - len(kept))
        first, second = self.parents.T
        children = self.genomes[first]
        self.from_second = self.crossover(*children.shape)
        np.copyto(children, self.genomes[second], where=self.from_second)
        self.mutated = self.mutate(children)

        self.genomes = np.concatenate([self.genomes[kept], children])
        self.lines = descend(self.lines, np.concatenate([kept, first]))

    def select(self, kept: Ints, children: int) -> Ints:
        """Two parents for each child: (children, 2)."""
        if self.settings.selection == "tournament":
            return np.array([(self.tournament(), self.tournament()) for _ in range(children)])
        first = np.arange(children) % len(kept)
        another = first + self.rng.integers(1, max(len(kept), 2), children)
        return np.stack([kept[first], kept[another % len(kept)]], axis=1)

    def tournament(self) -> int:
        """The best of a few players drawn at random."""
        size = self.settings.tournament_size
        entrants = self.rng.integers(len(self.scores), size=size, dtype=np.int32)
        return int(entrants[self.scores[entrants].argmax()])

    def crossover(self, children: int, genes: int) -> Bools:
        """Which genes come from the second parent: (children, genes)."""
        if self.settings.crossover == "none":
            return np.zeros((children, genes), bool)
        crossed = self.happens(self.settings.crossover_chance, children, 1)
        if self.settings.crossover == "uniform":
            return crossed & self.happens(0.5, children, genes)
        return crossed & (np.arange(genes) >= self.rng.integers(1, genes, (children, 1)))

    def mutate(self, children: Floats) -> Bools:
        """Change some genes in place, and say which."""
        settings = self.settings
        mutated = self.happens(settings.mutation_chance, len(children), 1)
        mutated = mutated & self.happens(settings.genes_mutated, *children.shape)
        genes = children[mutated]
        values = self.rng.uniform(-settings.mutation_range, settings.mutation_range, len(genes))
        results = {"add": genes + values, "replace": values, "multiply": genes * values}
        options = np.array([results[kind] for kind in settings.mutations])
        drawn = self.rng.integers(len(options), size=len(genes))
        children[mutated] = options[drawn, np.arange(len(genes))].clip(-GENE_LIMIT, GENE_LIMIT)
        return mutated

    def happens(self, probability: float, *shape: int) -> Bools:
        return self.rng.random(shape, np.float32) < probability

    def state(self) -> Data:
        return {"genomes": self.genomes, "scores": self.scores, "lines": self.lines}

    def restore(self, state: Data) -> None:
        self.genomes = state["genomes"].reshape(self.task.population, self.genomes.shape[1])
        self.scores, self.lines = state["scores"], state["lines"]

    def colours(self) -> NDArray[np.uint8]:
        return gene_colours(self.genomes[:, :COLOUR_GENES])

    def veterans(self) -> Bools:
        return np.arange(len(self.genomes)) < self.kept

    def families(self) -> list[Family]:
        return largest_families(self.lines, self.colours())

    def ancestry(self, player: int) -> Ancestry | None:
        child = player - self.kept
        if not 0 <= child < len(self.parents):
            return None
        parents = self.parents[child, : 2 if self.from_second[child].any() else 1]
        return Ancestry(parents.tolist(), self.from_second[child], self.mutated[child])
