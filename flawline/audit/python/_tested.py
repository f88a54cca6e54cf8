"""The inputs with which a test file calls a function, as far as its text shows them."""

import ast
from typing import Any

from flawline.audit.python.inputs import Arguments
from flawline.audit.python.source import UNREADABLE, literal, parse


def tested_inputs(source: str, name: str) -> list[Arguments]:
    """Those written in the call, in a variable just before it, or in the rows of a loop or of `parametrize`."""
    nodes = [node for node in ast.walk(parse(source)) if isinstance(node, ast.stmt | ast.Call)]
    bound: dict[str, list[Any]] = {}
    found: list[Arguments] = []
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            bound[node.targets[0].id] = [literal(node.value)]
        elif isinstance(node, ast.For):
            targets = node.target.elts if isinstance(node.target, ast.Tuple) else [node.target]
            bound |= _columns([ast.unparse(each) for each in targets], _values(node.iter, bound)[0])
        elif isinstance(node, ast.Call):
            called = ast.unparse(node.func).rpartition(".")[2]
            if called == "parametrize" and len(node.args) > 1:
                names = literal(node.args[0])
                names = names.replace(",", " ").split() if isinstance(names, str) else names
                bound |= _columns(names, _values(node.args[1], bound)[0]) if isinstance(names, list | tuple) else {}
            elif called == name and node.args and not node.keywords:
                columns = [_values(argument, bound) for argument in node.args]
                rows = max(map(len, columns))
                found += zip(*(column * rows if len(column) == 1 else column for column in columns), strict=False)
    return list({repr(each): each for each in found if not any(value is UNREADABLE for value in each)}.values())


def _values(node: ast.expr, bound: dict[str, list[Any]]) -> list[Any]:
    return bound.get(node.id) or [UNREADABLE] if isinstance(node, ast.Name) else [literal(node)]


def _columns(names: list[str] | tuple[str, ...], rows: Any) -> dict[str, list[Any]]:
    if not isinstance(rows, list | tuple):
        return {str(name): [UNREADABLE] for name in names}
    if len(names) == 1:
        return {str(names[0]): list(rows)}
    whole = [row for row in rows if isinstance(row, list | tuple) and len(row) == len(names)]
    return {str(name): [row[place] for row in whole] for place, name in enumerate(names)}
