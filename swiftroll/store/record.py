"""record.jsonl: a run's first settings, then a line per generation. The run replays from it."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from swiftroll.engine.runs.history import Generation
from swiftroll.errors import UserError
from swiftroll.store import files, migrations, pasting

NAME = "record.jsonl"


@dataclass(frozen=True)
class Origin:
    """The run that this one branched from, with its curve to compare against."""

    name: str
    generation: int
    unseen: list[float]


@dataclass(frozen=True)
class Header:
    settings: dict[str, Any]
    origin: Origin | None = None
    ancestor: dict[str, Any] | None = None
    """The champion that it started from, as in champion.json. A replay begins with it."""


@dataclass
class Record:
    path: Path
    header: Header
    rows: list[Generation] = field(default_factory=list)
    size: int = 0
    """Bytes of whole lines. Anything after them was cut off by a crash."""
    damage: str | None = None
    """What is wrong with the line after `rows`, if reading stopped there."""

    @classmethod
    def read(cls, folder: Path) -> Record:
        path = folder / NAME
        content = files.read(path)
        size = content.rfind(b"\n") + 1
        lines = content[:size].splitlines() or [b""]
        try:
            first = json.loads(lines[0])
            files.check_stamp(first, "run", path)
            header = _adapter(Header).validate_python(
                first | {"settings": migrations.settings(first)}
            )
            found = cls(path, header, [], size)
        except files.DAMAGE as error:
            raise UserError(
                f"{path}, line 1, is damaged: {files.cause(error)}. Its champion can still be "
                f"watched. To train it again: {pasting.command('train', folder / 'config.yaml')}"
            ) from None
        for generation, text in enumerate(lines[1:], 1):
            try:
                row = _adapter(Generation).validate_json(text)
                if row.generation != generation:
                    raise ValueError(f"generation {generation} belongs here")
            except files.DAMAGE as error:
                found.stop_before(generation, files.cause(error))
                break
            found.rows.append(row)
        return found

    def stop_before(self, generation: int, cause: str) -> None:
        del self.rows[generation - 1 :]
        self.damage = f"{self.path}, line {generation + 1}, is damaged: {cause}."

    def require_whole(self) -> None:
        if self.damage:
            done = len(self.rows)
            fork = pasting.command("train", self.path.parent, "--from-generation", str(done))
            raise UserError(
                f"{self.damage} The {done} generations before it are whole. "
                f"To carry on from them in a new folder: {fork}"
            )

    def rewrite(self, rows: Sequence[Generation]) -> None:
        origin = self.header.origin
        head = vars(self.header) | {"origin": origin and vars(origin)}
        content = f"{files.to_json(files.stamp('run') | head)}\n".encode() + _lines(rows)
        files.write(self.path, content)
        self.rows, self.size = list(rows), len(content)

    def append(self, rows: Sequence[Generation], *, sync: bool) -> None:
        content = _lines(rows)
        with files.writing(self.path), files.patiently(lambda: self.path.open("r+b")) as file:
            file.seek(self.size)
            file.write(content)
            file.truncate()
            if sync:
                os.fsync(file.fileno())
        self.rows += rows
        self.size += len(content)


def peek(folder: Path) -> dict[str, Any]:
    """A run's first settings, or nothing if they cannot be read. Fast enough for a list of runs."""
    try:
        with (folder / NAME).open("rb") as file:
            start = file.readline(200_000).decode()
        # What follows the settings may be long.
        return dict(json.JSONDecoder().raw_decode(start.partition('"settings":')[2].lstrip())[0])
    except (OSError, *files.DAMAGE):
        return {}


def _lines(rows: Sequence[Generation]) -> bytes:
    names = [column.name for column in fields(Generation)]
    lines = (files.to_json({name: getattr(row, name) for name in names}) for row in rows)
    return "".join(f"{line}\n" for line in lines).encode()


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
