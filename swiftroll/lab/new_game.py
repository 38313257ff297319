"""Starts a game of the user's own, from `template.py` or from a built-in game."""

import ast
import inspect
import keyword
import re
import sys
from pathlib import Path

from swiftroll import registry
from swiftroll.config.home import expand_home
from swiftroll.config.resolve import entries_of
from swiftroll.config.writer import render_for_editing
from swiftroll.engine.game import Described
from swiftroll.engine.plain.game import World
from swiftroll.engine.plain.scene import PlainScene
from swiftroll.engine.settings import Settings
from swiftroll.errors import UserError, did_you_mean, match
from swiftroll.lab import template
from swiftroll.lab.one_file import joined
from swiftroll.store import files

SETTINGS = {"max_frames": 3000}
"""Fifty seconds of play, so that generations stay short once the game is mastered."""


def create(target: str, original: str | None = None) -> tuple[Path, Path]:
    """Write NAME.py and NAME.yaml, and return their paths. Neither may exist.

    `original` names a built-in game to copy. Without it, the game is the template.
    """
    given = expand_home(target)
    name = given.name.removesuffix(".py")
    _check_name(name)
    code, config = given.with_name(f"{name}.py"), given.with_name(f"{name}.yaml")
    for path in (code, config):
        if path.exists() or path.is_symlink():
            raise UserError(f"{path} exists already, and is left as it is. Choose another name.")
    source = _from_template(name) if original is None else _copy_of(_copyable(original), name)
    settings = SETTINGS if original is None else {}
    with files.writing(code):
        code.parent.mkdir(parents=True, exist_ok=True)
    _write_new(code, source)
    registry.load_file(code)
    _write_new(config, render_for_editing(entries_of({"game": name} | settings, str(config))))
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


def _copyable(original: str) -> str:
    """The built-in game that `original` names. It must be a plain one."""
    built_in = registry.GAMES.built_in()
    plain = [name for name in built_in if issubclass(registry.game(name), World)]
    if found := match(original, plain):
        return found
    if found := match(original.partition(":")[0], set(built_in) - set(plain)):
        raise UserError(f"{found} has no rules of its own to copy. Choose from {', '.join(plain)}.")
    raise UserError(
        f"There is no built-in game called {original[:60]!r}. {did_you_mean(original, plain)}"
    )


def _title(name: str) -> str:
    return " ".join(word.capitalize() for word in re.split(r"[-_]+", name) if word)


def _from_template(name: str) -> str:
    source = _renamed(inspect.getsource(template), template.Flappy, name)
    return re.sub(r'^""".*?:', f'"""{_title(name)}:', source).replace("flappy.py", f"{name}.py")


def _copy_of(original: str, name: str) -> str:
    kind, scene = registry.game(original), registry.scene(original)
    description, imports, code = joined(sys.modules[kind.__module__])
    advice = f"Run `swiftroll play {name}.py`, then make it your own."
    heading = f'"""{_title(name)}, a copy of {original}. {advice}\n\n{description}\n"""'
    if scene is not PlainScene:
        imports += (
            "\n\n# The original's look, sounds and keys. For your own, delete this import and give"
            "\n# the game the methods `draw`, `draw_player` and `action`."
            f"\nfrom {registry.GAMES.module(original).__name__} import {scene.__name__}"
            "  # noqa: F401"
        )
    # A place in the menu is for the built-in games.
    code = re.sub(r"(?m)^    menu_order = .*\n", "", code)
    return f"{heading}\n\n{imports}\n\n{_renamed(code, kind, name, imports)}"


def _renamed(code: str, kind: type[Described], name: str, imports: str = "") -> str:
    """The code, with the game's class, its rules' class and its title called after `name`."""
    old = {kind.__name__: ""}
    if kind.Rules is not Settings:
        old[kind.Rules.__name__] = "Rules"
    nodes = ast.walk(ast.parse(f"{imports}\n{code}"))
    named = (node for node in nodes if isinstance(node, ast.Name | ast.ClassDef | ast.alias))
    taken = {node.id if isinstance(node, ast.Name) else node.name for node in named} - set(old)
    new = _title(name).replace(" ", "")
    while keyword.iskeyword(new) or taken & {new, f"{new}Rules"}:
        new = f"My{new}"
    code = re.sub(rf"\b({'|'.join(old)})\b", lambda found: new + old[found.group()], code)
    return re.sub(r'(?m)^    title = ".*"', f'    title = "{_title(name)}"', code)


def _write_new(path: Path, text: str) -> None:
    with files.writing(path), path.open("x", encoding="utf-8") as file:
        file.write(text)
