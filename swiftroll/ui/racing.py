"""Who can be put into a race from the window: past generations, other runs, and what ships."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.runs.champion import Champion
from swiftroll.errors import UserError
from swiftroll.store import champions, labels, record
from swiftroll.store.archive import Archive, recent_runs
from swiftroll.ui.activities.views import Racer
from swiftroll.ui.workbench import Workbench

MILESTONES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
OWN = "the champion"


def candidates(bench: Workbench) -> dict[str, Callable[[], Champion]]:
    """By name, with how to fetch each. The champion on stage comes first."""
    found: dict[str, Callable[[], Champion]] = {}
    game, project, own = bench.base.playback.episode.setup.name, bench.project, bench.base.champion
    if own:
        found[OWN] = lambda: own
    if project:
        archive, rewound_to = project.saved.archive, bench.view().population.rewound_to
        for generation in sorted({*MILESTONES, rewound_to or 1}):
            if generation <= len(archive.record.rows):
                found[f"generation {generation}"] = partial(_champion_after, archive, generation)
    if shipped := champions.shipped(game):
        found["the one that ships"] = partial(champions.load, shipped)
    for folder in recent_runs(200):
        is_open = project and folder.resolve() == project.saved.path.resolve()
        has_one = (folder / champions.NAME).exists() and record.peek(folder).get("game") == game
        if has_one and not is_open:
            name = labels.name_of(folder)
            found[folder.name if name in found else name] = partial(champions.load, folder)
    return found


def _champion_after(archive: Archive, generation: int) -> Champion:
    run = archive.rewind(generation)
    run.run_to(generation)
    assert run.champion
    return run.champion


def toggle(bench: Workbench, name: str, fetch: Callable[[], Champion]) -> None:
    """Put one into the race, or take it out. A new race has the champion on stage as well."""
    setup, own = bench.base.playback.episode.setup.for_exam(), bench.base.champion
    if bench.lineup and not bench.blinding:
        racers = {racer.name: racer for racer in bench.lineup.racers}
    else:
        racers = {OWN: _racer(OWN, own, setup)} if own and name != OWN else {}
    if not racers.pop(name, None):
        racers[name] = _racer(name, fetch(), setup)
    bench.start_race(list(racers.values()))


def _racer(name: str, champion: Champion, setup: GameSetup) -> Racer:
    """Under the rules on stage, but for those that its inputs depend on."""
    theirs = champion.setup
    if theirs.full_name != setup.full_name:
        raise UserError(f"{name} plays {theirs.full_name}.")
    for rules in (setup.rules, setup.rules.model_copy(update=_fixed_rules(theirs))):
        fitted = replace(setup, rules=rules)
        same_senses = list(fitted.sample.inputs) == list(theirs.sample.inputs)
        same_game = fitted.action_space == setup.action_space == theirs.action_space
        if same_senses and same_game and fitted.team_size == setup.team_size:
            return Racer(name, fitted, champion.policy)
    raise UserError(f"{name} has other inputs or actions, and cannot play under these rules.")


def _fixed_rules(setup: GameSetup) -> dict[str, object]:
    return {rule: value for rule, value in setup.rules if setup.rules.specs()[rule].restart}
