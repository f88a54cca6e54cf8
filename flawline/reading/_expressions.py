"""Whether two answers are the same formula, tuple or set, where nobody has listed their variables."""

import re
import string

from flawline.reading._formulas.equivalence import are_exactly_equivalent, formula_in
from flawline.reading._formulas.tokens import CONSTANTS, FRACTION, FUNCTIONS, LOG_TO_BASE, Unreadable, plain, tokens_of
from flawline.reading._markup import without_markup

MAX_EXPRESSION_CHARS = 300
_LONGEST_PRODUCT = 3
"""Of variables written side by side, as in `abc`. A longer run of letters is a word."""

_GREEK = "alpha|beta|gamma|theta|phi|lambda|omega|sigma|tau|rho"
_GREEK_LETTERS = dict(zip(_GREEK.split("|"), "αβγθφλωστρ", strict=True))
_LETTERS = [letter for letter in string.ascii_letters if letter not in CONSTANTS]
_KNOWN_WORD = re.compile(
    "|".join(sorted([*FUNCTIONS, FRACTION, LOG_TO_BASE, *_GREEK_LETTERS, "pi"], key=len, reverse=True))
)


def tidied(text: str) -> str:
    """Without markup, a closing full stop, or the left side of `y = 2x`."""
    bare = without_markup(text).strip().rstrip(".,;:").strip()
    bare = re.sub(rf"\\({_GREEK})(?![a-z])", lambda name: _GREEK_LETTERS[name[1]], bare)
    bare = bare.replace("\\infty", "∞").replace("\\cup", "∪")
    bare = re.sub(r"\A[a-z] ?(?:\\in\b|∈)", "", bare).strip()
    *left, right = bare.split("=")
    is_equation = len(left) == 1 and re.fullmatch(r"\s*[-+]?[\d.]+\s*", right) and re.search(r"[-+^]", left[0])
    is_equation = is_equation or (len(left) == 1 and re.fullmatch(r"-?\d+ ?[a-z] ?", left[0]))
    is_list = len(left) > 1 and len(_members(bare)) > 1
    return bare if is_equation or is_list or re.search(r"[<>!]\Z", "".join(left)) else right.strip()


def is_expression(text: str) -> bool:
    """Whether a tidied text is a formula or a tuple, and not a word, a name or a date."""
    members = _members(_enclosed(text)[1])
    if len(members) > 1:
        return all(_variables(member) is not None or "∞" in member for member in members)
    if re.search(r"\\[A-Za-z]|[∪∞]", text):
        return True
    has_operator = re.search(
        r"[+^*×·√=]|\s-\s|\d[a-z]-|\A-?\d*[a-z]-\d|\A-?\d+[a-rt-z]\Z|[\w)]\(|\d/[a-z]|[a-z]/\d", text
    )
    return bool(has_operator) and all(_variables(side) is not None for side in text.split("="))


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
    ones, others = _variables(first), _variables(second)
    if ones is None or others is None:
        return False
    return are_exactly_equivalent(plain(first), plain(second), tuple(sorted({*ones, *others})))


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


def _variables(text: str) -> tuple[str, ...] | None:
    """None if the text is no formula. Each letter is a variable of its own."""
    if len(text) > MAX_EXPRESSION_CHARS or "=" in text:
        return None
    formula = plain(text)
    if re.search(rf"[A-Za-z]{{{_LONGEST_PRODUCT + 1}}}", _KNOWN_WORD.sub(" ", formula)):
        return None
    candidates = [*_LETTERS, *_GREEK_LETTERS, *re.findall(r"[A-Za-z]_\w+", formula)]
    try:
        tokens = tokens_of(formula, candidates)
    except Unreadable:
        return None
    variables = tuple(sorted({token.text for token in tokens if token.kind == "variable"}))
    return variables if formula_in(formula, variables) else None
