"""From tokens to a function of the variables. Nothing that was written is ever run as code.

sympy's parsers do not serve here: one takes `sin x cos x` for a sine of a product, the other reads only LaTeX.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from flawline.reading._formulas.tokens import CONSTANTS, FRACTION, FUNCTIONS, LOG_TO_BASE, Token, Unreadable

MAX_DEPTH = 30
TERM_FACTOR = "+"
"""Under this name a point may scale each added term, which shows how many digits a difference loses."""

Point = Mapping[str, float]
"""The value of each variable. A number can be given another value under its own text."""
Function = Callable[[Point], float]
Divisor = Literal["one factor", "up to a function", "all factors"]
"""How much of a product without signs is under the slash: `1/2 mv^2`, `1/2pi sqrt(k/m)` and `PL^3/3 EI` all occur."""

_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}


def parse(tokens: Sequence[Token], divisor: Divisor) -> Function:
    parser = _Parser(tokens, divisor)
    function = parser.sum()
    if parser.next.kind != "end":
        raise Unreadable(f"{parser.next.text!r} is out of place")
    return function


def _joined(operation: Callable[[float, float], float], left: Function, right: Function) -> Function:
    return lambda point: operation(left(point), right(point))


def _applied(operation: Callable[[float], float], argument: Function) -> Function:
    return lambda point: operation(argument(point))


class _Parser:
    def __init__(self, tokens: Sequence[Token], divisor: Divisor) -> None:
        self._tokens, self._divisor = tokens, divisor
        self._place = self._depth = 0
        self._awaited: list[str] = []

    @property
    def next(self) -> Token:
        return self._tokens[self._place]

    def _take(self, *signs: str) -> str | None:
        if self.next.kind != "sign" or self.next.text not in signs:
            return None
        self._place += 1
        return self._tokens[self._place - 1].text

    def sum(self) -> Function:
        total = self._product()
        while sign := self._take("+", "-"):
            term = _joined(operator.mul, self._product(), lambda point: point.get(TERM_FACTOR, 1.0))
            total = _joined(operator.add if sign == "+" else operator.sub, total, term)
        return total

    def _product(self) -> Function:
        product = self._signed()
        while True:
            if self._take("/"):
                product = _joined(operator.truediv, product, self._under_the_slash())
            elif self._take("*") or self._is_factor_next():
                product = _joined(operator.mul, product, self._signed())
            else:
                return product

    def _under_the_slash(self) -> Function:
        is_bracketed = self.next.text in _CLOSING
        divisor = self._signed()
        while self._divisor != "one factor" and not is_bracketed and self._is_factor_next():
            if self._divisor == "up to a function" and self.next.kind == "function":
                break
            divisor = _joined(operator.mul, divisor, self._signed())
        return divisor

    def _is_factor_next(self) -> bool:
        token = self.next
        if token.kind == "number":
            return self._tokens[self._place - 1].kind != "number"
        if token.text == "|":
            return self._awaited[-1:] != ["|"]
        return token.kind in ("variable", "constant", "function") or token.text in _CLOSING

    def _signed(self) -> Function:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Unreadable(f"it is nested over {MAX_DEPTH} levels")
        if sign := self._take("+", "-"):
            signed = _applied(operator.neg if sign == "-" else operator.pos, self._signed())
        else:
            signed = self._atom()
            if self._take("°"):
                signed = _applied(math.radians, signed)
            if self._take("^"):
                signed = _joined(math.pow, signed, self._signed())
        self._depth -= 1
        return signed

    def _atom(self) -> Function:
        if opening := self._take(*_CLOSING):
            self._awaited.append(_CLOSING[opening])
            inner = self.sum()
            if not self._take(self._awaited.pop()):
                raise Unreadable(f"a {opening} is not closed")
            return _applied(abs, inner) if opening == "|" else inner
        token = self.next
        if token.kind in ("sign", "end"):
            raise Unreadable(f"{token.text!r} is out of place" if token.text else "it ends too early")
        self._place += 1
        if token.kind == "function":
            return self._call(token.text)
        if token.kind == "variable":
            return lambda point: point[token.text]
        value = float(token.text) if token.kind == "number" else CONSTANTS[token.text]
        return lambda point: point.get(token.text, value)

    def _call(self, name: str) -> Function:
        if name == FRACTION:
            return _joined(operator.truediv, self._group(), self._group())
        if name == LOG_TO_BASE:
            base = self._signed()
            return _joined(math.log, self._argument(name), base)
        if name == "sqrt" and self._has_degree():
            degree, radicand = self._group(), self._group()
            return lambda point: math.pow(radicand(point), 1 / degree(point))
        if not self._take("^"):
            return _applied(FUNCTIONS[name], self._argument(name))
        is_inverse = "".join(token.text for token in self._tokens[self._place :]).startswith(("-1", "{-1}", "(-1)"))
        power = self._signed()
        if is_inverse and f"arc{name}" in FUNCTIONS:
            return _applied(FUNCTIONS[f"arc{name}"], self._argument(name))
        return _joined(math.pow, _applied(FUNCTIONS[name], self._argument(name)), power)

    def _has_degree(self) -> bool:
        """As in LaTeX's `sqrt[3]{x}`."""
        ahead = [token.text for token in self._tokens[self._place : self._place + 4]]
        return ahead[:1] == ["["] and ahead[2:] == ["]", "{"]

    def _group(self) -> Function:
        if self.next.kind == "function":
            return self._signed()
        return self._atom()

    def _argument(self, name: str) -> Function:
        """Without brackets, `sin 2x cos x` is a product of two functions, and a root sign covers one factor."""
        if self.next.text in _CLOSING or name == "sqrt":
            return self._group()
        argument = self._signed()
        while self.next.kind in ("variable", "constant"):
            argument = _joined(operator.mul, argument, self._signed())
        return argument
