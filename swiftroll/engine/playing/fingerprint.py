"""A short hash of a game's code, to tell whether a stored score was earned in the same game."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

SOURCE = "__source__"
"""Where a module that was run from bytes keeps them, since its file may have been edited since."""


@cache
def fingerprint(*classes: type) -> str:
    """Of the files that define these classes and their bases, and of what they import nearby."""
    modules = [sys.modules.get(base.__module__) for kind in classes for base in kind.__mro__]
    found = list(dict.fromkeys(module for module in modules if module and _is_game_code(module)))
    for module in found:  # It grows as imports are found.
        found += [other for other in dict.fromkeys(_neighbours(module)) if other not in found]
    # Windows and git rewrite line endings, which changes nothing.
    texts = (_source(module).replace(b"\r\n", b"\n") for module in found)
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:16]


def _is_game_code(module: ModuleType) -> bool:
    top, _, rest = module.__name__.partition(".")
    ours = top == "swiftroll" and not rest.startswith("games.")
    file = getattr(module, "__file__", None) or ""
    return file.endswith(".py") and not ours and top not in sys.stdlib_module_names


@cache
def _source(module: ModuleType) -> bytes:
    return getattr(module, SOURCE, None) or Path(str(module.__file__)).read_bytes()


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
