"""A policy as the plain numbers that an exported program needs, whatever its language."""

from collections.abc import Iterable
from dataclasses import dataclass

from swiftroll.engine.arrays import Floats
from swiftroll.engine.network import Networks
from swiftroll.engine.policies.graph import STAGE, Graphs, stage_matrices
from swiftroll.engine.policies.grid import Grid
from swiftroll.engine.policies.table import Tables
from swiftroll.engine.runs.champion import Champion
from swiftroll.errors import UserError


@dataclass(frozen=True)
class Net:
    """Matrices with a row per neuron. The first reads the inputs and then a one, for the bias."""

    matrices: list[Floats]
    activation: str
    readout: str
    stage: int | None
    """None where each layer reads the one before it. Otherwise each matrix reads all that came
    before, and holds this many hidden neurons and then the outputs."""


@dataclass(frozen=True)
class Table:
    grid: Grid
    values: Floats
    """(states, actions)"""


def parts_of(champion: Champion) -> Net | Table:
    policy = champion.policy
    # A subclass that acts in its own way has a kind of its own, and is more than its numbers.
    if isinstance(policy, Networks) and policy.kind == Networks.kind:
        shape = policy.architecture
        layers = [layer[0] for layer in shape.layers(policy.weights)]
        return Net(layers, shape.activation, shape.readout, None)
    if isinstance(policy, Graphs) and policy.kind == Graphs.kind:
        stages = [matrix[0] for matrix in stage_matrices(policy.graphs)]
        return Net(stages, policy.shape.activation, policy.shape.readout, STAGE)
    if isinstance(policy, Tables) and policy.kind == Tables.kind:
        return Table(policy.grid, policy.to_data()["values"].T)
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


def numbers(values: Iterable[float]) -> str:
    """A list in Python and JavaScript alike. Nine digits give every float32 back exactly."""
    return "[" + ", ".join(f"{value:.9g}" for value in values) + "]"


def rows(matrix: Floats, indent: str = "") -> str:
    """A list of lists, a row to a line."""
    lines = "".join(f"{indent}    {numbers(row)},\n" for row in matrix.tolist())
    return f"[\n{lines}{indent}]"
