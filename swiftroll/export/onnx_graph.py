"""Builds an ONNX graph from numpy's own notation, so that the engine's functions can write it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

_ARITHMETIC = {
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mul",
    "divide": "Div",
    "minimum": "Min",
    "maximum": "Max",
}
_COMPARISONS = {"greater": "Greater", "greater_equal": "GreaterOrEqual"}


class GraphBuilder:
    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []

    def input(self, name: str, dtype: DTypeLike, shape: Sequence[int]) -> Tensor:
        """`shape` is what follows the batch axis."""
        self._inputs.append(_described(name, dtype, shape))
        return Tensor(self, name, np.dtype(dtype))

    def output(self, name: str, tensor: Tensor, shape: Sequence[int]) -> None:
        self._nodes.append(helper.make_node("Identity", [tensor.name], [name]))
        self._outputs.append(_described(name, tensor.dtype, shape))

    def constant(self, value: Any, dtype: DTypeLike) -> Tensor:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return Tensor(self, name, np.dtype(dtype))

    def node(
        self, operator: str, inputs: Sequence[Tensor], dtype: DTypeLike, **attributes: Any
    ) -> Tensor:
        name, names = f"{operator.lower()}_{len(self._nodes)}", [one.name for one in inputs]
        self._nodes.append(helper.make_node(operator, names, [name], **attributes))
        return Tensor(self, name, np.dtype(dtype))

    def finish(self, name: str) -> GraphProto:
        return helper.make_graph(self._nodes, name, self._inputs, self._outputs, self._constants)


@dataclass(frozen=True, eq=False)
class Tensor(NDArrayOperatorsMixin):
    """Stands for a (batch, ...) array. Arithmetic on it adds nodes to the graph."""

    graph: GraphBuilder
    name: str
    dtype: np.dtype[Any]

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *given: Any, **_: Any) -> Tensor:
        inputs = [
            one if isinstance(one, Tensor) else self.graph.constant(one, self.dtype)
            for one in given
        ]
        if ufunc.__name__ in _COMPARISONS:
            return self.graph.node(_COMPARISONS[ufunc.__name__], inputs, bool)
        return self.graph.node(_ARITHMETIC[ufunc.__name__], inputs, self.dtype)

    def apply(self, operator: str, *whole_numbers: Any, **attributes: Any) -> Tensor:
        """An operator that keeps the type, and takes its axes or indices as further inputs."""
        more = [self.graph.constant(one, np.int64) for one in whole_numbers]
        return self.graph.node(operator, [self, *more], self.dtype, **attributes)

    def astype(self, dtype: DTypeLike) -> Tensor:
        if self.dtype == dtype:
            return self
        return self.graph.node("Cast", [self], dtype, to=_element_type(dtype))

    def columns(self, start: int, stop: int) -> Tensor:
        return self.apply("Slice", [start], [stop], [1])

    def argmax(self) -> Tensor:
        """(batch, 1). As in numpy, the first of equals wins."""
        return self.graph.node("ArgMax", [self], np.int64, axis=1)


def side_by_side(tensors: Sequence[Tensor]) -> Tensor:
    first = tensors[0]
    return first.graph.node("Concat", tensors, first.dtype, axis=1) if tensors[1:] else first


def _element_type(dtype: DTypeLike) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


def _described(name: str, dtype: DTypeLike, shape: Sequence[int]) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, _element_type(dtype), ["batch", *shape])
