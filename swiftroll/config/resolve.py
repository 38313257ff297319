"""From settings as people gave them to a checked Config, with file and line in every error."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from swiftroll import registry
from swiftroll.config.lesson import is_lesson
from swiftroll.config.reader import Entry, is_section
from swiftroll.engine.game import traits_of
from swiftroll.engine.mappings import FrozenMapping
from swiftroll.engine.runs.config import Config, General, section_models, specs_of
from swiftroll.engine.settings import Settings, Spec
from swiftroll.errors import SettingError, UserError, match, squash

_COMMON_WORDS = ("game", "trainer", "change")


def entries_of(values: Mapping[str, object], where: str) -> list[Entry]:
    """By dotted key, or in sections as in a file."""
    flat: dict[str, object] = {}
    for key, value in values.items():
        if isinstance(value, Mapping) and is_section(key):
            flat |= {f"{key}.{name}": inner for name, inner in value.items()}
        else:
            flat[key] = value
    return [Entry(key, value, where, typed=value) for key, value in flat.items()]


def resolve(entries: Sequence[Entry], *, window: bool = False) -> Config:
    """Later entries win. A key that is left out takes the game's default."""
    entries = [entry for entry in entries if not is_lesson(entry)] or entries
    named = {squash(entry.key): entry for entry in entries}
    if "game" not in named or not named["game"].value:
        where = entries[0].where.partition(", line")[0] if entries else "The config"
        raise UserError(f"{where} names no game. Add a line of the form `game: NAME`.")
    family, _, argument = str(named["game"].value).partition(":")
    game_name = _at(named["game"], lambda: registry.GAMES.resolve(family.strip()))
    game = registry.game(game_name)
    traits = traits_of(game)
    trainer_name = game.defaults.get("trainer", General().trainer)
    if entry := named.get("trainer"):
        trainer_name = _at(entry, lambda: registry.TRAINERS.resolve(str(entry.value).strip()))
    sections = {entry.key.partition(".")[0] for entry in entries if "." in entry.key}
    others = filter(None, map(registry.TRAINERS.spelling, sorted(sections - {"rules", "network"})))
    names = [*sorted(registry.TRAINERS.built_in(), key=lambda name: name != General().trainer)]
    trainers = {name: registry.trainer(name) for name in (*names, trainer_name, *others)}

    models = section_models(game, trainers)
    given = canonical(entries, specs_of(models), models)
    values = {key: entry.value for key, entry in given.items()}
    values |= {"game": game_name, "trainer": trainer_name}
    if argument and not traits.argument:
        raise UserError(f"{named['game'].where}: the game {game_name} takes nothing after a colon.")
    if argument:
        values[f"rules.{traits.argument}"] = argument.strip()

    defaults = {
        **game.defaults,
        **trainers[trainer_name].defaults,
        **_suiting_trainer(traits.trainer_defaults.get(trainer_name, {}), given, models),
    }
    defaults |= traits.window_defaults if window else {}
    values = defaults | values
    try:
        rules = game.Rules.read(
            {key[6:]: value for key, value in values.items() if key.startswith("rules.")}, "rules."
        )
        values |= _merely_repeated(entries, given, defaults, models)
        values = {key: value(rules) if callable(value) else value for key, value in values.items()}
        return Config.build(game, trainers, values)
    except SettingError as error:
        # Where settings clash, one given on top of the file is the likelier mistake.
        words = re.findall(r"\w+(?:\.\w+)?", error.message)
        named_keys = {error.key, *(word for word in words if word not in _COMMON_WORDS)}
        suspects = [
            (entry.span is None, key == error.key, entry.where)
            for key, entry in given.items()
            if key in named_keys or key.startswith(f"{error.key}.")
        ]
        raise UserError(f"{max(suspects)[-1]}: {error}" if suspects else str(error)) from None


def _suiting_trainer(
    defaults: Mapping[str, Any], given: Mapping[str, Entry], models: Mapping[str, type[Settings]]
) -> Mapping[str, Any]:
    """A trainer may prefer other rules, such as more senses, with a list of bins to fit them.

    A config whose own list has another length was written for the usual rules, and keeps those.
    """
    rules = {key[6:]: value for key, value in defaults.items() if key.startswith("rules.")}
    if not rules:
        return defaults
    specs = specs_of(models)
    for key, value in defaults.items():
        if key in given and callable(value) and specs[key].many:
            with suppress(ValueError):  # A bad value is reported in its turn.
                fitting = value(models["rules."].read(rules))
                if len(specs[key].parse(given[key].value)) != len(fitting):
                    return {key: value for key, value in defaults.items() if key[6:] not in rules}
    return defaults


def _merely_repeated(
    entries: Sequence[Entry],
    given: Mapping[str, Entry],
    defaults: Mapping[str, Any],
    models: Mapping[str, type[Settings]],
) -> dict[str, Any]:
    """The defaults that depend on the rules, where a file only repeats what its own rules give.

    They go on following the rules, so `--set` of a rule acts as it would with no file.
    """
    written = [key for key in given if given[key].span and callable(defaults.get(key))]
    if not any(key.startswith("rules.") and not given[key].span for key in given if written):
        return {}
    specs = specs_of(models)
    own = canonical([entry for entry in entries if entry.span], specs, models)
    repeated = {}
    with suppress(SettingError, ValueError):  # A bad value is reported in its turn.
        rules = models["rules."].read({k[6:]: own[k].value for k in own if k.startswith("rules.")})
        for key in written:
            if specs[key].parse(given[key].value) == defaults[key](rules):
                repeated[key] = defaults[key]
    return repeated


def canonical(
    entries: Iterable[Entry], specs: Mapping[str, Spec], prefixes: Iterable[str] = ()
) -> dict[str, Entry]:
    """The entries by the proper spelling of their keys, with values that `Settings.read` takes.

    A key may go on into a mapping, as `rules.options.size` does. That part keeps its spelling.
    """
    spellings = {squash(key): key for key in specs}
    holders = [key for key, spec in specs.items() if spec.kind is FrozenMapping]
    given: dict[str, Entry] = {}
    for entry in entries:
        inside = _inside(entry.key, holders)
        if key := inside or spellings.get(squash(entry.key)):
            if inside or key in holders:
                given = {k: e for k, e in given.items() if not f"{k}.".startswith(f"{key}.")}
            given[key] = replace(entry, value=entry.data) if inside else entry
        elif not match(f"{entry.key}.", prefixes):
            hint = _hint(entry, list(spellings.values()))
            raise UserError(f"{entry.where}: {entry.key[:60]} is not a setting. {hint}")
        elif entry.value:
            raise UserError(
                f"{entry.where}: {entry.key} is a section, and holds lines of `key: value`. "
                "Is a colon, or the space after it, missing below?"
            )
    return given


def _inside(key: str, holders: Iterable[str]) -> str | None:
    for holder in holders:
        *head, path = key.split(".", holder.count(".") + 1)
        if path and squash(".".join(head)) == squash(holder):
            return f"{holder}.{path}"
    return None


def _hint(entry: Entry, keys: list[str]) -> str:
    def closeness(key: str) -> tuple[float, float]:
        pairs = (entry.key.rpartition(".")[2], key.rpartition(".")[2]), (entry.key, key)
        name, whole = (difflib.SequenceMatcher(None, squash(a)[:60], squash(b)) for a, b in pairs)
        return name.ratio(), whole.ratio()

    nearest = max(keys, key=closeness)
    if closeness(nearest)[0] < 0.6:
        return "`swiftroll config GAME` prints them all."
    return f"Did you mean {nearest}?"


def _at(entry: Entry, look_up: Callable[[], Any]) -> str:
    try:
        return str(look_up())
    except UserError as error:
        raise UserError(f"{entry.where}: {error}" if entry.where else str(error)) from None
