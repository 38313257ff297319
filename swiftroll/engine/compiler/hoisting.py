"""Turns each `:=` in translated code into a statement of its own, since numba mistypes them."""

import ast
from itertools import count


def without_walruses(source: str) -> str:
    tree = ast.parse(source)
    return ast.unparse(ast.fix_missing_locations(_Hoister().generic_visit(tree)))


def _has_walrus(node: ast.AST) -> bool:
    return any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))


class _Hoister(ast.NodeTransformer):
    def __init__(self) -> None:
        self._numbers = count()

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        if not isinstance(node, ast.stmt) or not _has_walrus(node):
            return node
        self.generic_visit(node)
        before: list[ast.stmt] = []
        for name in ("test", "value"):
            if getattr(node, name, None):
                setattr(node, name, self._hoist(getattr(node, name), before))
        if isinstance(node, ast.While) and before:
            # The test has to be worked out anew in every round. Then the `else` needs a flag.
            start: list[ast.stmt] = []
            going = self._keep(ast.Constant(True), start)
            check = ast.If(ast.UnaryOp(ast.Not(), going), [ast.Break()], [])
            body = [*before, _assign(going.id, node.test), check, *node.body]
            ending = ast.If(going, [ast.Pass()], node.orelse)
            return [*start, ast.While(ast.Constant(True), body, []), ending]
        return [*before, node]

    def _hoist(self, node: ast.expr, before: list[ast.stmt]) -> ast.expr:
        """Adds to `before` what must run first, in Python's own order, and returns the rest."""
        if not _has_walrus(node):
            return node
        if isinstance(node, ast.NamedExpr):
            before.append(_assign(node.target.id, self._hoist(node.value, before)))
            return ast.Name(node.target.id)
        if isinstance(node, ast.BoolOp):
            first, *others = node.values
            rest = ast.BoolOp(node.op, others) if others[1:] else others[0]
            is_and = isinstance(node.op, ast.And)
            ways = (rest, ast.Constant(False)) if is_and else (ast.Constant(True), rest)
            node = ast.IfExp(first, *ways)
        if isinstance(node, ast.IfExp):
            result, test = f"h{next(self._numbers)}", self._hoist(node.test, before)
            branches: list[list[ast.stmt]] = [[], []]
            for branch, value in zip(branches, (node.body, node.orelse), strict=True):
                branch.append(_assign(result, self._hoist(value, branch)))
            before.append(ast.If(test, *branches))
            return ast.Name(result)
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        last = max(place for place, part in enumerate(parts) if _has_walrus(part))
        done: dict[object, ast.expr]
        done = {part: self._keep(self._hoist(part, before), before) for part in parts[:last]}
        done[parts[last]] = self._hoist(parts[last], before)
        for name, old in ast.iter_fields(node):
            new = (
                [done.get(one, one) for one in old] if isinstance(old, list) else done.get(old, old)
            )
            setattr(node, name, new)
        return node

    def _keep(self, value: ast.expr, before: list[ast.stmt]) -> ast.Name:
        if isinstance(value, ast.Name):
            return value
        before.append(_assign(name := f"h{next(self._numbers)}", value))
        return ast.Name(name)


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name)], value)
