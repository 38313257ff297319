"""A new run that starts from a champion, and not from nothing."""

from contextlib import suppress
from dataclasses import replace

from swiftroll import registry
from swiftroll.config.resolve import entries_of
from swiftroll.config.source import Source
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.playing.courses import trainer_rng
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.policy import data_of
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.engine.trainer import StartsFrom
from swiftroll.errors import UserError, squash

WHERE = "--start-from"


def fitted_source(source: Source, champion: Champion, *, window: bool) -> Source:
    """With the settings that the champion's shape calls for, unless its overrides say otherwise.

    If no trainer was asked for and the config's cannot hold the policy, the champion's own is used.
    """
    named = any(squash(entry.key) == "trainer" for entry in source.overrides)
    try:
        return _fitted(source, champion, window)
    except UserError:
        if not named and registry.TRAINERS.spelling(champion.trainer):
            own = source.with_overrides(entries_of({"trainer": champion.trainer}, WHERE))
            with suppress(UserError):
                return _fitted(own, champion, window)
        raise


def _fitted(source: Source, champion: Champion, window: bool) -> Source:
    if champion.setup.full_name == source.load(window=window).setup.full_name:
        # What cannot change under a population, such as its senses, it brings along. A person's
        # own file may say otherwise, and a packaged one may not.
        rules = champion.setup.rules
        fixed = {key: value for key, value in rules if rules.specs()[key].restart}
        kept = entries_of({"rules": fixed}, WHERE)
        if source.installed:
            source = replace(source, overrides=(*kept, *source.overrides))
        else:
            source = replace(source, implied=(*kept, *source.implied))
    config = source.load(window=window)
    if not other_senses_or_actions(champion.setup, config.setup):
        needed = entries_of(_settings_for(champion, config), WHERE)
        source = replace(source, overrides=(*needed, *source.overrides))
    if reason := misfit(champion, source.load(window=window)):
        raise UserError(f"This run cannot start from that champion: {reason}.")
    return source


def _settings_for(champion: Champion, config: Config) -> dict[str, object]:
    trainer, data = config.trainer_type, data_of(champion.policy)
    needed: dict[str, object] = {}
    if trainer.uses_network:
        # A graph's `hidden` is a count of neurons, and no list of layers.
        shape = [key for key in NetworkSettings.specs() if type(data.get(key)) in (list, str, bool)]
        needed |= {f"network.{key}": data[key] for key in shape}
    if hasattr(trainer, "settings_to_start_from"):
        own = trainer.settings_to_start_from(champion.policy)
        needed |= {f"{config.general.trainer}.{key}": value for key, value in own.items()}
    return needed


def other_senses_or_actions(old: GameSetup, new: GameSetup) -> str | None:
    """Why a policy from the old game does not fit the new one."""
    for word, was, now in (
        ("inputs", *([sense.name for sense in one.sample.inputs] for one in (old, new))),
        ("actions", old.action_space.names, new.action_space.names),
    ):
        if was != now:
            theirs, ours = (
                dict(old.rules),
                dict(new.rules) if old.full_name == new.full_name else {},
            )
            other = [f"rules.{key}={theirs[key]}" for key in ours if ours[key] != theirs[key]]
            hint = f". It trained with {', '.join(other):.200}" if other else ""
            if len(was) != len(now):
                return f"its {word} are {len(was):,} in number, and here {len(now):,}{hint}"
            return f"its {word} are {', '.join(was):.200}, and here {', '.join(now):.200}{hint}"
    return None


def misfit(champion: Champion, config: Config) -> str | None:
    """Why a run with these settings cannot start from it."""
    if reason := other_senses_or_actions(champion.setup, config.setup):
        return reason
    trainer = config.trainer_type(config.trainer_settings, config.task, trainer_rng(0))
    if not isinstance(trainer, StartsFrom):
        return f"the trainer {config.general.trainer} has no method start_from"
    try:
        trainer.start_from(champion.policy)
    except ValueError as error:
        return f"{config.general.trainer} {error}"
    return None
