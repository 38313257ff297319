"""From what the user asked for to the arms of a comparison, each a whole checked config."""

import hashlib
import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from swiftroll import registry
from swiftroll.config.home import expand_home
from swiftroll.config.reader import Entry
from swiftroll.config.resolve import canonical
from swiftroll.config.source import find, trainer_entry
from swiftroll.config.writer import format_value
from swiftroll.engine.arrays import Data
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.runs.config import Config
from swiftroll.engine.settings import Spec
from swiftroll.errors import UserError, did_you_mean, match, squash
from swiftroll.store import files
from swiftroll.store.archive import holds_results

BASELINE = "random"
MAX_ARMS = 60
STEPS = Spec(float, "", low=1, high=1e13)
SUFFIXES = {"k": 10**3, "m": 10**6, "g": 10**9}


@dataclass(frozen=True)
class Arm:
    label: str
    source: str
    config: Config

    @property
    def settings(self) -> Data:
        """Those that have an effect."""
        return {key: value for key, value in self.config.values.items() if self.config.in_use(key)}

    @property
    def key(self) -> str:
        return digest(self.settings)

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

    @property
    def identity(self) -> Data:
        """All that a run's result depends on. Order and the number of seeds are no part of it."""
        return {
            "arms": {arm.key: group.steps for group in self.groups for arm in group.arms},
            "courses": self.courses,
            "code": {name: hashlib.sha256(text).hexdigest() for name, text in self.code.items()},
        }


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def make_plan(
    whats: Sequence[str],
    *,
    trainers: str | None = None,
    vary: Sequence[str] = (),
    overrides: Sequence[Entry] = (),
    seeds: int = 5,
    steps: Sequence[str] = (),
    courses: int = 100,
) -> Plan:
    names = [name.strip() for name in (trainers or "").split(",") if name.strip()]
    if trainers is not None and not names:
        raise UserError("--trainers takes names with commas between them, such as ga,neat.")
    chosen = [trainer_entry(name) for name in names]
    choices = [_choices(text) for text in vary]
    if len({squash(entries[0].key) for entries in choices}) < len(choices):
        raise UserError("--vary names one key twice. Give all of its values at once.")
    by_game: dict[str, dict[str, Arm]] = {}
    for what in whats:
        for arm in _arms(what, chosen, choices, overrides):
            by_game.setdefault(_game_of(arm.config), {}).setdefault(arm.key, arm)
            if sum(map(len, by_game.values())) > MAX_ARMS:
                raise UserError(f"That makes more than {MAX_ARMS} arms. Compare fewer at once.")
    arms = {game: list(found.values()) for game, found in by_game.items()}
    _check_arms([arm for found in arms.values() for arm in found], choices)
    budgets = _budgets(steps, arms)
    groups = [Group(game, _labelled(found), budgets[game]) for game, found in arms.items()]
    code = {path.name: files.read(path) for path in registry.loaded_files()}
    return Plan(groups, seeds, courses, code)


def _choices(text: str) -> list[Entry]:
    key, equals, listed = text.partition("=")
    # A comma inside brackets belongs to a list, as in network.hidden=[8],[16,16].
    values = [value.strip() for value in re.split(r",(?![^\[]*\])", listed)]
    if not equals or not key.strip() or len(values) < 2:
        raise UserError(f"--vary takes KEY=a,b, such as population=50,250, not {text[:60]!r}.")
    instead = {"trainer": "Use --trainers.", "seed": "Use --seeds.", "game": "Name each game."}
    if squash(key) in instead:
        raise UserError(f"--vary cannot vary {key.strip()}. {instead[squash(key)]}")
    return [Entry(key.strip(), value, "--vary") for value in values]


def _arms(
    what: str, trainers: list[Entry], choices: list[list[Entry]], overrides: Sequence[Entry]
) -> Iterator[Arm]:
    if holds_results(expand_home(what)):
        raise UserError(f"{what} is a run. To compare its settings, give its config.yaml.")
    source = find(what).with_overrides(overrides)
    for trainer in [*([[entry] for entry in trainers] or [[]]), [trainer_entry(BASELINE)]]:
        for varied in itertools.product(*choices):
            config = source.with_overrides([*trainer, *varied]).load()
            keys = filter(config.in_use, canonical(varied, config.specs))
            changes = [f"{key} = {format_value(config.values[key])}" for key in keys]
            yield Arm(", ".join([config.general.trainer, *changes]), what, config)


def _game_of(config: Config) -> str:
    name, argument = config.general.game, config.setup.traits.argument
    return f"{name}:{config.values[f'rules.{argument}']}" if argument else name


def _check_arms(arms: list[Arm], choices: list[list[Entry]]) -> None:
    for key in (entries[0].key for entries in choices):
        if not any(match(key, arm.settings) for arm in arms):
            raise UserError(f"--vary: no trainer in this comparison uses {key}.")
    for arm in arms:
        config = arm.config
        config.check_plan()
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
