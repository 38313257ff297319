"""Keeps runs at hand: going back to a game, pinning a curve, and giving a run its name."""

from pathlib import Path

from swiftroll.config.source import find
from swiftroll.store import labels
from swiftroll.store.archive import Archive
from swiftroll.store.opening import source_of
from swiftroll.store.saved_run import SavedRun
from swiftroll.ui.workbench import Workbench


def switch_game(bench: Workbench, name: str) -> None:
    """Back to where it was left, or else a new run."""
    if bench.project and bench.setup.name == name:
        return
    if left := bench.shelf.left_at(name):
        saved, source = SavedRun.open(left[0]), left[1]
        bench.switch(saved, source_of(saved) if source.locate else source)
    else:
        bench.start(find(name))


def toggle_pin(bench: Workbench, folder: Path | None = None) -> None:
    """The open run, unless another is named."""
    own = bench.project.saved.archive if bench.project else None
    if own and (folder is None or folder.resolve() == own.path.resolve()):
        if bench.shelf.toggle_pin(own, bench.setup):
            bench.messages.say("Pinned. Its curve will be on the chart of your next runs.")
    elif folder:
        bench.shelf.toggle_pin(Archive(folder), bench.setup)


def name_run(bench: Workbench, name: str) -> None:
    if project := bench.project:
        labels.rename(project.saved.locate(), name)
        project.name = labels.name_of(project.saved.path)


def rebuild(bench: Workbench, key: str, layers: tuple[int, ...]) -> None:
    """A new run with other layers, beside this one's curve."""
    if project := bench.project:
        archive, before = project.saved.archive, project.saved.run.config.values[key]
        bench.restart({key: layers})
        if archive.record.rows and archive.path.resolve() not in bench.shelf.pins:
            name = f"hidden {'-'.join(map(str, before)) or 'none'}"
            bench.shelf.toggle_pin(archive, bench.setup, name)
