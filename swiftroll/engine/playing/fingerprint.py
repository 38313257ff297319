"""A short hash of a game's code, to tell whether a stored score was earned in the same game."""

import ast
import hashlib
import importlib.util
import linecache
import sys
from collections.abc import Hashable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

from swiftroll.engine.playing.interactive import SOURCE as SOURCE
from swiftroll.engine.playing.interactive import Definition, is_foreign, is_interactive

_texts: dict[ModuleType, tuple[object, bytes]] = {}
"""Each module's spec, which `importlib.reload` replaces, and its file as it was then."""


@cache
def fingerprint(*things: Hashable) -> str:
    """Of the files that define these classes and their bases, and of what they import nearby.

    A notebook's or script's class counts with what it uses, and without what only stands near it.
    So does a function, such as one that makes an environment.
    """
    bases = [base for kind in things if isinstance(kind, type) for base in kind.__mro__]
    modules = [sys.modules.get(base.__module__) for base in bases if not is_interactive(base)]
    loose: list[object] = [thing for thing in things if not isinstance(thing, type)]
    loose += [base for base in bases if is_interactive(base)]
    return _hash(modules, Definition(*loose) if loose else None)


def fingerprint_of(thing: object) -> str:
    """Never from the cache, and of any value."""
    return fingerprint.__wrapped__(thing)


def _hash(modules: list[ModuleType | None], definition: Definition | None) -> str:
    used = [sys.modules.get(name) for name in definition.modules] if definition else []
    modules = modules + [module for module in used if "site-packages" not in _file_of(module)]
    found = list(dict.fromkeys(module for module in modules if module and _is_game_code(module)))
    for module in found:  # It grows as imports are found.
        found += [other for other in dict.fromkeys(_neighbours(module)) if other not in found]
    # Windows and git rewrite line endings, which changes nothing.
    texts = [_source(module).replace(b"\r\n", b"\n") for module in found]
    texts += [definition.digest.encode()] if definition else []
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:16]


def _file_of(module: ModuleType | None) -> str:
    return getattr(module, "__file__", None) or ""


def _is_game_code(module: ModuleType) -> bool:
    return _file_of(module).endswith(".py") and not is_foreign(module.__name__)


def _source(module: ModuleType) -> bytes:
    if module not in _texts or _texts[module][0] is not module.__spec__:
        linecache.checkcache(_file_of(module))  # The compiler reads from there.
        text = getattr(module, SOURCE, None) or Path(_file_of(module)).read_bytes()
        _texts[module] = module.__spec__, text
    return _texts[module][1]


def _neighbours(module: ModuleType) -> Iterator[ModuleType]:
    """The modules that it imports from its own folder and below."""
    folder = Path(str(module.__file__)).parent
    for name in _imported_names(module):
        other = sys.modules.get(name)
        if other and _is_game_code(other) and Path(str(other.__file__)).is_relative_to(folder):
            inside = Path(str(other.__file__)).relative_to(folder)
            if "site-packages" not in inside.parts:
                yield other


def _imported_names(module: ModuleType) -> Iterator[str]:
    for node in ast.walk(ast.parse(_source(module))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (module.__package__ or not node.level):
            written = "." * node.level + (node.module or "")
            home = importlib.util.resolve_name(written, module.__package__)
            yield from (home, *(f"{home}.{alias.name}" for alias in node.names))
