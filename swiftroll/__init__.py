"""A sandbox for watching agents learn. The names below are the Python API: see docs/python.md."""

# Nothing is imported yet: under `python -m swiftroll`, it could come from the current folder.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from swiftroll.api import Champion, Comparison, Result, compare, evaluate, load, train
    from swiftroll.engine.actions import Axis, Choice
    from swiftroll.engine.game import Game, Input, Outcome, Side
    from swiftroll.engine.plain.game import PlainGame, TeamGame
    from swiftroll.engine.plain.scene import Crowd
    from swiftroll.engine.scene import Canvas, Controls, Scene, View
    from swiftroll.engine.settings import Settings, chance, setting
    from swiftroll.engine.trainer import Task, Trainer
    from swiftroll.errors import UserError

__all__ = [
    "Axis", "Canvas", "Champion", "Choice", "Comparison", "Controls", "Crowd", "Game", "Input",
    "Outcome", "PlainGame", "Result", "Scene", "Settings", "Side", "Task", "TeamGame", "Trainer",
    "UserError", "View", "chance", "compare", "evaluate", "load", "setting", "train",
]  # fmt: skip

_HOMES = (
    "errors",
    "engine.actions",
    "engine.game",
    "engine.plain.game",
    "engine.scene",
    "engine.settings",
    "engine.trainer",
    "engine.plain.scene",
    "api",
)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})  # For a notebook's completion.


def __getattr__(name: str) -> object:
    # On demand, so that `swiftroll --help` does not wait for numpy.
    import importlib

    for home in _HOMES if name in __all__ else ():
        module = importlib.import_module(f"swiftroll.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module 'swiftroll' has no attribute {name!r}")
