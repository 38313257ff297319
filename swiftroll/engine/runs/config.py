"""Every setting of a run, resolved and checked."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from swiftroll.engine.game import sides_of
from swiftroll.engine.mappings import FrozenMapping
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.playing import courses
from swiftroll.engine.playing.setup import GameSetup, GameType
from swiftroll.engine.policies.neurons import output_count
from swiftroll.engine.policy import Policy
from swiftroll.engine.runs.schedule import LAST_GENERATION, Changes, read_changes, read_schedule
from swiftroll.engine.settings import Settings, Spec, setting
from swiftroll.engine.trainer import ChecksSettings, HasIdleSettings, Task, Trainer
from swiftroll.errors import SettingError, did_you_mean, match

MAX_PLAYS = 2_000_000
"""Players times courses in one batch."""
MAX_NUMBERS = 100_000_000
"""Weights in a population, or neuron values in a batch."""


class General(Settings):
    game: str = setting("", "The game to learn. `swiftroll list` names them.", restart=True)
    trainer: str = setting(
        "ga", "The learning algorithm. Each has its own section below.", restart=True
    )
    seed: int = setting(
        1, "The same seed and settings give exactly the same run.", 0, 2**53, restart=True
    )
    population: int = setting(250, "How many players learn at once.", 1, 100_000, slider=(10, 1000))
    courses: tuple[int, ...] = setting(
        (4,),
        "Courses that each player faces per generation. More leave less to luck, and take longer. "
        "A range such as [2, 12] rises as the scores near the ceiling, or stop improving.",
        1,
        1000,
        slider=(1, 32),
    )
    max_frames: int = setting(
        10_000, "A player still going after this many frames is stopped.", 1, 1_000_000
    )
    fresh_courses: bool = setting(
        True, "New courses in every generation. Without them, players learn their courses by heart."
    )
    challengers: int = setting(
        4, "How many of each generation's best are tested for the title of champion.", 1, 100
    )
    unseen_courses: int = setting(
        32, "Courses that they are tested on. Nobody ever trains on these.", 1, 1000
    )
    side: str = setting(
        "", "In a game of two unlike sides, the one to show. Empty is the first.", restart=True
    )
    rival_trainer: str = setting(
        "", "The other side's learning algorithm. Empty is the same as `trainer`.", restart=True
    )
    rival_population: int = setting(
        0, "The other side's players. 0 is as many as `population`.", 0, 100_000, restart=True
    )
    schedule: FrozenMapping = setting(
        FrozenMapping(),
        "Planned edits, under the generation from which each applies: a curriculum. For example "
        "{10: {max_frames: 500}, 20: {max_frames: 2000, population: 100}}.",
    )
    change_at: int = setting(
        0, "The generation from which `change` applies. 0 is never.", 0, LAST_GENERATION
    )
    change: str = setting("", "One planned edit: KEY=VALUE pairs, with spaces between them.")
    compile: bool = setting(
        True, "Compile the game where that is possible. The results are the same either way."
    )
    music: str = setting("", "An OGG, MP3 or WAV file for the window to play in place of its own.")

    def model_post_init(self, context: Any) -> None:
        if len(self.courses) not in (1, 2) or self.courses[0] > self.courses[-1]:
            raise SettingError("courses", "courses is one number, or a rising range like [2, 12].")


def section_models(
    game: GameType, trainers: Mapping[str, type[Trainer]]
) -> dict[str, type[Settings]]:
    """The model behind each prefix of a dotted key, in the order of a config file."""
    options = {f"{name}.": trainer.Options for name, trainer in trainers.items()}
    return {"": General, "rules.": game.Rules, "network.": NetworkSettings, **options}


def specs_of(models: Mapping[str, type[Settings]]) -> dict[str, Spec]:
    return {
        prefix + name: spec
        for prefix, model in models.items()
        for name, spec in model.specs().items()
    }


@lru_cache(maxsize=8)
def _plan_of(schedule: FrozenMapping, specs: tuple[tuple[str, Spec], ...]) -> dict[int, Changes]:
    """Each of its edits makes a new config, which must not read a long schedule all over again."""
    return read_schedule(schedule, dict(specs))


@dataclass(frozen=True)
class Config:
    game_type: GameType
    trainer_types: Mapping[str, type[Trainer]]
    sections: Mapping[str, Any]
    opponents: tuple[Policy, ...] = ()
    judges: tuple[Policy, ...] = ()
    """In a two-sided game: whom the players train against, and a champion is chosen against."""

    @classmethod
    def build(
        cls, game: GameType, trainers: Mapping[str, type[Trainer]], values: Mapping[str, object]
    ) -> Self:
        """From values by dotted key. What is left out takes its model's default."""
        models = section_models(game, trainers)
        grouped: dict[str, dict[str, object]] = {prefix: {} for prefix in models}
        for key, value in values.items():
            section = key[: key.find(".") + 1]
            section = section if section in grouped else ""
            grouped[section][key.removeprefix(section)] = value
        sections = {prefix: model.read(grouped[prefix], prefix) for prefix, model in models.items()}
        config = cls(game, trainers, sections)
        config._check()
        return config

    @property
    def general(self) -> General:
        general: General = self.sections[""]
        return general

    @property
    def trainer_type(self) -> type[Trainer]:
        return self.trainer_types[self.general.trainer]

    @property
    def trainer_settings(self) -> Settings:
        settings: Settings = self.sections[f"{self.general.trainer}."]
        return settings

    @cached_property
    def setup(self) -> GameSetup:
        general, rules = self.general, self.sections["rules."]
        names = [side.name for side in sides_of(self.game_type, rules)]
        if general.side and not match(general.side, names):
            choice = f"Choose from: {', '.join(names)}." if names else "This game has no sides."
            raise SettingError("side", f"side cannot be {general.side[:40]!r}. {choice}")
        side = names.index(match(general.side, names) or "") if general.side else 0
        limits = general.max_frames, general.compile
        return GameSetup(general.game, self.game_type, rules, *limits, side, self.opponents)

    @property
    def has_rival(self) -> bool:
        return len(self.setup.sides) == 2

    @property
    def _rival_trainer(self) -> str:
        return match(self.general.rival_trainer, self.trainer_types) or self.general.trainer

    def against(self, opponents: Sequence[Policy], judges: Sequence[Policy]) -> Self:
        return replace(self, opponents=tuple(opponents), judges=tuple(judges))

    def for_rival(self) -> Self:
        """The other side's settings. It has courses and luck of its own."""
        general, other = self.general, self.setup.other_side()
        swapped = {
            "side": other.sides[other.side].name,
            "seed": general.seed ^ 2**51,
            "trainer": self._rival_trainer,
            "population": general.rival_population or general.population,
        }
        sections = {**self.sections, "": general.model_copy(update=swapped)}
        return type(self)(self.game_type, self.trainer_types, sections)

    @cached_property
    def exam(self) -> GameSetup:
        """The game in which the champion is chosen."""
        return replace(self.setup.for_exam(), opponents=self.judges)

    @cached_property
    def unseen_courses(self) -> list[int]:
        return courses.unseen_courses(self.general.seed, self.general.unseen_courses)

    @cached_property
    def task(self) -> Task:
        game, network = self.setup.sample, self.sections["network."]
        return Task(game.inputs, game.actions, self.general.population, network, game.one_hot)

    @cached_property
    def specs(self) -> dict[str, Spec]:
        return specs_of(section_models(self.game_type, self.trainer_types))

    @cached_property
    def values(self) -> dict[str, Any]:
        """Every setting by dotted key."""
        return {
            prefix + name: value
            for prefix, section in self.sections.items()
            for name, value in section
        }

    def changed(self, changes: Mapping[str, object]) -> Self:
        if not changes:
            return self
        return self.build(self.game_type, self.trainer_types, self.values | dict(changes))

    def changes_to(self, other: Config) -> dict[str, Any]:
        return {key: value for key, value in other.values.items() if self.values.get(key) != value}

    def needs_restart(self, changes: Mapping[str, object]) -> list[str]:
        """The keys among `changes` that cannot apply to a living population."""
        resizable = self.trainer_type.resizable
        return [
            key
            for key in changes
            if key not in self.specs
            or (self.specs[key].restart and self.in_use(key))
            or (key == "population" and not resizable)
            or self._changes_inputs_or_actions(key, changes[key])
        ]

    def _changes_inputs_or_actions(self, key: str, value: object) -> bool:
        """A rule that holds a mapping may or may not, as with a task's wind and its size."""
        if not (key.startswith("rules.") and isinstance(value, FrozenMapping)):
            return False
        now = self.setup
        rules = now.kind.Rules.read(dict(now.rules) | {key.removeprefix("rules."): value}, "rules.")
        then = replace(now, rules=rules)
        same_inputs = list(then.sample.inputs) == list(now.sample.inputs)
        return not same_inputs or then.action_space != now.action_space

    def in_use(self, key: str) -> bool:
        """False for the settings of other trainers."""
        section, general = key.rpartition(".")[0], self.general
        if key in ("side", "rival_trainer", "rival_population"):
            return self.has_rival
        names = {general.trainer, self._rival_trainer} if self.has_rival else {general.trainer}
        if section == "network":
            return any(self.trainer_types[name].uses_network for name in names)
        return section in ("", "rules", *names)

    @cached_property
    def effective(self) -> list[str]:
        """The keys in use, but for those that the trainer makes nothing of as things are."""
        trainer, name, idle = self.trainer_type, self.general.trainer, set[str]()
        if isinstance(trainer, HasIdleSettings):
            own = trainer.idle_settings(self.trainer_settings, self.task)
            idle = {key if "." in key else f"{name}.{key}" for key in own}
        sections = ("", "rules", name, *["network"] * trainer.uses_network)
        return [
            key
            for key in self.specs
            if key.rpartition(".")[0] in sections and self.in_use(key) and key not in idle
        ]

    @cached_property
    def plan(self) -> dict[int, Changes]:
        """Every planned edit, by generation."""
        general = self.general
        plan = _plan_of(general.schedule, tuple(self.specs.items()))
        try:
            change = read_changes(general.change, self.specs)
        except ValueError as error:
            raise SettingError("change", f"change: {error}") from None
        for name, edits in (("schedule", plan.values()), ("change", [change])):
            keys = {key: None for edit in edits for key in edit}
            # A key that goes on into a mapping is that mapping's.
            for key in self.needs_restart({".".join(key.split(".")[:2]): None for key in keys}):
                raise SettingError(name, f"{name}: {key} cannot change during a run.")
        at = general.change_at
        return plan | {at: change | plan.get(at, {})} if at and change else plan

    def planned(self, first: int = 1, last: float = math.inf) -> Iterator[Self]:
        """The settings after each planned edit of these generations. A clash is a SettingError."""
        config, done = self, first - 1
        while coming := min((when for when in config.plan if done < when <= last), default=0):
            try:
                before, config, done = config, config.changed(config.plan[coming]), coming
                for key in before.needs_restart(before.changes_to(config)):
                    raise SettingError(key, f"{key} would change the inputs or actions.")
            except SettingError as error:
                message = f"The edit that is planned for generation {coming} cannot apply: {error}"
                raise SettingError("schedule", message) from None
            yield config

    def check_plan(self, first: int = 1) -> None:
        """Now, and not after an hour of training."""
        for _ in self.planned(first):
            pass

    def _check(self) -> None:
        general = self.general
        if general.trainer not in self.trainer_types:
            raise SettingError("trainer", f"There is no trainer called {general.trainer}.")
        if (rival := general.rival_trainer) and not match(rival, self.trainer_types):
            hint = did_you_mean(rival, self.trainer_types)
            raise SettingError("rival_trainer", f"There is no trainer called {rival[:40]}. {hint}")
        self._check_sizes()
        if self.has_rival:
            try:
                self.for_rival()._check_sizes()
            except SettingError as error:
                raise SettingError(error.key, f"For the other side: {error}") from None
        _ = self.plan  # Reading it checks each planned value by itself.

    def _check_sizes(self) -> None:
        general = self.general
        plays = max(
            general.population * general.courses[-1],
            general.challengers * self.setup.team_size * general.unseen_courses,
        )
        if plays > MAX_PLAYS:
            raise SettingError(
                "population",
                f"population × courses, or challengers × unseen_courses, is {plays:,} plays at "
                f"once. The limit is {MAX_PLAYS:,}.",
            )
        if self.trainer_type.uses_network:
            self._check_network(plays)
        if isinstance(self.trainer_type, ChecksSettings):
            self.trainer_type.check(self.trainer_settings, self.task)

    def _check_network(self, plays: int) -> None:
        try:
            output_count(self.task.network.readout, self.task.actions)
        except ValueError as error:
            raise SettingError("network.readout", f"network.readout: {error}.") from None
        shape = self.task.architecture
        numbers = max(self.general.population * shape.weight_count, plays * sum(shape.sizes))
        if numbers > MAX_NUMBERS:
            raise SettingError(
                "network.hidden",
                f"network.hidden, population and courses together need {numbers:,} numbers in "
                f"memory. The limit is {MAX_NUMBERS:,}.",
            )
