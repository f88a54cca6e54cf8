"""A number in the text that differs from the cell that it quotes."""

import itertools
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.numbers import Number, half_unit
from flawline._manuscripts.rules.tables import Table
from flawline.papers.latex.outline import Span

# What is rounded, bounded, chosen or worked out from the cells need not be one of them.
_NO_QUOTATION_AFTER = re.compile(
    r"(?:\b(?:by|about|around|roughly|approximately|nearly|almost|above|below|than|under|over|least|most|within|up to"
    r"|(?:difference|gain|gap|margin|improvement|increase|decrease|reduction|drop|factor|ratio|average|mean|total|sum)"
    r" (?:of|is|was)|averag\w+|Section|Sec\.|Table|Figure|Fig\.|Equation|Eq\.|Theorem|Lemma|version|pp?\.)"
    r"|\b(?:nominal|true|exact|expected|target|theoretical|chance)(?:\s+[a-z]+){1,3}"
    r"|[±<>≈+]|\\(?:pm|approx|sim|[lg]eq?))(?:[\s~${(]|\\[a-zA-Z]+\{)*\Z",
    re.IGNORECASE,
)
_NO_QUOTATION_BEFORE = re.compile(
    r"(?:[\s~$}%]|\\[%,]|per ?cent)*(?:\\times|×|times|fold|percentage points?|points?|on average|in all|in total"
    r"|more|less|fewer|higher|lower|better|worse|faster|slower|larger|smaller)(?![a-z])"
)
_SCALES = (Decimal(1), Decimal(100), Decimal("0.01"), Decimal("0.001"), Decimal("1e-6"))
_FARTHEST_RATIO = Decimal("1.5")
_LOOK_BACK, _MOST_OPERANDS, _MOST_LABEL_WORDS = 60, 12, 6


@dataclass(frozen=True)
class _Cell:
    number: Number
    row_labels: tuple[tuple[str, ...], ...]
    """The words of each of its row's cells that hold a name."""
    heading: frozenset[str]


def misquoted_cells(layout: Layout) -> Iterator[Remark]:
    tables = [(table, _cells_of(layout, table)) for table in layout.tables]
    all_cells = [cell for _, cells in tables for cell in cells]
    tabled = {cell.number.value for cell in all_cells}
    occurrences = Counter(number.value for number in layout.numbers)

    @cache
    def cited_in(passage: Span) -> list[_Cell]:
        return [cell for table, cells in tables if cites(layout, passage, table) for cell in cells]

    by_label: dict[tuple[str, ...], list[_Cell]] = {}
    for cell in all_cells:
        for label in cell.row_labels:
            by_label.setdefault(label, []).append(cell)

    for paragraph, group in itertools.groupby(layout.prose_numbers, lambda each: layout.paragraph_at(each.span.start)):
        numbers = list(group)
        measured = [number for number in numbers if _may_be_quoted(layout, number)]
        strays = [number for number in measured if number.value not in tabled]
        if strays:
            sources = sorted(cell.number.value for cell in cited_in(paragraph) or all_cells)
            strays = [number for number in strays if not _is_among(number, sources)]
        values = {number.value for number in numbers}
        for number in strays:
            sentence = layout.sentence_at(number.span.start)
            words, cited = layout.words_within(sentence), cited_in(paragraph)
            named = [cell for label in _phrases(words) for cell in by_label.get(label, ())]
            candidates = []
            if number.is_telling:
                candidates += [cell for cell in named if cell in cited or cell.heading.intersection(words)]
                mostly_quotes = len(measured) - len(strays) >= max(len(strays) - 1, 1)
                if occurrences[number.value] == 1 and (mostly_quotes or len(strays) == 1 or cited_in(sentence)):
                    candidates += cited
                candidates = [cell for cell in candidates if number.is_slip_of(cell.number)]
            candidates += [cell for cell in named if cell in cited and _is_alike(number, cell, words)]
            candidates = [cell for cell in candidates if cell.number.value not in values]
            if candidates and not _is_derived(number, layout.numbers_within(sentence)):
                cell = min(candidates, key=lambda each: _unlikeness(number, each, each in named, words))
                reason = (
                    f"The text has {number}, and the table has {cell.number} "
                    f"({layout.manuscript.where(cell.number.span.start)})."
                )
                yield layout.remark("number_against_table", number.span, reason)


def _cells_of(layout: Layout, table: Table) -> list[_Cell]:
    headings: dict[int, set[str]] = {}
    cells: list[_Cell] = []
    for place, row in enumerate(table.rows):
        words = [layout.words_within(cell) for cell in row]
        numbers = [layout.numbers_within(cell) for cell in row]
        if not cells and (place == 0 or not any(numbers)):
            for column, own in enumerate(words):
                headings.setdefault(column, set()).update(word for word in own if len(word) > 1)
        labels = tuple(tuple(own) for own in words if len("".join(own)) > 2)
        for column, own_numbers in enumerate(numbers):
            cells += [_Cell(number, labels, frozenset(headings.get(column, ()))) for number in own_numbers]
    return cells


def cites(layout: Layout, passage: Span, table: Table) -> bool:
    text = passage.of(layout.text)
    if layout.manuscript.kind == "latex":
        return any(re.search(rf"(?<!\\label)[{{,\[]\s*{re.escape(name)}\s*[,}}\]]", text) for name in table.names)
    cited = (rf"(?:\bTab(?:les?|\.)\s+(?:[\w.]+(?:,| and|, and)\s+)*|@){re.escape(name)}\b" for name in table.names)
    return any(re.search(pattern, text, re.IGNORECASE) for pattern in cited)


def _may_be_quoted(layout: Layout, number: Number) -> bool:
    start, end = number.span
    is_marked = _NO_QUOTATION_AFTER.search(layout.shown, max(start - _LOOK_BACK, 0), start)
    is_measured = number.is_telling or (number.significant_digits >= 2 and not str(number).endswith("0"))
    return is_measured and not is_marked and not _NO_QUOTATION_BEFORE.match(layout.shown, end)


def _is_among(number: Number, values: list[Decimal]) -> bool:
    """Also if it is rounded, a percentage, or in thousands or millions."""
    for scale in _SCALES:
        index = bisect_left(values, (number.value - half_unit(number.value)) / scale)
        if index < len(values) and number.may_be(values[index] * scale):
            return True
    return False


def _phrases(words: list[str]) -> set[tuple[str, ...]]:
    lengths = range(1, _MOST_LABEL_WORDS + 1)
    return {tuple(words[start : start + length]) for start in range(len(words)) for length in lengths}


def _is_alike(number: Number, cell: _Cell, words: list[str]) -> bool:
    """Of the same form and size. A short number must also stand beside its column's name."""
    low, high = sorted((number.value, cell.number.value))
    is_placed = number.is_telling or bool(cell.heading.intersection(words))
    return is_placed and number.decimals == cell.number.decimals and high <= _FARTHEST_RATIO * low


def _is_derived(number: Number, others: list[Number]) -> bool:
    operands = [other.value for other in others if other != number and other.value][:_MOST_OPERANDS]
    for a, b in itertools.permutations(operands, 2):
        if any(map(number.may_be, (a - b, a + b, a * b, a / b, 100 * a / b, 100 * abs(a - b) / b))):
            return True
    return False


def _unlikeness(number: Number, cell: _Cell, is_named: bool, words: list[str]) -> tuple[bool, bool, bool, Decimal]:
    """Ranks the cells that the number may have been meant for."""
    is_headed = bool(cell.heading.intersection(words))
    return not is_named, not is_headed, not number.is_slip_of(cell.number), abs(number.value - cell.number.value)
