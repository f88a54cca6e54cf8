"""Reads a session's steps as JSON, and prints the place and true result of each whose output is wrong.

Nothing of the manuscript is run. Its lines are parsed, and only the algebra that is listed here is carried out.
"""

import ast
import json
import operator
import re
import sys
from contextlib import suppress
from typing import Any

import sympy

_FUNCTIONS = (
    "sin cos tan asin acos atan sinh cosh tanh exp log sqrt factorial binomial gamma erf "
    "Rational O pi E I oo EulerGamma Sum Integral Derivative "
    "diff integrate limit series summation expand factor simplify cancel apart together trigsimp"
)
_METHODS = ("diff", "series", "subs", "doit", "expand", "factor", "simplify", "removeO")
_ASSUMPTIONS = ("positive", "real", "integer", "nonnegative")
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_LARGEST_EXPONENT = 1000
_TOLERANCE = 1e-9


class _Unknown(Exception):
    """The line is more than the listed algebra."""


def _value(node: ast.AST, names: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value=int(whole)):
            return sympy.Integer(whole)
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.Tuple(elts=entries):
            return tuple(_value(entry, names) for entry in entries)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, names)
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            exponent = _value(right, names)
            if not (exponent.is_number and abs(exponent) > _LARGEST_EXPONENT):
                return _value(left, names) ** exponent
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left, names), _value(right, names))
        case ast.Call(func=ast.Name(id="symbols" | "Symbol"), args=[ast.Constant(value=str(listed))]):
            assumed = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in node.keywords}
            if re.fullmatch(r"[\w ,]+", listed) and all(name in _ASSUMPTIONS and on for name, on in assumed.items()):
                return sympy.symbols(listed, **assumed)
        case ast.Call(func=ast.Attribute(value=owner, attr=method), args=arguments, keywords=[]) if method in _METHODS:
            return getattr(_value(owner, names), method)(*(_value(argument, names) for argument in arguments))
        case ast.Call(func=ast.Name() as function, args=arguments, keywords=[]):
            return _value(function, names)(*(_value(argument, names) for argument in arguments))
    raise _Unknown


def _take(statement: ast.stmt, names: dict[str, Any]) -> None:
    """A name that is set in a way that is not followed is forgotten."""
    before = dict(names)
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.pop(node.id, None)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.pop(node.name, None)
        elif isinstance(node, ast.ImportFrom) and node.module != "sympy":
            for alias in node.names:
                names.pop(alias.asname or alias.name, None)
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            names[name] = _value(value, before)
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=value):
            names.update(zip(map(ast.unparse, targets), _value(value, before), strict=True))


def _differ(result: Any, printed: Any) -> bool:
    """By their values at a few points."""
    difference = printed.removeO().doit() - result.removeO().doit()
    symbols = sorted(difference.free_symbols, key=str)
    points = [{symbol: start + place for place, symbol in enumerate(symbols)} for start in (2, 3)]
    return all(abs(complex(difference.subs(point).evalf())) > _TOLERANCE for point in points)


def _correction(source: str, statement: ast.Expr, output: str, names: dict[str, Any]) -> Any:
    """The true result, if the output is another. Two antiderivatives may differ by a constant."""
    result, printed = _value(statement.value, names), _value(ast.parse(output, mode="eval").body, names)
    if result == printed or not printed.free_symbols <= result.free_symbols or not _differ(result, printed):
        return None
    is_shifted = "integrate" in source and result.free_symbols and sympy.simplify(result - printed).is_number
    return None if is_shifted else result


def main() -> None:
    names = {name: getattr(sympy, name) for name in _FUNCTIONS.split()}
    for place, (source, output) in enumerate(json.load(sys.stdin)):
        with suppress(Exception):  # Most lines are beyond this, and SymPy has many ways of saying so.
            for statement in ast.parse(source).body:
                _take(statement, names)
                if output and isinstance(statement, ast.Expr):
                    result = _correction(source, statement, output, names)
                    if result is not None:
                        print(json.dumps([place, str(result)[:200]]), flush=True)


if __name__ == "__main__":
    main()
