"""Tasks that a script or a notebook defines: an id for a factory, and their way to the workers."""

import hashlib
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from types import CodeType
from typing import Any

from swiftroll.errors import UserError


def register(factory: Callable[..., Any]) -> str:
    """An id for an Env class, or for a call that makes an environment. `gym:ID` then trains it.

    The same definition gets the same id in a later session, so that its runs can be opened.
    """
    import gymnasium

    if not callable(factory):
        raise UserError(
            "Each play needs an environment of its own, so give a function that makes one, such "
            'as lambda: gymnasium.make("CartPole-v1").'
        )
    name = _name_of(factory)
    gymnasium.registry.pop(name, None)
    gymnasium.register(name, entry_point=factory)
    return name


def _name_of(factory: Any) -> str:
    """Lambdas and closures share their names, and one must not take another's place."""
    inner = factory.func if isinstance(factory, partial) else factory
    name = getattr(inner, "__name__", type(inner).__name__)
    plain = name.isidentifier() and factory is inner and not getattr(inner, "__closure__", None)
    mark = hashlib.sha256(_described(factory).encode()).hexdigest()[:8]
    stem = re.sub(r"\W", "", name)
    return f"my-{stem}" if plain and hasattr(inner, "__name__") else f"my-{stem}-{mark}"


def _described(value: Any, depth: int = 6) -> str:
    """Its code and the plain values that it holds, with no address that a session would change."""
    inside: Any
    if value is None or isinstance(value, str | bytes | int | float | PurePath):
        return repr(value)
    if isinstance(value, CodeType):
        inside = value.co_code, value.co_names, value.co_consts
    elif isinstance(value, partial):
        inside = value.func, value.args, value.keywords
    elif hasattr(value, "__code__"):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        inside = value.__code__, value.__defaults__, value.__kwdefaults__, cells
    elif isinstance(value, dict | list | tuple):
        inside = value.items() if isinstance(value, dict) else value
    elif hasattr(value, "__name__"):
        return str(value.__name__)
    elif hasattr(value, "tobytes"):
        return repr(value.tobytes())
    else:
        inside = type(value), getattr(value, "__dict__", None)
    return f"({', '.join(_described(item, depth - 1) for item in inside)})" if depth else ""


def reloader() -> Callable[[], None]:
    """A call for cloudpickle that gives a worker this process's registrations.

    Those of files named with --load are left out, since the worker runs these files itself.
    """
    if f"{__package__}.task" not in sys.modules:
        return partial(_restore, [])
    import gymnasium

    from .maker import creator_of, loaded_files
    from .task import known

    files = {module.__name__ for module in loaded_files().values()}
    in_use, specs = {name for name, _ in known}, []
    for spec in gymnasium.registry.values():
        if getattr(spec.entry_point, "__module__", None) in files:
            continue
        if spec.id in in_use and str(spec.entry_point).startswith("__main__:") and not files:
            spec = replace(spec, entry_point=creator_of(spec))
        # A factory may make any of the others. One that cannot be sent must not stop the rest.
        if _can_be_sent(spec):
            specs.append(spec)
    return partial(_restore, specs)


def _can_be_sent(spec: Any) -> bool:
    import cloudpickle

    try:
        cloudpickle.dumps(spec)
    except Exception:
        return False
    return True


def _restore(specs: list[Any]) -> None:
    if specs:
        import gymnasium

        gymnasium.registry.update({spec.id: spec for spec in specs})
