"""What translated code calls. Each is Python's own operation, or raises where it might not be.

They are written as LLVM instructions, which numba pastes in without compiling a function for each.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from swiftroll.engine import noise
from swiftroll.engine.compiler.heap import FULL, POOL_HEADER
from swiftroll.engine.compiler.kernel import call_kernel, claim, next_random
from swiftroll.engine.plain.stream import MULTIPLIER

I64, I128, F64 = ir.IntType(64), ir.IntType(128), ir.DoubleType()
INT, FLOAT, BOOL, SLOTS = types.int64, types.float64, types.boolean, types.CPointer(types.int64)
EXACT = 2.0**53
"""Below this, a float holds every whole number."""


class Code:
    """An IR builder that can also give up."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self._builder = context, builder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._builder, name)

    def require(self, condition: Any, slots: Any = None) -> None:
        with self.if_then(self.not_(condition), likely=False):
            if slots is not None:
                self.store(I64(1), self.gep(slots, [I64(FULL)]))
            self._context.call_conv.return_user_exc(self._builder, ArithmeticError)

    def libm(self, name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(F64, [F64] * len(arguments))
        function = cgutils.get_or_insert_function(self.module, kind, name)
        if not name.startswith("llvm"):
            # Or LLVM would turn pow(x, 2) into x * x, which rounds differently now and then.
            function.attributes.add("nobuiltin")
        return self.call(function, arguments)

    def below(self, value: Any, limit: float) -> Any:
        self.require(self.fcmp_ordered("<", self.libm("llvm.fabs.f64", value), F64(limit)))
        return value


def operation(signature: Any, emit: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return emit(Code(context, builder), *arguments)

    # numba reads the number of arguments from the function that it is given.
    by_count = [
        lambda _, a: (signature, generate),
        lambda _, a, b: (signature, generate),
        lambda _, a, b, c: (signature, generate),
    ]
    return intrinsic(by_count[len(signature.args) - 1])


def _checked(instruction: str) -> Any:
    def emit(code: Code, left: Any, right: Any) -> Any:
        result = getattr(code, f"{instruction}_with_overflow")(left, right)
        code.require(code.not_(code.extract_value(result, 1)))
        return code.extract_value(result, 0)

    return operation(INT(INT, INT), emit)


def _rounding(name: str) -> Any:
    def emit(code: Code, value: Any) -> Any:
        return code.fptosi(code.below(code.libm(f"llvm.{name}.f64", value), 2.0**63), I64)

    return operation(INT(FLOAT), emit)


def _function(name: str, count: int = 1) -> Any:
    """Where Python would raise a domain or range error, C gives NaN or infinity."""

    def emit(code: Code, *values: Any) -> Any:
        return code.below(code.libm(name, *values), float("inf"))

    return operation(FLOAT(*[FLOAT] * count), emit)


def _as_float(code: Code, value: Any) -> Any:
    code.require(code.icmp_unsigned("<", code.add(value, I64(2**53)), I64(2**54)))
    return code.sitofp(value, F64)


def _index(code: Code, index: Any, length: Any) -> Any:
    index = code.select(code.icmp_signed("<", index, I64(0)), code.add(index, length), index)
    return _within(code, index, length)


def _within(code: Code, value: Any, end: Any) -> Any:
    """From 0 up to, but not including, `end`."""
    return _provided(code, code.icmp_unsigned("<", value, end), value)


def _provided(code: Code, condition: Any, value: Any) -> Any:
    code.require(condition)
    return value


def _lengthen(code: Code, slots: Any, address: Any) -> Any:
    """Adds a place to a list, and returns its index."""
    place = code.gep(slots, [address])
    length, capacity = code.load(place), code.load(code.gep(place, [I64(1)]))
    code.require(code.icmp_signed("<", length, capacity), slots)
    code.store(code.add(length, I64(1)), place)
    return length


def _allocate(code: Code, slots: Any, world: Any) -> Any:
    """Takes the top address off the world's stack of free cells."""
    count = code.gep(slots, [code.add(world, I64(POOL_HEADER - 1))])
    free = code.load(count)
    code.require(code.icmp_signed(">", free, I64(0)), slots)
    code.store(code.sub(free, I64(1)), count)
    return code.load(code.gep(count, [free]))


def _draw(code: Code, slots: Any, address: Any) -> Any:
    """`Stream.next`, on four slots."""
    places = [code.gep(slots, [code.add(address, I64(at))]) for at in range(4)]
    high, low, step_high, step_low = (code.zext(code.load(place), I128) for place in places)
    state = code.or_(code.shl(high, I128(64)), low)
    increment = code.or_(code.shl(step_high, I128(64)), step_low)
    state = code.add(code.mul(state, I128(MULTIPLIER)), increment)
    high, low = code.trunc(code.lshr(state, I128(64)), I64), code.trunc(state, I64)
    code.store(high, places[0])
    code.store(low, places[1])
    folded, turn = code.xor(high, low), code.lshr(high, I64(58))
    bits = code.or_(code.lshr(folded, turn), code.shl(folded, code.and_(code.neg(turn), I64(63))))
    return code.fmul(code.sitofp(code.lshr(bits, I64(11)), F64), F64(2.0**-53))


def _choose(comparison: str, kind: Any) -> Any:
    """Like Python's, it keeps the first unless the second is strictly better."""

    def emit(code: Code, first: Any, second: Any) -> Any:
        compare = code.icmp_signed if kind is INT else code.fcmp_ordered
        return code.select(compare(comparison, second, first), second, first)

    return operation(kind(kind, kind), emit)


add, subtract, multiply = map(_checked, ("sadd", "ssub", "smul"))
floor, ceil, trunc, rint = map(_rounding, ("floor", "ceil", "trunc", "rint"))
sin, cos, tan, asin, acos, atan = map(_function, ("sin", "cos", "tan", "asin", "acos", "atan"))
sqrt, exp, log, tanh = map(_function, ("llvm.sqrt.f64", "exp", "log", "tanh"))
atan2, power = _function("atan2", 2), _function("pow", 2)
min_int, max_int = _choose("<", INT), _choose(">", INT)
min_float, max_float = _choose("<", FLOAT), _choose(">", FLOAT)
as_int = operation(INT(BOOL), lambda code, value: code.zext(value, I64))
as_float = operation(FLOAT(INT), _as_float)
exact = operation(FLOAT(FLOAT), lambda code, value: code.below(value, EXACT))
finite = operation(FLOAT(FLOAT), lambda code, value: code.below(value, float("inf")))
index = operation(INT(INT, INT), _index)
within = operation(INT(INT, INT), _within)
provided = operation(INT(BOOL, INT), _provided)
lengthen = operation(INT(SLOTS, INT), _lengthen)
allocate = operation(INT(SLOTS, INT), _allocate)
draw = operation(FLOAT(SLOTS, INT), _draw)
_fma = operation(FLOAT(FLOAT, FLOAT, FLOAT), lambda code, *abc: code.libm("llvm.fma.f64", *abc))


@register_jitable
def hypot(x: float, y: float) -> float:
    """Correctly rounded, as Python's is and C's is not: the root is mended by what it misses."""
    x, y = max(abs(x), abs(y)), min(abs(x), abs(y))
    provided(x < 1e100 and (y == 0 or y > 1e-100), 0)
    if y == 0:
        return x
    root = sqrt(_fma(x, x, y * y))
    root_squared, x_squared = root * root, x * x
    lost = _fma(root, root, -root_squared) - _fma(x, x, -x_squared)
    return float(root - (_fma(-y, y, root_squared - x_squared) + lost) / (2 * root))


@register_jitable
def shift_items(slots: Any, source: int, target: int, count: int) -> None:
    for step in range(count):
        at = step if target < source else count - 1 - step
        slots[target + at] = slots[source + at]


@register_jitable
def collect_garbage(slots: Any, world: int, cell_size: int) -> None:
    """Frees the cells whose address is nowhere in the world. It runs between frames."""
    size, cells, stack = slots[world], slots[world + 1], world + POOL_HEADER
    pool, free = stack + cells, 0
    for cell in range(cells):
        slots[stack + cell] = 0
    for slot in range(pool, world + size):
        if pool <= slots[slot] < pool + cells * cell_size:
            slots[stack + (slots[slot] - pool) // cell_size] = 1
    for cell in range(cells):
        if not slots[stack + cell]:
            slots[stack + free] = address = pool + cell * cell_size
            free += 1
            for slot in range(address, address + cell_size):
                slots[slot] = 0
    slots[stack - 1] = free


# The engine's own functions, as compiled code has them.


def _scramble(code: Code, key: Any, draw: Any) -> Any:
    mixed = code.add(key, code.mul(draw, I64(noise.STRIDE)))
    for shift, factor in noise.ROUNDS:
        mixed = code.mul(code.xor(mixed, code.lshr(mixed, I64(shift))), I64(factor))
    return mixed


def _uniform(code: Code, key: Any, draw: Any) -> Any:
    return code.fmul(code.uitofp(_scramble(code, key, draw), F64), F64(2.0**-64))


scramble, uniform = operation(INT(INT, INT), _scramble), operation(FLOAT(INT, INT), _uniform)
overload(noise.scramble)(lambda key, draw: lambda key, draw: scramble(key, draw))
overload(noise.uniform)(lambda key, draw: lambda key, draw: uniform(key, draw))
register_jitable(noise.key_of)

_REALS = types.CPointer(FLOAT)
_LANES = (
    types.CPointer(types.float32),
    _REALS,
    _REALS,
    types.CPointer(types.uint8),
    _REALS,
    _REALS,
)
KERNEL = INT(SLOTS, _REALS, INT, SLOTS, SLOTS, INT, INT, INT, INT, *_LANES)


@intrinsic
def _call(typing: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wanted = [context.get_value_type(kind) for kind in KERNEL.args]
        given = []
        for value, kind, want in zip(
            cgutils.unpack_tuple(builder, values[1]), arguments, wanted, strict=True
        ):
            if isinstance(kind, types.Array):
                value = builder.bitcast(
                    context.make_array(kind)(context, builder, value).data, want
                )
            given.append(value)
        function = builder.inttoptr(values[0], ir.FunctionType(I64, wanted).as_pointer())
        return builder.call(function, given)

    return INT(INT, arguments), generate


@overload(call_kernel, inline="always")
def _call_kernel(kernel, heap, head, regions, firsts, stride, task, lanes):  # type: ignore[no-untyped-def]
    def call(kernel, heap, head, regions, firsts, stride, task, lanes):  # type: ignore[no-untyped-def]
        observations, actions, rewards, status, scores, fitness = lanes
        sizes = len(regions), stride, len(status), task
        arrays = observations, actions, rewards, status, scores, fitness
        return _call(kernel, (heap, heap, head, regions, firsts, *sizes, *arrays))

    return call


@intrinsic
def _claim(typing: Any, counter: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", place, values[1], "monotonic")

    return INT(counter, INT), generate


overload(claim, strict=False)(lambda counter, count: lambda counter, count: _claim(counter, count))


def _next_double(code: Code, function: Any, state: Any) -> Any:
    return code.call(code.inttoptr(function, ir.FunctionType(F64, [I64]).as_pointer()), [state])


_next_random = operation(FLOAT(INT, INT), _next_double)
overload(next_random, strict=False)(lambda generator: lambda generator: _next_random(*generator))
