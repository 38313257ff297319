"""Several champions, brought under the same rules so that they can be ranked or raced."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from swiftroll.api.champion import Champion
from swiftroll.api.evaluation import champion_of, in_other_world, world_of
from swiftroll.config.home import expand_home
from swiftroll.config.reader import Entry
from swiftroll.config.resolve import entries_of
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.errors import UserError
from swiftroll.store import champions, labels


class Entrant(NamedTuple):
    name: str
    champion: Champion
    changed: list[str]
    """The settings that it was trained with other values of."""


def enter(given: Sequence[str], sets: Sequence[Entry] = ()) -> tuple[list[Entrant], list[str]]:
    """Those who can take part, and why each of the others cannot.

    The game and the rules are those that most of them have, and then `sets`. Each keeps its senses.
    """
    loaded, problems = {}, []
    for what in given:
        try:
            loaded[what] = champion_of(what)
        except UserError as error:
            problems.append(_about(what, error))
    if not loaded:
        raise UserError("\n".join(problems))
    game = Counter(one.setup.full_name for one in loaded.values()).most_common(1)[0][0]
    world = _common_world([one.setup for one in loaded.values() if one.setup.full_name == game])
    names, entrants = _names(list(loaded)), list[Entrant]()
    for what, champion in loaded.items():
        try:
            if champion.setup.full_name != game:
                raise UserError(f"{what} is a champion of {champion.setup.full_name}, not {game}.")
            champion = _facing(champion, entrants[0].champion if entrants else champion)
            own = world_of(champion.setup)
            changes = {key: value for key, value in world.items() if own[key] != value}
            player = in_other_world(champion, [*entries_of(changes, what), *sets])
            changed = [key for key, value in world_of(player.setup).items() if value != own[key]]
            entrants.append(Entrant(names[what], player, [key for key in changed if key in world]))
        except UserError as error:
            problems.append(_about(what, error))
    if not entrants:
        raise UserError(problems[-1])
    return entrants, problems


def _facing(champion: Champion, first: Champion) -> Champion:
    """In a two-sided game, all meet the opponents of the first."""
    if (champion.setup.sides, champion.setup.side) != (first.setup.sides, first.setup.side):
        raise UserError("it is not on the same side as the first champion.")
    return replace(champion, setup=replace(champion.setup, opponents=first.setup.opponents))


def _about(what: str, error: UserError) -> str:
    return str(error) if what in str(error) else f"{what}: {error}"


def _common_world(setups: Sequence[GameSetup]) -> dict[str, Any]:
    """In a tie, the one nearest to the defaults wins, so nobody gains by bringing an easy game."""
    senses = {rule for setup in setups for rule in _senses(setups[0], setup)}
    worlds = [
        {key: value for key, value in world_of(setup).items() if key[6:] not in senses}
        for setup in setups
    ]
    edits = [len(setup.rules.model_dump(exclude_defaults=True, exclude=senses)) for setup in setups]
    ranks = [(worlds.count(world), -count) for world, count in zip(worlds, edits, strict=True)]
    return worlds[ranks.index(max(ranks))]


def _senses(first: GameSetup, other: GameSetup) -> list[str]:
    """The rules by which `other` is shown the same world in another way."""
    if isinstance(first.sample, WrapsTask):
        return list(first.sample.rules_that_keep_inputs())
    return [
        rule
        for rule, value in other.rules
        if first.rules.specs()[rule].restart
        and value != getattr(first.rules, rule)
        and list(first.sample.inputs)
        != list(replace(first, rules=first.rules.model_copy(update={rule: value})).sample.inputs)
    ]


def _names(given: Sequence[str]) -> dict[str, str]:
    """A file's stem or a run's name. Where two would be alike, what was typed."""
    short = {what: _short_name(expand_home(what)) for what in given}
    counts = Counter(short.values())
    return {
        what: name if counts[name] == 1 else labels.printable(what) for what, name in short.items()
    }


def _short_name(path: Path) -> str:
    path = path.parent if path.name == champions.NAME else path
    return labels.name_of(path) if path.is_dir() else labels.printable(path.stem)
