"""Which settings Tune offers, and how each becomes a slider, a choice or a text."""

import math
from typing import Any

from swiftroll.config.writer import format_value
from swiftroll.engine.runs.config import Config
from swiftroll.engine.settings import Spec
from swiftroll.ui.drawing.ticks import round_step

NOT_OFFERED = ("compile", "change_at")
MAX_UNDECLARED_RANGE = 1000


def span_of(spec: Spec) -> tuple[float, float] | None:
    """The range of a setting's slider, if it can have one."""
    if spec.slider or spec.many or spec.low is None or spec.high is None:
        return spec.slider
    return (spec.low, spec.high) if spec.high - spec.low <= MAX_UNDECLARED_RANGE else None


def options_of(spec: Spec) -> list[Any]:
    if spec.kind is bool:
        return [True, False]
    if spec.many and spec.choices:
        return [*((choice,) for choice in spec.choices), spec.choices]
    return list(spec.choices)


def groups_of(config: Config) -> dict[str, list[str]]:
    """Those that have an effect. In each group, the ones that must be typed come last."""
    names = {config.general.trainer: "Trainer", "": "Run", "rules": "Game", "network": "Network"}
    groups: dict[str, list[str]] = {name: [] for name in names.values()}
    for key in sorted(config.effective, key=lambda key: not _has_control(config.specs[key])):
        spec, section = config.specs[key], key.rpartition(".")[0]
        is_drawn = spec.many and section == "rules"
        is_typed = spec.kind in (int, float) and not is_drawn
        if (_has_control(spec) or is_typed) and key not in NOT_OFFERED:
            groups[names[section]].append(key)
    return {name: keys for name, keys in groups.items() if keys}


def _has_control(spec: Spec) -> bool:
    return bool(span_of(spec) or options_of(spec))


def number_of(value: Any) -> float:
    return float(max(value, default=0) if isinstance(value, tuple) else value)


def value_at(spec: Spec, now: Any, number: float) -> Any:
    """A slider's number as a setting. A list keeps its proportions."""
    low, high = span_of(spec) or (0, 1)
    step = step_of(spec)
    number = round(min(max(round(number / step) * step, low), high), 10)
    if not isinstance(now, tuple):
        return spec.kind(number)
    least = spec.low or 0
    scaled = (max(least, round(item * number / (number_of(now) or 1))) for item in now)
    return tuple(map(spec.kind, scaled)) or (spec.kind(number),)


def step_of(spec: Spec) -> float:
    low, high = span_of(spec) or (0, 1)
    step = round_step(high - low, 100)
    return max(1, math.floor(step)) if spec.kind is int else step


def written(spec: Spec, value: Any) -> str:
    if spec.percent:
        return f"{100 * value:.4g} %"
    if spec.kind is bool:
        return "yes" if value else "no"
    if spec.many and spec.choices and sorted(value) == sorted(spec.choices):
        return "all"
    return format_value(value).strip("[]").replace("_", " ") or "none"
