"""Finds games and trainers: built in, from installed packages, or from the user's files or classes.

A module offers a game by holding one game class and perhaps a Scene, and a trainer by holding one
Trainer subclass. Nothing stored in a run or champion can make this module load a file.
"""

import importlib
import pickle
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, cast
from weakref import WeakKeyDictionary

from swiftroll.engine.game import Described, traits_of
from swiftroll.engine.plain.blueprint import blueprint_of
from swiftroll.engine.plain.game import World
from swiftroll.engine.plain.scene import PlainScene
from swiftroll.engine.playing.fingerprint import fingerprint, fingerprint_of
from swiftroll.engine.playing.interactive import SOURCE, Definition, remember_sources
from swiftroll.engine.playing.sending import pickled
from swiftroll.engine.playing.setup import GameType
from swiftroll.engine.playing.workers import Blame
from swiftroll.engine.scene import Scene
from swiftroll.engine.trainer import Trainer
from swiftroll.errors import UserError, match
from swiftroll.shelves import Shelf, candidates, require_whole, subclasses, the_one

_files: dict[Path, ModuleType] = {}
_cells: set[str] = set()
"""In a worker, the cells and scripts that hold the user's classes."""
_fingerprints: WeakKeyDictionary[type, str] = WeakKeyDictionary()
_factories: dict[str, tuple[Any, str]] = {}
"""By task, each with its fingerprint."""

GAMES = Shelf("game", Described, "Game or PlainGame", _files.values())
TRAINERS = Shelf("trainer", Trainer, "Trainer", _files.values(), reserved=("rules", "network"))


def game(name: str) -> GameType:
    return cast(GameType, GAMES.kind(name))


def scene(name: str) -> type[Scene[Any]]:
    """A plain game draws itself, unless its module holds a scene."""
    module, kind = GAMES.module(name), game(name)
    # A notebook may hold many games, and a scene beside them may be another's.
    shared = GAMES.resolve(name) in GAMES.classes and len(subclasses(module, Described)) > 1
    if issubclass(kind, World) and (shared or not candidates(module, Scene)):  # type: ignore[type-abstract]
        return PlainScene
    return the_one(module, Scene, "Scene")  # type: ignore[type-abstract]


def trainer(name: str) -> type[Trainer]:
    return cast(type[Trainer], TRAINERS.kind(name))


def playable_games() -> list[str]:
    """In menu order, without the families that need an argument, or a package that is broken."""
    games = {}
    for name in GAMES.names():
        with suppress(UserError):
            games[name] = game(name)
    names = [name for name, kind in games.items() if not traits_of(kind).argument]
    return sorted(names, key=lambda name: traits_of(games[name]).menu_order)


def add_class(kind: type) -> str:
    """Shelve a game or trainer class, in place of any earlier one of the name that is returned."""
    shelf = next((shelf for shelf in (GAMES, TRAINERS) if issubclass(kind, shelf.base)), None)
    if shelf is None:
        raise UserError(f"{kind.__name__} is not a subclass of PlainGame, Game or Trainer.")
    require_whole(kind)
    # A later cell may have changed a method, or a function or number that the class uses.
    fingerprint.cache_clear()
    code = fingerprint(kind)
    if _fingerprints.get(kind, code) != code:
        blueprint_of.cache_clear()
    _fingerprints[kind] = code
    return shelf.add(kind)


def add_factory(factory: Callable[..., Any]) -> str:
    """Register what makes a Gymnasium environment, as the game that is returned."""
    fingerprint.cache_clear()
    entry = factory, fingerprint_of(factory)
    # A task that is registered again is also surveyed again.
    task = next((task for task, known in _factories.items() if known == entry), None)
    task = task or _tasks().register(factory)
    _factories[task] = entry
    return f"gym:{task}"


def was_given(thing: object) -> bool:
    """Whether it came through `add_class` or `add_factory`."""
    factories = (factory for factory, _ in _factories.values())
    return thing in (*GAMES.classes.values(), *TRAINERS.classes.values(), *factories)


def _tasks() -> Any:
    return importlib.import_module("swiftroll.games.gym.factories")


def follow_definitions() -> None:
    """Let each name stand for its latest definition, as after a cell was run again."""
    for shelf in (GAMES, TRAINERS):
        for kind in list(shelf.classes.values()):
            with suppress(UserError):  # It is said if that class is asked for.
                add_class(latest if shelf.takes(latest := _latest(kind)) else kind)
    for factory, _ in list(_factories.values()):
        add_factory(latest if callable(latest := _latest(factory)) else factory)


def _latest(thing: Any) -> object:
    home = sys.modules.get(getattr(thing, "__module__", ""))
    return getattr(home, getattr(thing, "__qualname__", ""), None)


def forget_if_edited(path: Path) -> None:
    """So that the next `load_file` runs the file as it is now."""
    path = path.expanduser().resolve()
    if path in _files and path.is_file() and path.read_bytes() != getattr(_files[path], SOURCE):
        del _files[path]


def load_file(path: Path) -> str:
    """Run a user's file and shelve its game or trainer, under the name that is returned."""
    name, module = _load(path)
    if not any(subclasses(module, shelf.base) for shelf in (GAMES, TRAINERS)):
        raise UserError(f"{path.name} holds neither a PlainGame, a Game nor a Trainer subclass.")
    return name


def _load(path: Path, source: bytes | None = None) -> tuple[str, ModuleType]:
    path = path.expanduser().resolve()
    # A dot would read as a section of a key, and a colon as a game's argument.
    name = re.sub(r"[.:]", "_", path.stem)
    if path not in _files:
        module = _import_file(path, f"swiftroll_user_{name}", source)
        shelves = [shelf for shelf in (GAMES, TRAINERS) if subclasses(module, shelf.base)]
        for shelf in shelves:
            if match(name, shelf.built_in()):
                raise UserError(f"A built-in {shelf.word} is called {name}. Rename {path.name}.")
            if match(name, shelf.reserved):
                raise UserError(f"A section of every config is called {name}. Rename {path.name}.")
        # It takes the place of any earlier file of its name, here and in workers.
        for earlier in [key for key, old in _files.items() if old.__name__ == module.__name__]:
            del _files[earlier]
        for shelf in shelves:
            shelf.added.pop(match(name, shelf.added) or name, None)
            shelf.added[name] = module
        _files[path] = module
    for shelf in (GAMES, TRAINERS):
        if name in shelf.added:
            shelf.classes.pop(match(name, shelf.classes) or name, None)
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


def reloader(*own: object, with_files: bool = True) -> Callable[[], Blame]:
    """A call that gives a worker the files that this process loaded, as they were.

    `own` are the user's classes or functions that the worker will run.
    """
    files = {path: getattr(module, SOURCE) for path, module in _files.items() if with_files}
    shelved = [*GAMES.classes.values(), *TRAINERS.classes.values()]
    classes = [kind for kind in shelved if kind in own]
    tasks = _tasks().reloader() if "gymnasium" in sys.modules else None
    # Pickled apart, since they may be built on those files. `own` fails here if it cannot be sent.
    return partial(_reload, files, Definition(*own).sources(), pickled((classes, tasks, own)))


def _reload(files: dict[Path, bytes], cells: dict[str, list[str]], defined: bytes) -> Blame:
    for path, source in files.items():
        _load(path, source)
    remember_sources(cells)
    _cells.update(cells)
    classes, register_tasks, _ = pickle.loads(defined)
    for kind in classes:
        add_class(kind)
    if register_tasks:
        register_tasks()
    return blame


def blame(error: BaseException, files: Iterable[Path] = ()) -> str | None:
    """The file, line and cause of an error that arose in a user's own code."""
    own = {str(path) for path in (*_files, *files)}
    if isinstance(error, SyntaxError) and error.filename in own:
        return f"{Path(str(error.filename)).name}, line {error.lineno}: {error.msg}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename in own:
            where = f"{Path(frame.filename).name}, line {frame.lineno}"
        elif frame.filename in _cells:
            where = f"{frame.name}, line {frame.lineno}, at `{frame.line}`"
        else:
            continue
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
