"""What the window keeps from one run to the next: pinned curves, and where each game was left."""

from pathlib import Path
from typing import NamedTuple

from swiftroll.config.source import Source
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.errors import UserError
from swiftroll.store import labels
from swiftroll.store.archive import Archive, is_run
from swiftroll.ui.activities.views import Pinned

MAX_PINS = 4
"""For one game. There are no more colours that can be told apart."""


class Pin(NamedTuple):
    game: str
    curve: Pinned


class Shelf:
    def __init__(self) -> None:
        self.pins: dict[Path, Pin] = {}
        self._left: dict[str, tuple[Path, Source]] = {}

    def toggle_pin(self, archive: Archive, setup: GameSetup, name: str = "") -> bool:
        """Whether it is pinned now. `setup` is the game on stage."""
        folder, config = archive.path.resolve(), archive.first_config
        if self.pins.pop(folder, None):
            return False
        game = config.setup.full_name
        if game != setup.full_name:
            raise UserError(f"That run plays {config.setup.title}, so its scores do not compare.")
        same_game = [path for path, pin in self.pins.items() if pin.game == game]
        for oldest in same_game[: max(0, len(same_game) + 1 - MAX_PINS)]:
            del self.pins[oldest]
        if (own := labels.name_of(folder)) == folder.name:
            own = name or f"{config.general.trainer}, seed {config.general.seed}"
        self.pins[folder] = Pin(game, Pinned(own, archive.record.rows))
        return True

    def curves(self, game: str, besides: Path) -> list[Pinned]:
        own = besides.resolve() if self.pins else None
        return [pin.curve for path, pin in self.pins.items() if pin.game == game and path != own]

    def leave(self, archive: Archive, source: Source) -> None:
        folder = archive.path.resolve()
        self._left[archive.first_config.general.game] = archive.path, source
        if pin := self.pins.get(folder):  # It may have been opened again, and trained on.
            self.pins[folder] = pin._replace(curve=pin.curve._replace(rows=archive.record.rows))

    def left_at(self, game: str) -> tuple[Path, Source] | None:
        left = self._left.get(game)
        return left if left and is_run(left[0]) else None
