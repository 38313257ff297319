"""A run that saves itself as it goes, and carries on exactly from its folder."""

import json
import shutil
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock

from swiftroll.config import reader, writer
from swiftroll.config.reader import Entry
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.engine.policy import data_of
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.history import Generation
from swiftroll.engine.runs.run import Run
from swiftroll.errors import UserError
from swiftroll.store import champions, checkpoints, files, folders, labels, pasting, record
from swiftroll.store.archive import CONFIG, Archive, differs_from_record, require_run
from swiftroll.store.record import Header, Origin, Record
from swiftroll.store.whereabouts import Whereabouts

HISTORY = "history.csv"
COLUMNS = ("generation", "best", "median", "mean", "unseen", "champion", "courses", "steps")
CHECKPOINT_SECONDS = 1.0
"""Every generation is recorded at once. What follows the last checkpoint is replayed on resume."""

_open_runs: weakref.WeakSet[SavedRun] = weakref.WeakSet()


class SavedRun:
    def __init__(self, archive: Archive, lock: BaseFileLock, *, disposable: bool = False) -> None:
        self.archive = archive
        self.notices = archive.notices
        self.run = archive.rewind(len(archive.record.rows))
        self.run.on_generation = self._on_generation
        self.notices += self.run.notices
        self.run.notices = self.notices
        self._lock = lock
        self._whereabouts = Whereabouts(self.path)
        self._disposable = disposable
        self._checkpointed = len(self.run.history)
        self._checkpoint_time = -CHECKPOINT_SECONDS
        self._saved_champion: Champion | None = None
        self._csv = [",".join(COLUMNS)]
        self._csv_blocked = False
        self._planned_in_file: dict[str, Any] = {}
        # A record that was cut short leaves champion.json ahead of it.
        ahead = archive.champion_generation > len(archive.record.rows)
        self._later_champion = archive.champion_generation if ahead else 0

    @classmethod
    def create(
        cls, config: Config, out: Path | None, name: str, ancestor: Champion | None = None
    ) -> Self:
        """`ancestor` is a champion to start from, which must fit."""
        config.check_plan()
        adopted = ancestor and replace(ancestor, setup=config.exam, generation=0)
        stored = json.loads(files.to_json(champions.to_data(adopted))) if adopted else None
        folder, lock = folders.claim_new(out, name)
        started = Record(folder / record.NAME, Header(config.values, ancestor=stored))
        started.rewrite([])
        saved = cls(Archive(folder, started), lock, disposable=out is None)
        saved._write_config({})
        saved.save()
        _open_runs.add(saved)
        return saved

    @classmethod
    def open(cls, folder: Path, overrides: Sequence[Entry] = ()) -> Self:
        """Resume. Changes to its config.yaml, and `overrides`, count as edits."""
        require_run(folder)
        lock = folders.lock(folder)
        try:
            archive = Archive(folder)
            archive.record.require_whole()
            saved = cls(archive, lock)
            if not (folder / CONFIG).exists():
                saved._write_config({})
            wanted = archive.wanted_config(overrides)
            saved.edit(_living_changes(saved.run.upcoming, wanted, folder))
        except BaseException:
            lock.release()
            raise
        _open_runs.add(saved)
        return saved

    @classmethod
    def fork(
        cls, source: Archive, generation: int, out: Path | None, overrides: Sequence[Entry] = ()
    ) -> Self:
        """A new run that shares the first `generation` generations. The source is only read."""
        rows = source.record.rows
        if not 0 <= generation <= len(rows):
            raise UserError(f"{source.path} has {len(rows)} generations, and no {generation}.")
        config = source.config_after(generation)
        wanted = resolve([*entries_of(config.values, str(source.path)), *overrides])
        changes = _living_changes(config, wanted, source.path)
        # An edit that the run refuses must leave no folder behind.
        Run(source.first_config, record=rows[:generation]).edit(changes)
        folder, lock = folders.claim_new(out, f"{config.general.game}-fork")
        origin = Origin(source.path.resolve().name, generation, [row.unseen for row in rows])
        branch = Record(folder / record.NAME, replace(source.record.header, origin=origin))
        branch.rewrite(rows[:generation])
        with files.writing(folder):
            (folder / checkpoints.FOLDER).mkdir()
            for number, path in checkpoints.listing(source.path).items():
                # The source may be running, and thinning its checkpoints.
                with suppress(FileNotFoundError):
                    if number <= generation:
                        shutil.copyfile(path, folder / checkpoints.FOLDER / path.name)
        saved = cls(Archive(folder, branch), lock)
        saved._write_config({})
        saved.edit(changes)
        saved.save()
        saved.notices[:0] = source.notices
        _open_runs.add(saved)
        return saved

    @property
    def path(self) -> Path:
        return self.archive.path

    @property
    def catching_up(self) -> bool:
        return len(self.run.history) < len(self.run.record)

    @property
    def champion(self) -> Champion | None:
        """The folder's champion, which a run that is replaying may not have reached again."""
        if self.catching_up or self._later_champion:
            return self._champion_on_disk() or self.run.champion
        return self.run.champion

    def locate(self) -> Path:
        """Where the folder is now. Ask before writing: another run may have taken its old name."""
        with files.SAVING:
            if self._lock.is_locked and not self._whereabouts.is_at(self.path):
                old = self.path
                if renamed := self._whereabouts.find_beside(old):
                    self.archive.path, self.archive.record.path = renamed, renamed / record.NAME
                    self.notices.append(f"{old} was renamed, and the run goes on in {renamed}.")
                else:
                    self._start_new_folder()
                    self.notices.append(
                        f"{old} was moved or deleted, so the whole run is now saved in {self.path}."
                    )
        return self.path

    def edit(self, changes: dict[str, Any]) -> dict[str, Any]:
        """As `Run.edit`, and kept in config.yaml."""
        changes = self.run.edit(changes)
        if changes:
            self._write_config(changes)
        return changes

    def by_hand(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Of what has changed in config.yaml, all but the planned edits that the run wrote there.

        By the time that one of those is noticed, the plan may have moved on.
        """
        ours = self._planned_in_file
        return {key: value for key, value in changes.items() if ours.pop(key, None) != value}

    def reload_game(self) -> None:
        """Go on from the last whole generation, as a new `run` of the registry's present code."""
        with files.SAVING:
            self.save()
            archive, snapshot, wanted = self.archive, self.run.snapshot, self.run.upcoming.values
            archive.first_config = resolve(entries_of(archive.record.header.settings, ""))
            if snapshot and snapshot.champion:
                # Its `code` stays, by which the new run knows to score it again.
                config = archive.config_after(snapshot.generation)
                champion = replace(snapshot.champion, setup=config.exam)
                snapshot = replace(snapshot, config=config, champion=champion)
            rows, ancestor = archive.record.rows, None if snapshot else archive.ancestor
            self.run = Run(archive.first_config, start=snapshot, record=rows, ancestor=ancestor)
            self.run.on_generation = self._on_generation
            self.run.pending = self.run.upcoming.changes_to(self.run.upcoming.changed(wanted))
            # What came before cannot be replayed any more, so a resume or fork must start here.
            self._checkpointed = 0
            self.save()

    def save(self) -> None:
        """Bring every file up to the last whole generation."""
        with files.SAVING:
            if not self._lock.is_locked:
                return
            self.locate()
            run, snapshot = self.run, self.run.snapshot
            self._record(sync=True)
            if snapshot and snapshot.generation != self._checkpointed:
                checkpoints.save(self.path, snapshot, run.history[snapshot.generation - 1])
                self._checkpointed = snapshot.generation
            if not self.catching_up:
                champion = None if self._later_champion else run.champion
                if champion and champion is not self._saved_champion:
                    champions.save(champion, self.path / champions.NAME)
                    self._saved_champion = champion
                    rival = snapshot and snapshot.rivalry and snapshot.rivalry.rival
                    if rival and rival.champion:
                        champions.save(rival.champion, self.path / champions.RIVAL)
                self._write_history()
            self._checkpoint_time = time.monotonic()

    def close(self) -> None:
        if not self._lock.is_locked:
            return
        try:
            self.save()
        finally:
            self._lock.release()
        if self._disposable and not self.run.history:
            self._remove_if_untouched()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _on_generation(self) -> None:
        with files.SAVING:
            self.locate()
            if differs_from_record(self.run):
                self._set_aside_record()
            row = self.run.history[-1]
            if self._later_champion and row.generation >= self._later_champion:
                self._meet_later_champion()
            if row.edit and row.generation in self.run.config.plan and not self.catching_up:
                self._write_planned(row)
            if time.monotonic() - self._checkpoint_time >= CHECKPOINT_SECONDS:
                self.save()
            else:
                self._record(sync=False)

    def _write_planned(self, row: Generation) -> None:
        """config.yaml must never run ahead of the record by the plan, or that would be an edit."""
        run = self.run
        ahead = row.generation + 1 in run.config.plan
        now = row.edit | run.pending if ahead else run.upcoming.values
        written = {key: now[key] for key in row.edit}
        self._planned_in_file |= written
        self._write_config(written)

    def _record(self, *, sync: bool) -> None:
        kept = self.archive.record
        kept.append(self.run.history[len(kept.rows) :], sync=sync)

    def _start_new_folder(self) -> None:
        """Write the run out again from memory."""
        folder, lock = folders.claim_new(None, self.run.config.general.game)
        kept = Record(folder / record.NAME, self.archive.record.header)
        kept.rewrite(self.archive.record.rows)
        self._lock.release()
        self._lock, self._whereabouts = lock, Whereabouts(folder)
        self.archive.path, self.archive.record = folder, kept
        self._checkpointed, self._saved_champion, self._later_champion = 0, None, 0
        self._checkpoint_time = -CHECKPOINT_SECONDS
        self._write_config({})

    def _champion_on_disk(self) -> Champion | None:
        with suppress(UserError):
            return champions.load(self.path / champions.NAME)
        return None

    def _meet_later_champion(self) -> None:
        """The generations that a cut record lost usually bring the very same champion again."""
        later, ours = self._champion_on_disk(), self.run.champion
        if not (later and ours and _same_player(later, ours)):
            self.notices.append(
                f"Generation {self._later_champion} did not bring the same champion again. "
                f"That one is kept in {self._set_aside(champions.NAME)}."
            )
        self._later_champion = 0

    def _set_aside(self, *names: str) -> Path:
        """Copy these files into a new folder, and move there the checkpoints that are outdated."""
        aside = folders.dated_folder(self.path, "earlier")
        for name in names:
            if (self.path / name).exists():
                files.write(aside / name, files.read(self.path / name))
        with files.writing(aside):
            for generation, path in checkpoints.listing(self.path).items():
                if generation >= len(self.run.history):
                    files.patiently(partial(path.rename, aside / path.name))
        self._checkpoint_time = -CHECKPOINT_SECONDS
        return aside

    def _set_aside_record(self) -> None:
        """Another machine or install rounds differently. Keep both versions."""
        done = len(self.run.history)
        aside = self._set_aside(record.NAME, champions.NAME)
        self._later_champion = 0
        self.archive.record.rewrite(self.run.history)
        self.run.pending = self.run.config.changes_to(self.run.upcoming)
        del self.run.record[done - 1 :]
        self.notices.append(
            f"Generation {done} came out differently from its record, so the run carries on from "
            f"there. The earlier record and champion are kept in {aside}."
        )

    def _write_config(self, changes: dict[str, Any]) -> None:
        path = self.locate() / CONFIG
        if not path.exists():
            heading = "This run's settings. A change here applies from its next generation."
            files.write(path, writer.render(self.run.upcoming, heading).encode())
            return
        content = reader.read_bytes(path)
        try:
            patched = writer.patch(content, changes)
        except UserError:
            return  # Someone is halfway through editing it, and their text is not ours to drop.
        files.write(path, patched)

    def _write_history(self) -> None:
        for row in self.run.history[len(self._csv) - 1 :]:
            self._csv.append(",".join(str(getattr(row, column)) for column in COLUMNS))
        try:
            content = "\n".join([*self._csv, ""]).encode()
            files.write(self.path / HISTORY, content, retry=not self._csv_blocked)
            self._csv_blocked = False
        except UserError as error:
            # On Windows, a spreadsheet locks the file that it shows.
            if not self._csv_blocked:
                self.notices.append(
                    f"{error} Training goes on, and it is rewritten once it can be."
                )
            self._csv_blocked = True

    def _remove_if_untouched(self) -> None:
        """A run left before its first generation would only clutter ./runs."""
        if (self.path / labels.NAME).exists():
            return
        if not self.run.pending and self.run.config.values == self.archive.first_config.values:
            with suppress(OSError):
                for name in (record.NAME, CONFIG, HISTORY, folders.LOCK):
                    (self.path / name).unlink(missing_ok=True)
                self.path.rmdir()


def save_for_exit() -> None:
    """From any thread: let a save finish, save every open run, and let no other save begin."""
    files.SAVING.acquire()
    for saved in list(_open_runs):
        saved.save()


def _same_player(first: Champion, second: Champion) -> bool:
    return files.to_json(data_of(first.policy)) == files.to_json(data_of(second.policy))


def _as_typed(value: object) -> str:
    return value if isinstance(value, str) else writer.format_value(value)


def _living_changes(current: Config, wanted: Config, folder: Path) -> dict[str, Any]:
    changes = current.changes_to(wanted)
    if stuck := current.needs_restart(changes):
        sets = [f"--set={key}={_as_typed(value)}" for key, value in changes.items()]
        raise UserError(
            f"{', '.join(stuck[:3])} cannot change in a run that has begun. To restart with that "
            f"change: {pasting.command('train', folder / CONFIG, *sets)}"
        )
    return changes
