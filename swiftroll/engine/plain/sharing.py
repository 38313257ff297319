"""Finds what all plays of a game share, such as its global tables, and so must never be copied."""

import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from swiftroll.engine.playing.interactive import Definition, is_interactive

_ATOMS = (int, float, complex, str, bytes, type(None), ModuleType)


def reachable(roots: Iterable[Any]) -> dict[int, Any]:
    """Every list, object and so on that these hold, however deep, by id."""
    found: dict[int, Any] = {}
    waiting = list(roots)
    while waiting:
        thing = waiting.pop()
        if not (isinstance(thing, _ATOMS) or callable(thing) or id(thing) in found):
            found[id(thing)] = thing
            waiting += _contents(thing)
    return found


def _contents(thing: Any) -> Iterator[Any]:
    if isinstance(thing, dict):
        yield from (*thing, *thing.values())
    elif isinstance(thing, list | tuple | set | frozenset):
        yield from thing
    yield from getattr(thing, "__dict__", {}).values()


def shared_by(one: Any, other: Any) -> dict[int, Any]:
    """From two worlds that were started apart."""
    classes = [cls for cls in type(one).__mro__ if cls.__module__ not in ("abc", "builtins")]
    modules = (sys.modules.get(cls.__module__) for cls in classes if not is_interactive(cls))
    homes = [*classes, *filter(None, modules)]
    named = [value for home in homes for key, value in vars(home).items() if key[:2] != "__"]
    # A notebook holds much else, such as earlier results, and these hold worlds.
    named += Definition(*filter(is_interactive, classes)).outer_values
    theirs = reachable([other])
    return reachable(named) | {key: it for key, it in reachable([one]).items() if key in theirs}
