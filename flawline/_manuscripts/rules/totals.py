"""A table's total that is not the sum of its column or its row."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from flawline._manuscripts.remarks import Remark
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.numbers import Number, half_unit
from flawline._manuscripts.rules.tables import Table
from flawline.papers.latex.outline import Span

_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?\b.{0,20}|.{0,20}\btotal|sum")
_PERCENT = re.compile(r"%|percent|share")
_FARTHEST_SHARE = Decimal("0.25")
_LEAST_TERMS = 2

_Row = list[Number | None]


def wrong_totals(layout: Layout) -> Iterator[Remark]:
    for table in layout.tables:
        rows = [[_number_of(layout, cell) for cell in row] for row in table.rows]
        for direction, found in (("column", _columns(layout, table, rows)), ("row", _rows(layout, table, rows))):
            for total, added in found:
                reason = f"The total is {total.signed:f}, and its {direction} adds up to {added:f}."
                yield layout.remark("wrong_total", total.span, reason)


def _number_of(layout: Layout, cell: Span) -> Number | None:
    """The first, of a cell such as "12 (40%)". One with words in it is a name."""
    numbers = layout.numbers_within(cell)
    return numbers[0] if numbers and not layout.words_within(Span(cell.start, numbers[0].span.start)) else None


def _is_total(layout: Layout, cell: Span) -> bool:
    return bool(_TOTAL.fullmatch(" ".join(layout.words_within(cell))))


def _columns(layout: Layout, table: Table, rows: list[_Row]) -> Iterator[tuple[Number, Decimal]]:
    """A total may be of the rows since the last total, of all rows, of the totals, or of the last few rows."""
    totals = [place for place, row in enumerate(table.rows) if place and any(_is_total(layout, cell) for cell in row)]
    for place in totals:
        plain = [above for above in range(1, place) if above not in totals]
        earlier = [above for above in totals if above < place]
        since = [above for above in plain if not earlier or above > earlier[-1]]
        for column, total in enumerate(rows[place]):
            cells = {at: row[column] for at, row in enumerate(rows[:place]) if len(row) == len(rows[place])}
            groups = [since, plain, earlier, [*earlier[-1:], *since], [0, *since]] if since else [earlier]
            readings = [[cell for at in group if (cell := cells.get(at))] for group in groups]
            if total and _is_off(total, readings, _is_percent(layout, table, place, column)):
                yield total, _sum(readings[0])


def _rows(layout: Layout, table: Table, rows: list[_Row]) -> Iterator[tuple[Number, Decimal]]:
    """Which columns are added is learnt from the rows that do add up, which must be most."""
    headed = {at for row in table.rows[:2] for at, cell in enumerate(row) if at and _is_total(layout, cell)}
    for column in headed:
        full = [(total, row) for row in rows if len(row) > column and (total := row[column])]
        width = max((len(row) for _, row in full), default=0)
        before = [slice(first, column) for first in range(column - 1)]
        for added in (*before, *(slice(column + 1, last) for last in range(width, column + 2, -1))):
            sums = [(total, [cell for cell in row[added] if cell]) for total, row in full]
            right = [total for total, terms in sums if len(terms) >= _LEAST_TERMS and _adds_up(total, terms, False)]
            if 2 * len(right) > len(full):
                yield from ((total, _sum(terms)) for total, terms in sums if _is_off(total, [terms], False))
                break


def _is_percent(layout: Layout, table: Table, place: int, column: int) -> bool:
    cells = (row[column] for row in (table.rows[0], table.rows[place]) if column < len(row))
    return any(_PERCENT.search(cell.of(layout.shown).lower()) for cell in cells)


def _sum(terms: Sequence[Number]) -> Decimal:
    return sum((term.signed for term in terms), Decimal(0))


def _adds_up(total: Number, terms: Sequence[Number], is_percent: bool) -> bool:
    """Whole numbers are counts, and must add up exactly. Any others were rounded, as were thousands."""
    numbers = [total, *terms]
    slack = Decimal(0)
    if is_percent or any(number.decimals for number in numbers):
        slack = sum((half_unit(number.value) for number in numbers), Decimal(0))
    elif total.value % 100 == 0:
        slack = half_unit(total.value.normalize()) if total.value > 1000 else Decimal(0)
    return abs(_sum(terms) - total.signed) <= slack


def _is_off(total: Number, readings: list[list[Number]], is_percent: bool) -> bool:
    """A figure that is far from the sum, or among its terms, is a mean or another quantity."""
    terms = readings[0]
    if len(terms) < _LEAST_TERMS or total.value <= max(term.value for term in terms):
        return False
    last_few = [terms[first:] for first in range(1, len(terms) - 1)]
    if any(_adds_up(total, each, is_percent) for each in (*readings, *last_few)):
        return False
    added = Number(total.span, abs(_sum(terms)))
    return abs(added.value - total.value) <= _FARTHEST_SHARE * added.value or total.is_slip_of(added)
