"""Whether two formulae with variables, or two tuples of them, are the same: by their values at a few points."""

import math
import re

from flawline.reading._arithmetic import NAMES, split_formula
from flawline.reading._markup import without_markup

MAX_EXPRESSION_CHARS = 300
_POINTS = 3
_LONGEST_PRODUCT = 3
"""Of variables written side by side, as in `abc`. A longer run of letters is a word."""

_GREEK = "alpha|beta|gamma|theta|phi|lambda|omega|sigma|tau|rho"
_GREEK_LETTERS = dict(zip(_GREEK.split("|"), "αβγθφλωστρ", strict=True))
_SYMBOL = re.compile(
    rf"(?P<name>\\?(?:{'|'.join(sorted(NAMES - {'e'}, key=len, reverse=True))})|e(?=\^)|(?<=\d)e(?=\d))"
    r"|(?P<variable>[A-Za-zα-ορ-ω])"
)


def tidied(text: str) -> str:
    """Without markup, a closing full stop, or the left side of `y = 2x`."""
    plain = without_markup(text).strip().rstrip(".,;:").strip()
    plain = re.sub(rf"\\({_GREEK})(?![a-z])", lambda name: _GREEK_LETTERS[name[1]], plain)
    plain = plain.replace("\\infty", "∞").replace("\\cup", "∪")
    plain = re.sub(r"\A[a-z] ?(?:\\in\b|∈)", "", plain).strip()
    *left, right = plain.split("=")
    is_equation = len(left) == 1 and re.fullmatch(r"\s*[-+]?[\d.]+\s*", right) and re.search(r"[-+^]", left[0])
    is_equation = is_equation or (len(left) == 1 and re.fullmatch(r"-?\d+ ?[a-z] ?", left[0]))
    is_list = len(left) > 1 and len(_members(plain)) > 1
    return plain if is_equation or is_list or re.search(r"[<>!]\Z", "".join(left)) else right.strip()


def is_expression(text: str) -> bool:
    """Whether a tidied text is a formula or a tuple, and not a word, a name or a date."""
    members = _members(_enclosed(text)[1])
    if len(members) > 1:
        return all(_values(member) is not None or "∞" in member for member in members)
    if re.search(r"\\[A-Za-z]|[∪∞]", text):
        return True
    has_operator = re.search(
        r"[+^*×·√=]|\s-\s|\d[a-z]-|\A-?\d*[a-z]-\d|\A-?\d+[a-rt-z]\Z|[\w)]\(|\d/[a-z]|[a-z]/\d", text
    )
    return bool(has_operator) and all(_values(side) is not None for side in text.split("="))


def are_equal(first: str, second: str) -> bool:
    """Of two tidied texts. A list without brackets, or a set, may be in any order."""
    if _spelling(first) == _spelling(second):
        return True
    (brackets, ones), (other_brackets, others) = _enclosed(first), _enclosed(second)
    mine, theirs = _members(ones), _members(others)
    if len(mine) != len(theirs):
        return False
    if len(mine) == 1:
        return _have_equal_values(first, second)
    mine, theirs = [tidied(member) for member in mine], [tidied(member) for member in theirs]
    if {brackets, other_brackets} <= {"", "{}"}:
        is_covered = all(any(are_equal(one, other) for other in theirs) for one in mine)
        return is_covered and all(any(are_equal(one, other) for one in mine) for other in theirs)
    return (brackets or "()") == (other_brackets or "()") and all(map(are_equal, mine, theirs))


def _have_equal_values(first: str, second: str) -> bool:
    ones, others = _values(first), _values(second)
    if ones is None or others is None:
        return False
    return all(math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12) for one, other in zip(ones, others, strict=True))


def _spelling(text: str) -> str:
    return re.sub(r"[\s{}\\]", "", text) if "frac" not in text else re.sub(r"\s", "", text)


def _enclosed(text: str) -> tuple[str, str]:
    """The brackets around all of a text, which need not match, as an interval's do not, and what they hold."""
    depth = 0
    for sign in text[:-1]:
        depth += (sign in "([{") - (sign in ")]}")
        if depth <= 0:
            return "", text
    return (text[0] + text[-1], text[1:-1]) if depth == 1 and text[-1] in ")]}" else ("", text)


def _members(text: str) -> list[str]:
    members, depth = [""], 0
    for piece in re.split(r"([,()\[\]{}]| and | or )", text):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if depth == 0 and piece in (",", " and ", " or "):
            members.append("")
        else:
            members[-1] += piece
    return [member.strip() for member in members if member.strip()]


def _values(text: str) -> list[float] | None:
    without_names = _SYMBOL.sub(lambda symbol: " " if symbol["name"] else symbol[0], text)
    if len(text) > MAX_EXPRESSION_CHARS or re.search(rf"[A-Za-z]{{{_LONGEST_PRODUCT + 1}}}", without_names):
        return None
    values = []
    for point in range(_POINTS):
        # The reader of arithmetic takes `3-2` alone for a range.
        formula = split_formula(f"0+{_with_numbers(text, point)}")
        if formula is None or formula[1]:
            return None
        values.append(formula[0])
    return values


def _with_numbers(text: str, point: int) -> str:
    """Each variable becomes a number of its own. They are large, so that a root of `x - 2` exists."""

    def number(symbol: re.Match[str]) -> str:
        before, after = text[: symbol.start()].rstrip(), text[symbol.end() :].lstrip()
        follows_name = re.search(r"(?:sin|cos|tan|ln|exp|sqrt)\Z", before)
        follows_factor = re.search(r"[\w.)}]\Z", before) and not follows_name
        if symbol["name"]:
            return f"*{symbol[0]}" if follows_factor and not re.match(r"\d", after) else symbol[0]
        value = 3 + (ord(symbol[0]) ** 2 * 0.6180339887 + point * 0.4142135624) % 4
        return f"{'*' if follows_factor else ' '}{value:.6f}{'*' if after[:1].isdigit() or after[:1] == '(' else ''}"

    return _SYMBOL.sub(number, text)
