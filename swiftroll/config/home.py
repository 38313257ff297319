"""`~` in a path. Shells leave it as it is in `--out=~/run`, in quotes, and on Windows."""

import os
from pathlib import Path

from swiftroll.errors import UserError


def expand_home(given: str | Path) -> Path:
    path = Path(given)
    if not str(path).startswith("~"):
        return path
    first, *rest = path.parts
    home = Path(os.path.expanduser(first))  # noqa: PTH111 (Path's raises for an unknown user)
    if home.is_absolute() and home.is_dir():
        return home.joinpath(*rest)
    if Path(first).exists():
        return path.absolute()
    raise UserError(f"Cannot use {given}: there is no home folder {first}.")
