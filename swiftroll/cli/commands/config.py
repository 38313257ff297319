from typing import Annotated

from typer import Argument

from swiftroll.cli import options


def command(
    game: Annotated[str, Argument(metavar="GAME", help="A game, a preset or a game's .py file.")],
    loads: options.Loads = None,
) -> None:
    """Print a commented config, to save and edit."""
    from swiftroll import registry
    from swiftroll.config.source import find
    from swiftroll.config.writer import render_for_editing

    registry.load_files(loads or ())
    print(render_for_editing(find(game).entries()), end="")
