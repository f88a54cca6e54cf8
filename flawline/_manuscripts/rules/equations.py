"""An equation that stands twice, once with a transpose, an inverse or a shift of an index, and once without."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.tokens import BREAK, Tokens, tokens_of
from flawline.papers.latex.outline import Span

# Other small differences, such as a hat or a square, are mostly meant.
_EASILY_LOST = {
    ("^", "T"): "a transpose",
    ("^", "\\top"): "a transpose",
    ("^", "\\intercal"): "a transpose",
    ("^", "-", "1"): "an inverse",
}
_SHIFTS: dict[tuple[str, ...], str] = {("-", "1"): "an index less one", ("+", "1"): "an index plus one"}
_LEAST_TOKENS, _MOST_ALIKE = 12, 100


def restated_equations(layout: Layout) -> Iterator[Remark]:
    tokens = tokens_of(layout)
    by_left_side = defaultdict(list)
    for left, right in _equations(tokens):
        if left and len(left) + len(right) >= _LEAST_TOKENS:
            by_left_side[tuple(tokens.texts[place] for place in left)].append(right)
    for sides in by_left_side.values():
        for shorter, longer in itertools.combinations(sorted(sides[:_MOST_ALIKE], key=len), 2):
            lost = _lost(tokens, shorter, longer)
            without, within = _span(tokens, shorter), _span(tokens, longer)
            if lost and layout.paragraph_at(without.start) != layout.paragraph_at(within.start):
                where = layout.manuscript.where
                lacks = f"This equation lacks {lost} that its other statement has ({where(within.start)})."
                has = f"This equation has {lost} that its other statement lacks ({where(without.start)})."
                yield layout.remark("restated_formula", without, lacks)
                yield layout.remark("restated_formula", within, has)


def _equations(tokens: Tokens) -> Iterator[tuple[range, range]]:
    """The places of the two sides. In a = b = c, they are a and b, and a and c."""
    sides: list[range] = []
    start = 1
    for place, text in enumerate(tokens.texts[1:], 1):
        if text == BREAK or (text == "=" and place not in tokens.in_subscripts):
            sides.append(range(start, place))
            start = place + 1
        if text == BREAK:
            yield from ((sides[0], side) for side in sides[1:] if side)
            sides = []


def _lost(tokens: Tokens, shorter: range, longer: range) -> str | None:
    short, long = (tokens.texts[side.start : side.stop] for side in (shorter, longer))
    count = len(long) - len(short)
    for place in range(len(short) + 1) if count in (2, 3) else ():
        if long[:place] + long[place + count :] == short:
            known = _SHIFTS if longer[place] in tokens.in_subscripts else _EASILY_LOST
            if lost := known.get(tuple(long[place : place + count])):
                return lost
    return None


def _span(tokens: Tokens, side: range) -> Span:
    return Span(tokens.spans[side[0]].start, tokens.spans[side[-1]].end)
