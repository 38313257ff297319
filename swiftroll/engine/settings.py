"""Settings models. Validation, `--set`, sliders and the commented YAML all come from them."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from types import GenericAlias
from typing import Annotated, Any, Literal, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, ValidationError

from swiftroll.engine import mappings
from swiftroll.engine.mappings import SWITCH, FrozenMapping
from swiftroll.errors import SettingError, match

T = TypeVar("T")


def setting[T](
    default: T,
    help: str,
    low: float | None = None,
    high: float | None = None,
    *,
    slider: tuple[float, float] | None = None,
    restart: bool = False,
) -> T:
    """Declare a field: a number, bool, str or Literal, a tuple of one of those, or a FrozenMapping.

    `low` and `high` bound the number, or each number of a tuple. `slider` is the narrower range
    that the window offers. `restart` marks what cannot change under a living population.
    """
    field: T = _field(default, help, Bounds(low, high), slider=slider, restart=restart)
    return field


def chance(default: float, help: str, *, slider: tuple[float, float] | None = None) -> float:
    """Declare a fraction from 0 to 1, which may also be written as a percentage."""
    field: float = _field(default, help, Bounds(0, 1), slider=slider, percent=True)
    return field


@dataclass(frozen=True)
class Bounds:
    """The range of a number, or of each number in a tuple. pydantic enforces it."""

    low: float | None = None
    high: float | None = None

    def __get_pydantic_core_schema__(self, kind: Any, handler: GetCoreSchemaHandler) -> Any:
        return handler.generate_schema(self._applied_to(kind))

    def _applied_to(self, kind: Any) -> Any:
        if get_origin(kind) is tuple:
            return GenericAlias(tuple, tuple(map(self._applied_to, get_args(kind))))
        low, high = self.low, self.high
        if kind is int:
            # pydantic takes only whole bounds for a whole number.
            low = None if low is None or math.isinf(low) else math.ceil(low)
            high = None if high is None or math.isinf(high) else math.floor(high)
        return Annotated[kind, Field(ge=low, le=high)] if kind in (int, float) else kind


def _field(default: object, help: str, bounds: Bounds, **notes: Any) -> Any:
    field: Any = Field(default, description=help, json_schema_extra=notes)
    field.metadata.append(bounds)
    return field


@dataclass(frozen=True)
class Spec:
    """All that is declared about one setting."""

    kind: type
    help: str
    many: bool = False
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    slider: tuple[float, float] | None = None
    restart: bool = False
    percent: bool = False

    @property
    def allowed(self) -> str:
        """What may be written here, in words."""
        if self.kind is FrozenMapping:
            return "a mapping, such as {key: value}"
        if self.choices:
            one = ("any of " if self.many else "one of ") + ", ".join(self.choices)
        elif self.kind in (bool, str):
            one = "true or false" if self.kind is bool else "text"
        else:
            one = "a whole number" if self.kind is int else "a number"
            if self.low is not None:
                one += f" from {self.low:,}"
            if self.high is not None:
                one += f" to {self.high:,}"
        return f"a list, each {one}" if self.many and not self.choices else one

    def parse(self, value: object) -> Any:
        """The typed value of text as a person would read it. Raises ValueError."""
        if self.kind is FrozenMapping:
            return mappings.parse(value)
        if not self.many:
            return self._parse_one(value)
        if isinstance(value, str):
            # "10, 10" is a list, and "2-12" or "2 to 12" is a range given by its ends.
            between = r"\s*(?:,|\.\.|\bto\b|(?<=\d)\s*[-–](?=\s*\d))\s*|\s+"
            if not value.strip():
                raise ValueError("is empty")
            if re.search(r"\d,0\d\d\b", value):
                raise ValueError(f"cannot be {value[:40]}, which is ambiguous: leave out the comma")
            value = [item for item in re.split(between, value.strip("[] ")) if item]
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(self._parse_one(item) for item in items)

    def _parse_one(self, value: object) -> Any:
        if isinstance(value, list | tuple | dict):
            raise ValueError("takes a single value")
        text = "" if value is None else str(value).strip()
        if self.kind is str and not self.choices:
            return text
        if not text:
            raise ValueError("is empty")
        if self.kind in (int, float):
            return self._parse_number(text)
        found = match(text, self.choices or SWITCH)
        if found is None:
            raise ValueError(f"cannot be {text[:40]!r}")
        return found if self.choices else SWITCH[found]

    def _parse_number(self, text: str) -> float:
        refusal = f"cannot be {text[:40]}"
        digits = re.sub(r"[\s_]", "", text).replace("−", "-").removeprefix("±")
        scale = 100 if self.percent and digits.endswith("%") else 1
        digits = digits.removesuffix("%") if self.percent else digits
        if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+", digits):
            if self.kind is not int:
                raise ValueError(f"{refusal}, which is ambiguous: leave out the comma or use a dot")
            digits = digits.replace(",", "")
        elif self.kind is int and re.fullmatch(r"[1-9]\d{0,2}\.000", digits):
            raise ValueError(f"{refusal}, which is ambiguous: leave out the dot")
        digits = digits.replace(",", ".")
        if not re.fullmatch(r"[+-]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE][+-]?\d{1,2})?", digits):
            raise ValueError(refusal)
        exact = Decimal(digits) / scale
        if self.percent and scale == 1 and 1 < exact <= 100:
            raise ValueError(f"{refusal}: write {exact / 100} or {exact}%")
        number = float(exact)
        too_low = self.low is not None and number < self.low
        too_high = self.high is not None and number > self.high
        if too_low or too_high or (self.kind is int and exact != int(exact)):
            raise ValueError(refusal)
        return int(exact) if self.kind is int else number


class Settings(BaseModel):
    """A frozen group of settings. Check one against another in `model_post_init`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return _specs(cls)

    @classmethod
    def read(cls, values: Mapping[str, object], prefix: str = "") -> Self:
        """Build from text or typed values. `prefix` is the section, as errors should name it.

        A name such as `options.size` puts its value, as it is, into the mapping `options`.
        """
        parsed: dict[str, Any] = {}
        for dotted, value in sorted(values.items(), key=lambda item: "." in item[0]):
            name, *path = dotted.split(".")
            key = prefix + name
            spec = cls.specs().get(name)
            if spec is None or (path and spec.kind is not FrozenMapping):
                raise SettingError(prefix + dotted, f"{prefix + dotted} is not a setting.")
            try:
                if path:
                    whole = parsed.get(name, cls.model_fields[name].default)
                    value = mappings.put(whole, path, value)
                parsed[name] = spec.parse(value)
            except ValueError as error:
                raise SettingError(key, f"{key} {error}. It must be {spec.allowed}.") from None
        try:
            return cls(**parsed)
        except ValidationError as error:
            first = error.errors()[0]
            key = prefix + str(first["loc"][0]) if first["loc"] else prefix.rstrip(".")
            raise SettingError(key, f"{key}: {first['msg']}") from None


@cache
def _specs(model: type[Settings]) -> dict[str, Spec]:
    specs = {}
    for name, field in model.model_fields.items():
        kind: Any = field.annotation
        many = get_origin(kind) is tuple
        kind = get_args(kind)[0] if many else kind
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        notes: Any = field.json_schema_extra or {}
        bounds = next((item for item in field.metadata if isinstance(item, Bounds)), Bounds())
        kind, help = str if choices else kind, field.description or ""
        specs[name] = Spec(kind, help, many, choices, bounds.low, bounds.high, **notes)
    return specs
