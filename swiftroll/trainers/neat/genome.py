"""A NEAT genome is its links and their weights. Nothing here changes one that it is given.

Nodes are numbered for the whole run: the inputs, the outputs, then hidden neurons as they arise.
So a link's two ends are its innovation number, by which genomes of different shapes line up.
"""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from swiftroll.engine.arrays import Bools
from swiftroll.engine.policies.graph import Graph, GraphShape, Links

Link = tuple[int, int]
Genome = dict[Link, float]

BIAS = -1
"""A node that is always one. Every neuron has a link from it."""
WEIGHT_LIMIT = 1000.0
LINK_TRIES = 10


def past(node: int) -> int:
    """The node that holds a neuron's value from the decision before. Twice gives the neuron back.

    A link out of it is a loop. To everything else here, it is just one more input.
    """
    return BIAS - 1 - node


def first_links(shape: GraphShape) -> list[Link]:
    """Every input to every output."""
    outputs = range(shape.inputs, shape.inputs + shape.outputs)
    return [(source, target) for target in outputs for source in (BIAS, *range(shape.inputs))]


def hidden_neurons(genome: Genome, shape: GraphShape) -> list[int]:
    """Their node numbers, found by the one link that each has from the bias."""
    first = shape.inputs + shape.outputs
    return [target for source, target in genome if source == BIAS and target >= first]


def distance(one: Genome, other: Genome, weight_distance: float) -> float:
    """The compatibility distance: disjoint links, plus the matching ones' mean weight gap."""
    gaps = [abs(weight - other[link]) for link, weight in one.items() if link in other]
    disjoint = len(one) + len(other) - 2 * len(gaps)
    return disjoint + weight_distance * sum(gaps) / len(gaps)


def crossover(fitter: Genome, other: Genome, rng: np.random.Generator) -> Genome:
    """The fitter parent's wiring. A link that both have takes its weight from either."""
    coins = (rng.random(len(fitter)) < 0.5).tolist()
    return {
        link: other.get(link, weight) if coin else weight
        for (link, weight), coin in zip(fitter.items(), coins, strict=True)
    }


def mutate_weights(genome: Genome, share: float, size: float, rng: np.random.Generator) -> Genome:
    """Add Gaussian noise with the standard deviation `size` to about this share of the weights."""
    weights = np.fromiter(genome.values(), float, len(genome))
    weights += (rng.random(len(genome)) < share) * rng.normal(0, size, len(genome))
    return dict(zip(genome, weights.clip(-WEIGHT_LIMIT, WEIGHT_LIMIT).tolist(), strict=True))


def add_neuron(genome: Genome, number: Callable[[Link], int], rng: np.random.Generator) -> Genome:
    """Put a neuron into a link, with weights that change the network's behaviour little."""
    links = [link for link in genome if link[0] != BIAS]
    source, target = split = links[rng.integers(len(links))]
    new = number(split)
    grown = genome | {(BIAS, new): 0.0, (source, new): 1.0, (new, target): genome[split]}
    del grown[split]
    return grown


def add_link(genome: Genome, shape: GraphShape, size: float, rng: np.random.Generator) -> Genome:
    """Join two nodes, if a few tries find a pair that is not yet joined and closes no loop."""
    hidden = hidden_neurons(genome, shape)
    sources = [*range(shape.inputs), *hidden]
    targets = [*range(shape.inputs, shape.inputs + shape.outputs), *hidden]
    for first, second in rng.random((LINK_TRIES, 2)).tolist():
        source, target = sources[int(first * len(sources))], targets[int(second * len(targets))]
        if (source, target) not in genome and not _closes_loop(genome, shape, source, target):
            return genome | {(source, target): rng.normal(0, size)}
    return genome


def add_loop(genome: Genome, size: float, rng: np.random.Generator) -> Genome:
    """Let a neuron read what a neuron held a decision ago. Half the time, that is itself."""
    neurons = [target for source, target in genome if source == BIAS]
    source, target = rng.choice(neurons, 2).tolist()
    loop = past(target if rng.random() < 0.5 else source), target
    return genome if loop in genome else genome | {loop: rng.normal(0, size)}


def remove_link(genome: Genome, shape: GraphShape, rng: np.random.Generator) -> Genome:
    """Cut a link, but never a neuron's last way in or out."""
    links = [link for link in genome if link[0] != BIAS]
    ways_out, ways_in = (Counter(ends) for ends in zip(*links, strict=True))
    source, target = cut = links[rng.integers(len(links))]
    if ways_in[target] == 1 or (ways_out[source] == 1 and source >= shape.inputs):
        return genome
    return {link: weight for link, weight in genome.items() if link != cut}


def differences(genome: Genome, before: Genome) -> Bools:
    """Which of a genome's links are new or changed."""
    return np.array([before.get(link) != weight for link, weight in genome.items()])


def depths(genome: Genome, shape: GraphShape) -> dict[int, int]:
    """Each node's longest way from an input. The outputs stand together, beyond all the rest."""
    outputs = range(shape.inputs, shape.inputs + shape.outputs)
    depth = dict.fromkeys(range(shape.inputs), 0)
    for node in _upstream(genome, shape, outputs):
        if node not in outputs:
            depth[node] = 1 + max(depth.get(source, 0) for source, end in genome if end == node)
    return depth | dict.fromkeys(outputs, max(depth.values()) + 1)


def to_graph(genome: Genome, shape: GraphShape) -> Graph:
    """The network that a genome describes: its phenotype."""
    outputs = range(shape.inputs, shape.inputs + shape.outputs)
    hidden = [node for node in _upstream(genome, shape, outputs) if node not in outputs]
    places = {node: place for place, node in enumerate([*range(shape.inputs), *hidden, *outputs])}
    links, loops = [], []
    for (source, target), weight in genome.items():
        if source > BIAS:
            links.append((places[source], places[target], weight))
        elif source < BIAS:
            loops.append((places[past(source)], places[target], weight))
    biases = np.array([genome[BIAS, node] for node in (*hidden, *outputs)], np.float32)
    return Graph(shape, biases, *Links.of(links), Links.of(loops))


def from_graph(graph: Graph) -> Genome:
    """Undo `to_graph`."""
    inputs, outputs = graph.shape.inputs, graph.shape.outputs
    hidden = range(inputs + outputs, inputs + outputs + graph.hidden)
    nodes = [*range(inputs), *hidden, *range(inputs, inputs + outputs)]
    genome = {
        (BIAS, node): float(bias) for node, bias in zip(nodes[inputs:], graph.biases, strict=True)
    }
    for source, target, weight in zip(*graph.links, strict=True):
        genome[nodes[source], nodes[target]] = float(weight)
    for source, target, weight in zip(*graph.loops, strict=True):
        genome[past(nodes[source]), nodes[target]] = float(weight)
    if not len(graph.weights) or hidden - _upstream(genome, graph.shape, nodes[-outputs:]).keys():
        raise ValueError("needs a link, and every hidden neuron to lead to an output")
    return genome


def _closes_loop(genome: Genome, shape: GraphShape, source: int, target: int) -> bool:
    return source >= shape.inputs and target in _upstream(genome, shape, [source])


def _upstream(genome: Genome, shape: GraphShape, ends: Iterable[int]) -> dict[int, None]:
    """These nodes and the neurons that they depend on, each after those that it reads."""
    feeders: dict[int, list[int]] = {}
    for source, target in genome:
        if source >= shape.inputs:
            feeders.setdefault(target, []).append(source)
    ordered: dict[int, None] = {}
    for end in ends:
        _visit(end, feeders, ordered)
    return ordered


def _visit(node: int, feeders: dict[int, list[int]], ordered: dict[int, None]) -> None:
    """A depth-first search, which adds the node to `ordered` after all that feed it."""
    for feeder in feeders.get(node, ()):
        if feeder not in ordered:
            _visit(feeder, feeders, ordered)
    ordered[node] = None
