"""The innermost loop of a network, as vector instructions that keep their sums in registers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from swiftroll.engine.policies.brains import LANES, weighted_sums

ROW = ir.VectorType(ir.FloatType(), LANES)
GROUPS = (5, 3, 1)
"""Five rows of sums nearly fill a processor's vector registers."""


@intrinsic
def _weighted_sums(typing: Any, scratch: Any, rows: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(scratch)(context, builder, arguments[0]).data
        first_sum, neurons, first_value, inputs, first_weight = cgutils.unpack_tuple(
            builder, arguments[1]
        )

        def row(first: Any, offset: Any) -> Any:
            rows = builder.bitcast(data, ROW.as_pointer())
            return builder.gep(rows, [builder.add(first, offset)])

        def work_out(some: list[Any]) -> None:
            totals = [cgutils.alloca_once_value(builder, ROW([0.0] * LANES)) for _ in some]
            with cgutils.for_range(builder, inputs) as loop:
                value = builder.load(row(first_value, loop.index), align=4)
                for neuron, total in zip(some, totals, strict=True):
                    own = builder.add(first_weight, builder.mul(neuron, inputs))
                    weight = builder.load(row(own, loop.index), align=4)
                    # Multiplied and then added, never fused: that is what rounds alike everywhere.
                    term = builder.fmul(weight, value)
                    builder.store(builder.fadd(builder.load(total), term), total)
            for neuron, total in zip(some, totals, strict=True):
                builder.store(builder.load(total), row(first_sum, neuron), align=4)

        # Several neurons at a time, since they can share the loading of each value.
        number, done = neurons.type, neurons.type(0)
        for size in GROUPS:
            groups = builder.udiv(builder.sub(neurons, done), number(size))
            with cgutils.for_range(builder, groups) as group:
                first = builder.add(done, builder.mul(group.index, number(size)))
                work_out([builder.add(first, number(at)) for at in range(size)])
            done = builder.add(done, builder.mul(groups, number(size)))

    return types.void(scratch, types.UniTuple(types.int64, 5)), generate


overload(weighted_sums, inline="always", strict=False)(
    lambda scratch, rows: lambda scratch, rows: _weighted_sums(scratch, rows)
)
