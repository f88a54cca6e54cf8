"""A manuscript's tables, as rows of cells."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from flawline.papers.latex._macros import group_end
from flawline.papers.latex.outline import Outline, Span

CAPTION = re.compile(r"^[\s*_:#]{0,6}Table\s+([A-Z]?\d+(?:\.\d+)?)(?:[*_]*\s*[:.|—–](?!\d)|[*_]+ |$)", re.I | re.M)
_GRIDS = frozenset({"tabular", "tabularx", "tabulary", "longtable", "tblr", "NiceTabular", "deluxetable", "xltabular"})
_FLOATS = frozenset({"table", "wraptable", "sidewaystable", "margintable", "subtable"})
_OPENING = re.compile(r"\\begin\s*\{[^{}]*\}\s*")
_OPTION = re.compile(r"\s*(?:\[[^\]]*\]\s*)?")
_STRUCTURE = re.compile(r"\\(?:begin|end|tabularnewline|startdata)\b|\\.|[{}&]", re.DOTALL)
_ROW_ENDS = ("\\\\", "\\tabularnewline", "\\startdata")
_MULTICOLUMN = re.compile(r"\\multicolumn\s*\{(\d{1,2})\}")
_LABEL = re.compile(r"\\label\s*\{([^{}]+)\}|\{#(tbl[:-][\w:-]+)")
_PIPE_TABLE = re.compile(r"^[^|\n]*\|.*\n(?=.*\|)[ \t|:]*-[-|: \t]*\n(?:[^|\n]*\|.*(?:\n|\Z))+", re.MULTILINE)
_PIPE = re.compile(r"(?<!\\)\|")
_LINE = re.compile(r"[^\n]+")
_PRINTED_CELL = re.compile(r"(?<!\S)(?:[-−+]?\d[\d.,]*%?(?: ?± ?[\d.]+| \([\d.]+%?\))?|[-–—])(?!\S)")
_CAPTION_CHARS, _CAPTION_LINES, _LEAST_ROWS, _MOST_LABEL_WORDS = 400, 8, 2, 6


@dataclass(frozen=True)
class Table:
    span: Span
    rows: list[list[Span]]
    """A cell that spans columns is followed by empty ones."""
    names: tuple[str, ...]
    """What the text cites it by: its labels, or its printed number."""


def latex_tables(outline: Outline) -> Iterator[Table]:
    text, floats, end = outline.text, outline.environments(_FLOATS), 0
    for grid in outline.environments(_GRIDS):
        if grid.start >= end:
            end = grid.end
            labelled = next((each for each in floats if each.holds(grid.start)), grid)
            names = tuple(label for label, _ in _LABEL.findall(text, *labelled))
            yield Table(grid, _latex_rows(text, grid), names)


def _latex_rows(text: str, grid: Span) -> list[list[Span]]:
    start, depth = _after_arguments(text, grid), 0
    rows: list[list[Span]] = [[]]
    for token in _STRUCTURE.finditer(text, start, grid.end):
        depth += (token[0] in ("{", "\\begin")) - (token[0] in ("}", "\\end"))
        if depth < 0 or (depth == 0 and token[0] in ("&", *_ROW_ENDS)):
            spanned = _MULTICOLUMN.search(text, start, token.start())
            empty = [Span(token.start(), token.start())] * (int(spanned[1]) - 1 if spanned else 0)
            rows[-1] += [Span(start, token.start()), *empty]
            start = token.end()
            if depth < 0:
                break
            if token[0] != "&":
                rows.append([])
    return [row for row in rows if len(row) > 1]


def _after_arguments(text: str, grid: Span) -> int:
    """Its width and its columns."""
    opening = _OPENING.match(text, grid.start)
    position = opening.end() if opening else grid.start
    for _ in range(2 if opening and re.search(r"tabular[xy*]|xltabular", opening[0]) else 1):
        option = _OPTION.match(text, position)
        position = group_end(text, option.end() if option else position) or position
    return position


def markdown_tables(text: str) -> Iterator[Table]:
    for found in _PIPE_TABLE.finditer(text):
        lines = [Span(*line.span()) for line in _LINE.finditer(text, *found.span())]
        rows = [_pipe_cells(text, line) for line in (lines[0], *lines[2:])]
        before = text[max(found.start() - _CAPTION_CHARS, 0) : found.start()].rstrip().rpartition("\n\n")[2]
        after = text[found.end() : found.end() + _CAPTION_CHARS].lstrip().partition("\n\n")[0]
        captions = [[*CAPTION.findall(each), *(label for _, label in _LABEL.findall(each))] for each in (before, after)]
        yield Table(Span(*found.span()), rows, tuple(captions[0] or captions[1]))


def _pipe_cells(text: str, line: Span) -> list[Span]:
    edges = [line.start - 1, *(pipe.start() for pipe in _PIPE.finditer(text, *line)), line.end]
    cells = [Span(before + 1, after) for before, after in itertools.pairwise(edges)]
    return [cell for place, cell in enumerate(cells) if cell.of(text).strip() or 0 < place < len(cells) - 1]


def printed_tables(text: str) -> Iterator[Table]:
    """In a PDF: lines that are a few words and then numbers, near a caption. Their header stays empty."""
    lines = [Span(*line.span()) for line in _LINE.finditer(text)]
    captions = {index: found[1] for index, line in enumerate(lines) if (found := CAPTION.match(line.of(text)))}
    rows = [_printed_cells(text, line) for line in lines]
    for is_row, group in itertools.groupby(range(len(lines)), key=lambda index: bool(rows[index])):
        run = list(group)
        if not is_row or len(run) < _LEAST_ROWS:
            continue
        near = [*range(run[0] - _CAPTION_LINES, run[0]), *range(run[-1] + 1, run[-1] + _CAPTION_LINES)]
        near = sorted(captions.keys() & near, key=lambda index: min(abs(index - run[0]), abs(index - run[-1])))
        if near:
            span = Span(lines[run[0]].start, lines[run[-1]].end)
            yield Table(span, [[Span(span.start, span.start)], *(rows[index] for index in run)], (captions[near[0]],))


def _printed_cells(text: str, line: Span) -> list[Span]:
    cells: list[Span] = []
    end = line.end
    for cell in reversed(list(_PRINTED_CELL.finditer(text, *line))):
        if text[cell.end() : end].strip():
            break
        cells.insert(0, Span(*cell.span()))
        end = cell.start()
    label = Span(line.start, end)
    return [label, *cells] if cells and len(label.of(text).split()) <= _MOST_LABEL_WORDS else []
