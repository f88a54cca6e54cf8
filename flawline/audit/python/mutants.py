"""Programs that differ from a reference by one edit."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

from flawline.audit.python.source import parse

_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.FloorDiv, ast.FloorDiv: ast.Mult,
    ast.And: ast.Or, ast.Or: ast.And,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
}  # fmt: skip
_DROPPED_FUNCTIONS = ("abs", "sorted", "set", "round", "reversed")
_DROPPED_METHODS = ("lower", "upper", "strip")


@dataclass(frozen=True)
class Mutant:
    source: str
    line: int
    edit: str


def mutants_of(source: str, most: int, first_line: int = 1) -> list[Mutant]:
    """Spread evenly over the source. The text around an edit is kept, so that its line can be quoted."""
    nodes = [node for node in ast.walk(parse(source)) if isinstance(node, ast.expr) and node.lineno >= first_line]
    formatted = {id(inner) for node in nodes if isinstance(node, ast.JoinedStr) for inner in ast.walk(node)}
    nodes = sorted((node for node in nodes if id(node) not in formatted), key=lambda n: (n.lineno, n.col_offset))
    edits = [(node, changed) for node in nodes for changed in _changes(node)]
    chosen = edits if len(edits) <= most else [edits[place * len(edits) // most] for place in range(most)]
    return [_spliced(source, node, changed) for node, changed in chosen]


def _changes(node: ast.expr) -> Iterator[ast.expr]:
    changed = copy.copy(node)
    if isinstance(changed, ast.BinOp | ast.BoolOp) and type(changed.op) in _OPERATORS:
        changed.op = _OPERATORS[type(changed.op)]()
        yield changed
    elif isinstance(changed, ast.Compare) and type(changed.ops[0]) in _OPERATORS:
        changed.ops = [_OPERATORS[type(changed.ops[0])](), *changed.ops[1:]]
        yield changed
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield ast.Constant(not node.value if isinstance(node.value, bool) else node.value + 1)
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _DROPPED_FUNCTIONS:
        yield from node.args[:1]
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _DROPPED_METHODS:
        yield node.func.value


def _spliced(source: str, node: ast.expr, changed: ast.expr) -> Mutant:
    lines, new = source.encode().split(b"\n"), ast.unparse(changed)
    last = node.end_lineno or node.lineno
    edited = lines[node.lineno - 1][: node.col_offset] + f"({new})".encode() + lines[last - 1][node.end_col_offset :]
    text = b"\n".join([*lines[: node.lineno - 1], edited, *lines[last:]]).decode()
    return Mutant(text, node.lineno, f"`{new[:80]}` in place of `{ast.unparse(node)[:80]}`")
