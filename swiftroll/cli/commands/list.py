from swiftroll.cli import options


def command(loads: options.Loads = None) -> None:
    """List the games, trainers, presets and recent runs."""
    from swiftroll import registry
    from swiftroll.config.source import presets, summary
    from swiftroll.store.archive import recent_runs
    from swiftroll.store.record import peek

    registry.load_files(loads or ())
    games = {}
    for name in sorted(registry.GAMES.names(), key=lambda name: registry.game(name).menu_order):
        game = registry.game(name)
        games[f"{name}:{game.argument.upper()}" if game.argument else name] = game.title
    runs = {str(path): peek(path) for path in recent_runs(10)}
    tables = {
        "Games": games,
        "Trainers": {name: registry.trainer(name).title for name in registry.TRAINERS.names()},
        "Presets": {name: summary(path) for name, path in presets().items() if name not in games},
        "Runs": {path: f"{run.get('game')}, {run.get('trainer')}" for path, run in runs.items()},
    }
    for heading, rows in tables.items():
        if rows:
            width = max(map(len, rows))
            print(heading, *(f"  {name:<{width}}  {text}" for name, text in rows.items()), sep="\n")
