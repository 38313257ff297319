"""From what a command was given to a run that is ready to step."""

from collections.abc import Sequence
from pathlib import Path

from swiftroll.config import source as sources
from swiftroll.config.home import expand_home
from swiftroll.config.reader import Entry
from swiftroll.config.resolve import entries_of
from swiftroll.config.source import Source
from swiftroll.engine.runs.champion import Champion
from swiftroll.errors import UserError
from swiftroll.store.archive import CONFIG, Archive, holds_results
from swiftroll.store.saved_run import SavedRun
from swiftroll.store.starting import fitted_source


def open_run(
    what: str | Path,
    overrides: Sequence[Entry] = (),
    out: Path | None = None,
    *,
    from_generation: int | None = None,
    window: bool = False,
    start_from: Champion | None = None,
) -> tuple[SavedRun, Source]:
    """Start, resume or fork. The source names the settings file in use."""
    folder, out = expand_home(what), out and expand_home(out)
    if not holds_results(folder):
        if from_generation is not None:
            raise UserError(f"--from-generation needs a run folder, and {what} is not one.")
        source = sources.find(str(what)).with_overrides(overrides)
        source = fitted_source(source, start_from, window=window) if start_from else source
        return SavedRun.create(source.load(window=window), out, source.name, start_from), source
    if start_from:
        raise UserError(
            f"--start-from begins a new run, and {what} is a run already. To begin one with its "
            f"settings, give {folder / CONFIG}"
        )
    if from_generation is None and (out is None or out.resolve() == folder.resolve()):
        saved = SavedRun.open(folder, overrides)
    else:
        archive = Archive(folder)
        done = len(archive.record.rows)
        if from_generation is None or from_generation > done:
            archive.record.require_whole()
        edits = [*_waiting_edits(archive, overrides), *overrides]
        generation = done if from_generation is None else from_generation
        saved = SavedRun.fork(archive, generation, out, edits)
    return saved, source_of(saved)


def source_of(saved: SavedRun) -> Source:
    return Source(
        saved.run.config.general.game, saved.path / CONFIG, locate=lambda: saved.locate() / CONFIG
    )


def _waiting_edits(archive: Archive, overrides: Sequence[Entry]) -> list[Entry]:
    """What a run's config.yaml says that none of its generations has had yet."""
    path = archive.path / CONFIG
    if not path.exists():
        return []
    wanted = archive.wanted_config(overrides)
    return entries_of(archive.config_after(len(archive.record.rows)).changes_to(wanted), str(path))
