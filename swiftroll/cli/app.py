"""The list of commands."""

import importlib
import pkgutil

import typer

from swiftroll.cli import commands

app = typer.Typer(
    help="Watch neural networks learn to play. With no command, the window opens.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)
