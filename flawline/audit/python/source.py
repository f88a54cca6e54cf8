"""Parsing source that may not be valid, without ever running it."""

import ast
import warnings
from typing import Any

UNREADABLE = object()
_ERRORS = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


def parse(source: str) -> ast.Module:
    """Empty if the source is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except _ERRORS:
        return ast.Module([], [])


def literal(source: str | ast.expr) -> Any:
    """The value, or `UNREADABLE`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(source)
    except _ERRORS:
        return UNREADABLE


def _calls(source: str) -> list[tuple[str, ast.Call]]:
    nodes = ast.walk(parse(source))
    return [(node.func.id, node) for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]


def called_names(source: str) -> list[str]:
    return [name for name, _ in _calls(source)]


def literal_arguments(source: str, *names: str) -> list[tuple[Any, ...]]:
    """Of each call to one of `names` whose arguments are all written out."""
    found = [tuple(map(literal, call.args)) for name, call in _calls(source) if name in names and not call.keywords]
    return list({repr(each): each for each in found if not any(value is UNREADABLE for value in each)}.values())


def function_named(source: str, name: str) -> ast.FunctionDef | None:
    defined = [node for node in parse(source).body if isinstance(node, ast.FunctionDef) and node.name == name]
    return defined[-1] if defined else None


def call_text(name: str, arguments: tuple[Any, ...]) -> str:
    return f"{name}({', '.join(map(_written, arguments))})"


def _written(value: Any) -> str:
    """As `repr`, but the same in every process: a set's order is not."""
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(_written, value))) + "}"
    return repr(value)


def skeleton(source: str, name: str) -> str:
    """The same for two functions that differ only in layout, comments, annotations and the names of variables."""
    function = function_named(source, name)
    if function is None:
        return ""
    body = ast.Module(function.body[ast.get_docstring(function) is not None :], [])
    own = [argument.arg for argument in function.args.args]
    own += [node.id for node in ast.walk(body) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    for node in ast.walk(body):
        if isinstance(node, ast.Name) and node.id in own:
            node.id = f"_{own.index(node.id)}"
    return ast.dump(body)
