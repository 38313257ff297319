"""How a run is told from others in a list: a name, if it was given one, and how far it has got."""

import json
from contextlib import suppress
from pathlib import Path

from swiftroll.engine.figures import figure
from swiftroll.errors import UserError
from swiftroll.store import files, record

NAME = "name.txt"
LONGEST = 40
TAIL = 100_000
"""Bytes at the end of a record, in which to look for its last generation."""


def name_of(folder: Path) -> str:
    with suppress(OSError), (folder / NAME).open(encoding="utf-8-sig", errors="replace") as file:
        if name := printable(file.readline(LONGEST)):
            return name
    return printable(folder.resolve().name)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


def rename(folder: Path, name: str) -> None:
    """With an empty name, the run goes by its folder's again."""
    if len(name := printable(name)) > LONGEST:
        raise UserError(f"That name has {len(name)} characters. The limit is {LONGEST}.")
    files.write(folder / NAME, f"{name}\n".encode())


def summary(folder: Path) -> str:
    settings = record.peek(folder)
    about = f"{settings.get('game')}, {settings.get('trainer')}, seed {settings.get('seed')}"
    with suppress(OSError, *files.DAMAGE), (folder / record.NAME).open("rb") as file:
        file.seek(max(0, file.seek(0, 2) - TAIL))
        last = json.loads(file.read().split(b"\n")[-2])
        return f"{about}: {figure(last['champion'])} at generation {last['generation']:,}"
    return about
