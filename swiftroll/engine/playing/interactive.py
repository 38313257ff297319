"""Code that has no file of its own: a notebook's, a script's, or what a function defines."""

import dis
import hashlib
import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

SOURCE = "__source__"
"""Where a module that was run from bytes keeps them, since its file may have been edited since."""
_ATOMS = (int, float, complex, str, bytes, type(None))


def is_interactive(thing: type | FunctionType) -> bool:
    """Whether another process could not import this class or function."""
    home = sys.modules.get(thing.__module__)
    if hasattr(home, SOURCE) or is_foreign(thing.__module__ or ""):
        return False
    local = "<locals>" in thing.__qualname__
    return local or thing.__module__ == "__main__" or not hasattr(home, "__file__")


def is_foreign(module: str) -> bool:
    """Whether it is part of Python, or of swiftroll apart from its games."""
    top, _, rest = module.partition(".")
    return (top == "swiftroll" and not rest.startswith("games.")) or top in sys.stdlib_module_names


class Definition:
    """Some classes or functions, with all the interactive code and the values that they use.

    It is the same wherever they stand in a notebook, and whatever else the notebook holds.
    """

    def __init__(self, *things: object) -> None:
        self.modules: dict[str, None] = {}
        """The names of the modules that they use, in order."""
        self.filenames: set[str] = set()
        """Of their cells or scripts."""
        self.outer_values: list[object] = []
        """Of the globals and enclosing variables that they name."""
        hashed, waiting, seen = hashlib.sha256(), list(things), {}
        while waiting:
            thing = waiting.pop()
            if isinstance(thing, _ATOMS):
                hashed.update(f"{thing!a},".encode())
            elif id(thing) not in seen:
                # Whether two equal constants are one object is an accident.
                if not isinstance(thing, tuple | frozenset | CodeType | np.generic):
                    seen[id(thing)] = thing
                parts = list(self._parts(thing))
                waiting += [*parts, len(parts)]
        self.digest = hashed.hexdigest()

    def sources(self) -> dict[str, list[str]]:
        """The lines of each cell or script, for `remember_sources` in another process."""
        return {name: linecache.getlines(name) for name in self.filenames}

    def _parts(self, thing: Any) -> Iterator[object]:
        if isinstance(thing, ModuleType):
            self.modules[thing.__name__] = None
            yield thing.__name__
        elif isinstance(thing, type | FunctionType) and not is_interactive(thing):
            self.modules[thing.__module__] = None
            yield from (thing.__module__, thing.__qualname__)
        elif isinstance(thing, type):
            yield from (thing.__name__, thing.__bases__)
            for name, value in sorted(vars(thing).items()):
                # Python and pydantic keep their own notes under such names.
                is_method = isinstance(value, FunctionType) and not name.startswith("__annotate")
                if not name.startswith(("__", "_abc_")) or is_method:
                    yield from (name, value)
        elif isinstance(thing, FunctionType):
            self.filenames.add(thing.__code__.co_filename)
            yield from (thing.__code__, thing.__defaults__, thing.__kwdefaults__)
            self.outer_values += (outer := list(_outer_values(thing)))
            yield from outer
        elif isinstance(thing, CodeType):
            yield from (thing.co_code, thing.co_consts, thing.co_names)
        else:
            yield type(thing)
            yield from _contents(thing)


def remember_sources(sources: dict[str, list[str]]) -> None:
    """The compiler and tracebacks look for a cell's text where IPython leaves it."""
    for name, lines in sources.items():
        linecache.cache[name] = (sum(map(len, lines)), None, lines, name)


def _outer_values(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It has no value yet.
            yield cell.cell_contents
    for name in _global_names(function.__code__):
        yield function.__globals__.get(name)


def _global_names(code: CodeType) -> Iterator[str]:
    """`co_names` holds the attributes too, and `self.x` has nothing to do with a global `x`."""
    yield from (one.argval for one in dis.get_instructions(code) if one.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        yield from _global_names(constant) if isinstance(constant, CodeType) else ()


def _contents(thing: Any) -> Iterator[object]:
    if isinstance(thing, dict):
        yield from thing.items()
    elif isinstance(thing, list | tuple):
        yield from thing
    elif isinstance(thing, set | frozenset):
        yield from sorted(thing, key=repr)
    elif isinstance(thing, np.ndarray):
        values = (
            thing.tolist() if thing.dtype.hasobject else hashlib.sha256(thing.tobytes()).digest()
        )
        yield from (str(thing.dtype), thing.shape, values)
    elif isinstance(thing, property):
        yield from (thing.fget, thing.fset)
    elif isinstance(thing, partial):
        yield from (thing.func, thing.args, thing.keywords)
    elif isinstance(thing, cached_property):
        yield thing.func
    elif isinstance(thing, MethodType):
        yield from (thing.__func__, thing.__self__)
    elif hasattr(thing, "__wrapped__"):  # A staticmethod, a classmethod or a cache.
        yield thing.__wrapped__
    elif is_interactive(type(thing)) and hasattr(thing, "__dict__"):
        yield vars(thing)
    else:
        yield re.sub(r"0x[0-9a-fA-F]+", "", repr(thing))
