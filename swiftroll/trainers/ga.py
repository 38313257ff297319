"""A genetic algorithm: select fit parents, cross their genes, and mutate the children.

A genome is a row of numbers: three for a colour, then a network's weights. A population is a
(players, genes) array of them, and a player's fitness is its mean score.
"""

import copy
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Data, Floats, Ints
from swiftroll.engine.heredity import COLOUR_GENES, Family, descend, gene_colours, largest_families
from swiftroll.engine.network import Networks
from swiftroll.engine.policy import Policy
from swiftroll.engine.settings import Settings, chance, setting
from swiftroll.engine.teaching import Birth, Breeding
from swiftroll.engine.trainer import Ancestry, Task, Trainer
from swiftroll.errors import SettingError

GENE_LIMIT = 1e4
"""Repeated multiplication would otherwise reach infinity."""


def next_generation(
    genomes: Floats, fitness: Floats, size: int, options: GAOptions, rng: Generator
) -> tuple[Floats, Pedigree]:
    """The whole algorithm. Returns `size` genomes, and a record of how they were bred."""
    kept = survivors(fitness, options)
    parents = select(fitness, kept, size - len(kept), options, rng)
    children, from_second = crossover(genomes[parents[:, 0]], genomes[parents[:, 1]], options, rng)
    children, mutated = mutate(children, options, rng)
    return np.concatenate([genomes[kept], children]), Pedigree(kept, parents, from_second, mutated)


def survivors(fitness: Floats, options: GAOptions) -> Ints:
    """Who passes on unchanged: the elite, so that no progress is lost, and a few for variety."""
    best_first = np.argsort(-fitness, kind="stable")
    elite, rest = best_first[: options.keep_best], best_first[options.keep_best :]
    worst = rest[::-1][: options.keep_worst]
    return np.concatenate([elite, worst])


def select(fitness: Floats, kept: Ints, children: int, options: GAOptions, rng: Generator) -> Ints:
    """Two parents for each child, as (children, 2) player numbers."""
    if options.selection == "tournament":
        rounds = tournaments(len(fitness), 2 * children, options.tournament_size, rng)
        winners = [fittest(entrants, fitness) for entrants in rounds]
        return np.concatenate(winners).reshape(children, 2)
    # Those who were kept take turns as the first parent. The second is any other one of them.
    first = np.arange(children) % len(kept)
    second = (first + rng.integers(1, max(len(kept), 2), children)) % len(kept)
    return np.column_stack([kept[first], kept[second]])


def tournaments(players: int, count: int, size: int, rng: Generator) -> Iterator[Ints]:
    """Who meets in each of `count` tournaments: a row of `size` players, drawn at random."""
    # A thousand at a time, or a huge population's entrants would fill the memory.
    for left in range(count, 0, -1000):
        yield rng.integers(players, size=(min(left, 1000), size), dtype=np.int32)


def fittest(entrants: Ints, fitness: Floats) -> Ints:
    """The winner of each row."""
    winners: Ints = entrants[np.arange(len(entrants)), fitness[entrants].argmax(axis=1)]
    return winners


def crossover(
    first: Floats, second: Floats, options: GAOptions, rng: Generator
) -> tuple[Floats, Bools]:
    """A child for each row of the two parents' genomes, and which genes are the second's."""
    children, genes = first.shape
    if options.crossover == "none":
        return first, np.zeros(first.shape, bool)
    has_two_parents = happens(options.crossover_chance, (children, 1), rng)
    if options.crossover == "uniform":
        from_second = has_two_parents & happens(0.5, (children, genes), rng)
    else:
        cut = rng.integers(1, genes, (children, 1))
        from_second = has_two_parents & (np.arange(genes) >= cut)
    return np.where(from_second, second, first), from_second


def mutate(genomes: Floats, options: GAOptions, rng: Generator) -> tuple[Floats, Bools]:
    """These genomes with a few genes changed at random, and which genes those are."""
    is_mutant = happens(options.mutation_chance, (len(genomes), 1), rng)
    mutated = is_mutant & happens(options.genes_mutated, genomes.shape, rng)

    old = genomes[mutated]
    noise = rng.uniform(-options.mutation_range, options.mutation_range, len(old))
    changed = {"add": old + noise, "replace": noise, "multiply": old * noise}
    # Each gene takes one of the allowed changes, at random.
    allowed = np.array([changed[kind] for kind in options.mutations])
    new = allowed[rng.integers(len(allowed), size=len(old)), np.arange(len(old))]

    mutants = genomes.copy()
    mutants[mutated] = new.clip(-GENE_LIMIT, GENE_LIMIT)
    return mutants, mutated


def happens(probability: float, shape: tuple[int, ...], rng: Generator) -> Bools:
    """An array in which each item is true with this probability."""
    return rng.random(shape, np.float32) < probability


class Pedigree(NamedTuple):
    """How a generation was made, for the window. Those who were kept stand before the children."""

    kept: Ints
    parents: Ints
    """(children, 2). This and `kept` hold numbers in the generation before."""
    from_second: Bools
    mutated: Bools
    """This and `from_second` are (children, genes)."""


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


class GeneticAlgorithm(Trainer):
    """Holds the population between generations."""

    title = "genetic algorithm"
    Options = GAOptions
    settings: GAOptions

    def __init__(self, settings: GAOptions, task: Task, rng: Generator) -> None:
        super().__init__(settings, task, rng)
        self.genes = COLOUR_GENES + task.architecture.weight_count
        self.genomes: Floats = np.empty((0, self.genes), np.float32)
        self.fitness: Floats = np.empty(0)
        self.lines: Ints = np.empty(0, int)
        """Each player's line of descent, for the Families panel."""
        self.breeding: Pedigree | None = None
        self.before: tuple[Floats, Floats, GAOptions, Generator] | None = None
        """All that the generation in play was bred from."""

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

    @classmethod
    def idle_settings(cls, settings: GAOptions, task: Task) -> set[str]:
        idle = {
            "crossover_chance": settings.crossover == "none",
            "tournament_size": settings.selection != "tournament",
        }
        return {name for name, is_idle in idle.items() if is_idle}

    def start_from(self, policy: Policy) -> None:
        """As if the generation before had been copies of it, in many colours."""
        size = self.task.population
        self.genomes = self.task.network.draw(self.rng, size, self.genes)
        self.genomes[:, COLOUR_GENES:] = self.task.weights_of(policy)
        self.fitness, self.lines = np.zeros(size), np.arange(size)

    def propose(self) -> Networks:
        size = self.task.population
        if len(self.fitness):
            self.before = self.genomes, self.fitness, self.settings, copy.deepcopy(self.rng)
            self.genomes, bred = next_generation(
                self.genomes, self.fitness, size, self.settings, self.rng
            )
            self.breeding = bred
            self.lines = descend(self.lines, np.concatenate([bred.kept, bred.parents[:, 0]]))
        else:
            self.genomes = self.task.network.draw(self.rng, size, self.genes)
            self.lines = np.arange(size)
        return Networks(self.task.architecture, self.genomes[:, COLOUR_GENES:])

    def learn(self, fitness: Floats) -> None:
        self.fitness = fitness

    def state(self) -> Data:
        return {"genomes": self.genomes, "scores": self.fitness, "lines": self.lines}

    def restore(self, state: Data) -> None:
        self.genomes = state["genomes"].reshape(self.task.population, self.genes)
        self.fitness, self.lines = state["scores"], state["lines"]

    # What the window shows

    def colours(self) -> NDArray[np.uint8]:
        return gene_colours(self.genomes[:, :COLOUR_GENES])

    def veterans(self) -> Bools:
        return np.arange(len(self.genomes)) < (len(self.breeding.kept) if self.breeding else 0)

    def families(self) -> list[Family]:
        return largest_families(self.lines, self.colours())

    def ancestry(self, player: int) -> Ancestry | None:
        bred = self.breeding
        if not bred or not len(bred.kept) <= player < len(self.genomes):
            return None
        child = player - len(bred.kept)
        parents = bred.parents[child, : 2 if bred.from_second[child].any() else 1]
        return Ancestry(parents.tolist(), bred.from_second[child], bred.mutated[child])

    def last_breeding(self) -> Breeding | None:
        if not (self.breeding and self.before):
            return None
        (genomes, fitness, options, _), kept = self.before, self.breeding.kept
        worst = f", and so do the worst {options.keep_worst}, for variety" * bool(
            options.keep_worst
        )
        selection = {
            "kept": "The parents are two of those who were kept.",
            "tournament": f"A parent is the fittest of {options.tournament_size} drawn at random.",
        }
        return Breeding(
            fitness,
            gene_colours(genomes[:, :COLOUR_GENES]),
            kept.tolist(),
            f"The best {options.keep_best} pass on unchanged as the elite{worst}.",
            selection[options.selection],
            range(len(kept), len(self.genomes)),
            partial(birth_of, self.before, self.breeding, self.genomes),
        )


def birth_of(
    before: tuple[Floats, Floats, GAOptions, Generator], bred: Pedigree, born: Floats, player: int
) -> Birth:
    (genomes, fitness, options, rng), child = before, player - len(bred.kept)
    candidates = [bred.kept.tolist()] * 2
    if options.selection == "tournament":
        # The same random numbers bring the same entrants together again.
        size, again = options.tournament_size, copy.deepcopy(rng)
        held = chain.from_iterable(tournaments(len(fitness), bred.parents.size, size, again))
        candidates = [entrants.tolist() for entrants in islice(held, 2 * child, 2 * child + 2)]
    from_second = bred.from_second[child]
    parents = bred.parents[child, : 2 if from_second.any() else 1].tolist()
    crossed = np.where(from_second, genomes[parents[-1]], genomes[parents[0]])
    own = list(genomes[parents])
    return Birth(
        parents, candidates[: len(own)], own, from_second, crossed, born[player], gene_name
    )


def gene_name(gene: int) -> str:
    return f"colour {gene + 1}" if gene < COLOUR_GENES else f"weight {gene - COLOUR_GENES + 1}"
