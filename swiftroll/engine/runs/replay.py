"""Plays back what came into a run from outside: its edits, and a person's commands."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from swiftroll.engine.game import Command
from swiftroll.engine.runs.history import Generation


class Replay:
    def __init__(self, record: Sequence[Generation]) -> None:
        self.record = list(record)
        self._commands: deque[tuple[int, int, Command]] = deque()

    def covers(self, generation: int) -> bool:
        return generation <= len(self.record)

    def begin(self, generation: int) -> Generation | None:
        """This generation's row, if it is on the record."""
        row = self.record[generation - 1] if self.covers(generation) else None
        self._commands = deque(row.commands if row else ())
        return row

    def commands_due(self, frame: int) -> Iterator[tuple[int, Command]]:
        """Those to give before the frame after this one, with their courses."""
        while self._commands and self._commands[0][0] <= frame:
            yield self._commands.popleft()[1:]

    def frames_until_command(self, frame: int) -> float:
        return self._commands[0][0] - frame if self._commands else math.inf

    def edits_from(self, generation: int) -> dict[str, Any]:
        """All recorded edits from this generation on, as one."""
        return {key: to for row in self.record[generation - 1 :] for key, to in row.edit.items()}
