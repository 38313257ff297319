"""A champion's network as an ONNX model. It repeats the engine's arithmetic step for step."""

import json
from typing import Any

import numpy as np
from onnx import helper

from swiftroll.engine.actions import Axis, Part, Steps
from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.wrapped import Translation, WrapsTask
from swiftroll.engine.policies.neurons import ACTIVATE, HIGH_THIRD, LOW_THIRD, hardtanh, tanh
from swiftroll.engine.runs.champion import Champion
from swiftroll.errors import UserError
from swiftroll.export.onnx_graph import GraphBuilder, Tensor, side_by_side
from swiftroll.export.parts import Net, facts, parts_of

# Both date from 2020, so that old runtimes load the model too.
OPSET, IR_VERSION = 13, 7


def model(champion: Champion) -> bytes:
    net, game, graph = parts_of(champion), champion.setup.sample, GraphBuilder()
    if not isinstance(net, Net):
        raise UserError("ONNX is for networks, and this champion is a table. Use --format py.")
    task = game.translation() if isinstance(game, WrapsTask) else None
    observed = np.float64 if task and task.has_doubles else np.float32
    inputs = graph.input("observation", observed, [len(game.inputs)])
    if task:
        inputs = task.scaled(inputs.astype(np.float64)).astype(np.float32)
    memory = [graph.input("memory", np.float32, [net.memory_size])] if net.memory_size else []
    sums, written = _forward(net, [inputs, *memory])
    action = _action(net, sums)
    shape: tuple[int, ...] = (len(net.parts),) if net.parts else ()
    if task:
        action, shape = _task_action(task, action)
    graph.output("action", action, shape)
    graph.output("outputs", sums, [net.outputs])
    if memory:
        remembered = side_by_side(written).columns(0, net.memory_size)
        graph.output("next_memory", hardtanh(remembered), [net.memory_size])
    built = helper.make_model(
        graph.finish("champion"),
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
        producer_name="swiftroll",
        doc_string="A champion exported from swiftroll. Each value of its metadata is JSON.",
    )
    helper.set_model_props(built, {key: json.dumps(fact) for key, fact in facts(champion).items()})
    return bytes(built.SerializeToString())


def _forward(net: Net, given: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
    """The output neurons' sums, and all that the matrices write."""
    activate: Any = ACTIVATE[net.activation]
    values: list[Tensor] = _with_bias(given)
    written: list[Tensor] = []
    for matrix, hidden in zip(net.matrices, net.hidden, strict=True):
        sums = _weighted_sums(matrix, side_by_side(values))
        if hidden == len(matrix):
            neurons = [activate(sums)]
        elif hidden:
            neurons = [activate(sums.columns(0, hidden)), sums.columns(hidden, len(matrix))]
        else:
            neurons = [sums]
        written += neurons
        values = values + neurons if net.reads_all else _with_bias(neurons)
    return written[-1], written


def _with_bias(values: list[Tensor]) -> list[Tensor]:
    *before, last = values
    one = last.graph.constant(1, np.float32)
    padding = last.graph.constant([0, 0, 0, 1], np.int64)
    return [*before, last.graph.node("Pad", [last, padding, one], np.float32)]


def _weighted_sums(matrix: Floats, values: Tensor) -> Tensor:
    """A running total adds the terms in swiftroll's order. MatMul would round differently."""
    terms: Tensor = values.apply("Unsqueeze", [2]) * matrix.T
    return terms.apply("CumSum", 1).apply("Gather", matrix.shape[1] - 1, axis=1)


def _action(net: Net, sums: Tensor) -> Tensor:
    if net.parts:
        dtype = (
            np.float64 if any(isinstance(part, Axis | Steps) for part in net.parts) else np.int64
        )
        columns = [_part(part, sums.columns(*span)) for part, span in net.outputs_by_part()]
        return side_by_side([column.astype(dtype) for column in columns])
    if net.readout == "thirds":
        action = (sums >= LOW_THIRD).astype(np.int64) + (sums > HIGH_THIRD).astype(np.int64)
    elif net.readout == "keys":
        action = ((sums > 0).astype(np.int64) * 2 ** np.arange(net.outputs)).apply("ReduceSum", [1])
    else:
        action = sums.argmax()
    return Tensor.apply(action, "Squeeze", [1])


def _task_action(task: Translation, action: Any) -> tuple[Tensor, tuple[int, ...]]:
    """As `Translation.actions`, and the shape of one."""
    if (array := task.action_array) is None:
        return action + task.first_action, ()
    moved = action.astype(np.float64) + task.first_action
    values: Any = np.minimum(np.maximum(moved, array.low), array.high)
    values = values.apply("Round") if array.is_whole else values
    return values.astype(array.dtype).apply("Reshape", [-1, *array.shape]), array.shape


def _part(part: Part, sums: Tensor) -> Any:
    if not isinstance(part, Axis):
        if not isinstance(part, Steps):
            return sums.argmax()
        values = sums.graph.constant(part.values, np.float64)
        return sums.graph.node("Gather", [values, sums.argmax()], np.float64)
    share = (tanh(sums).astype(np.float64) + 1) / 2
    return np.minimum(part.low + share * (part.high - part.low), part.high)
