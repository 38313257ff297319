"""A policy as the plain numbers that an exported program needs, whatever its language."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from swiftroll.engine.actions import Part
from swiftroll.engine.arrays import Floats
from swiftroll.engine.network import Networks
from swiftroll.engine.policies.graph import STAGE, Graphs
from swiftroll.engine.policies.neurons import outputs_for
from swiftroll.engine.policies.table import Tables
from swiftroll.engine.runs.champion import Champion
from swiftroll.errors import UserError


@dataclass(frozen=True)
class Net:
    """Matrices with a row per neuron. The first reads the inputs, the memory and then a one."""

    matrices: list[Floats]
    hidden: list[int]
    """How many of each matrix's rows go through the activation. The last's others are outputs."""
    reads_all: bool
    """Whether a matrix reads all that came before it, and not just one layer and a one."""
    memory_size: int
    """The next memory is `hardtanh` of this many values, the first that the matrices write."""
    activation: str
    readout: str
    parts: tuple[Part, ...]

    @property
    def outputs(self) -> int:
        return len(self.matrices[-1]) - self.hidden[-1]

    def outputs_by_part(self) -> Iterator[tuple[Part, tuple[int, int]]]:
        """Each part of the action, and where its outputs start and stop."""
        stop = 0
        for part in self.parts:
            start, stop = stop, stop + outputs_for(part)
            yield part, (start, stop)


@dataclass(frozen=True)
class Table:
    axes: Floats
    """For each input: its first mark, its marks per unit, its last mark's number and its stride."""
    values: Floats
    """(states, actions)"""
    menu: list[list[float]]
    """Where an action has parts, those of each of the table's actions."""


def parts_of(champion: Champion) -> Net | Table:
    policy = champion.policy
    # A subclass that acts in its own way has a kind of its own, and is more than its numbers.
    if isinstance(policy, Networks) and policy.kind == Networks.kind:
        layered = policy.architecture
        layers = [layer[0] for layer in layered.layers(policy.weights)]
        form = policy.memory_size, layered.activation, layered.readout, layered.parts
        return Net(layers, [*layered.sizes[1:-1], 0], False, *form)
    if isinstance(policy, Graphs) and policy.kind == Graphs.kind:
        shape, stages = policy.shape, [matrix[0] for matrix in policy.matrices]
        form = policy.memory_size, shape.activation, shape.readout, shape.parts
        return Net(stages, [STAGE] * len(stages), True, *form)
    if isinstance(policy, Tables) and policy.kind == Tables.kind:
        menu = policy.menu.actions.T.tolist() if policy.menu.space.has_parts else []
        return Table(policy.grid.axes, policy.to_data()["values"].T, menu)
    raise UserError(
        f"A policy of the kind {policy.kind!r} cannot be exported. A network, graph or table can."
    )


def about(champion: Champion) -> dict[str, object]:
    """It may hold any text from the champion's file, so it is only ever written as a literal."""
    return {
        "game": champion.setup.name,
        "trainer": champion.trainer,
        "generation": champion.generation,
        "score": champion.score,
    }


def facts(champion: Champion) -> dict[str, object]:
    """`about`, and what a program must know to use the champion."""
    setup = champion.setup
    return about(champion) | {
        "rules": setup.rules.model_dump(mode="json"),
        "inputs": [sense.name for sense in setup.sample.inputs],
        "actions": setup.action_space.names,
    }


def numbers(values: Iterable[float]) -> str:
    """A list in Python and JavaScript alike. Nine digits give every float32 back exactly."""
    return "[" + ", ".join(f"{value:.9g}" for value in values) + "]"


def rows(matrix: Floats, indent: str = "") -> str:
    """A list of lists, a row to a line."""
    lines = "".join(f"{indent}    {numbers(row)},\n" for row in matrix.tolist())
    return f"[\n{lines}{indent}]"
