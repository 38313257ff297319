"""Networks of any wiring without loops: the whole population in a few batched matrix passes.

A player's hidden neurons are dealt into stages of `STAGE` places, each after all that it reads.
One matrix product works out a stage for every player, and the output sums of those that end there.
The product's shape depends on the stage's number alone, and a stage that a player does not need
only multiplies its sums by one. So a player's bits are the same alone and in any company.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.policies.brains import Stage, layered_brains
from swiftroll.engine.policies.neurons import (
    ACTIVATE,
    output_count,
    read_action,
    sigmoid,
    weighted_sums,
    with_bias,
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

    @classmethod
    def of(cls, settings: NetworkSettings, inputs: int, actions: int) -> Self:
        outputs = output_count(settings.readout, actions)
        return cls(inputs, outputs, settings.activation, settings.readout)

    def start(self, stage: int) -> int:
        """Values lie in rows: the inputs, a one, then each stage's neurons and output sums."""
        return self.inputs + 1 + stage * (STAGE + self.outputs)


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
        return Graph, (self.shape, self.biases, self.sources, self.targets, self.weights)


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

    def forward(self, observations: Floats) -> Floats:
        """Every row of values, with the outputs' sums last: (rows, players, courses)."""
        values = with_bias(observations)
        for matrix in self.matrices:
            sums = weighted_sums(matrix, values)
            neurons = ACTIVATE[self.shape.activation](sums[:STAGE])
            values = np.concatenate([values, neurons, sums[STAGE:]])
        return values

    def act(self, observations: Floats, turn: Turn) -> Ints:
        return read_action(self.shape.readout, self.forward(observations)[-self.shape.outputs :])

    def brains(self, *, side_by_side: bool) -> object:
        shape = self.shape
        starts = map(shape.start, range(len(self.matrices)))
        stages = [Stage(0, start, start, STAGE + shape.outputs, STAGE) for start in starts]
        form = stages, shape.outputs, shape.activation, shape.readout
        return layered_brains(self.matrices, *form, side_by_side=side_by_side)

    def select(self, rows: Ints) -> Self:
        chosen = copy.copy(self)
        chosen.graphs = [self.graphs[row] for row in rows.tolist()]
        if "matrices" in vars(self):
            needed = self.matrices[: max(map(_stage_count, chosen.graphs))]
            chosen.matrices = [matrix[rows] for matrix in needed]
        return chosen

    def explain(self, row: int, observation: Floats, along: int | None) -> Diagram:
        graph, shape = self.graphs[row], self.shape
        rows = self.select(np.array([row])).forward(observation[:, None, None])[:, 0, 0]
        rows[-shape.outputs :] = sigmoid(rows[-shape.outputs :])
        columns = [0] * shape.inputs
        for feeders in graph.feeders():
            columns.append(1 + max((columns[node] for node in feeders), default=0))
        columns += [max(columns) + 1] * shape.outputs
        values = rows[graph.layout]
        return Diagram(np.array(columns), values, graph.sources, graph.targets, graph.weights)

    def to_data(self) -> Data:
        graph = self.graphs[0]
        return {
            "hidden": graph.hidden,
            "activation": self.shape.activation,
            "readout": self.shape.readout,
            "biases": graph.biases,
            "sources": graph.sources,
            "targets": graph.targets,
            "weights": graph.weights,
        }

    @classmethod
    def from_data(cls, data: Data, inputs: int, actions: int) -> Self:
        settings = NetworkSettings.read({key: data[key] for key in ("activation", "readout")})
        shape, hidden = GraphShape.of(settings, inputs, actions), data["hidden"]
        if type(hidden) is not int or not 0 <= hidden <= MAX_HIDDEN:
            raise ValueError(f"hidden must be a whole number from 0 to {MAX_HIDDEN}")
        biases = read_array("biases", data["biases"], (hidden + shape.outputs,))
        sources, targets, weights = (
            read_array(name, data[name], (len(data["weights"]),))
            for name in ("sources", "targets", "weights")
        )
        nodes = np.arange(inputs + len(biases))
        known = np.isin(sources, nodes[: inputs + hidden]) & np.isin(targets, nodes[inputs:])
        if not (known & (sources < targets)).all():
            raise ValueError("a link must lead from an input or hidden neuron to a later neuron")
        if len(set(zip(sources.tolist(), targets.tolist(), strict=True))) < len(weights):
            raise ValueError("a link is given twice")
        return cls([Graph(shape, biases, sources.astype(int), targets.astype(int), weights)])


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
    return matrices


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
