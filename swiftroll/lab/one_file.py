"""Joins a module, and the modules beside it that it imports, into the text of one file.

They must import each other as `from .module import name`, and give no two things one name.
"""

import ast
import importlib.util
import inspect
import sys
from collections import defaultdict
from types import ModuleType
from typing import NamedTuple


class Source(NamedTuple):
    description: str
    imports: str
    code: str


def joined(main: ModuleType) -> Source:
    """The docstring of `main`, all imports from elsewhere, and each module's code in order."""
    modules = _in_order(main, set())
    imports: list[ast.Import | ast.ImportFrom] = []
    sections = []
    for module in modules:
        text = inspect.getsource(module)
        tree, lines = ast.parse(text), text.splitlines()
        own = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        imports += [_absolute(node, module) for node in own]
        last = own[-1] if own else tree.body[0]  # Or else the docstring.
        code = "\n".join(lines[last.end_lineno :]).strip()
        if len(modules) > 1:
            heading = [f"# {line}".strip() for line in (inspect.getdoc(module) or "").splitlines()]
            code = "\n".join(["# " + "-" * 98, *heading, "", code])
        sections.append(code)
    return Source(inspect.getdoc(main) or "", _merged(imports), "\n\n\n".join(sections) + "\n")


def _absolute(node: ast.Import | ast.ImportFrom, home: ModuleType) -> ast.Import | ast.ImportFrom:
    """What one game takes from another stays an import."""
    if isinstance(node, ast.ImportFrom) and node.level > 1:
        name = importlib.util.resolve_name("." * node.level + str(node.module), home.__package__)
        return ast.ImportFrom(name, node.names, 0)
    return node


def _in_order(module: ModuleType, seen: set[ModuleType]) -> list[ModuleType]:
    """The module, after all of its neighbours that it needs and that are not in `seen`."""
    if module in seen:
        return []
    seen.add(module)
    needed = []
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.ImportFrom) and node.level == 1:
            neighbour = importlib.import_module(f".{node.module}", module.__package__)
            needed += _in_order(neighbour, seen)
    return [*needed, module]


def _merged(imports: list[ast.Import | ast.ImportFrom]) -> str:
    """Each import from outside the package once, with Python's own modules first."""
    whole: set[tuple[str, str]] = set()
    parts: defaultdict[str, set[str]] = defaultdict(set)
    for node in imports:
        if isinstance(node, ast.Import):
            whole |= {(alias.name, f"import {ast.unparse(alias)}") for alias in node.names}
        elif not node.level:
            parts[str(node.module)] |= set(map(ast.unparse, node.names))
    lines = sorted(whole) + [
        (module, f"from {module} import {', '.join(sorted(names))}")
        for module, names in sorted(parts.items())
    ]
    standard = [line for module, line in lines if module.split(".")[0] in sys.stdlib_module_names]
    others = [line for _, line in lines if line not in standard]
    return "\n\n".join("\n".join(group) for group in (standard, others) if group)
