"""Stretches of formulae that agree but for one token."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from flawline._manuscripts.rules.tokens import BREAK, INEQUALITIES, Tokens

_SEED = 4
_MOST_ALIKE = 120
_MOST_AGREEING = 200


@dataclass(frozen=True)
class NearCopy:
    """Two places whose tokens differ, and how many tokens agree before and after them."""

    kind: str
    first: int
    second: int
    before: int
    after: int

    def around(self, place: int) -> slice:
        return slice(place - self.before, place + self.after + 1)


def near_copies(tokens: Tokens) -> Iterator[NearCopy]:
    """Only places that have the same few tokens on one side are compared."""
    texts = tokens.texts
    alike: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for place in range(len(texts)):
        if kind := _kind_of(tokens, place):
            alike[kind, "before", *texts[max(place - _SEED, 0) : place]].append(place)
            alike[kind, "after", *texts[place + 1 : place + 1 + _SEED]].append(place)
    seen = set()
    for (kind, *_), places in alike.items():
        for first, second in itertools.combinations(places[:_MOST_ALIKE], 2):
            is_apart = tokens.formulae[first] != tokens.formulae[second]
            if texts[first] != texts[second] and is_apart and (first, second) not in seen:
                seen.add((first, second))
                before, after = _agreeing(texts, first, second, -1), _agreeing(texts, first, second, 1)
                yield NearCopy(kind, first, second, before, after)


def _kind_of(tokens: Tokens, place: int) -> str | None:
    text = tokens.texts[place]
    if text in ("+", "-"):
        return "sign"
    if text in INEQUALITIES:
        return "inequality"
    if text[:1].isdigit():
        return "number"
    return "index" if len(text) == 1 and text.isalpha() and place in tokens.in_subscripts else None


def _agreeing(texts: list[str], first: int, second: int, step: int) -> int:
    count = 0
    while count < _MOST_AGREEING and texts[first + step * (count + 1)] == texts[second + step * (count + 1)] != BREAK:
        count += 1
    return count
