"""Numbers that contradict their table, their column's sum, or the paper's other statement of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from flawline.digests import digest
from flawline.papers.latex.outline import CODE, DISPLAYS, TABLES, Outline, Span
from flawline.papers.planting.edits import Edit

_CATEGORY = "reported results"
_NUMBER = re.compile(r"(?<![\w.,\\/:^#])(?<!\d-)(?:\d{1,3}(?:(?:,|\{,\})\d{3})+|\d+)(?:\.\d+)?(?![\w/]|[.,]\d|\{,)")
_NOT_PROSE = re.compile(
    r"\\(?:cite\w*|\w*ref|label|url|href|doi|includegraphics|[hv]space|setlength|begin|date|setstretch|cmidrule|cline)\*?"
    r"(?:\[[^\]]{0,200}\]|\([lr]*\))*(?:\{[^{}]{0,500}\})+"
)
_LABEL = re.compile(r"\\label\{([^{}]+)\}")
_ROW = re.compile(r"(?:[^\\\n]|\\[^\\\n])*&(?:[^\\\n]|\\[^\\\n])*")
_TOTAL = re.compile(r"\b(?:total|sum)\b", re.IGNORECASE)
_CONTENT_WORD = re.compile(r"(?<![\\\w])[A-Za-z]{5,}")
_NEIGHBOUR = re.compile(r"\\[A-Za-z]+|[A-Za-z]+|\d+|%")
_LENGTH = re.compile(r"\\\w*(?:width|height|skip|sep)|pt|cm|mm|em|ex|in")
_LEAST_DIGITS = 3
_LEAST_SHARED_WORDS = 3
_PARAGRAPH_CHARS = 3000


def number_edits(outline: Outline) -> Iterator[Edit]:
    text, tables = outline.text, _outermost(outline.environments(TABLES))
    hidden = [*outline.environments(CODE | DISPLAYS | {"thebibliography", "tikzpicture"})]
    hidden += [Span(*match.span()) for match in _NOT_PROSE.finditer(text, *outline.body)]
    is_hidden = bytearray(len(text))
    for span in hidden:
        is_hidden[span.start : span.end] = b"\1" * (span.end - span.start)
    numbers = [Span(*match.span()) for match in _NUMBER.finditer(text, *outline.body) if not is_hidden[match.start()]]
    written = {span.of(text) for span in numbers}
    prose = [span for span in numbers if not any(map(span.overlaps, tables))]

    def edit(rule: str, span: Span, witness: Span, because: str, row: Span | None = None) -> Iterator[Edit]:
        if other := _other_number(span.of(text), written):
            explanation = f"{span.of(text)} became {other}, but {because}."
            yield Edit(rule, _CATEGORY, span, other, witness, explanation, row=row)

    for table in tables:
        rows = [Span(*found.span()) for line in _lines(text, table) if (found := _ROW.match(text, *line))]
        inside = [span for span in numbers if table.holds(span.start)]
        cells = {row: [span for span in inside if row.holds(span.start)] for row in rows}
        for span, cell, row in _quoted_cells(outline, table, cells, prose):
            yield from edit("number_against_table", span, row, f"its table has {span.of(text)}")
            yield from edit("table_against_text", cell, span, f"the text that cites the table has {span.of(text)}", row)
        for total, row, column in _totals(text, cells):
            yield from edit("wrong_total", total, column, f"the column adds up to {total.of(text)}", row)
    for span, other in _restated(outline, prose):
        section = outline.heading_at(other.start).title
        yield from edit("restated_number", span, other, f"under “{section}” the paper still has {span.of(text)}")


def _outermost(spans: list[Span]) -> list[Span]:
    return [span for span in spans if not any(other != span and other.holds(span.start) for other in spans)]


def _lines(text: str, table: Span) -> Iterator[Span]:
    return (Span(*line.span()) for line in re.compile(r"[^\n]+").finditer(text, *table))


def _digits(number: str) -> int:
    return len(re.sub(r"\D", "", number).lstrip("0"))


def _is_telling(number: str) -> bool:
    """Long enough that two places share it for a reason. A round number or a year may stand anywhere."""
    return _digits(number) >= _LEAST_DIGITS and not re.fullmatch(r"[\d,{}]*00|(?:19|20)\d\d", number)


def _quoted_cells(
    outline: Outline, table: Span, cells: dict[Span, list[Span]], prose: list[Span]
) -> Iterator[tuple[Span, Span, Span]]:
    """Numbers of a paragraph that cites the table, each with the only cell that has it, and that cell's row."""
    text, by_value = outline.text, defaultdict(list)
    for row, spans in cells.items():
        for cell in spans:
            by_value[cell.of(text)].append((cell, row))
    references = [f"ref{{{label}}}" for label in _LABEL.findall(text, *table)]
    for span in prose:
        if len(found := by_value.get(span.of(text), [])) == 1 and _is_telling(span.of(text)):
            before = text[max(span.start - _PARAGRAPH_CHARS, 0) : span.start].rpartition("\n\n")[2]
            after = text[span.end : span.end + _PARAGRAPH_CHARS].partition("\n\n")[0]
            if any(reference in before + after for reference in references):
                yield span, found[0][0], found[0][1]


def _totals(text: str, cells: dict[Span, list[Span]]) -> Iterator[tuple[Span, Span, Span]]:
    """The last number of a row called a total, where it is the sum of the last numbers above it."""
    above: list[Span] = []
    for row, spans in cells.items():
        if spans and _TOTAL.search(text, *row):
            values = [Decimal(re.sub(r"[,{}]", "", span.of(text))) for span in (*above, spans[-1])]
            if len(above) > 2 and sum(values[:-1]) == values[-1]:
                yield spans[-1], row, Span(above[0].start, above[-1].end)
            above = []
        else:
            above += spans[-1:]


def _restated(outline: Outline, prose: list[Span]) -> Iterator[tuple[Span, Span]]:
    """A number that two sentences give with the same unit or noun, and with other words in common."""
    text, alike = outline.text, defaultdict(list)
    for span in prose:
        unit = _NEIGHBOUR.search(text[span.end : span.end + 16])
        if unit and _is_telling(span.of(text)) and not _LENGTH.fullmatch(unit[0]):
            alike[span.of(text), unit[0]].append(span)
    for spans in alike.values():
        sentences = {span: outline.sentence_at(span.start) for span in spans[:20]}
        words = {span: set(_CONTENT_WORD.findall(each.of(text).lower())) for span, each in sentences.items()}
        for span in sentences:
            others = [each for each in words if sentences[each] != sentences[span]]
            others = [each for each in others if len(words[each] & words[span]) >= _LEAST_SHARED_WORDS]
            yield from ((span, other) for other in others[:1])


def _other_number(number: str, taken: set[str]) -> str | None:
    """Of the same form and magnitude, beyond any rounding, and nowhere else in the paper."""
    places = [index for index, sign in enumerate(number) if sign.isdigit()][-_digits(number) :]
    if len(places) < 2:
        return None
    shifts = sorted((3, 4, 5, 6, 7), key=lambda shift: digest([number, shift]))
    others = (
        f"{number[: places[1]]}{(int(number[places[1]]) + shift) % 10}{number[places[1] + 1 :]}" for shift in shifts
    )
    return next((other for other in others if other not in taken), None)
