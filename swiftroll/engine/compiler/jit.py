"""numba, imported only once something has to be compiled, and a cache that cannot go stale.

numba's own cache looks at the date of one file. Here each folder is named after all that went in.
"""

import hashlib
import inspect
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from swiftroll.engine.compiler.hoisting import without_walruses

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
KEEP_FOLDERS = 300
ENGINE = Path(__file__).parent.parent

_HEADER = """\
import math
from swiftroll.engine.compiler.runtime import *
"""
# Compiled code makes no arrays, so it can do without counting references to them.
_PLAIN = {"error_model": "numpy", "_nrt": False}
_OPTIONS = _PLAIN | {"forceinline": True}
_parts: list[Callable[..., Any]] = []
_kernels: dict[str, Any] = {}
_compiling = threading.RLock()


def part[F: Callable[..., Any]](function: F) -> F:
    """Let compiled code call this function. From Python, it stays as it is."""
    _parts.append(function)
    return function


class Dispatcher(Protocol):
    def __call__(self, *arguments: Any) -> None: ...

    def register(self, cls: type) -> Callable[[F], F]: ...


def dispatch(default: Callable[..., None]) -> Dispatcher:
    """As `functools.singledispatch`, in compiled code, by the class of a named tuple."""
    versions: dict[type, Callable[..., None]] = {}
    generic: Any = part(default)
    generic.register = lambda cls: lambda version: versions.setdefault(cls, version)
    generic.choose = lambda first, *others: versions.get(first.instance_class, default)
    return cast(Dispatcher, generic)


class compiled[**P, T]:
    """Compile this function on its first call. It runs without the GIL, and cannot make arrays."""

    def __init__(self, function: Callable[P, T]) -> None:
        self.function = function
        self.__doc__ = function.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        if _parts:
            _numba()
        result: T = self._dispatcher(*args, **kwargs)
        return result

    @cached_property
    def _dispatcher(self) -> Any:
        with _cache_for(Path(inspect.getfile(self.function)).read_bytes()):
            return _numba().njit(cache=True, nogil=True, **_PLAIN)(self.function)


def compile_kernel(source: str) -> int:
    """The address of the function `kernel` in a translated game, compiled for C to call."""
    if source in _kernels:  # A game in play must not wait while another thread compiles.
        return int(_kernels[source].address)
    with _compiling:
        if source not in _kernels:
            from swiftroll.engine.compiler.runtime import KERNEL

            numba = _numba()
            with _cache_for(source.encode()) as folder:
                # Nothing is read from this file. numba only wants one to keep its cache by.
                path, text = folder / "game.py", _HEADER + without_walruses(source)
                with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
                    file.write(text)
                name = f"swiftroll_game_{folder.name}"
                module = sys.modules[name] = ModuleType(name)
                exec(compile(text, str(path), "exec"), vars(module))
                for key, value in list(vars(module).items()):
                    if getattr(value, "__module__", "") == name and key != "kernel":
                        options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
                        setattr(module, key, numba.njit(forceinline=True, **options)(value))
                _kernels[source] = numba.cfunc(KERNEL, cache=True)(module.kernel)
    return int(_kernels[source].address)


def _numba() -> Any:
    import numba.extending

    from swiftroll.engine.compiler import runtime, vectors  # noqa: F401 (they register themselves)

    with _compiling:
        while _parts:
            function = _parts.pop()
            if isinstance(getattr(function, "choose", None), Callable):  # type: ignore[arg-type]
                numba.extending.overload(function, _OPTIONS, strict=False)(function.choose)  # type: ignore[attr-defined]
            else:
                numba.extending.register_jitable(**_OPTIONS)(function)
    return numba


@contextmanager
def _cache_for(source: bytes) -> Iterator[Path]:
    """Functions that are handed to numba inside this block are cached in the folder it yields."""
    config = _numba().config
    folder = _cache_root() / hashlib.sha256(_engine_digest() + source).hexdigest()[:20]
    with _compiling:
        folder.mkdir(exist_ok=True)
        os.utime(folder)
        before, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            yield folder
        finally:
            config.CACHE_DIR = before


@cache
def _engine_digest() -> bytes:
    files = sorted(ENGINE.rglob("*.py"))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in files)).digest()


@cache
def _cache_root() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get("NUMBA_CACHE_DIR")
    root = Path(chosen, "swiftroll") if chosen else user_cache_path("swiftroll", appauthor=False)
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        # With nowhere to keep it, everything is compiled anew in each launch.
        return Path(_scratch().name)
    with suppress(OSError):
        by_last_use = sorted(root.iterdir(), key=lambda folder: -folder.stat().st_mtime)
        for folder in by_last_use[KEEP_FOLDERS:]:
            shutil.rmtree(folder)
    return root


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="swiftroll-")
