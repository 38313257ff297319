from typing import Annotated

from typer import Argument


def command(
    name: Annotated[str, Argument(metavar="NAME", help="What to call the game and its files.")],
) -> None:
    """Write a small, complete game to make your own, and its config."""
    from swiftroll.lab.new_game import create

    code, config = create(name)
    file = f'"{code}"' if " " in str(code) else code
    print(
        f"Wrote {code} and {config}.\n"
        f"Watch it being learned:  swiftroll play {file}\n"
        f"After you change it:     swiftroll check {file}"
    )
