"""A formula that stands twice, and differs in one sign, inequality, index or number.

Sound papers are full of formulae that are alike on purpose, so most of this file tells those from slips.
"""

from collections import defaultdict
from collections.abc import Iterator

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.near_copies import NearCopy, near_copies
from flawline._manuscripts.rules.tokens import BREAK, RELATIONS, Tokens, tokens_of

_OPPOSITES = [{"<", ">"}, {"\\le", "\\ge"}, {"\\ll", "\\gg"}, {"\\preceq", "\\succeq"}, {"<", "\\ge"}, {">", "\\le"}]
_INDEX_FAMILIES = [set("ijkl"), set("mn"), set("st")]
_OPENING, _CLOSING = {"(", "[", "\\{"}, {")", "]", "\\}"}
_EDGES = RELATIONS | {BREAK}
_TERM_ENDS = _EDGES | _CLOSING | {"+", "-", ",", "&"}
# The least tokens that must agree: in a whole statement, and in a stretch of a longer one.
_LEAST_WHOLE = {"sign": 6, "inequality": 6, "index": 7, "number": 12}
_LEAST_STRETCH = 13
_LONG_STRETCH = 19
_NEARBY_CHARS = 400


def restated_formulae(layout: Layout) -> Iterator[Remark]:
    """The remark is on the form that stands only once. If both do, either may be wrong, and both get one."""
    tokens = tokens_of(layout)
    rivals: dict[int, list[tuple[int, NearCopy]]] = defaultdict(list)
    for copy in near_copies(tokens):
        if _is_slip(layout, tokens, copy):
            rivals[copy.first].append((copy.second, copy))
            rivals[copy.second].append((copy.first, copy))
    for place, others in sorted(rivals.items()):
        other, copy = max(others, key=lambda rival: rival[1].before + rival[1].after)
        is_outnumbered_or_even = len(rivals[other]) == 1
        is_in_a_series = len({tokens.texts[each] for each, _ in (*others, *rivals[other])}) > 2
        if is_outnumbered_or_even and not is_in_a_series:
            own, theirs = (tokens.spans[each].of(layout.text) for each in (place, other))
            where = layout.manuscript.where(tokens.spans[other].start)
            reason = f"This formula has “{own}” where its other statement has “{theirs}” ({where})."
            yield layout.remark("restated_formula", tokens.spans[place], reason)


def _is_slip(layout: Layout, tokens: Tokens, copy: NearCopy) -> bool:
    agreeing = sum(text not in ("^", "_") for text in tokens.texts[copy.around(copy.first)])
    if agreeing < _LEAST_WHOLE[copy.kind]:
        return False
    is_whole = _is_whole(tokens, copy)
    if not is_whole and (agreeing < _LEAST_STRETCH or copy.kind == "number"):
        return False
    first, second = (tokens.spans[place].start for place in (copy.first, copy.second))
    is_near = tokens.formulae[copy.second].start - tokens.formulae[copy.first].end < _NEARBY_CHARS
    is_contrasted = layout.sentence_at(first) == layout.sentence_at(second) and _is_inline(layout, tokens, copy)
    if is_contrasted or _differs_again(tokens, copy):
        return False
    pair = {tokens.texts[copy.first], tokens.texts[copy.second]}
    if copy.kind == "sign":
        is_long = agreeing >= _LONG_STRETCH and copy.after > 1
        return copy.before > 0 and (is_long or _has_same_term(tokens, copy)) and not _is_negated(tokens, copy)
    if copy.kind == "index":
        return any(pair <= family for family in _INDEX_FAMILIES) and _is_mixed_up(tokens, copy, pair)
    if copy.kind == "inequality":
        return pair in _OPPOSITES and not is_near
    return layout.paragraph_at(first) != layout.paragraph_at(second) and _is_coefficient(tokens, copy)


def _is_whole(tokens: Tokens, copy: NearCopy) -> bool:
    """Whether what agrees is a relation with both its sides, in both places."""
    texts = tokens.texts
    edges = (
        texts[at] for place in (copy.first, copy.second) for at in (place - copy.before - 1, place + copy.after + 1)
    )
    return all(edge in _EDGES for edge in edges) and not RELATIONS.isdisjoint(texts[copy.around(copy.first)])


def _differs_again(tokens: Tokens, copy: NearCopy) -> bool:
    """The same change twice over is a mirror image, or a renaming."""
    texts = tokens.texts
    change = {texts[copy.first], texts[copy.second]}
    for shift in (-copy.before - 1, copy.after + 1):
        if {texts[copy.first + shift], texts[copy.second + shift]} == change:
            return True
    return False


def _is_inline(layout: Layout, tokens: Tokens, copy: NearCopy) -> bool:
    opening = tokens.formulae[copy.first].of(layout.text)
    return opening.startswith(("$", "\\(")) and not opening.startswith("$$")


def _is_negated(tokens: Tokens, copy: NearCopy) -> bool:
    """a - b becomes -a + b on the other side of an equation."""
    leads = {tokens.texts[place - copy.before - 1] for place in (copy.first, copy.second)}
    return "-" in leads and len(leads) > 1 and tokens.texts[copy.first - copy.before] != "-"


def _is_mixed_up(tokens: Tokens, copy: NearCopy, letters: set[str]) -> bool:
    """Both letters are indices of what agrees, and this is not where one is bound, as in a sum."""
    others = [*range(copy.first - copy.before, copy.first), *range(copy.first + 1, copy.first + copy.after + 1)]
    indices = {tokens.texts[place] for place in others if place in tokens.in_subscripts}
    return letters <= indices and copy.before > 1 and tokens.texts[copy.first + 1] != "="


def _has_same_term(tokens: Tokens, copy: NearCopy) -> bool:
    """The sign of another term says nothing."""
    return all(_term_end(tokens.texts, place) <= place + copy.after + 1 for place in (copy.first, copy.second))


def _term_end(texts: list[str], sign: int) -> int:
    depth, place = 0, sign + 1
    while texts[place] != BREAK and (depth or texts[place] not in _TERM_ENDS):
        depth += (texts[place] in _OPENING) - (texts[place] in _CLOSING)
        place += 1
    return place


def _is_coefficient(tokens: Tokens, copy: NearCopy) -> bool:
    """On the right of an equation in symbols. Another value, or the same sum with other figures, is another example."""
    texts = tokens.texts
    left = texts[copy.first - copy.before : copy.first]
    is_value = texts[copy.first - 1] in RELATIONS and texts[copy.first + 1] in _EDGES
    stretch = texts[copy.around(copy.first)]
    is_symbolic = 4 * sum(text[0].isdigit() for text in stretch) <= len(stretch)
    return not RELATIONS.isdisjoint(left) and is_symbolic and not is_value
