"""Layered networks: the whole population in one batched matrix pass per layer."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np

from swiftroll.engine.actions import Actions, Declared, Part, Steps, in_steps, parts_of
from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.policies.brains import Stage, layered_brains
from swiftroll.engine.policies.neurons import (
    ACTIVATE,
    Activation,
    Readout,
    hardtanh,
    output_count,
    output_levels,
    read_action,
    weighted_sums,
    with_bias,
    with_memory,
)
from swiftroll.engine.policy import Diagram, Policy, Turn, read_array
from swiftroll.engine.settings import Settings, setting
from swiftroll.errors import SettingError

MAX_LAYERS = 16
MAX_STEPS = 100


class NetworkSettings(Settings):
    hidden: tuple[int, ...] = setting(
        (8,), "Neurons in each hidden layer. [] is no hidden layer.", 1, 1024, restart=True
    )
    activation: Activation = setting(
        "tanh",
        "The curve that each hidden neuron puts its sum through. hardtanh cuts it off at -1 and 1, "
        "which is far quicker than tanh.",
        restart=True,
    )
    readout: Readout = setting(
        "argmax",
        "How outputs become an action. argmax: one output per action, and the largest wins. "
        "thirds: one sigmoid output, cut at 0.33 and 0.66. keys: one output per key, held "
        "while its sigmoid is above 0.5.",
        restart=True,
    )
    recurrent: bool = setting(
        False,
        "Give the network a memory: its first layer also reads its own values from the decision "
        "before. NEAT grows such loops one by one.",
        restart=True,
    )
    init: Literal["normal", "uniform"] = setting(
        "normal", "The distribution that the first generation's weights come from.", restart=True
    )
    init_scale: float = setting(
        0.6, "Its standard deviation (normal) or half-width (uniform).", 0.001, 100, restart=True
    )

    def model_post_init(self, context: Any) -> None:
        if len(self.hidden) > MAX_LAYERS:
            message = f"network.hidden has {len(self.hidden)} layers. The limit is {MAX_LAYERS}."
            raise SettingError("network.hidden", message)

    def draw(self, rng: np.random.Generator, *shape: int) -> Floats:
        """Random starting weights."""
        if self.init == "uniform":
            return (rng.random(shape, np.float32) * 2 - 1) * self.init_scale
        return rng.standard_normal(shape, np.float32) * self.init_scale


@dataclass(frozen=True)
class Architecture:
    """The shape that all networks of a population share."""

    sizes: tuple[int, ...]
    activation: str
    readout: str
    parts: tuple[Part, ...] = ()
    recurrent: bool = False

    @classmethod
    def of(cls, settings: NetworkSettings, inputs: int, actions: Declared) -> Self:
        sizes = (inputs, *settings.hidden, output_count(settings.readout, actions))
        form = settings.activation, settings.readout, parts_of(actions), settings.recurrent
        return cls(sizes, *form)

    @property
    def memory_size(self) -> int:
        return self.sizes[1] if self.recurrent else 0

    @property
    def steps(self) -> int:
        """The values that each axis is cut into. 0 if it has one smooth output."""
        return next((len(part.options) for part in self.parts if isinstance(part, Steps)), 0)

    @cached_property
    def shapes(self) -> tuple[tuple[int, int], ...]:
        """Each layer's matrix: a row per neuron, holding its weights and then its bias."""
        widths = (self.sizes[0] + self.memory_size, *self.sizes[1:])
        return tuple((after, before + 1) for before, after in pairwise(widths))

    @property
    def weight_count(self) -> int:
        return sum(rows * columns for rows, columns in self.shapes)

    def layers(self, weights: Floats) -> list[Floats]:
        """Views of (players, weights), as one (players, neurons, inputs + 1) array per layer."""
        layers, start = [], 0
        for rows, columns in self.shapes:
            layers.append(weights[:, start : start + rows * columns].reshape(-1, rows, columns))
            start += rows * columns
        return layers


class Networks(Policy):
    """One network per row of a (players, weights) float32 matrix."""

    kind = "network"

    def __init__(self, architecture: Architecture, weights: Floats) -> None:
        self.architecture = architecture
        self.weights = np.ascontiguousarray(weights, np.float32)

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def memory_size(self) -> int:
        return self.architecture.memory_size

    def forward(self, observations: Floats, memory: Floats | None = None) -> list[Floats]:
        """Each layer's values, from inputs to the outputs' sums: (neurons, players, courses)."""
        activate = ACTIVATE[self.architecture.activation]
        values = [with_memory(observations, memory, self.memory_size)]
        *hidden, last = self.architecture.layers(self.weights)
        for layer in hidden:
            values.append(activate(weighted_sums(layer, with_bias(values[-1]))))
        return [*values, weighted_sums(last, with_bias(values[-1]))]

    def act(self, observations: Floats, turn: Turn) -> Actions:
        shape = self.architecture
        return read_action(shape.readout, self.forward(observations)[-1], shape.parts)

    def decide(self, observations: Floats, memory: Floats, turn: Turn) -> tuple[Actions, Floats]:
        shape = self.architecture
        if not shape.recurrent:
            return super().decide(observations, memory, turn)
        values = self.forward(observations, memory)
        # The memory is cut off at -1 and 1, or a loop could swell it without end.
        return read_action(shape.readout, values[-1], shape.parts), hardtanh(values[1])

    def brains(self, *, side_by_side: bool) -> object:
        shape, stages, first = self.architecture, [], 0
        for neurons, reads in shape.shapes:
            stages.append(Stage(first, reads, first + reads, neurons, neurons))
            first += reads
        stages[-1] = stages[-1]._replace(activates=0)
        form = stages, shape.sizes[-1], self.memory_size, shape
        return layered_brains(shape.layers(self.weights), *form, side_by_side=side_by_side)

    def select(self, rows: Ints) -> Self:
        chosen = copy.copy(self)
        chosen.weights = self.weights[rows]
        return chosen

    def joined(self, others: Sequence[Self]) -> Self | None:
        if any(one.architecture != self.architecture for one in others):
            return None
        return type(self)(self.architecture, np.vstack([one.weights for one in (self, *others)]))

    def explain(
        self, row: int, observation: Floats, along: int | None, memory: Floats | None = None
    ) -> Diagram:
        shape, alone = self.architecture, self.select(np.array([row]))
        remembered = None if memory is None else memory[:, None, None]
        _, *hidden, sums = alone.forward(observation[:, None, None], remembered)
        layers = [layer[:, 0, 0] for layer in (*hidden, output_levels(sums, shape.parts))]
        starts = np.cumsum((0, *shape.sizes))
        sources, targets, weights = [], [], []
        for index, layer in enumerate(shape.layers(alone.weights)):
            # The memory follows the inputs, just as the neurons that it comes from do.
            target, source = np.indices(layer[0, :, :-1].shape).reshape(2, -1)
            sources.append(source + starts[index])
            targets.append(target + starts[index + 1])
            weights.append(layer[0, :, :-1].ravel())
        columns = np.repeat(np.arange(len(shape.sizes)), shape.sizes)
        source, target, weight = map(np.concatenate, (sources, targets, weights))
        delayed = columns[source] == columns[target]
        values = np.concatenate([observation, *layers])
        return Diagram(columns, values, source, target, weight, delayed, shape.parts)

    def to_data(self) -> Data:
        return {
            "hidden": list(self.architecture.sizes[1:-1]),
            "activation": self.architecture.activation,
            "readout": self.architecture.readout,
            "recurrent": self.architecture.recurrent,
            "steps": self.architecture.steps,
            "weights": self.weights[0],
        }

    @classmethod
    def from_data(cls, data: Data, inputs: int, actions: Declared) -> Self:
        shape = NetworkSettings.read(
            {key: data[key] for key in ("hidden", "activation", "readout", "recurrent")}
        )
        steps = data["steps"]
        if type(steps) is not int or steps not in (0, *range(2, MAX_STEPS + 1)):
            raise ValueError(f"steps must be 0, or a whole number from 2 to {MAX_STEPS}")
        architecture = Architecture.of(shape, inputs, in_steps(actions, steps))
        weights = read_array("weights", data["weights"], (architecture.weight_count,))
        return cls(architecture, weights[None])
