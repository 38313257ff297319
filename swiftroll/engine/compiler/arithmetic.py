"""Operators and the functions of numbers, each with the check that keeps it Python's."""

import ast
import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from swiftroll.engine import noise
from swiftroll.engine.compiler.kinds import BOOL, FLOAT, INT, MIXED, WHOLE, Unsupported
from swiftroll.engine.compiler.values import Value, constant_of, literal, number, real, truth, whole

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"}
_BITWISE = {ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"}
_ON_WHOLE = {
    ast.Add: "add({}, {})",
    ast.Sub: "subtract({}, {})",
    ast.Mult: "multiply({}, {})",
    # Negating twice refuses the one number whose quotient could overflow.
    ast.FloorDiv: "(subtract(0, subtract(0, {})) // {})",
    ast.Mod: "({} % {})",
    ast.Pow: "trunc(exact(power(as_float({}), as_float(within({}, 64)))))",
    ast.LShift: "multiply({}, 1 << within({}, 63))",
    ast.RShift: "({} >> within({}, 64))",
}


def binary(operator: ast.operator, left: Value, right: Value) -> Value:
    sign, kinds = type(operator), {number(left).kind, number(right).kind}
    if sign in _BITWISE:
        codes = (left.code, right.code) if kinds == {BOOL} else (whole(left), whole(right))
        return Value(f"({codes[0]} {_BITWISE[sign]} {codes[1]})", BOOL if kinds == {BOOL} else INT)
    if kinds <= set(WHOLE) and sign in _ON_WHOLE:
        return Value(_ON_WHOLE[sign].format(whole(left), whole(right)), INT)
    if sign is ast.Pow:
        code = f"power({real(left)}, {real(right)})"
    elif sign in _SIGNS:
        code = f"({real(left)} {_SIGNS[sign]} {real(right)})"
    else:
        raise Unsupported("it uses an operator that is not compiled")
    if FLOAT in kinds or sign is ast.Div:
        return Value(code, FLOAT)
    return Value(f"exact({code})", MIXED)


def negative(value: Value) -> Value:
    if (known := constant_of(value)) is not None:
        return Value(literal(-known), INT)
    if number(value).kind in WHOLE:
        return Value(f"subtract(0, {whole(value)})", INT)
    return Value(f"(-{value.code})", value.kind)


def _extreme(name: str, *values: Value) -> Value:
    def better(first: Value, second: Value) -> Value:
        kinds = {number(first).kind, number(second).kind}
        if kinds <= set(WHOLE):
            return Value(f"{name}_int({whole(first)}, {whole(second)})", INT)
        code = f"{name}_float({real(first)}, {real(second)})"
        return Value(code, FLOAT if kinds == {FLOAT} else MIXED)

    if len(values) < 2:
        raise Unsupported(f"it takes the {name} of a collection")
    return reduce(better, values)


def _absolute(value: Value) -> Value:
    if number(value).kind in WHOLE:
        return Value(f"abs(subtract(0, {whole(value)}))", INT)
    return Value(f"abs({value.code})", value.kind)


def _rounded(name: str, value: Value) -> Value:
    return Value(whole(value) if number(value).kind in WHOLE else f"{name}({value.code})", INT)


def _of_floats(template: str, kind: Any = FLOAT) -> Callable[..., Value]:
    def translate(*values: Value) -> Value:
        if len(values) != template.count("{}"):
            raise TypeError
        return Value(template.format(*map(real, values)), kind)

    return translate


_SAME_NAME = ("sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "tanh")
FUNCTIONS: dict[Any, Callable[..., Value]] = {
    **{getattr(math, name): _of_floats(name + "({})") for name in _SAME_NAME},
    **{getattr(math, name): partial(_rounded, name) for name in ("floor", "ceil", "trunc")},
    math.atan2: _of_floats("atan2({}, {})"),
    math.hypot: _of_floats("hypot({}, {})"),
    math.pow: _of_floats("power({}, {})"),
    math.radians: _of_floats(f"({{}} * {math.pi / 180!r})"),
    math.degrees: _of_floats(f"({{}} * {180 / math.pi!r})"),
    math.fabs: _of_floats("abs({})"),
    math.copysign: _of_floats("math.copysign({}, {})"),
    math.isfinite: _of_floats("math.isfinite({})", BOOL),
    float: _of_floats("{}"),
    int: partial(_rounded, "trunc"),
    round: partial(_rounded, "rint"),
    bool: lambda value: Value(truth(value), BOOL),
    abs: _absolute,
    min: partial(_extreme, "min"),
    max: partial(_extreme, "max"),
    # numpy's other functions round in their own way.
    np.abs: _absolute,
    np.sqrt: _of_floats("sqrt({})"),
    np.clip: lambda value, low, high: _extreme("min", _extreme("max", value, low), high),
    noise.uniform: lambda key, draw: Value(f"uniform({whole(key)}, {whole(draw)})", FLOAT),
}
