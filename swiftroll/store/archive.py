"""Reading a run folder, without changing it: its history, and the run as it was at any point."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from swiftroll.config.reader import Entry, read_file
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.run import Run
from swiftroll.errors import SettingError, UserError
from swiftroll.store import champions, checkpoints, files, migrations, record
from swiftroll.store.starting import misfit

RUNS = Path("runs")
CONFIG = "config.yaml"


def is_run(path: Path) -> bool:
    return (path / record.NAME).is_file()


def holds_results(path: Path) -> bool:
    return is_run(path) or (path / champions.NAME).is_file()


def require_run(path: Path) -> None:
    if not is_run(path):
        raise UserError(
            f"{path} has no {record.NAME}, so it cannot be carried on. "
            f"`watch` and `eval` need only its {champions.NAME}."
        )


def recent_runs(limit: int) -> list[Path]:
    records = sorted(RUNS.glob(f"*/{record.NAME}"), key=lambda path: -path.stat().st_mtime)
    return [path.parent for path in records[:limit]]


class Archive:
    def __init__(self, path: Path, known: record.Record | None = None) -> None:
        require_run(path)
        self.path = path
        # Before the record: a live run writes that first, so it is never behind these.
        self.champion_generation = _champion_generation(path)
        """That of champion.json as the folder was opened, or 0."""
        reached = max([self.champion_generation, *checkpoints.listing(path)])
        self.record = known or record.Record.read(path)
        self.first_config = resolve(entries_of(self.record.header.settings, str(self.record.path)))
        self.notices: list[str] = []
        """What the user should be told. Whoever tells them clears it."""
        self._check_edits()
        if reached > len(self.record.rows) and not self.record.damage:
            self.notices.append(
                f"{self.record.path} is cut short: it ends at generation {len(self.record.rows)}, "
                f"and the run had reached {reached}. Training goes on from its end, and "
                f"{champions.NAME} is kept until the run has caught up with it."
            )

    def _check_edits(self) -> None:
        config = self.first_config
        for row in self.record.rows:
            try:
                config = config.changed(row.edit)
            except SettingError as error:
                return self.record.stop_before(row.generation, files.cause(error))

    def wanted_config(self, overrides: Sequence[Entry]) -> Config:
        """What config.yaml and the overrides say. An older file keeps what it could not name."""
        first = self.record.header.settings
        unnamed = entries_of(
            {key: first[key] for key in migrations.SETTINGS_SINCE_2 if key in first}, ""
        )
        return resolve([*unnamed, *read_file(self.path / CONFIG), *overrides])

    def config_after(self, generation: int) -> Config:
        edits: dict[str, Any] = {}
        for row in self.record.rows[:generation]:
            edits |= row.edit
        return self.first_config.changed(edits)

    def rewind(self, generation: int) -> Run:
        """The run at its last good checkpoint up to `generation`, set to replay what followed."""
        rows = self.record.rows
        for saved, path in reversed(checkpoints.listing(self.path).items()):
            if 1 <= saved <= min(generation, len(rows)):
                try:
                    start = checkpoints.load(path, self.config_after(saved), rows[saved - 1])
                    return Run(self.first_config, start=start, record=rows)
                except checkpoints.DAMAGE as error:
                    self.notices.append(
                        f"The checkpoint {path.name} is damaged: {files.cause(error)}. "
                        "Resuming from the one before it."
                    )
        return Run(self.first_config, record=rows, ancestor=self.ancestor)

    @property
    def ancestor(self) -> Champion | None:
        """The champion that the run started from."""
        stored = self.record.header.ancestor
        try:
            champion = champions.from_data(stored) if stored else None
            reason = champion and misfit(champion, self.first_config)
        except files.DAMAGE as error:
            reason = files.cause(error)
        if reason:
            raise UserError(
                f"{self.record.path} starts from a champion that is unusable: {reason}."
            )
        return champion


def _champion_generation(folder: Path) -> int:
    with suppress(UserError, *files.DAMAGE):
        return int(json.loads(files.read(folder / champions.NAME))["generation"])
    return 0


def differs_from_record(run: Run) -> bool:
    """Whether the generation just finished came out otherwise than it did the first time."""
    done = len(run.history)
    return 0 < done <= len(run.record) and run.history[-1].results != run.record[done - 1].results
