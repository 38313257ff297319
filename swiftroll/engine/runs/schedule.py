"""Planned changes to a run's settings, by generation: a curriculum."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from swiftroll.engine.mappings import FrozenMapping
from swiftroll.engine.settings import Spec
from swiftroll.errors import SettingError, did_you_mean, match

Changes = dict[str, Any]
LAST_GENERATION = 1_000_000


def read_schedule(schedule: Mapping[str, Any], specs: Mapping[str, Spec]) -> dict[int, Changes]:
    """The changes of each generation by their dotted keys. Raises SettingError."""
    plan: dict[int, Changes] = {}
    for when, changes in schedule.items():
        if not (when.isdecimal() and 1 <= int(when) <= LAST_GENERATION):
            raise SettingError(
                "schedule",
                f"schedule has the key {when!r}. Its keys are generations, from 1 to "
                f"{LAST_GENERATION:,}, as in schedule: {{10: {{max_frames: 500}}}}.",
            )
        if int(when) in plan:
            raise SettingError("schedule", f"schedule has generation {int(when)} twice.")
        try:
            plan[int(when)] = read_changes(changes, specs)
        except ValueError as error:
            raise SettingError("schedule", f"schedule, generation {when}: {error}") from None
    return plan


def read_changes(given: object, specs: Mapping[str, Spec]) -> Changes:
    """From a mapping, with sections as in a config, or KEY=VALUE text. Raises ValueError."""
    if isinstance(given, str):
        given = dict(pair.partition("=")[::2] for pair in shlex.split(given))
    if not isinstance(given, Mapping):
        raise ValueError(f"it holds settings, as in {{max_frames: 500}}, and not {given!r:.40}.")
    return dict(_checked(key, value, specs) for key, value in _leaves(given, ""))


def _leaves(mapping: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in mapping.items():
        if isinstance(value, Mapping) and value:
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _checked(key: str, value: object, specs: Mapping[str, Spec]) -> tuple[str, Any]:
    if known := key if key in specs else match(key, specs):
        try:
            return known, specs[known].parse(value)
        except ValueError as error:
            raise ValueError(f"{known} {error}. It must be {specs[known].allowed}.") from None
    # The key may go on into a mapping, as rules.options.size does.
    section, name, inside = [*key.split(".", 2), "", ""][:3]
    holder = match(f"{section}.{name}", specs)
    if holder and specs[holder].kind is FrozenMapping:
        return f"{holder}.{inside}", value
    raise ValueError(f"{key[:60]} is not a setting. {did_you_mean(key, specs):.200}")
