"""From what a command was given to a run that is ready to step."""

from collections.abc import Sequence
from pathlib import Path

from swiftroll.config import source as sources
from swiftroll.config.reader import Entry
from swiftroll.config.source import Source
from swiftroll.errors import UserError
from swiftroll.store.archive import Archive, holds_results
from swiftroll.store.saved_run import CONFIG, SavedRun


def open_run(
    what: str | Path,
    overrides: Sequence[Entry] = (),
    out: Path | None = None,
    *,
    from_generation: int | None = None,
    window: bool = False,
) -> tuple[SavedRun, Source]:
    """Start, resume or fork. The source names the settings file in use."""
    folder = Path(what).expanduser()
    if not holds_results(folder):
        if from_generation is not None:
            raise UserError(f"--from-generation needs a run folder, and {what} is not one.")
        source = sources.find(str(what)).with_overrides(overrides)
        return SavedRun.create(source.load(window=window), out, source.name), source
    if from_generation is None and (out is None or out.resolve() == folder.resolve()):
        saved = SavedRun.open(folder, overrides)
    else:
        archive = Archive(folder)
        generation = len(archive.record.rows) if from_generation is None else from_generation
        saved = SavedRun.fork(archive, generation, out, overrides)
    return saved, source_of(saved)


def source_of(saved: SavedRun) -> Source:
    return Source(saved.run.config.general.game, saved.path / CONFIG)
