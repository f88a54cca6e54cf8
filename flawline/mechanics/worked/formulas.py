"""Arithmetic in the notation of a worked solution: + - * / ^, and a few functions."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

Values = Mapping[str, float]

_FUNCTIONS: dict[str, Callable[..., float]] = {
    name: getattr(math, name)
    for name in ("sqrt", "sin", "cos", "sinh", "cosh", "asinh", "atanh", "atan", "atan2", "exp")
} | {"ln": math.log, "min": min, "max": max, "abs": abs}
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


def evaluate(formula: str, values: Values) -> float:
    return _compiled(formula)(values)


@cache
def symbols_in(formula: str) -> frozenset[str]:
    names = {node.id for node in ast.walk(_parse(formula)) if isinstance(node, ast.Name)}
    return frozenset(names - _FUNCTIONS.keys() - {"pi"})


def typeset(formula: str) -> str:
    return formula.replace("*", "·").replace("pi", "π")


def _parse(formula: str) -> ast.expr:
    return ast.parse(formula.replace("^", "**"), mode="eval").body


@cache
def _compiled(formula: str) -> Callable[[Values], float]:
    return _closure(_parse(formula))


def _closure(node: Any) -> Callable[[Values], float]:
    match node:
        case ast.Constant(value=int() | float() as number):
            return lambda values: number
        case ast.Name(id="pi"):
            return lambda values: math.pi
        case ast.Name(id=name):
            return operator.itemgetter(name)
        case ast.UnaryOp(op=ast.USub()):
            operand = _closure(node.operand)
            return lambda values: -operand(values)
        case ast.BinOp():
            apply, left, right = _OPERATORS[type(node.op)], _closure(node.left), _closure(node.right)
            return lambda values: apply(left(values), right(values))
        case ast.Call(func=ast.Name(id=name)):
            function, arguments = _FUNCTIONS[name], [_closure(argument) for argument in node.args]
            return lambda values: function(*[argument(values) for argument in arguments])
    raise SyntaxError(f"{ast.unparse(node)} is not arithmetic")
