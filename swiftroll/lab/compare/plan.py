"""From what the user asked for to the arms of a comparison, each a whole checked config."""

import hashlib
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import getitem
from typing import Any

from swiftroll import registry
from swiftroll.config.home import expand_home
from swiftroll.config.reader import Entry
from swiftroll.config.resolve import canonical, entries_of, resolve
from swiftroll.config.source import find, trainer_entry
from swiftroll.config.writer import format_value
from swiftroll.engine.arrays import Data
from swiftroll.engine.playing.fingerprint import fingerprint_of
from swiftroll.engine.playing.interactive import is_interactive
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.engine.runs.config import Config
from swiftroll.engine.settings import Spec
from swiftroll.errors import UserError, did_you_mean, match, squash
from swiftroll.store import files
from swiftroll.store.archive import holds_results
from swiftroll.store.migrations import KEYS_SINCE_2, SETTINGS_SINCE_2

BASELINE = "random"
MAX_ARMS = 60
STEPS = Spec(float, "", low=1, high=1e13)
SUFFIXES = {"k": 10**3, "m": 10**6, "g": 10**9}
_RULES_SINCE_2 = {"dino": ("rules.senses",)}
"""Format version 1 lacked these, and its folders must still be found and carried on."""


@dataclass(frozen=True)
class Arm:
    label: str
    source: str
    config: Config

    @property
    def settings(self) -> Data:
        """Those that have an effect."""
        return {key: value for key, value in self.config.values.items() if self.config.in_use(key)}

    @cached_property
    def key(self) -> str:
        """Names its results. A newer setting that is left as it comes has no part in it."""
        newer = {*KEYS_SINCE_2, *_RULES_SINCE_2.get(self.config.general.game, ())}
        if issubclass(self.config.game_type, WrapsTask):  # It had no rule but its id.
            newer |= {key for key in self.settings if key.startswith("rules.")}
            newer.discard(f"rules.{self.config.setup.traits.argument}")
        older = {key: value for key, value in self.settings.items() if key not in newer}
        try:
            usual = {**resolve(entries_of(older, self.label)).values, **SETTINGS_SINCE_2}
        except UserError:
            return digest(self.settings)
        chosen = {key: value for key, value in self.settings.items() if value != usual[key]}
        return digest(older | chosen)

    @property
    def is_baseline(self) -> bool:
        return self.config.general.trainer == BASELINE

    def exam_after(self, generations: int) -> GameSetup:
        """The rules that score its champion by then, with any planned change that was reached."""
        return [self.config, *self.config.planned(last=generations)][-1].exam


@dataclass(frozen=True)
class Group:
    """The arms that play one game, and so can be set against each other."""

    game: str
    arms: list[Arm]
    steps: int


@dataclass(frozen=True)
class Plan:
    groups: list[Group]
    seeds: int
    courses: int
    code: Mapping[str, bytes]
    """The user's own files, by name."""
    own: Mapping[object, str] = field(default_factory=dict)
    """The user's classes and functions that are in none of those files, with their fingerprints."""

    @property
    def identity(self) -> Data:
        """All that a run's result depends on. Order and the number of seeds are no part of it."""
        code = {name: hashlib.sha256(text).hexdigest() for name, text in self.code.items()}
        return {
            "arms": {arm.key: group.steps for group in self.groups for arm in group.arms},
            "courses": self.courses,
            "code": code | dict.fromkeys(sorted(self.own.values()), "defined in Python"),
        }


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def make_plan(
    whats: Sequence[str],
    *,
    trainers: str | Sequence[str] | None = None,
    vary: Sequence[str | Entry] = (),
    overrides: Sequence[Entry] = (),
    seeds: int = 5,
    steps: Sequence[str] = (),
    courses: int = 100,
) -> Plan:
    """An Entry in `vary` holds a list of values."""
    listed = trainers.split(",") if isinstance(trainers, str) else trainers or ()
    names = [name.strip() for name in listed if name.strip()]
    if trainers is not None and not names:
        raise UserError("--trainers takes names with commas between them, such as ga,neat.")
    chosen = [trainer_entry(name) for name in names]
    choices = [_choices(one if isinstance(one, Entry) else _parsed(one)) for one in vary]
    if len({squash(entries[0].key) for entries in choices}) < len(choices):
        raise UserError("--vary names one key twice. Give all of its values at once.")
    by_game: dict[str, dict[str, Arm]] = {}
    for what in whats:
        for arm in _arms(what, chosen, choices, overrides):
            by_game.setdefault(arm.config.setup.full_name, {}).setdefault(arm.key, arm)
            if sum(map(len, by_game.values())) > MAX_ARMS:
                raise UserError(f"That makes more than {MAX_ARMS} arms. Compare fewer at once.")
    arms = {game: list(found.values()) for game, found in by_game.items()}
    _check_arms([arm for found in arms.values() for arm in found], choices)
    budgets = _budgets(steps, arms)
    groups = [Group(game, _labelled(found), budgets[game]) for game, found in arms.items()]
    code = {path.name: files.read(path) for path in registry.loaded_files()}
    own = {one for group in groups for arm in group.arms for one in _definitions(arm)}
    return Plan(groups, seeds, courses, code, {one: fingerprint_of(one) for one in own})


def _definitions(arm: Arm) -> Iterator[object]:
    """The user's classes and functions that came without a file."""
    for thing in (*arm.config.setup.definitions, arm.config.trainer_type):
        if registry.was_given(thing) or (isinstance(thing, type) and is_interactive(thing)):
            yield thing


def _parsed(text: str) -> Entry:
    key, equals, listed = text.partition("=")
    # A comma inside brackets belongs to a list or a mapping, as in network.hidden=[8],[16,16].
    values, depth = [""], 0
    for character in listed:
        depth += (character in "[{") - (character in "]}")
        if character == "," and depth <= 0:
            values.append("")
        else:
            values[-1] += character
    if not equals or not key.strip() or len(values) < 2:
        raise UserError(f"--vary takes KEY=a,b, such as population=50,250, not {text[:60]!r}.")
    return Entry(key.strip(), [value.strip() for value in values], "--vary")


def _choices(entry: Entry) -> list[Entry]:
    key, listed, where = entry.key, entry.value, entry.where
    single = isinstance(listed, str | Mapping) or not isinstance(listed, Iterable)
    values: list[Any] = [] if single else list(itertools.islice(listed, MAX_ARMS + 1))  # type: ignore[call-overload]
    if len(values) < 2:
        raise UserError(f"{where} takes a list of two or more values for {key}.")
    instead = {"trainer": "Use --trainers.", "seed": "Use --seeds.", "game": "Name each game."}
    if squash(key) in instead:
        raise UserError(f"{where} cannot vary {key}. {instead[squash(key)]}")
    if where == "--vary":  # Its text is typed later, as that of --set is.
        return [Entry(key, value, where) for value in values]
    return [Entry(key, value, where, typed=value) for value in values]


def _arms(
    what: str, trainers: list[Entry], choices: list[list[Entry]], overrides: Sequence[Entry]
) -> Iterator[Arm]:
    if holds_results(expand_home(what)):
        raise UserError(f"{what} is a run. To compare its settings, give its config.yaml.")
    source = find(what).with_overrides(overrides)
    for trainer in [*([[entry] for entry in trainers] or [[]]), [trainer_entry(BASELINE)]]:
        for varied in itertools.product(*choices):
            config = source.with_overrides([*trainer, *varied]).load()
            keys = [key for key in canonical(varied, config.specs) if config.in_use(_setting(key))]
            changes = [f"{key} = {format_value(_value_of(config, key))}" for key in keys]
            yield Arm(", ".join([config.general.trainer, *changes]), what, config)


def _setting(key: str) -> str:
    """Without the part that goes on into a mapping, as in rules.options.size."""
    return ".".join(key.split(".")[:2])


def _value_of(config: Config, key: str) -> Any:
    return reduce(getitem, key.split(".")[2:], config.values[_setting(key)])


def _check_arms(arms: list[Arm], choices: list[list[Entry]]) -> None:
    for key in (entries[0].key for entries in choices):
        if not any(match(_setting(key), arm.settings) for arm in arms):
            raise UserError(f"--vary: no trainer in this comparison uses {key}.")
    for arm in arms:
        config = arm.config
        config.check_plan()
        if config.setup.sides:
            raise UserError(
                f"{config.setup.title} is two-sided here, so each run's scores are against its own "
                "past champions, and cannot be set beside another run's."
            )
        current = registry.game(config.general.game), registry.trainer(config.general.trainer)
        if (config.game_type, config.trainer_type) != current:
            raise UserError("Two of the files have the same name. Rename one to compare them.")


def _labelled(arms: list[Arm]) -> list[Arm]:
    """Baselines last. Where several configs meet, a label says which it came from."""
    arms = sorted(arms, key=lambda arm: arm.is_baseline)
    if len({arm.source for arm in arms}) == 1:
        return arms
    return [replace(arm, label=f"{arm.source}: {arm.label}") for arm in arms]


def _budgets(given: Sequence[str], arms: dict[str, list[Arm]]) -> dict[str, int]:
    """By default, the steps of the largest generation possible, in which nobody is ever out."""
    generals = {game: [arm.config.general for arm in found] for game, found in arms.items()}
    budgets = {
        game: max(one.population * one.courses[-1] * one.max_frames for one in found)
        for game, found in generals.items()
    }
    for text in sorted(given, key=lambda text: "=" in text):
        name, _, amount = text.rpartition("=")
        game = match(name, arms)
        if name and not game:
            raise UserError(f"--steps: {name[:60]} is not compared. {did_you_mean(name, arms)}")
        budgets |= dict.fromkeys([game] if game else arms, _count(amount))
    return budgets


def _count(text: str) -> int:
    scale = SUFFIXES.get(text.strip()[-1:].lower(), 1)
    try:
        if scale == 1:
            return int(replace(STEPS, kind=int).parse(text))
        return max(1, round(replace(STEPS, low=0.001).parse(text.strip()[:-1]) * scale))
    except ValueError:
        raise UserError(f"--steps takes a number such as 500k or 20M, not {text[:40]!r}.") from None
