"""A number in the text that differs from the cell that it quotes."""

import itertools
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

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
_LATEX_CITATION = re.compile(r"(?<!\\label)[{\[]([^{}\[\]]{1,200})[}\]]")
_TABLE_NUMBER = r"[A-Z]?\d+(?:\.\d+)?"
_PRINTED_CITATION = re.compile(
    rf"(?:\b[Tt]ab(?:les?|\.)\s+|@)(tbl[:-][\w-]+|{_TABLE_NUMBER}(?:(?:,|,?\s+and)\s+{_TABLE_NUMBER})*)"
)
_SCALES = (Decimal(1), Decimal(100), Decimal("0.01"), Decimal("0.001"), Decimal("1e-6"))
_FARTHEST_RATIO = Decimal("1.5")
_LOOK_BACK, _MOST_OPERANDS, _MOST_LABEL_WORDS = 60, 12, 6


@dataclass(frozen=True)
class _Cell:
    number: Number
    table: int
    row_labels: tuple[tuple[str, ...], ...]
    """The words of each of its row's cells that hold a name."""
    heading: frozenset[str]


class _Cells:
    """Those of all the tables, by what they are looked up by. A table is known by its place among them."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.of_table = [_cells_of(layout, place) for place in range(len(layout.tables))]
        self.values = {cell.number.value for cells in self.of_table for cell in cells}
        self._by_label: dict[tuple[str, ...], list[_Cell]] = defaultdict(list)
        for cell in itertools.chain(*self.of_table):
            for label in cell.row_labels:
                self._by_label[label].append(cell)
        self._sorted_values: dict[frozenset[int], list[Decimal]] = {}

    def cited_in(self, passage: Span) -> frozenset[int]:
        names = cited_names(self._layout, passage)
        return frozenset(place for place, table in enumerate(self._layout.tables) if names.intersection(table.names))

    def named_by(self, words: list[str]) -> list[_Cell]:
        """The cells of the rows whose names are among the words."""
        lengths = range(1, _MOST_LABEL_WORDS + 1)
        phrases = (tuple(words[start : start + length]) for start in range(len(words)) for length in lengths)
        return [cell for phrase in dict.fromkeys(phrases) for cell in self._by_label.get(phrase, ())]

    def have(self, number: Number, cited: frozenset[int]) -> bool:
        """Any table as it is written. A cited one also rounded, as a percentage, or in thousands or millions."""
        if cited not in self._sorted_values:
            of_cited = [cell.number.value for table in cited for cell in self.of_table[table]]
            self._sorted_values[cited] = sorted(of_cited or self.values)
        values = self._sorted_values[cited]
        for scale in _SCALES:
            index = bisect_left(values, (number.value - half_unit(number.value)) / scale)
            if index < len(values) and number.may_be(values[index] * scale):
                return True
        return number.value in self.values


def misquoted_cells(layout: Layout) -> Iterator[Remark]:
    cells, occurrences = _Cells(layout), Counter(number.value for number in layout.numbers)
    for paragraph, group in itertools.groupby(layout.prose_numbers, lambda each: layout.paragraph_at(each.span.start)):
        numbers, cited = list(group), cells.cited_in(paragraph)
        measured = [number for number in numbers if cells.values and _may_be_quoted(layout, number)]
        strays = [number for number in measured if not cells.have(number, cited)]
        # Among many numbers that are no cells, one that is a digit from a cell is so by chance.
        mostly_quotes = len(measured) - len(strays) >= len(strays) - 1
        values = {number.value for number in numbers}
        for number in strays:
            sentence = layout.sentence_at(number.span.start)
            is_meant_as_cell = occurrences[number.value] == 1 and bool(mostly_quotes or cells.cited_in(sentence))
            candidates = _candidates(number, layout.words_within(sentence), cells, cited, is_meant_as_cell)
            cell = next((each.number for each in candidates if each.number.value not in values), None)
            if cell and not _is_derived(number, layout.numbers_within(sentence)):
                reason = (
                    f"The text has {number}, and the table has {cell} ({layout.manuscript.where(cell.span.start)})."
                )
                yield layout.remark("number_against_table", number.span, reason)


def _candidates(
    number: Number, words: list[str], cells: _Cells, cited: frozenset[int], is_meant_as_cell: bool
) -> list[_Cell]:
    """The cells that the number may have been meant for, the likeliest first. `words` are its sentence's."""
    named = cells.named_by(words)
    placed = [cell for cell in named if cell.table in cited or cell.heading.intersection(words)]
    if is_meant_as_cell:
        placed += [cell for table in sorted(cited) for cell in cells.of_table[table]]
    slips = [cell for cell in placed if number.is_slip_of(cell.number)] if number.is_telling else []
    alike = [cell for cell in named if cell.table in cited and _is_alike(number, cell, words)]

    def unlikeness(cell: _Cell) -> tuple[bool, bool, bool, Decimal]:
        is_headed = bool(cell.heading.intersection(words))
        return (
            cell not in named,
            not is_headed,
            not number.is_slip_of(cell.number),
            abs(number.value - cell.number.value),
        )

    return sorted([*slips, *alike], key=unlikeness)


def _cells_of(layout: Layout, table: int) -> list[_Cell]:
    headings: dict[int, set[str]] = {}
    cells: list[_Cell] = []
    for place, row in enumerate(layout.tables[table].rows):
        words = [layout.words_within(cell) for cell in row]
        numbers = [layout.numbers_within(cell) for cell in row]
        if not cells and (place == 0 or not any(numbers)):
            for column, own in enumerate(words):
                headings.setdefault(column, set()).update(word for word in own if len(word) > 1)
        labels = tuple(tuple(own) for own in words if len("".join(own)) > 2)
        for column, own_numbers in enumerate(numbers):
            cells += [_Cell(number, table, labels, frozenset(headings.get(column, ()))) for number in own_numbers]
    return cells


def cited_names(layout: Layout, passage: Span) -> set[str]:
    """The labels and numbers that the passage may cite a table by."""
    pattern = _LATEX_CITATION if layout.manuscript.kind == "latex" else _PRINTED_CITATION
    return {
        name
        for listed in pattern.findall(layout.text, *passage)
        for name in re.split(r",\s*|,?\s+and\s+", listed.strip())
    }


def cites(layout: Layout, passage: Span, table: Table) -> bool:
    return not cited_names(layout, passage).isdisjoint(table.names)


def _may_be_quoted(layout: Layout, number: Number) -> bool:
    start, end = number.span
    if not number.is_telling and (number.significant_digits < 2 or str(number).endswith("0")):
        return False
    is_marked = _NO_QUOTATION_AFTER.search(layout.shown, max(start - _LOOK_BACK, 0), start)
    return not is_marked and not _NO_QUOTATION_BEFORE.match(layout.shown, end)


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
