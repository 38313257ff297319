"""Load a champion, and score it in its own world or in one that it has not seen."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from swiftroll import registry
from swiftroll.api import arguments
from swiftroll.api.arguments import Name, Own
from swiftroll.api.champion import Champion
from swiftroll.config.home import expand_home
from swiftroll.config.reader import Entry
from swiftroll.config.resolve import canonical
from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.engine.runs import champion as engine
from swiftroll.engine.runs.config import General, section_models, specs_of
from swiftroll.errors import SettingError, UserError
from swiftroll.store import champions
from swiftroll.store.files import explaining_refusals
from swiftroll.store.starting import other_senses_or_actions


def load(champion: Champion | Name, *own: Own) -> Champion:
    """From a run folder, a champion file or a game's name. `own` are your files or classes."""
    with explaining_refusals():
        arguments.load_own(own)
    return champion_of(champion)


def champion_of(champion: engine.Champion | Name) -> Champion:
    if isinstance(champion, engine.Champion):
        return Champion.of(champion)
    if not isinstance(champion, str | os.PathLike):
        raise UserError(
            f"A champion is a run folder, a champion file or a game's name, not {champion!r:.60}."
        )
    with explaining_refusals():
        return Champion.of(champions.load(expand_home(os.fspath(champion))))


def evaluate(
    champion: Champion | Name,
    courses: int = 100,
    seed: int = 0,
    *,
    settings: Mapping[str, Any] | None = None,
) -> Floats:
    """The champion's score on each of `courses` courses, numbered from `seed`.

    `settings` may change the rules and `max_frames`.
    """
    arguments.require_whole_number("courses", courses, 1, engine.MAX_EVAL_COURSES)
    arguments.require_whole_number("seed", seed, 0)
    player = in_other_world(load(champion), arguments.settings_of(settings))
    return player.evaluate(courses, seed)


def world_of(setup: GameSetup) -> dict[str, Any]:
    """The settings that describe the game, by dotted key."""
    rules = {f"rules.{name}": value for name, value in setup.rules.model_dump().items()}
    return rules | {"max_frames": setup.max_frames}


def in_other_world(champion: Champion, entries: Sequence[Entry]) -> Champion:
    """The same player under changed rules. They hold as given, even over the game's exam rules."""
    if not entries:
        return champion
    setup = champion.setup
    trainers = {name: registry.trainer(name) for name in registry.TRAINERS.built_in()}
    models = section_models(setup.kind, trainers)
    given = canonical(entries, specs_of(models), models)
    for key, entry in given.items():
        if key != "max_frames" and not key.startswith("rules."):
            raise UserError(
                f"{entry.where}: {key} has no effect on a champion that is already trained. "
                "Only the rules and max_frames can change."
            )
    rules = dict(setup.rules)
    rules |= setup.sample.rules_that_keep_inputs() if isinstance(setup.sample, WrapsTask) else {}
    rules |= {key.removeprefix("rules."): one.value for key, one in given.items() if "." in key}
    frames = given["max_frames"].value if "max_frames" in given else setup.max_frames
    try:
        max_frames = General.read({"max_frames": frames}).max_frames
        other = replace(setup, rules=setup.kind.Rules.read(rules, "rules."), max_frames=max_frames)
    except SettingError as error:
        raise UserError(f"{entries[0].where}: {error}") from None
    if misfit := other_senses_or_actions(setup, other) or _other_meaning(setup, other):
        raise UserError(f"The champion cannot play under these rules: {misfit}.")
    return replace(champion, setup=other)


def _other_meaning(old: GameSetup, new: GameSetup) -> str | None:
    """A rule that no population could follow may keep the inputs' names, and change all else."""
    fixed = [key for key, spec in old.rules.specs().items() if spec.restart]
    changed = [key for key in fixed if getattr(old.rules, key) != getattr(new.rules, key)]
    if changed and list(old.sample.inputs) != list(new.sample.inputs):
        return f"its inputs mean something else with another rules.{changed[0]}"
    return None
