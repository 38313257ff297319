"""The value of a setting that holds a mapping: frozen JSON data, read from YAML or Python."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any, NoReturn

import numpy as np
import yaml
from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

MAX_DEPTH = 6
MAX_CHARACTERS = 30_000
MAX_KEY = 100
MAX_NODES = 100_000
"""Only aliases can make this many of a config that is within its own limit."""
SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TOO_DEEP = f"is nested too deeply. The limit is {MAX_DEPTH} levels"
_TOO_LARGE = f"is too large. The limit is {MAX_CHARACTERS:,} characters"
_DIGITS = r"[0-9]+(?:_[0-9]+)*"


class FrozenMapping(dict[str, Any]):
    """Keys are text. Values are None, bools, numbers, text, tuples and more of these."""

    def _refuse(self, *arguments: object, **named: object) -> NoReturn:
        raise TypeError("A setting cannot be changed in place.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenMapping, (dict(self),)

    @classmethod
    def __get_pydantic_core_schema__(cls, kind: Any, handler: GetCoreSchemaHandler) -> Any:
        dump = core_schema.plain_serializer_function_ser_schema(thawed)
        return core_schema.no_info_plain_validator_function(parse, serialization=dump)


def parse(value: object) -> FrozenMapping:
    """From a mapping, or from text such as `{size: 4}`. Raises ValueError."""
    data = from_text(value) if isinstance(value, str) else value
    if not isinstance(data, Mapping | None):
        raise ValueError(f"cannot be {value!r:.40}")
    mapping: FrozenMapping = _Freezer().freeze(data or {}, MAX_DEPTH)
    return mapping


def thawed(value: Any) -> Any:
    """A copy in ordinary dicts and lists."""
    return json.loads(json.dumps(value))


def put(mapping: Mapping[str, Any], path: Sequence[str], value: object) -> dict[str, Any]:
    """A copy that has `value` at the end of this path of keys."""
    if len(path) > MAX_DEPTH:
        raise ValueError(_TOO_DEEP)
    first, *rest = path
    inner = mapping.get(first)
    below = put(inner if isinstance(inner, Mapping) else {}, rest, value) if rest else value
    return {**mapping, first: below}


def from_text(text: str) -> Any:
    """One YAML value, typed. Raises ValueError."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(_TOO_LARGE)
    try:
        node = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError:
        raise ValueError(f"cannot be {text[:40]!r}: is a bracket or quote missing?") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    return node and NodeReader().read(node)


def scalar(text: str) -> Any:
    """What a person reads in unquoted text. PyYAML would make 010 eight, and 1e-3 text."""
    if text in ("", "~", "None") or text.lower() == "null":
        return None
    if text.lower() in (".nan", ".inf", "+.inf", "-.inf"):
        return float(text.replace(".", ""))
    number = text.replace("−", "-")
    if len(text) <= MAX_KEY and re.fullmatch(rf"[+-]?{_DIGITS}", number):
        return int(number)
    if re.fullmatch(rf"[+-]?({_DIGITS}(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?", number):
        return float(number)
    return SWITCH.get(text.lower(), text)


class NodeReader:
    """Types the values of one YAML document, and counts them as its aliases expand."""

    def __init__(self) -> None:
        self._room = MAX_NODES

    def read(self, node: yaml.Node, depth: int = MAX_DEPTH) -> Any:
        self._room -= 1
        if self._room < 0:
            raise ValueError("is nested too deeply: its aliases expand to too many values")
        if isinstance(node, yaml.ScalarNode):
            self._room -= len(node.value) // MAX_KEY
            return node.value if node.style else scalar(node.value)
        if not depth:
            raise ValueError(_TOO_DEEP)
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, depth - 1) for item in node.value]
        lines: dict[str, int] = {}
        for key, item in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise ValueError("has a key that is not a plain name")
            name, line = key.value, key.start_mark.line + 1
            if name in lines:
                places = f", on line {lines[name]} and on line {line}" * (lines[name] != line)
                raise ValueError(f"has {name[:40]} twice{places}")
            if item.value == "" and not item.style:
                raise ValueError(
                    f"has no value for {name[:40]!r}. Write `key: value`, with null for none"
                )
            lines[name] = line
        return {key.value: self.read(item, depth - 1) for key, item in node.value}


class _Freezer:
    """Holds a mapping to what a config file can take, so that a run can always store it."""

    def __init__(self) -> None:
        self._room = MAX_CHARACTERS

    def freeze(self, value: Any, depth: int) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            if value.size > MAX_CHARACTERS:
                raise ValueError(_TOO_LARGE)
            value = value.tolist()
        if not isinstance(value, Mapping | list | tuple | range):
            return self._scalar(str(value) if isinstance(value, PurePath) else value)
        if not depth:
            raise ValueError(_TOO_DEEP)
        self._spend("[]")
        if not isinstance(value, Mapping):
            return tuple(self.freeze(item, depth - 1) for item in value)
        return FrozenMapping({self._key(k): self.freeze(v, depth - 1) for k, v in value.items()})

    def _key(self, key: object) -> str:
        if not isinstance(key, str | int | np.integer) or len(str(key)) > MAX_KEY:
            raise ValueError(f"cannot have the key {key!r:.40}")
        self._spend(json.dumps(str(key)))
        return str(key)

    def _scalar(self, value: object) -> Any:
        endless = isinstance(value, float) and not math.isfinite(value)
        if endless or not isinstance(value, str | int | float | None):
            raise ValueError(
                f"cannot hold {value!r:.40}, but only finite numbers, text, true, false, null, "
                "lists and mappings"
            )
        self._spend(text := json.dumps(value))
        return json.loads(text)  # An enum becomes the plain value that a resumed run will read.

    def _spend(self, text: str) -> None:
        self._room -= len(text) + len(", ")
        if self._room < 0:
            raise ValueError(_TOO_LARGE)
