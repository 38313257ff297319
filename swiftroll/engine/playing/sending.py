"""Gets the user's code to another process, which cannot import a notebook or a script."""

import io
import marshal
import pickle
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle
from pydantic import BaseModel

from swiftroll.engine.playing.interactive import is_interactive
from swiftroll.errors import UserError

_CACHE: Any = type(lru_cache(abs))
received: list[object] = []
"""In a worker, what it was sent once and for all."""


def _received(index: int) -> object:
    return received[index]


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, sent: Sequence[object]) -> None:
        super().__init__(file)
        self._sent = {id(thing): index for index, thing in enumerate(sent)}

    def reducer_override(self, thing: Any) -> Any:
        if id(thing) in self._sent:
            return _received, (self._sent[id(thing)],)
        if isinstance(thing, CodeType):
            # cloudpickle drops the file's name, by which errors and the compiler find its lines.
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, _CACHE) and is_interactive(thing):
            # A function behind `functools.cache` would go by its name alone.
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if isinstance(thing, type) and issubclass(thing, BaseModel) and is_interactive(thing):
            # To build a model later, pydantic keeps every variable of the function around it.
            thing.model_rebuild()
            thing.__pydantic_parent_namespace__ = None
        return super().reducer_override(thing)


def pickled(thing: object, sent: Sequence[object] = ()) -> bytes:
    """With the code of any class or function in it that can neither be imported nor was `sent`."""
    content = io.BytesIO()
    try:
        _Pickler(content, sent).dump(thing)
    except (TypeError, pickle.PicklingError) as error:
        raise UserError(
            f"Your code uses something that cannot be sent to a worker process: {error}. "
            "Use one worker."
        ) from error
    return content.getvalue()


class ImportedModules:
    """An import finder for the modules that this process has, each from where it has it.

    A notebook imports from the current folder. A worker may take those modules, and no others.
    """

    def __init__(self) -> None:
        self._folders = {}
        for name, module in list(sys.modules.items()):
            spec = getattr(module, "__spec__", None) if "." not in name else None
            if isinstance(spec, ModuleSpec) and spec.name == name:
                places = [*(spec.submodule_search_locations or ()), spec.origin]
                if places[0] and Path(places[0]).is_absolute():
                    self._folders[name] = str(Path(places[0]).parent)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        folder = self._folders.get(name)
        return PathFinder.find_spec(name, [folder]) if folder else None
