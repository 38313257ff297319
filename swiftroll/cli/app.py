"""The list of commands."""

import importlib

import typer

COMMANDS = ("play", "train", "eval", "watch", "export", "compare", "config", "new", "check", "list")

app = typer.Typer(
    help="Watch neural networks learn to play. With no command, the window opens.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name in COMMANDS:
    app.command(name)(importlib.import_module(f"swiftroll.cli.commands.{name}").command)
