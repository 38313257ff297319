from collections.abc import Callable, Iterable
from contextlib import suppress

from swiftroll.cli import options
from swiftroll.errors import UserError


def command(loads: options.Loads = None) -> None:
    """List the games, trainers, lessons, presets and recent runs."""
    from swiftroll import registry
    from swiftroll.config.source import lessons, presets, summary
    from swiftroll.engine.game import traits_of
    from swiftroll.store import labels
    from swiftroll.store.archive import recent_runs

    registry.load_files(loads or ())

    def typed(name: str) -> str:
        with suppress(UserError):
            if argument := traits_of(registry.game(name)).argument:
                return f"{name}:{argument.upper()}"
        return name

    names = dict.fromkeys([*registry.playable_games(), *registry.GAMES.names()])
    games = _rows(names, lambda name: registry.game(name).title)
    taught = {name: lesson.question for name, lesson in lessons().items()}
    others = {name: path for name, path in presets().items() if name not in games | taught}
    runs = {path: labels.name_of(path) for path in recent_runs(10)}
    tables = {
        "Games": {typed(name): title for name, title in games.items()},
        "Trainers": _rows(registry.TRAINERS.names(), lambda name: registry.trainer(name).title),
        "Lessons": taught,
        "Presets": _rows(others, lambda name: summary(others[name])),
        "Runs": {
            str(path): labels.summary(path) + f" ({name})" * (name != path.name)
            for path, name in runs.items()
        },
    }
    for heading, rows in tables.items():
        if rows:
            width = max(map(len, rows))
            print(heading, *(f"  {name:<{width}}  {text}" for name, text in rows.items()), sep="\n")


def _rows(names: Iterable[str], describe: Callable[[str], str]) -> dict[str, str]:
    """One that is broken says why, and does not hide the others."""
    rows = {}
    for name in names:
        try:
            rows[name] = describe(name)
        except UserError as error:
            rows[name] = f"Broken. {error}"
    return rows
