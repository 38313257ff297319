"""`train`, and what it returns."""

import sys
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from swiftroll.api import arguments
from swiftroll.api.arguments import MAX_WORKERS, Name, Own
from swiftroll.api.champion import Champion
from swiftroll.api.evaluation import champion_of
from swiftroll.api.loop import out_of_reach, train_until
from swiftroll.api.progress import progress_bar
from swiftroll.api.stopping import Limits, OnGeneration, Reason, deferring_interrupt
from swiftroll.engine.figures import figure
from swiftroll.engine.plain.game import World
from swiftroll.engine.runs.history import Generation
from swiftroll.errors import UserError
from swiftroll.plots.curve import LearningCurve
from swiftroll.plots.picture import Png
from swiftroll.store.files import explaining_refusals
from swiftroll.store.opening import open_run

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Result:
    folder: Path
    champion: Champion
    history: list[Generation]
    stopped_by: Reason = "generations"
    """The argument of `train` that ended the run, or "interrupt"."""

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the learning curve, on these axes or in a new pyplot figure."""
        return LearningCurve(self.history, self.champion).plot(ax)

    def _repr_png_(self) -> Png:
        return LearningCurve(self.history, self.champion).png()

    def __repr__(self) -> str:
        return (
            f"<Result of {len(self.history)} generations, stopped by {self.stopped_by}: the "
            f"champion scores {figure(self.champion.score)}. Saved in {self.folder}>"
        )


def train(
    what: Own,
    *,
    generations: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    patience: int | None = None,
    on_generation: OnGeneration | None = None,
    trainer: Own | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    start_from: Champion | Name | None = None,
    out: Name | None = None,
    workers: int | None = None,
    load: Own | Iterable[Own] = (),
    progress: bool = True,
) -> Result:
    """Do what `swiftroll train` does.

    `what` may also be a game class, or a class or function that makes a Gymnasium environment, and
    `trainer` a Trainer class. `settings` holds what `--set` would, nested or by dotted key.
    `on_generation` gets each new row of the history, and stops the run by returning True.
    `load` names the files and classes that a resumed run needs.
    """
    limits = Limits(generations, seconds, target, patience)
    arguments.require_whole_number("workers", workers, 1, MAX_WORKERS)
    if not (on_generation is None or callable(on_generation)):
        raise UserError("on_generation must be a function, which is given each generation's row.")
    with explaining_refusals():
        arguments.load_own(load)
        name = arguments.game_name(what)
        chosen = arguments.trainer_name(trainer) if trainer else None
        ancestor = None if start_from is None else champion_of(start_from)
        overrides = arguments.overrides_of(chosen, seed) + arguments.settings_of(settings)
        saved, _ = open_run(name, overrides, Path(out) if out else None, start_from=ancestor)
    try:
        with deferring_interrupt() as interrupted, saved, progress_bar(progress) as bar:
            if warning := out_of_reach(saved, limits):
                warnings.warn(warning, stacklevel=2)
            setup = saved.run.config.setup
            if bar.visible and issubclass(setup.kind, World) and not setup.is_compiled:
                bar.say(setup.how_it_runs)
            reason = train_until(saved, limits, workers, bar, interrupted, on_generation)
    except KeyboardInterrupt as interrupt:
        if not _gives_result(saved.champion):
            raise _noted(interrupt, saved.path) from None
        reason = "interrupt"
    for notice in saved.notices:
        warnings.warn(notice, stacklevel=2)
    champion = saved.champion
    if reason == "interrupt" and not _gives_result(champion):
        raise _noted(KeyboardInterrupt(), saved.path)
    if champion is None:
        raise UserError("No generation finished, so there is no champion. Train for longer.")
    return Result(saved.path, Champion.of(champion), saved.archive.record.rows, reason)


def _gives_result(champion: object) -> bool:
    """After an interrupt. A script must end, and not go on with a run that was cut short."""
    return champion is not None and hasattr(sys, "ps1")  # Only a prompt or a notebook has it.


def _noted(interrupt: KeyboardInterrupt, folder: Path) -> KeyboardInterrupt:
    if folder.exists():
        interrupt.add_note(f"Every whole generation is saved in {folder}")
    return interrupt
