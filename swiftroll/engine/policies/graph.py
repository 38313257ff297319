"""Networks of any wiring: the whole population in a few batched matrix passes.

A player's hidden neurons are dealt into stages of `STAGE` places, each after all that it reads.
One matrix product works out a stage for every player, and the output sums of those that end there.
The product's shape depends on the stage's number alone, and a stage that a player does not need
only multiplies its sums by one. So a player's bits are the same alone and in any company.

A loop is a link that reads a neuron's value from the decision before. For that, a recurrent graph's
memory holds every row that its stages wrote.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from swiftroll.engine.actions import Actions, Declared, Part, parts_of
from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.policies.brains import Stage, layered_brains
from swiftroll.engine.policies.neurons import (
    ACTIVATE,
    hardtanh,
    output_count,
    output_levels,
    read_action,
    weighted_sums,
    with_bias,
    with_memory,
)
from swiftroll.engine.policy import Diagram, Policy, Turn, read_array

STAGE = 4
MAX_HIDDEN = 100


@dataclass(frozen=True)
class GraphShape:
    """What all graphs of a population share."""

    inputs: int
    outputs: int
    activation: str
    readout: str
    parts: tuple[Part, ...] = ()
    recurrent: bool = False

    @classmethod
    def of(cls, settings: NetworkSettings, inputs: int, actions: Declared) -> Self:
        outputs = output_count(settings.readout, actions)
        form = settings.activation, settings.readout, parts_of(actions), settings.recurrent
        return cls(inputs, outputs, *form)

    def start(self, stage: int) -> int:
        """Values lie in rows: the inputs, a one, then each stage's neurons and output sums."""
        return self.inputs + 1 + stage * (STAGE + self.outputs)


class Links(NamedTuple):
    sources: Ints
    targets: Ints
    weights: Floats

    @staticmethod
    def of(triples: Sequence[tuple[int, int, float]]) -> Links:
        if not triples:
            return NO_LINKS
        sources, targets, weights = zip(*triples, strict=True)
        return Links(np.array(sources), np.array(targets), np.array(weights, np.float32))


NO_LINKS = Links(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32))


@dataclass(frozen=True, eq=False)
class Graph:
    """One network. Nodes are numbered: the inputs, the hidden neurons, then the outputs.

    A link leads from a lower number to a higher one, and never out of an output.
    """

    shape: GraphShape
    biases: Floats
    """One for each hidden neuron and output."""
    sources: Ints
    targets: Ints
    weights: Floats
    loops: Links = NO_LINKS
    """They may lead from any neuron to any neuron."""

    @property
    def links(self) -> Links:
        return Links(self.sources, self.targets, self.weights)

    @property
    def hidden(self) -> int:
        return len(self.biases) - self.shape.outputs

    def feeders(self) -> list[list[int]]:
        """The nodes that each hidden neuron reads."""
        feeders: list[list[int]] = [[] for _ in self.biases]
        inputs = self.shape.inputs
        for source, target in zip(self.sources.tolist(), self.targets.tolist(), strict=True):
            feeders[target - inputs].append(source)
        return feeders[: self.hidden]

    @cached_property
    def layout(self) -> list[int]:
        """The row of values that holds each node. A neuron takes the first stage that it can."""
        shape = self.shape
        stages, rows = [-1] * shape.inputs, list(range(shape.inputs))
        taken = [0] * self.hidden
        for feeders in self.feeders():
            stage = 1 + max([-1, *(stages[node] for node in feeders)])
            while taken[stage] == STAGE:
                stage += 1
            stages.append(stage)
            rows.append(shape.start(stage) + taken[stage])
            taken[stage] += 1
        sums = shape.start(max(stages) + 1) + STAGE
        return [*rows, *range(sums, sums + shape.outputs)]

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.shape, self.biases, *self.links, self.loops)


class Graphs(Policy):
    """One graph per player."""

    kind = "graph"

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self.graphs = graphs
        self.shape = graphs[0].shape

    def __len__(self) -> int:
        return len(self.graphs)

    @cached_property
    def matrices(self) -> list[Floats]:
        return stage_matrices(self.graphs)

    @property
    def memory_size(self) -> int:
        return len(self.matrices) * (STAGE + self.shape.outputs) if self.shape.recurrent else 0

    def forward(self, observations: Floats, memory: Floats | None = None) -> Floats:
        """Every row of values, with the outputs' sums last: (rows, players, courses)."""
        values = with_bias(with_memory(observations, memory, self.memory_size))
        for matrix in self.matrices:
            sums = weighted_sums(matrix, values)
            neurons = ACTIVATE[self.shape.activation](sums[:STAGE])
            values = np.concatenate([values, neurons, sums[STAGE:]])
        return values

    def act(self, observations: Floats, turn: Turn) -> Actions:
        return self._read(self.forward(observations))

    def decide(self, observations: Floats, memory: Floats, turn: Turn) -> tuple[Actions, Floats]:
        if not self.shape.recurrent:
            return super().decide(observations, memory, turn)
        values = self.forward(observations, memory)
        return self._read(values), hardtanh(values[-self.memory_size :])

    def _read(self, values: Floats) -> Actions:
        return read_action(self.shape.readout, values[-self.shape.outputs :], self.shape.parts)

    def brains(self, *, side_by_side: bool) -> object:
        shape, starts = self.shape, (matrix.shape[2] for matrix in self.matrices)
        stages = [Stage(0, start, start, STAGE + shape.outputs, STAGE) for start in starts]
        form = stages, shape.outputs, self.memory_size, shape
        return layered_brains(self.matrices, *form, side_by_side=side_by_side)

    def select(self, rows: Ints) -> Self:
        chosen = copy.copy(self)
        chosen.graphs = [self.graphs[row] for row in rows.tolist()]
        if self.shape.recurrent:
            # With fewer stages there is less memory, which changes the width of every matrix.
            vars(chosen).pop("matrices", None)
        elif "matrices" in vars(self):
            needed = self.matrices[: max(map(_stage_count, chosen.graphs))]
            chosen.matrices = [matrix[rows] for matrix in needed]
        return chosen

    def joined(self, others: Sequence[Self]) -> Self | None:
        if any(one.shape != self.shape for one in others):
            return None
        return type(self)([graph for one in (self, *others) for graph in one.graphs])

    def explain(
        self, row: int, observation: Floats, along: int | None, memory: Floats | None = None
    ) -> Diagram:
        graph, shape, alone = self.graphs[row], self.shape, self.select(np.array([row]))
        remembered = None if memory is None else memory[: alone.memory_size, None, None]
        rows = alone.forward(observation[:, None, None], remembered)[:, 0, 0]
        rows = np.delete(rows, shape.inputs + np.arange(alone.memory_size))
        rows[-shape.outputs :] = output_levels(rows[-shape.outputs :], shape.parts)
        columns = [0] * shape.inputs
        for feeders in graph.feeders():
            columns.append(1 + max((columns[node] for node in feeders), default=0))
        columns += [max(columns) + 1] * shape.outputs
        links = Links._make(map(np.concatenate, zip(graph.links, graph.loops, strict=True)))
        delayed = np.arange(len(links.weights)) >= len(graph.weights)
        return Diagram(np.array(columns), rows[graph.layout], *links, delayed, shape.parts)

    def to_data(self) -> Data:
        graph = self.graphs[0]
        return {
            "hidden": graph.hidden,
            "activation": self.shape.activation,
            "readout": self.shape.readout,
            "recurrent": self.shape.recurrent,
            "biases": graph.biases,
            **graph.links._asdict(),
            "loops": graph.loops._asdict(),
        }

    @classmethod
    def from_data(cls, data: Data, inputs: int, actions: Declared) -> Self:
        keys = "activation", "readout", "recurrent"
        settings = NetworkSettings.read({key: data[key] for key in keys})
        shape, hidden = GraphShape.of(settings, inputs, actions), data["hidden"]
        if type(hidden) is not int or not 0 <= hidden <= MAX_HIDDEN:
            raise ValueError(f"hidden must be a whole number from 0 to {MAX_HIDDEN}")
        biases = read_array("biases", data["biases"], (hidden + shape.outputs,))
        nodes = np.arange(inputs + len(biases))
        links = _read_links(data, nodes[: inputs + hidden], nodes[inputs:])
        if not (links.sources < links.targets).all():
            raise ValueError("a link must lead from an input or hidden neuron to a later neuron")
        loops = _read_links(data["loops"], nodes[inputs:], nodes[inputs:])
        if len(loops.weights) and not shape.recurrent:
            raise ValueError("it has loops, and is not recurrent")
        return cls([Graph(shape, biases, *links, loops)])


def _read_links(data: Data, may_start: Ints, may_end: Ints) -> Links:
    count = len(data["weights"])
    sources, targets, weights = (read_array(name, data[name], (count,)) for name in Links._fields)
    if not (np.isin(sources, may_start) & np.isin(targets, may_end)).all():
        raise ValueError("a link must start and end at nodes that can have one")
    if len(set(zip(sources.tolist(), targets.tolist(), strict=True))) < count:
        raise ValueError("a link is given twice")
    return Links(sources.astype(int), targets.astype(int), weights)


def _stage_count(graph: Graph) -> int:
    shape = graph.shape
    return (graph.layout[-1] - shape.inputs) // (STAGE + shape.outputs)


def stage_matrices(graphs: Sequence[Graph]) -> list[Floats]:
    """For each stage, (players, its rows, all the rows before it)."""
    shape = graphs[0].shape
    counts = np.array([_stage_count(graph) for graph in graphs])
    players, rows, columns, weights = _cells(graphs)
    outputs = np.arange(shape.outputs)
    matrices: list[Floats] = []
    for stage in range(counts.max()):
        start = shape.start(stage)
        matrix = np.zeros((len(graphs), STAGE + shape.outputs, start), np.float32)
        here = (start <= rows) & (rows < shape.start(stage + 1))
        matrix[players[here], rows[here] - start, columns[here]] = weights[here]
        # Whoever is finished hands its sums on.
        finished = np.flatnonzero(counts <= stage)[:, None]
        matrix[finished, STAGE + outputs, start - shape.outputs + outputs] = 1
        matrices.append(matrix)
    return _with_loops(matrices, graphs) if shape.recurrent else matrices


def _with_loops(matrices: list[Floats], graphs: Sequence[Graph]) -> list[Floats]:
    """The same, with a column for each number of the memory between the inputs and the one."""
    shape, size = graphs[0].shape, sum(matrix.shape[1] for matrix in matrices)
    loops = np.zeros((len(graphs), size, size), np.float32)
    for player, graph in enumerate(graphs):
        places = np.array(graph.layout) - shape.start(0)
        loops[player, places[graph.loops.targets], places[graph.loops.sources]] = (
            graph.loops.weights
        )
    return [
        np.concatenate([matrix[..., : shape.inputs], own, matrix[..., shape.inputs :]], axis=2)
        for matrix, own in zip(matrices, np.split(loops, len(matrices), axis=1), strict=True)
    ]


def _cells(graphs: Sequence[Graph]) -> tuple[Ints, Ints, Ints, Floats]:
    """Every link and bias of the population: its player, its row, the row it reads, its weight."""
    inputs, players = graphs[0].shape.inputs, np.arange(len(graphs))
    # All layouts end to end, so that one look-up serves everyone.
    rows = np.array([row for graph in graphs for row in graph.layout])
    sizes = np.array([len(graph.layout) for graph in graphs])
    owners = np.repeat(players, [len(graph.weights) for graph in graphs])
    first_node = (sizes.cumsum() - sizes)[owners]
    targets = rows[first_node + np.concatenate([graph.targets for graph in graphs])]
    sources = rows[first_node + np.concatenate([graph.sources for graph in graphs])]
    # A bias is a link from the one, which lies between the inputs and the neurons.
    neurons = rows[rows > inputs]
    return (
        np.concatenate([owners, np.repeat(players, sizes - inputs)]),
        np.concatenate([targets, neurons]),
        np.concatenate([sources, np.full(len(neurons), inputs)]),
        np.concatenate([graph.weights for graph in graphs] + [graph.biases for graph in graphs]),
    )
