"""Text as HTML, with its TeX as MathML, which browsers draw without scripts or fonts from elsewhere."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markupsafe import Markup, escape

MOST_TEXT_CHARS = 50_000
"""A longer text, such as a whole paper, is shown as it was typed."""

# A dollar sign opens a formula only if no space follows it, and no digit follows the one that closes it: "$5 or $6".
_PIECE = re.compile(
    r"""
      ```.*?(?:```|\Z) | `[^`\n]*` | \\[\\$]
    | \$\$(?P<dollars>[^$]{1,1500})\$\$
    | \\\[(?P<brackets>(?:(?!\\\[).|\\\\\[){1,1500}?)\\\]
    | (?P<environment>\\begin\{(?P<name>(?:equation|align|gather|multline)\*?)\}.{1,1500}?\\end\{(?P=name)\})
    | \\\((?P<parentheses>(?:(?!\\\().){1,500}?)\\\)
    | \$(?P<dollar>[^\s$][^$\n]{0,500}?)(?<![\s\\])\$(?!\d)
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENER = re.compile(r"[`$\\]")
_DISPLAYED = ("dollars", "brackets", "environment")
_MOST_BRACES = 150


@cache
def _converter() -> Any:
    from math_core import LatexToMathML

    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, max_expansions=0)


def with_mathematics(text: str) -> Markup:
    """Each formula is followed by its source, which the reader can switch to. One that cannot be read stays text."""
    if len(text) > MOST_TEXT_CHARS or not ("$" in text or "\\" in text):
        return escape(text)
    pieces, position = [], 0
    for match in _pieces(text):
        if match.lastgroup and (formula := _formula(match[match.lastgroup], match.lastgroup in _DISPLAYED)):
            pieces += [escape(text[position : match.start()]), formula, f"<span class=tex>{escape(match[0])}</span>"]
            position = match.end()
    return Markup("".join([*pieces, escape(text[position:])]))


def _pieces(text: str) -> Iterator[re.Match[str]]:
    """As `_PIECE.finditer`, which takes longer, since it tries the whole pattern at every position."""
    position = 0
    while opener := _OPENER.search(text, position):
        if match := _PIECE.match(text, opener.start()):
            yield match
        position = (match or opener).end()


def _formula(source: str, is_displayed: bool) -> str | None:
    from math_core import LatexError

    # A bare percent sign would start a comment, and hide the rest of what the model wrote.
    if source.count("{") > _MOST_BRACES or re.search(r"(?<!\\)%", source):
        return None
    try:
        return str(_converter().convert_with_local_state(source, displaystyle=is_displayed))
    except (LatexError, UnicodeError):
        return None
