"""One generation of NEAT: share offspring among species, breed within each, and speciate."""

import math
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Data, Floats, Ints
from swiftroll.engine.figures import figure
from swiftroll.engine.heredity import Family, distinct_colours, largest_families
from swiftroll.engine.policies.graph import Graphs, GraphShape
from swiftroll.engine.policies.unlayering import graph_of
from swiftroll.engine.policy import Policy
from swiftroll.engine.teaching import Birth, Breeding
from swiftroll.engine.trainer import Ancestry, Task, Trainer
from swiftroll.errors import SettingError

from . import genome as genes
from .genome import Genome, Link
from .options import NeatOptions
from .species import Speciation, Species, offspring_counts, review
from .teaching import Mating, birth_of

MAX_LINKS = 5_000_000
"""In a whole population, of which each takes about a hundred bytes."""


class Neat(Trainer):
    title = "NEAT"
    Options = NeatOptions
    settings: NeatOptions
    family_word = "species"

    def __init__(self, settings: NeatOptions, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        self.shape = GraphShape.of(task.network, len(task.inputs), task.actions)
        self.genomes: list[Genome] = []
        self.numbers: Ints = np.empty(0, int)
        """Each genome's species."""
        self.fitness: Floats = np.empty(0)
        self.species: list[Species] = []
        self.speciation = Speciation()
        self.nodes = self.shape.inputs + self.shape.outputs
        """Nodes that there have ever been."""
        self.births: dict[int, Mating] = {}
        self.before: tuple[list[Genome], Floats, list[Species]] | None = None
        """The generation that the one in play was bred from."""
        self.elite: list[int] = []
        """The elite: where each species' best genome stands, unchanged."""
        self._splits: dict[Link, int] = {}

    @classmethod
    def check(cls, settings: NeatOptions, task: Task) -> None:
        if task.population < 2:
            raise SettingError(
                "population", "population is 1, and neat needs 2: the best player and a child."
            )
        shape = GraphShape.of(task.network, len(task.inputs), task.actions)
        # Few neurons come to have more than eight links.
        links = task.population * ((shape.inputs + 1) * shape.outputs + 8 * settings.max_neurons)
        if links > MAX_LINKS:
            raise SettingError(
                "population",
                f"population and neat.max_neurons leave room for about {links:,} links. "
                f"The limit is {MAX_LINKS:,}.",
            )

    @classmethod
    def idle_settings(cls, settings: NeatOptions, task: Task) -> set[str]:
        return {"network.hidden"} | (set() if task.network.recurrent else {"add_loop"})

    def start_from(self, policy: Policy) -> None:
        """As if the generation before had been one species of copies of it."""
        graph = graph_of(policy)
        if graph.shape != self.shape:
            raise ValueError("needs network.activation, readout and recurrent to be its own")
        size = self.task.population
        self.genomes, self.fitness = [genes.from_graph(graph)] * size, np.zeros(size)
        self.species = [Species(0, list(range(size)), -math.inf, 0)]
        self.nodes += graph.hidden

    def propose(self) -> Graphs:
        if self.species:
            representatives = {one.number: self.genomes[one.members[0]] for one in self.species}
            self.before = self.genomes, self.fitness, self.species
            self.genomes, born_in = self.breed()
            representatives = {number: representatives[number] for number in dict.fromkeys(born_in)}
        else:
            links = genes.first_links(self.shape)
            weights = self.task.network.draw(self.rng, self.task.population, len(links))
            self.genomes = [dict(zip(links, row, strict=True)) for row in weights.tolist()]
            representatives, born_in = {0: self.genomes[0]}, [0] * len(self.genomes)
        weight_distance = self.settings.weight_distance / self.task.network.init_scale
        self.numbers = self.speciation.assign(
            self.genomes, born_in, representatives, weight_distance, self.settings.species
        )
        return Graphs([genes.to_graph(genome, self.shape) for genome in self.genomes])

    def learn(self, fitness: Floats) -> None:
        self.fitness = fitness
        self.species = review(self.numbers, fitness, self.species)
        if self.log:
            for one in self.species:
                best = self.genomes[one.members[0]]
                self.log(
                    f"species {one.number}: {len(one.members)} players, best "
                    f"{figure(fitness[one.members[0]])} with "
                    f"{len(genes.hidden_neurons(best, self.shape))} hidden neurons"
                )

    def breed(self) -> tuple[list[Genome], list[int]]:
        """The next generation, and the species that each was born in."""
        settings = self.settings
        self.births, self.elite, self._splits = {}, [], {}
        genomes: list[Genome] = []
        born_in: list[int] = []
        shares = offspring_counts(
            self.species, self.fitness, settings.patience, self.task.population
        )
        for species, places in zip(self.species, shares, strict=True):
            if not places:
                continue
            self.elite.append(len(genomes))
            genomes.append(self.genomes[species.members[0]])
            breeders = species.members[: max(1, math.ceil(settings.parents * len(species.members)))]
            # Members stand best first, so sorting a pair puts the fitter parent first.
            for pair in np.sort(self.rng.integers(len(breeders), size=(places - 1, 2))).tolist():
                birth = self.mate(breeders, *(breeders[rank] for rank in pair))
                self.births[len(genomes)] = birth
                genomes.append(self.mutate(birth.crossed))
            born_in += [species.number] * places
        return genomes, born_in

    def mate(self, breeders: list[int], fitter: int, other: int) -> Mating:
        """A crossover of these two players, or a clone of the fitter."""
        first = self.genomes[fitter]
        if fitter == other or self.rng.random() >= self.settings.crossover_chance:
            return Mating([fitter], breeders, first, first)
        crossed = genes.crossover(first, self.genomes[other], self.rng)
        return Mating([fitter, other], breeders, first, crossed)

    def mutate(self, child: Genome) -> Genome:
        """The child after each kind of mutation has had its chance."""
        settings, shape, rng = self.settings, self.shape, self.rng
        size = settings.mutation_size * self.task.network.init_scale
        if rng.random() < settings.mutation_chance:
            child = genes.mutate_weights(child, settings.weights_mutated, size, rng)
        if rng.random() < settings.remove_link:
            child = genes.remove_link(child, shape, rng)
        if (
            rng.random() < settings.add_neuron
            and len(genes.hidden_neurons(child, shape)) < settings.max_neurons
        ):
            child = genes.add_neuron(child, self.number_neuron, rng)
        if rng.random() < settings.add_link:
            child = genes.add_link(child, shape, size, rng)
        if shape.recurrent and rng.random() < settings.add_loop:
            child = genes.add_loop(child, size, rng)
        return child

    def number_neuron(self, split: Link) -> int:
        """Children of one generation that split the same link have made the same innovation."""
        if split not in self._splits:
            self._splits[split] = self.nodes
            self.nodes += 1
        return self._splits[split]

    def state(self) -> Data:
        links = chain.from_iterable(self.genomes)
        weights = chain.from_iterable(genome.values() for genome in self.genomes)
        return {
            "sizes": np.array([len(genome) for genome in self.genomes]),
            "links": np.fromiter(chain.from_iterable(links), np.int32),
            "weights": np.fromiter(weights, float),
            "scores": self.fitness,
            "species": [[one.number, one.members, one.best, one.stale] for one in self.species],
            "threshold": self.speciation.threshold,
            "species_count": self.speciation.count,
            "nodes": self.nodes,
        }

    def restore(self, state: Data) -> None:
        links = [(source, target) for source, target in state["links"].reshape(-1, 2).tolist()]
        pairs = list(zip(links, state["weights"].tolist(), strict=True))
        ends = state["sizes"].cumsum().tolist()
        self.genomes = [dict(pairs[a:b]) for a, b in zip([0, *ends], ends, strict=False)]
        self.fitness = state["scores"].reshape(len(self.genomes))
        self.species = [Species(*row) for row in state["species"]]
        self.speciation = Speciation(float(state["threshold"]), int(state["species_count"]))
        self.nodes = int(state["nodes"])
        # Damage must show now, while an earlier checkpoint can still be taken.
        for species in self.species:
            for member in species.members:
                genes.to_graph(self.genomes[member], self.shape)

    def colours(self) -> NDArray[np.uint8]:
        return distinct_colours(self.numbers)

    def veterans(self) -> Bools:
        return np.isin(np.arange(len(self.genomes)), self.elite)

    def families(self) -> list[Family]:
        return largest_families(self.numbers, self.colours())

    def ancestry(self, player: int) -> Ancestry | None:
        birth = self.births.get(player)
        if birth is None:
            return None
        child = self.genomes[player]
        as_crossed = {link: birth.crossed.get(link, math.nan) for link in child}
        inherited = np.array([link in birth.crossed for link in child])
        from_second = inherited & genes.differences(as_crossed, birth.first_parent)
        return Ancestry(birth.parents, from_second, genes.differences(child, birth.crossed))

    def last_breeding(self) -> Breeding | None:
        if self.before is None or not self.births:
            return None
        (parents, fitness, species), births, born = self.before, self.births, self.genomes
        numbers = np.empty(len(parents), int)
        for one in species:
            numbers[one.members] = one.number
        bests = [one.members[0] for one in species]

        def birth(player: int) -> Birth:
            genomes = [parents[parent] for parent in births[player].parents]
            return birth_of(births[player], genomes, born[player], self.shape)

        return Breeding(
            fitness,
            distinct_colours(numbers),
            [best for best in bests if any(parents[best] is born[at] for at in self.elite)],
            "Each colour is a species. The best of each that lives on passes on unchanged.",
            "The parents are drawn from the best of one species.",
            list(births),
            birth,
        )
