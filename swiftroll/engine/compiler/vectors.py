"""The innermost loop of a network, as vector instructions that keep their sums in registers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from swiftroll.engine.policies.brains import LANES, weighted_sums

ROW = ir.VectorType(ir.FloatType(), LANES)


@intrinsic
def _weighted_sums(typing: Any, scratch: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(scratch)(context, builder, arguments[0]).data
        rows = builder.bitcast(data, ROW.as_pointer())
        target, values, weights, count = arguments[1:]
        total = cgutils.alloca_once(builder, ROW)
        builder.store(ROW([0.0] * LANES), total)
        with cgutils.for_range(builder, count) as loop:
            weight, value = (
                builder.load(builder.gep(rows, [builder.add(first, loop.index)]), align=4)
                for first in (weights, values)
            )
            # Multiplied and then added, never fused: that is what rounds alike everywhere.
            builder.store(builder.fadd(builder.load(total), builder.fmul(weight, value)), total)
        builder.store(builder.load(total), builder.gep(rows, [target]), align=4)

    return types.void(scratch, *[types.int64] * 4), generate


@overload(weighted_sums, inline="always", strict=False)
def _(*arguments: Any) -> Any:
    return lambda scratch, target, values, weights, count: _weighted_sums(
        scratch, target, values, weights, count
    )
