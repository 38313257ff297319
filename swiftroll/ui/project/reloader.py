"""Notices when a game's own file has been saved, and tries the new code out on the side."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Self

from swiftroll import registry
from swiftroll.config import watch
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.engine.actions import parts_of
from swiftroll.engine.playing.fingerprint import SOURCE
from swiftroll.engine.policies.neurons import outputs_for
from swiftroll.engine.runs.config import Config
from swiftroll.engine.trainer import Task
from swiftroll.errors import UserError
from swiftroll.store.saved_run import SavedRun
from swiftroll.ui.project.trial import play_briefly, time_limit


class NewCode(NamedTuple):
    """A save that has passed its trial. It is not in the registry yet."""

    module: ModuleType
    misfit: str
    """Why the population cannot go on with it. Empty if it can."""
    new_defaults: dict[str, Any]
    """Settings that stood at a default which the file has now changed."""
    refused: frozenset[str]
    """The rules whose values in the run the new code does not take."""


@contextmanager
def in_registry(module: ModuleType, *, keep: bool) -> Iterator[None]:
    """The module stands in for the older one of its file. An error always puts that one back."""
    older = registry.put_in_place(module)
    try:
        yield
    except BaseException:
        keep = False
        raise
    finally:
        if not keep:
            registry.put_in_place(older)


class Reloader:
    def __init__(self, saved: SavedRun, module: ModuleType) -> None:
        self.path = Path(str(module.__file__))
        self.waiting: NewCode | None = None
        """The latest good save, until a run has taken it up."""
        self._saved = saved
        self._seen = self._handled = getattr(module, SOURCE)
        self._next_poll = 0.0

    @classmethod
    def of(cls, saved: SavedRun) -> Self | None:
        module = registry.GAMES.added.get(saved.run.config.general.game)
        return cls(saved, module) if module else None

    def poll(self) -> NewCode | None:
        """The code of a new save. A broken save raises UserError, once."""
        if time.monotonic() < self._next_poll:
            return None
        self._next_poll = time.monotonic() + watch.POLL_SECONDS
        before, self._seen = self._seen, b""
        with suppress(OSError):
            self._seen = self.path.read_bytes()
        # Editors empty or rename the file as they save, so wait until it reads the same twice.
        if self._seen != before or self._seen in (self._handled, b""):
            return None
        self._handled = self._seen
        try:
            with time_limit(self.path):
                self.waiting = self._try_out(self._seen)
        except (Exception, SystemExit) as error:
            raise UserError(f"{self.explain(error)}\nThe run keeps the code it had.") from error
        return self.waiting

    def explain(self, error: BaseException) -> str:
        """With the file and line, if it arose in the user's own code."""
        if isinstance(error, UserError):
            return str(error)
        return registry.blame(error) or f"{self.path.name}: {type(error).__name__}: {error}"

    def _try_out(self, source: bytes) -> NewCode:
        old = self._saved.run.upcoming
        # A fingerprint is taken from the module in place, and then remembered.
        _, old_defaults = old.setup.code, _defaults(old).values
        module = registry.run_again(self.path, source)
        with in_registry(module, keep=False):
            defaults = _defaults(old)
            changed = {
                key: value
                for key, value in defaults.values.items()
                if old_defaults.get(key, value) != value and old.values[key] == old_defaults[key]
            }
            try:
                config, misfit = self._carried_over(old, changed), ""
            except UserError as error:
                config, misfit = defaults, str(error)
            play_briefly(config)
        return NewCode(module, misfit, changed, _refused_rules(old, defaults))

    def _carried_over(self, old: Config, changed: dict[str, Any]) -> Config:
        """The run's settings under the new code. Raises UserError if the run does not fit it."""
        # To resume or fork, all the settings that the run has ever had must be valid.
        record = self._saved.archive.record
        config = resolve(entries_of(record.header.settings, "The run's settings"))
        for row in [*record.rows, *self._saved.run.history[len(record.rows) :]]:
            config = config.changed(row.edit)
        config = config.changed(self._saved.run.config.values).changed(old.values | changed)
        for word, was, now in (
            ("inputs", old.task.inputs, config.task.inputs),
            ("actions", old.task.actions, config.task.actions),
        ):
            if len(was) != len(now):
                raise UserError(f"It has {len(now)} {word}, and the population knows {len(was)}.")
        if _layout(old.task) != _layout(config.task):
            raise UserError("It has other kinds of action or input than the population knows.")
        if stuck := config.needs_restart(changed):
            raise UserError(f"It changes {', '.join(stuck)}.")
        return config


def _layout(task: Task) -> object:
    """What a policy depends on, beside the numbers of inputs and actions."""
    sizes = [(type(one), outputs_for(one)) for one in parts_of(task.actions)]
    return sizes, list(task.one_hot)


def _defaults(config: Config) -> Config:
    """For the same game and trainer, by the code that the registry holds."""
    names = {"game": config.general.game, "trainer": config.general.trainer}
    return resolve(entries_of(names, ""), window=True)


def _refused_rules(old: Config, defaults: Config) -> frozenset[str]:
    refused = set()
    for key, value in old.values.items():
        try:
            defaults.changed({key: value} if key.startswith("rules.") else {})
        except UserError:
            refused.add(key)
    return frozenset(refused)
