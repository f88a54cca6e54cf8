"""The value of a short formula of numbers, such as `\\frac{1}{2}`, `4\\sqrt{2}` or `π/2`.

sympy's parser supplies the grammar. It is shown only the tokens listed here, and computes in machine floats, so no
text can run code, and `9^9^9^9` overflows at once.
"""

import math
import re
from collections.abc import Callable
from tokenize import TokenError

MAX_TOKENS = 60

_FUNCTIONS: dict[str, Callable[..., float]] = {
    "frac": lambda numerator, denominator: numerator / denominator,
    "root": lambda degree, radicand: math.pow(radicand, 1 / degree),
    **{"sqrt": math.sqrt, "cbrt": math.cbrt, "exp": math.exp, "ln": math.log},
    **{"sin": math.sin, "cos": math.cos, "tan": math.tan, "atan": math.atan, "arctan": math.atan},
}
_CONSTANTS = {"pi": math.pi, "e": math.e}
NAMES = frozenset({*_FUNCTIONS, *_CONSTANTS})

_NUMBER = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]*)?|\.[0-9]+"
_TOKEN = re.compile(
    rf"\s*(?:(?P<number>(?:{_NUMBER})(?:[eE][-+]?[0-9]+)?)"
    rf"|\\?(?P<name>sqrt\[|(?:{'|'.join(_FUNCTIONS)}|pi)(?![A-Za-z])|e(?=\^)|[π√])"
    r"|(?P<sign>[}\]]\s*\{|\*\*|[-+*/^×·(){}]|x(?=\s*[0-9])))"
)
_SPELLINGS = {"π": "pi", "√": "sqrt", "sqrt[": "root (", "{": "(", "}": ")", "^": "**", "×": "*", "·": "*", "x": "*"}
_MIXED_NUMBER = re.compile(r"\A([-+]?)([0-9]+)(?: ([0-9]+)/([0-9]+)| ?\\frac\{([0-9]+)\}\{([0-9]+)\})")
# A list ("2 3"), a range ("10-12") or a note ("12 (13)"), which would otherwise be multiplied or subtracted.
_NOT_A_FORMULA = re.compile(r"n\(?n|\A-?n-n\Z")


def split_formula(text: str) -> tuple[float, str] | None:
    """The value of the formula that `text` opens with, and the rest."""
    text = _MIXED_NUMBER.sub(_spelt_out, text)
    tokens: list[str] = []
    position = depth = 0
    whole, end = 0, 0
    while len(tokens) < MAX_TOKENS and (token := _TOKEN.match(text, position)):
        tokens.append(_spelling(token))
        position = token.end()
        depth += tokens[-1].count("(") - tokens[-1].count(")")
        if depth == 0 and (token["number"] or tokens[-1] in (")", *_CONSTANTS)):
            whole, end = len(tokens), position
    value = _evaluate(_with_arguments_bracketed(tokens[:whole])) if whole else None
    return None if value is None else (value, text[end:].strip())


def _spelt_out(mixed: re.Match[str]) -> str:
    sign, whole, numerator, denominator = (part for part in mixed.groups() if part is not None)
    return f"{sign}({whole}+{numerator}/{denominator})"


def _spelling(token: re.Match[str]) -> str:
    if token["number"]:
        return repr(float(token["number"].replace(",", "")))
    written = token["name"] or token["sign"]
    # `}{` parts the two arguments of a fraction, and `]{` those of a root.
    return "," if len(written) > 1 and written.endswith("{") else _SPELLINGS.get(written, written)


def _with_arguments_bracketed(tokens: list[str]) -> list[str]:
    """A root sign covers the next number only: √3/2 is half of √3."""
    bracketed: list[str] = []
    for previous, token in zip(["", *tokens], tokens, strict=False):
        is_bare_argument = previous in _FUNCTIONS and token != "("
        bracketed += ["(", token, ")"] if is_bare_argument else [token]
    return bracketed


def _evaluate(tokens: list[str]) -> float | None:
    shape = "".join("n" if token[0].isdigit() else token for token in tokens)
    # `2(3+4)` is a product, and only a lone number in brackets is a note.
    if _NOT_A_FORMULA.search(re.sub(r"[a-z]{2,}|\((?=n[-+*/])", "f", shape)):
        return None
    from sympy.parsing.sympy_parser import auto_number, implicit_multiplication, parse_expr

    names = {"__builtins__": {}, "Float": float, **_FUNCTIONS, **_CONSTANTS}
    try:
        value = parse_expr(" ".join(tokens), names.copy(), (auto_number, implicit_multiplication), names)
    except (ArithmeticError, ValueError, TypeError, NameError, SyntaxError, TokenError, IndexError):
        return None
    return value if isinstance(value, float) and math.isfinite(value) else None
