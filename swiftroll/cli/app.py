"""The list of commands."""

import functools
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from swiftroll.config.home import expand_home

COMMANDS = ("play", "train", "eval", "watch", "export", "compare", "config", "new", "check", "list")

app = typer.Typer(
    help="Watch neural networks learn to play. With no command, the window opens.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _expanding_home(command: Callable[..., None]) -> Callable[..., None]:
    """`~` means the same in every option that takes a path."""

    def expanded(value: Any) -> Any:
        if isinstance(value, list):
            return [expanded(item) for item in value]
        return expand_home(value) if isinstance(value, Path) else value

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(**{key: expanded(value) for key, value in arguments.items()})

    return run


for name in COMMANDS:
    module = importlib.import_module(f"swiftroll.cli.commands.{name}")
    app.command(name)(_expanding_home(module.command))
