"""What a command's WHAT means: a game, a preset, a YAML file or a game's own `.py` file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from swiftroll import registry
from swiftroll.config.home import expand_home
from swiftroll.config.lesson import Lesson, is_lesson, read_lesson
from swiftroll.config.reader import Entry, read_bytes, read_file
from swiftroll.config.resolve import resolve
from swiftroll.engine.runs.config import Config
from swiftroll.errors import UserError, did_you_mean, match
from swiftroll.paths import CONFIGS

LOCAL_CONFIGS = Path("configs")


@dataclass(frozen=True)
class Source:
    """Where a new run's settings come from."""

    name: str
    path: Path | None
    implied: tuple[Entry, ...] = ()
    """What the name itself says. The file may say otherwise."""
    overrides: tuple[Entry, ...] = ()
    locate: Callable[[], Path] | None = field(default=None, compare=False)
    """For an open run's own config, which goes wherever the run's folder goes."""

    def followed(self) -> Source:
        """The same source, with the path that its file has now."""
        return replace(self, path=self.locate()) if self.locate else self

    def entries(self) -> list[Entry]:
        written = read_file(self.path) if self.path else []
        if self.path and not written and not self.implied:
            raise UserError(f"{self.path} is empty. `swiftroll config GAME` prints one to edit.")
        return [*self.implied, *written, *self.overrides]

    def load(self, *, window: bool = False) -> Config:
        entries = self.entries()
        for entry in filter(is_lesson, self.overrides):
            raise UserError(f"{entry.where}: a lesson can only be changed in its file.")
        read_lesson(entries)  # A mistake in it is one in the file.
        return resolve(entries, window=window)

    def lesson(self) -> Lesson | None:
        return read_lesson(self.entries())

    def with_overrides(self, entries: Sequence[Entry]) -> Source:
        return replace(self, overrides=(*self.overrides, *entries))

    @property
    def installed(self) -> bool:
        """The file came with the package, and is never written."""
        return self.path is not None and self.path.parent == CONFIGS

    @property
    def label(self) -> str:
        if self.path is None:
            return "default settings"
        return f"{self.path.name} (packaged)" if self.installed else str(self.path)


def presets() -> dict[str, Path]:
    """Config files by name. One in `./configs` hides the packaged one."""
    folders = (CONFIGS, LOCAL_CONFIGS)
    # macOS leaves a `._NAME` beside each file on a shared drive.
    return {path.stem: path for folder in folders for path in sorted(folder.glob("[!.]*.yaml"))}


def lessons() -> dict[str, Lesson]:
    """The presets that are lessons, in teaching order. A broken one says why when it is opened."""
    found = {}
    for name, path in presets().items():
        with suppress(UserError):
            if b"lesson" in read_bytes(path).lower().replace(b"\0", b"") and (
                lesson := Source(name, path).lesson()
            ):
                found[name] = lesson
    return dict(sorted(found.items(), key=lambda pair: pair[1].order))


def summary(path: Path) -> str:
    """The first sentence of a config's opening comment."""
    lines = read_bytes(path).decode("utf-8-sig", "replace").splitlines() or [""]
    return lines[0].lstrip("# ").partition(". ")[0].rstrip(".") if lines[0][:1] == "#" else ""


def find(what: str) -> Source:
    path = expand_home(what)
    if path.suffix == ".py":
        name = registry.load_file(path)
        beside = path.with_suffix(".yaml")
        file = beside if beside.is_file() else presets().get(name)
        return Source(name, file, (Entry("game", name, ""),))
    if path.suffix.lower() in (".yaml", ".yml") or path.is_file():
        return Source(path.stem, path)
    known = presets()
    preset = match(what, known)
    game = registry.GAMES.spelling(what.partition(":")[0]) if not preset or ":" in what else None
    if preset:
        implied = (Entry("game", preset, ""),) if preset in registry.GAMES.built_in() else ()
        return Source(preset, known[preset], implied)
    if game:
        return Source(what.partition(":")[2] or game, None, (Entry("game", what, ""),))
    options = did_you_mean(what, dict.fromkeys([*registry.playable_games(), *known]))
    raise UserError(f"{what!r} is not a game, a preset, a config file or a run folder. {options}")


def trainer_entry(trainer: str) -> Entry:
    """`--trainer` takes a name, or the file that holds the trainer."""
    name = registry.load_file(expand_home(trainer)) if trainer.endswith(".py") else trainer
    return Entry("trainer", name, "--trainer")
