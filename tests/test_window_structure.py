"""The window's imports run one way, and its panels see only views."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from swiftroll.paths import ROOT

UI = ROOT / "swiftroll" / "ui"
MODULES = {".".join(path.relative_to(UI).with_suffix("").parts): path for path in UI.rglob("*.py")}


def imported_by(path):
    """Also inside functions, and under TYPE_CHECKING."""
    names = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, path
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
    return {name for name in MODULES if f"swiftroll.ui.{name}" in names}


@pytest.mark.parametrize("depth", [1, 2], ids=["folders", "modules"])
def test_imports_form_no_circle(depth):
    graph = {}
    for name, path in MODULES.items():
        home, *others = (tuple(one.split(".")[:depth]) for one in (name, *imported_by(path)))
        graph.setdefault(home, set()).update(set(others) - {home})
    order = list(TopologicalSorter(graph).static_order())
    assert order.index(("workbench",)) < order.index(("app",))


def test_panels_read_views_and_reach_through_nothing():
    for path in (UI / "panels").glob("*.py"):
        state = {name for name in imported_by(path) if name.startswith(("activities", "project"))}
        assert state <= {"activities.views", "activities.messages"}, path
        assert not re.search(r"bench\.\w+\.", path.read_text("utf-8")), path
