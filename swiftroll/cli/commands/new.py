from typing import Annotated

from typer import Argument


def command(
    name: Annotated[str, Argument(metavar="NAME", help="What to call the game and its files.")],
) -> None:
    """Write a small, complete game to make your own, and its config."""
    from swiftroll.lab.new_game import create
    from swiftroll.store import pasting

    code, config = create(name)
    print(
        f"Wrote {code} and {config}.\n"
        f"Watch it being learned:  {pasting.command('play', code)}\n"
        f"After you change it:     {pasting.command('check', code)}"
    )
