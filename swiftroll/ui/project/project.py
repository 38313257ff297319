"""An open run: its folder, its live generation, and the files that edit it."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from swiftroll import registry
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.config.source import Source
from swiftroll.engine.runs.config import Config
from swiftroll.errors import UserError
from swiftroll.store import labels
from swiftroll.store.saved_run import SavedRun
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.training import Training
from swiftroll.ui.activities.views import Pinned, RunView
from swiftroll.ui.project.editor import Editor
from swiftroll.ui.project.reloader import NewCode, Reloader
from swiftroll.ui.project.teaching import Teaching


class Project:
    def __init__(self, context: Context, saved: SavedRun, source: Source) -> None:
        self.saved = saved
        self.editor = Editor(saved, source)
        self.reloader = Reloader.of(saved)
        """None unless the game is a user's own file."""
        self.live = Training(context, saved.run)
        self.teaching = Teaching(source, lesson) if (lesson := source.lesson()) else None
        self.name = labels.name_of(saved.path)
        self.old_code_until = 0
        """The last generation that is known to have been played before the game was reloaded."""
        self._identity = object()
        self._config: tuple[object, Config] | None = None

    def take_up(self, code: NewCode) -> None:
        """Go on from the last whole generation with the game's new code."""
        assert self.reloader
        before, self.reloader.waiting = self.saved.run.config.setup.code, None
        registry.put_in_place(code.module)
        self.saved.reload_game()
        vars(self).pop("defaults", None)
        self.saved.edit(code.new_defaults)
        if self.saved.run.config.setup.code != before:
            self.old_code_until = len(self.saved.run.record)
        self.live = Training(self.live.context, self.saved.run)

    def config(self, rewound_to: int | None) -> Config:
        """The settings that an edit would change, in the live run or after a past generation."""
        run = self.saved.run
        key = run.config, dict(run.pending), rewound_to
        # Checking a config takes too long to do in every frame.
        if not self._config or self._config[0] != key:
            archive = self.saved.archive
            self._config = key, archive.config_after(rewound_to) if rewound_to else run.upcoming
        return self._config[1]

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """What each setting would be if nobody had chosen it, given the game's fixed rules."""
        config = self.saved.run.config
        fixed = [
            key for key in config.effective if key[:6] == "rules." and config.specs[key].restart
        ]
        given = {key: config.values[key] for key in ("game", "trainer", *fixed)}
        with suppress(UserError):
            return resolve(entries_of(given, "Tune"), window=True).values
        return {}

    def view(self, rewound_to: int | None, pinned: list[Pinned]) -> RunView:
        run, record = self.saved.run, self.saved.archive.record
        origin = record.header.origin
        in_play = run.generation if run.training.edited else None
        return RunView(
            identity=self._identity,
            folder=self.saved.path,
            source=self.editor.source,
            seed=run.config.general.seed,
            config=self.config(rewound_to),
            pending=frozenset(run.pending),
            coming_edit=run.generation + 1 if run.pending else in_play,
            record=record.rows,
            original=origin.unseen if origin else None,
            name=self.name,
            defaults=self.defaults,
            others=(self.teaching.curves() if self.teaching else []) + pinned,
        )
