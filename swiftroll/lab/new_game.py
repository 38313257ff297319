"""Starts a game of the user's own, from `template.py`."""

import inspect
import keyword
import re
import sys
from pathlib import Path

from swiftroll import registry
from swiftroll.config.home import expand_home
from swiftroll.config.resolve import entries_of
from swiftroll.config.writer import render_for_editing
from swiftroll.errors import UserError, match
from swiftroll.lab import template
from swiftroll.store import files

SETTINGS = {"max_frames": 3000}
"""Fifty seconds of play, so that generations stay short once the game is mastered."""


def create(target: str) -> tuple[Path, Path]:
    """Write NAME.py and NAME.yaml, and return their paths. Neither may exist."""
    given = expand_home(target)
    name = given.name.removesuffix(".py")
    _check_name(name)
    code, config = given.with_name(f"{name}.py"), given.with_name(f"{name}.yaml")
    for path in (code, config):
        if path.exists() or path.is_symlink():
            raise UserError(f"{path} exists already, and is left as it is. Choose another name.")
    with files.writing(code):
        code.parent.mkdir(parents=True, exist_ok=True)
    _write_new(code, _source(name))
    registry.load_file(code)
    _write_new(config, render_for_editing(entries_of({"game": name} | SETTINGS, str(config))))
    return code, config


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,23}", name):
        raise UserError(
            f"{name[:60]!r} cannot name a game. Use up to 24 letters, digits, - or _, "
            "starting with a letter."
        )
    if taken := match(name, registry.GAMES.built_in()):
        raise UserError(f"A built-in game is called {taken}. Choose another name.")
    if name in sys.stdlib_module_names or name in sys.modules:
        raise UserError(f"{name}.py would hide Python's module {name}. Choose another name.")


def _source(name: str) -> str:
    words = [word.capitalize() for word in re.split(r"[-_]+", name) if word]
    title, kind = " ".join(words), "".join(words)
    if keyword.iskeyword(kind) or (hasattr(template, kind) and kind != "Flappy"):
        kind = f"My{kind}"
    swaps = {'"Flappy': f'"{title}', "Flappy": kind, "flappy.py": f"{name}.py"}
    pattern = "|".join(map(re.escape, swaps))
    return re.sub(pattern, lambda found: swaps[found.group()], inspect.getsource(template))


def _write_new(path: Path, text: str) -> None:
    with files.writing(path), path.open("x", encoding="utf-8") as file:
        file.write(text)
