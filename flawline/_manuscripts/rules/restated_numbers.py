"""One quantity with two values, in two sentences that say the same thing."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.numbers import Number
from flawline.papers.latex.outline import Span

_TOKEN = re.compile(r"\\[A-Za-z]+|[^\W\d_]+|\d+(?:\.\d+)?|%")
# What follows a length on the page, or a part of a version or a date.
_NO_QUANTITY = re.compile(r"[\d.]+|\\\w*(?:width|height|skip|sep)|pt|em|ex")
_NO_UNIT = frozenset({"and", "or", "to", "the", "in", "for", "of", "is", "at", "with", "on", "a", "by", "as", "from"})
_SUMMARY = re.compile("front matter|abstract|summary|introduction|conclu", re.IGNORECASE)
_NUMBERED = frozenset({"table", "figure", "fig", "section", "equation", "eq", "theorem", "lemma", "step", "page"})
_ROUNDING_SHARE = Decimal("0.0001")
_CONTEXT_CHARS, _CONTENT_LETTERS, _MOST_ALIKE = 120, 5, 200
_LEAST_SHARED_WORDS, _LEAST_SHARED_SHARE, _LEAST_SAME_LEAD = 3, 0.4, 2
_LEAST_SAME_TOKENS, _LEAST_SAME_SHARE = 7, 0.7


@dataclass(frozen=True)
class _Statement:
    number: Number
    before: list[str]
    """The nearest token first."""
    after: list[str]
    words: frozenset[str]
    values: frozenset[Decimal]
    """Of its sentence."""


def restated_numbers(layout: Layout) -> Iterator[Remark]:
    tabled = {number.value for table in layout.tables for number in layout.numbers_within(table.span)}
    by_unit = defaultdict(list)
    for number in layout.prose_numbers:
        statement = _statement_of(layout, number)
        if (
            statement.after
            and not _NO_QUANTITY.fullmatch(statement.after[0])
            and _NUMBERED.isdisjoint(statement.before[:1])
        ):
            by_unit[statement.after[0]].append(statement)
    for statements in by_unit.values():
        for first, second in itertools.combinations(statements[:_MOST_ALIKE], 2):
            if not {first.number.value, second.number.value} <= tabled and _conflict(layout, first, second):
                for own, other in ((first.number, second.number), (second.number, first.number)):
                    where = layout.manuscript.where(other.span.start)
                    reason = f"This has {own}, and what reads as the same statement has {other} ({where})."
                    if own.value not in tabled:
                        yield layout.remark("restated_number", own.span, reason)


def _statement_of(layout: Layout, number: Number) -> _Statement:
    start, end = number.span
    sentence = layout.sentence_at(start)
    before = _TOKEN.findall(layout.shown[max(sentence.start, start - _CONTEXT_CHARS) : start].lower())
    after = _TOKEN.findall(layout.shown[end : min(sentence.end, end + _CONTEXT_CHARS)].lower())
    near = Span(max(sentence.start, start - 3 * _CONTEXT_CHARS), min(sentence.end, end + 3 * _CONTEXT_CHARS))
    words = frozenset(word for word in layout.words_within(near) if len(word) >= _CONTENT_LETTERS)
    return _Statement(number, before[::-1], after, words, frozenset(each.value for each in layout.numbers_within(near)))


def _conflict(layout: Layout, first: _Statement, second: _Statement) -> bool:
    """Sentences on two experiments are often alike too. They stand together, or their other numbers differ as well."""
    a, b = first.number, second.number
    shared_words = len(first.words & second.words)
    if shared_words < _LEAST_SHARED_WORDS or a.may_be(b.value) or b.may_be(a.value):
        return False
    if a.value in second.values or b.value in first.values or abs(a.value - b.value) <= _ROUNDING_SHARE * a.value:
        return False
    own_first, own_second = first.values - second.values - {a.value}, second.values - first.values - {b.value}
    if (own_first and own_second) or layout.paragraph_at(a.span.start) == layout.paragraph_at(b.span.start):
        return False
    share = shared_words / min(len(first.words), len(second.words))
    same_lead = _agreement(first.before, second.before)
    is_led_alike = same_lead >= _LEAST_SAME_LEAD
    if a.is_telling and b.is_telling and a.is_slip_of(b) and first.after[0] not in _NO_UNIT:
        return share >= _LEAST_SHARED_SHARE and (is_led_alike or _is_summary(layout, a, b))
    is_worded_alike = is_led_alike and same_lead + _agreement(first.after, second.after) >= _LEAST_SAME_TOKENS
    return is_worded_alike and share >= _LEAST_SAME_SHARE and _is_summary(layout, a, b)


def _agreement(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def _is_summary(layout: Layout, *numbers: Number) -> bool:
    """Whether one of them is in a section that repeats the results of others, and the other is not in the same."""
    titles = {layout.heading_at(number.span.start) for number in numbers}
    return len(titles) > 1 and any(map(_SUMMARY.search, titles))
