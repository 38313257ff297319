"""Finds games and trainers: built in, from installed packages, or from files that the user names.

A module offers a game by holding one game class and perhaps a Scene, and a trainer by holding one
Trainer subclass. Nothing stored in a run or champion can make this module load a file.
"""

import importlib
import inspect
import pkgutil
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from swiftroll.engine.game import Described, traits_of
from swiftroll.engine.plain.game import World
from swiftroll.engine.plain.scene import PlainScene
from swiftroll.engine.playing.fingerprint import SOURCE
from swiftroll.engine.playing.setup import GameType
from swiftroll.engine.playing.workers import Blame
from swiftroll.engine.scene import Scene
from swiftroll.engine.trainer import Trainer
from swiftroll.errors import UserError, did_you_mean, match

T = TypeVar("T")
_files: dict[Path, ModuleType] = {}


class Shelf:
    """The modules that offer one kind of thing, by name."""

    def __init__(self, word: str, base: type) -> None:
        self.word = word
        self.base = base
        self.added: dict[str, ModuleType] = {}
        self._package = f"swiftroll.{word}s"

    @cache  # noqa: B019 (there are two shelves, and they live as long as the program)
    def built_in(self) -> list[str]:
        package = importlib.import_module(self._package)
        return [module.name for module in pkgutil.iter_modules(package.__path__)]

    @cache  # noqa: B019
    def _installed(self) -> dict[str, Any]:
        from importlib.metadata import entry_points

        return {point.name: point for point in entry_points(group=self._package)}

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.built_in(), *self._installed(), *self.added]))

    def spelling(self, name: str) -> str | None:
        # Scanning the installed packages is slow, so it comes last.
        return match(name, [*self.built_in(), *self.added]) or match(name, self._installed())

    def resolve(self, name: str) -> str:
        if found := self.spelling(name):
            return found
        raise UserError(
            f"There is no {self.word} called {name[:60]!r}. {did_you_mean(name, self.names())} "
            f"If it is your own, name its file with --load FILE.py."
        )

    def module(self, name: str) -> ModuleType:
        name = self.resolve(name)
        if name in self.added:
            return self.added[name]
        if name in self.built_in():
            return importlib.import_module(f"{self._package}.{name}")
        module = self._installed()[name].module
        try:
            return importlib.import_module(module)
        except Exception as error:
            raise UserError(
                f"The installed {self.word} {name} cannot be imported from {module}: "
                f"{type(error).__name__}: {error}"
            ) from error


GAMES = Shelf("game", Described)
TRAINERS = Shelf("trainer", Trainer)


def game(name: str) -> GameType:
    return cast(GameType, _the_one(GAMES.module(name), Described, "Game or PlainGame"))


def scene(name: str) -> type[Scene[Any]]:
    """A plain game draws itself, unless its module holds a scene."""
    module = GAMES.module(name)
    if issubclass(game(name), World) and not _candidates(module, Scene):  # type: ignore[type-abstract]
        return PlainScene
    return _the_one(module, Scene, "Scene")  # type: ignore[type-abstract]


def trainer(name: str) -> type[Trainer]:
    return _the_one(TRAINERS.module(name), Trainer, "Trainer")  # type: ignore[type-abstract]


def playable_games() -> list[str]:
    """In menu order, without the families that need an argument, or a package that is broken."""
    games = {}
    for name in GAMES.names():
        with suppress(UserError):
            games[name] = game(name)
    names = [name for name, kind in games.items() if not traits_of(kind).argument]
    return sorted(names, key=lambda name: traits_of(games[name]).menu_order)


def load_file(path: Path) -> str:
    """Run a user's file and shelve its game or trainer, under the name that is returned."""
    name, module = _load(path)
    if not any(_subclasses(module, shelf.base) for shelf in (GAMES, TRAINERS)):
        raise UserError(f"{path.name} holds neither a PlainGame, a Game nor a Trainer subclass.")
    return name


def _load(path: Path, source: bytes | None = None) -> tuple[str, ModuleType]:
    path = path.expanduser().resolve()
    # A dot would read as a section of a key, and a colon as a game's argument.
    name = re.sub(r"[.:]", "_", path.stem)
    if path not in _files:
        module = _import_file(path, f"swiftroll_user_{name}", source)
        shelves = [shelf for shelf in (GAMES, TRAINERS) if _subclasses(module, shelf.base)]
        for shelf in shelves:
            if match(name, shelf.built_in()):
                raise UserError(f"A built-in {shelf.word} is called {name}. Rename {path.name}.")
            if shelf is TRAINERS and match(name, ("rules", "network")):
                raise UserError(f"A section of every config is called {name}. Rename {path.name}.")
        # It takes the place of any earlier file of its name, here and in workers.
        for earlier in [key for key, old in _files.items() if old.__name__ == module.__name__]:
            del _files[earlier]
        for shelf in shelves:
            shelf.added.pop(match(name, shelf.added) or name, None)
            shelf.added[name] = module
        _files[path] = module
    return name, _files[path]


def run_again(path: Path, source: bytes) -> ModuleType:
    """New code for a loaded file, as a module that nothing uses before `put_in_place`."""
    older = _files[path]
    try:
        return _import_file(path, older.__name__, source)
    finally:
        sys.modules[older.__name__] = older


def put_in_place(module: ModuleType) -> ModuleType:
    """Let this module stand for its file from now on. Returns the one that did."""
    path = Path(str(module.__file__))
    older = _files[path]
    sys.modules[module.__name__] = _files[path] = module
    for shelf in (GAMES, TRAINERS):
        shelf.added |= {name: module for name, one in shelf.added.items() if one is older}
    return older


def loaded_files() -> list[Path]:
    return list(_files)


def load_files(paths: Iterable[Path]) -> None:
    """These may also offer nothing but their effects, such as registering a Gymnasium task."""
    for path in paths:
        _load(path)


def reloader() -> Callable[[], Blame]:
    """A picklable call that gives a worker the files that this process loaded, as they were."""
    return partial(_reload, {path: getattr(module, SOURCE) for path, module in _files.items()})


def _reload(sources: dict[Path, bytes]) -> Blame:
    for path, source in sources.items():
        _load(path, source)
    return blame


def blame(error: BaseException, files: Iterable[Path] = ()) -> str | None:
    """The file, line and cause of an error that arose in a user's own code."""
    own = {str(path) for path in (*_files, *files)}
    if isinstance(error, SyntaxError) and error.filename in own:
        return f"{Path(str(error.filename)).name}, line {error.lineno}: {error.msg}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename in own:
            where = f"{Path(frame.filename).name}, line {frame.lineno}"
            return f"{where}: {type(error).__name__}: {error}"
    return None


def _import_file(path: Path, name: str, source: bytes | None) -> ModuleType:
    if source is None and (path.suffix != ".py" or not path.is_file()):
        raise UserError(f"There is no Python file at {path}.")
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    sys.path.append(str(path.parent))  # It may import the modules beside it.
    try:
        # Straight from the source: cached bytecode can miss a quick edit.
        source = vars(module)[SOURCE] = path.read_bytes() if source is None else source
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise UserError(blame(error, [path]) or f"{path.name}: {error}") from error
    finally:
        del sys.path[-1 - sys.path[::-1].index(str(path.parent))]
    return module


def _subclasses(module: ModuleType, base: type[T]) -> list[type[T]]:
    """Those that the module, or a module inside it, defines."""
    return [
        value
        for value in vars(module).values()
        if inspect.isclass(value)
        and issubclass(value, base)
        and f"{value.__module__}.".startswith(f"{module.__name__}.")
    ]


def _candidates(module: ModuleType, base: type[T]) -> list[type[T]]:
    # One that it only imports will do, so that a variant of a game can keep the game's scene.
    return _subclasses(module, base) or [
        value
        for value in vars(module).values()
        if inspect.isclass(value)
        and issubclass(value, base)
        and not value.__module__.startswith("swiftroll.engine")
    ]


def _the_one(module: ModuleType, base: type[T], word: str) -> type[T]:
    found = _candidates(module, base)
    leaves = [kind for kind in found if not any(other.__base__ is kind for other in found)]
    where = Path(module.__file__ or module.__name__).name
    if len(leaves) != 1:
        raise UserError(f"{where} must hold one {word} subclass, not {len(leaves)}.")
    if missing := sorted(getattr(leaves[0], "__abstractmethods__", ())):
        raise UserError(f"{where}: {leaves[0].__name__} needs the methods {', '.join(missing)}.")
    return leaves[0]
