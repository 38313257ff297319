from typing import Annotated

from typer import Argument, Option


def command(
    name: Annotated[str, Argument(metavar="NAME", help="What to call the game and its files.")],
    original: Annotated[
        str | None,
        Option("--from", metavar="GAME", help="Start from a copy of this built-in game's rules."),
    ] = None,
) -> None:
    """Write a game to make your own, and its config: a small new one, or a copy."""
    from swiftroll.lab.new_game import create
    from swiftroll.store import pasting

    code, config = create(name, original)
    print(
        f"Wrote {code} and {config}.\n"
        f"Watch it being learned:  {pasting.command('play', code)}\n"
        f"After you change it:     {pasting.command('check', code)}"
    )
