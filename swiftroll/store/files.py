"""What every saved file shares: a version, JSON for its data, and a write that cannot tear."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import ValidationError

from swiftroll.engine.arrays import Data
from swiftroll.errors import UserError

T = TypeVar("T")

VERSION = 2
MAX_BYTES = 500_000_000
RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)

SAVING = threading.RLock()
"""Held during every save, so that a forced exit can wait for one to finish."""

DAMAGE = (
    ValueError,
    KeyError,
    TypeError,
    IndexError,
    AttributeError,
    RecursionError,
    OverflowError,
)
"""What reading data of the wrong form can raise."""


class NewerFormatError(UserError):
    """Not damage: a newer swiftroll would read it."""


class WriteError(UserError):
    """The disk refused. The run is unharmed, and the same save can be tried again."""


def stamp(kind: str) -> Data:
    return {"format": f"swiftroll-{kind}", "version": VERSION}


def check_stamp(data: Any, kind: str, path: Path) -> None:
    if not isinstance(data, dict) or data.get("format") != f"swiftroll-{kind}":
        raise ValueError(f'it lacks "format": "swiftroll-{kind}"')
    version = data["version"]
    if type(version) is not int or version < 1:
        raise ValueError(f"its version is {version!r:.20}")
    if version > VERSION:
        raise NewerFormatError(
            f"{path} has format version {version}, which is newer than this swiftroll reads "
            f"({VERSION}). Upgrade swiftroll."
        )


def cause(error: Exception) -> str:
    """Why data was refused, in a few words."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
    if isinstance(error, json.JSONDecodeError):
        return f"it is cut short or is not JSON (line {error.lineno}: {error.msg})"
    return f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")


def to_json(data: object) -> str:
    return json.dumps(data, default=_plain, allow_nan=False, separators=(",", ":"))


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be saved: only numbers, text and arrays.")


def refusal(error: OSError) -> str | None:
    """What the system said about a path, if the error is about one."""
    return f"Cannot use {error.filename}: {error.strerror}." if error.filename else None


@contextmanager
def explaining_refusals() -> Iterator[None]:
    """Even asking whether a path exists can fail, if it is too long or in an unreadable folder."""
    try:
        yield
    except OSError as error:
        if message := refusal(error):
            raise UserError(message) from error
        raise


def patiently[T](action: Callable[[], T]) -> T:
    """On Windows a file is refused for as long as a reader, antivirus or sync tool holds it."""
    for seconds in RETRY_SECONDS:
        with suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


def read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
        return patiently(path.read_bytes)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        with SAVING:
            yield
    except OSError as error:
        raise WriteError(f"Cannot write {path}: {error.strerror or error}.") from error


def write(path: Path, content: bytes, *, retry: bool = True) -> None:
    """Whatever happens, `path` holds either all of its old content or all of the new."""
    draft = path.with_name(f".{path.name}.part")
    with writing(path):
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if retry:
                patiently(lambda: draft.replace(path))
            else:
                draft.replace(path)
        except OSError:
            with suppress(OSError):
                draft.unlink()
            raise
