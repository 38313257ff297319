"""The games or the trainers by name, and how one is found in a module."""

import importlib
import inspect
import pkgutil
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeGuard, TypeVar

from swiftroll.errors import UserError, did_you_mean, match

T = TypeVar("T")


class Shelf:
    """The modules and classes that offer one kind of thing, by name."""

    def __init__(
        self,
        word: str,
        base: type,
        base_name: str,
        files: Iterable[ModuleType],
        reserved: tuple[str, ...] = (),
    ) -> None:
        """`files` is a live view of the user's loaded files. Nothing takes a `reserved` name."""
        self.word = word
        self.base = base
        self.reserved = reserved
        self.added: dict[str, ModuleType] = {}
        self.classes: dict[str, type] = {}
        """Those that came without a module of their own. One hides a file of its name."""
        self._base_name = base_name
        self._files = files
        self._package = f"swiftroll.{word}s"

    @cache  # noqa: B019 (there are two shelves, and they live as long as the program)
    def built_in(self) -> list[str]:
        package = importlib.import_module(self._package)
        names = (module.name for module in pkgutil.iter_modules(package.__path__))
        return [name for name in names if not name.startswith("_")]

    @cache  # noqa: B019
    def _installed(self) -> dict[str, Any]:
        from importlib.metadata import entry_points

        return {point.name: point for point in entry_points(group=self._package)}

    def names(self) -> list[str]:
        return list(
            dict.fromkeys([*self.built_in(), *self._installed(), *self.added, *self.classes])
        )

    def spelling(self, name: str) -> str | None:
        known = match(name, [*self.built_in(), *self.classes, *self.added])
        # Scanning the installed packages is slow, so it comes late.
        return known or match(name, self._installed()) or self._add_defined(name)

    def resolve(self, name: str) -> str:
        if found := self.spelling(name):
            return found
        raise UserError(
            f"There is no {self.word} called {name[:60]!r}. {did_you_mean(name, self.names())} "
            "If it is your own, name the file that defines it with --load FILE.py. In Python, "
            "define its class again, and give that to `load`, or to `train` as `load=`."
        )

    def kind(self, name: str) -> type:
        own = self.classes.get(self.resolve(name))
        return own or the_one(self.module(name), self.base, self._base_name)

    def module(self, name: str) -> ModuleType:
        name = self.resolve(name)
        if name in self.classes:
            return sys.modules.get(self.classes[name].__module__) or ModuleType(name)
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

    def takes(self, thing: object) -> TypeGuard[type]:
        return inspect.isclass(thing) and issubclass(thing, self.base)

    def add(self, kind: type) -> str:
        """A class that a module on this shelf already offers keeps that module's name."""
        homes = {name: f"{self._package}.{name}" for name in self.built_in()}
        homes |= {name: module.__name__ for name, module in self.added.items()}
        for name, home in homes.items():
            with suppress(UserError):  # A file with several offers none.
                if f"{kind.__module__}.".startswith(f"{home}.") and self.kind(name) is kind:
                    return name
        name = self._name_for(kind)
        self.classes.pop(match(name, self.classes) or name, None)
        self.classes[name] = kind
        return name

    def _name_for(self, kind: type) -> str:
        """`HillClimb` is `hill_climb`. The user's own `Dino` is `own_dino`."""
        name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\W", "_", kind.__name__).lower()
        return f"own_{name}" if match(name, [*self.built_in(), *self.reserved]) else name

    def _add_defined(self, name: str) -> str | None:
        """A class of this name that the notebook, the script or a loaded file already holds."""
        for module in (sys.modules["__main__"], *self._files):
            held: list[type] = _held(module, self.base)
            found = [kind for kind in held if not inspect.isabstract(kind)]
            # An earlier definition may live on under another variable.
            for kind in sorted(found, key=lambda kind: vars(module).get(kind.__name__) is not kind):
                if match(name, [self._name_for(kind)]):
                    return self.add(kind)
        return None


def subclasses[T](module: ModuleType, base: type[T]) -> list[type[T]]:
    """Those that the module, or a module inside it, defines."""
    inside = f"{module.__name__}."
    return [kind for kind in _held(module, base) if f"{kind.__module__}.".startswith(inside)]


def candidates[T](module: ModuleType, base: type[T]) -> list[type[T]]:
    # One that it only imports will do, so that a variant of a game can keep the game's scene.
    return subclasses(module, base) or _held(module, base)


def _held[T](module: ModuleType, base: type[T]) -> list[type[T]]:
    return [
        value
        for value in vars(module).values()
        if inspect.isclass(value)
        and issubclass(value, base)
        and not value.__module__.startswith("swiftroll.engine")
    ]


def the_one[T](module: ModuleType, base: type[T], word: str) -> type[T]:
    found = candidates(module, base)
    leaves = [kind for kind in found if not any(other.__base__ is kind for other in found)]
    where = Path(getattr(module, "__file__", None) or module.__name__).name
    if len(leaves) != 1:
        raise UserError(f"{where} must hold one {word} subclass, not {len(leaves)}.")
    require_whole(leaves[0], f"{where}: ")
    return leaves[0]


def require_whole(kind: type, where: str = "") -> None:
    if missing := sorted(getattr(kind, "__abstractmethods__", ())):
        raise UserError(f"{where}{kind.__name__} needs the methods {', '.join(missing)}.")
