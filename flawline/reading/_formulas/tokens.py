"""The numbers, variables, functions and signs of a formula, written as plain text, as Python or in LaTeX."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from flawline.reading._markup import without_markup

FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{name: getattr(math, name) for name in ("sqrt", "cbrt", "exp", "log", "log10", "log2")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{
        prefix + name: getattr(math, f"a{name}")
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
        for prefix in ("a", "ar", "arc")
    },
    "ln": math.log,
    "lg": math.log10,
    "abs": abs,
    "sec": lambda angle: 1 / math.cos(angle),
    "csc": lambda angle: 1 / math.sin(angle),
    "cot": lambda angle: 1 / math.tan(angle),
    "coth": lambda value: 1 / math.tanh(value),
}
CONSTANTS = {"pi": math.pi, "e": math.e}
FRACTION, LOG_TO_BASE = "frac", "logtobase"
_CALLED = (*FUNCTIONS, FRACTION, LOG_TO_BASE)

_SMALL_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau"
_GREEK_NAMES = f"{_SMALL_GREEK} upsilon phi chi psi omega".split()
_GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK_NAMES, strict=True))
_LETTERS = _GREEK | {letter.upper(): name.title() for letter, name in _GREEK.items()} | {"ħ": "hbar", "∆": "Delta"}
_LETTER_NAME = "|".join(sorted(set(_LETTERS.values()), key=len, reverse=True))
# In JSON, the lone backslash of \nu, \rho or \tau is an escape.
_SWALLOWED = {"\nu": r"\nu", "\rho": r"\rho", "\tau": r"\tau"}
_REWRITES = (
    (re.compile(r"\b(?:math|np|numpy|sympy|sp)\."), ""),
    (re.compile(r"\\[lr]?vert"), "|"),
    (re.compile(r"\\(?:[bB]igg?[lr]?|(?:neg)?(?:thin|med|thick)space)(?![a-z])"), " "),
    (re.compile(r"\\ell(?![a-z])"), " l"),
    (re.compile(r"\\(?:var)?([A-Za-z]+)"), r" \1"),
    (re.compile(r"_\s*\{\s*([^{}]*?)\s*\}"), r"_\1 "),
    (re.compile(r"\s*_\s*"), "_"),
    (re.compile(r"\blog_"), f"{LOG_TO_BASE} "),
    (re.compile(r"\*\*"), "^"),
    (re.compile(r"[×·]"), "*"),
    (re.compile(r"√"), " sqrt "),
    (re.compile(r"\b(?:Abs|Sqrt|Exp|Sin|Cos|Tan|Pi|PI)\b(?!_)"), lambda name: name[0].lower()),
)
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3}(?!\d))?", re.ASCII)
_SIGNS = "+-*/^()[]{}|°"
_WORD = re.compile(r"[A-Za-z]\w*", re.ASCII)
_ONE_SYMBOL = re.compile(rf"(?:{_LETTER_NAME}|[A-Za-z])(?:_\w+|\d+)?")


class Unreadable(ValueError):
    """The message completes "The formula cannot be read: …"."""


class Token(NamedTuple):
    kind: Literal["number", "variable", "constant", "function", "sign", "end"]
    text: str


def plain(text: str) -> str:
    """In ASCII, with Greek letters by name. Only braces and `frac` are left of LaTeX."""
    for swallowed, restored in _SWALLOWED.items():
        text = text.replace(swallowed, restored)
    text = unicodedata.normalize("NFKC", without_markup(text))
    text = re.sub(f"([{''.join(_LETTERS)}])(\\d?)", lambda found: f" {_LETTERS[found[1]]}{found[2] or ' '}", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip().rstrip(".,;").strip()


def variable_name(written: str) -> str:
    """The name by which a prompt asks for it: `\\mu_k` is `mu_k`."""
    name = "_".join(plain(written).split())
    if not _WORD.fullmatch(name) or name in (*_CALLED, "pi"):
        raise Unreadable(f"{written!r} cannot be the name of a variable")
    return name


def variables_in(formula: str) -> list[str]:
    """Of a plain formula whose variables were not listed. Each must be one letter, with any subscript."""
    names = set()
    for found in re.finditer(rf"{_NUMBER.pattern}|(?P<word>{_WORD.pattern})(?P<power>\s*\^)?", formula):
        word = found["word"]
        if word is None or word in (*_CALLED, "pi"):
            continue
        if word == "e":
            if not found["power"] or re.match(r"\s*(?:\d|[{(]\s*\d+\s*[})])", formula[found.end() :]):
                raise Unreadable("e could be a variable or Euler's number. List the variables, or write exp")
            continue
        if not _ONE_SYMBOL.fullmatch(word) or (word == "Delta" and re.match(r"\s+\w", formula[found.end() :])):
            raise Unreadable(f"{word!r} could be one variable or several. Write * in a product, or list the variables")
        names.add(word)
    return sorted(names, key=lambda name: (name.lower(), name))


def is_greek(variable: str) -> bool:
    return re.split(r"[_\d]", variable)[0] in _GREEK_NAMES


def tokens_of(formula: str, variables: Sequence[str]) -> list[Token]:
    """Of a plain formula. The longest known name is taken at each place, so `mgh` is three variables."""
    names = [(Token("variable", name), _spellings(name)) for name in variables]
    names += [(Token("constant", name), re.compile(name)) for name in CONSTANTS]
    names += [(Token("function", name), re.compile(name)) for name in _CALLED]
    tokens, rest = [], formula
    while rest:
        token, length = _first_token(rest, names)
        tokens.append(token)
        rest = rest[length:].lstrip()
    return [*tokens, Token("end", "")]


def _first_token(text: str, names: Sequence[tuple[Token, re.Pattern[str]]]) -> tuple[Token, int]:
    if number := _NUMBER.match(text):
        return Token("number", number[0]), number.end()
    if text[0] in _SIGNS:
        return Token("sign", text[0]), 1
    found = [(token, match.end()) for token, pattern in names if (match := pattern.match(text))]
    if not found:
        word = _WORD.match(text)
        raise Unreadable(f"{word[0]!r} is none of its variables" if word else f"it has {text[0]!r}")
    token, length = max(found, key=lambda each: each[1])
    # `m2` is not twice `m`.
    if token.kind == "variable" and re.match(r"[\d_]", text[length:]):
        raise Unreadable(f"{re.split(r'[^A-Za-z0-9_]', text)[0]!r} is none of its variables")
    return token, length


def _spellings(variable: str) -> re.Pattern[str]:
    """`v_0` is also `v0`, and `Delta_T` is `Delta T`."""
    if increment := re.fullmatch(r"([Dd]elta)_?([A-Za-z]\w*)", variable):
        return re.compile(rf"{increment[1]}[_ ]*{_spellings(increment[2]).pattern}")
    return re.compile("_?".join(re.findall(r"[A-Za-z]+|\d+", variable)))
