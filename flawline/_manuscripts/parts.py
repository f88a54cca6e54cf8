"""A manuscript in parts that stay as they are when another section is edited, so that they are not asked again."""

import copy
import itertools
import re
from dataclasses import dataclass

from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.rules.quoted_cells import cites
from flawline.papers.asking.parts import Definitions, divide
from flawline.papers.asking.window import size_of
from flawline.papers.latex.outline import Span

_ABSTRACT = re.compile(
    r"\\begin\{abstract\}(.+?)\\end\{abstract\}|\\abstract\{(.+?)\n\n"
    r"|^[#* ]*(?i:abstract)[*:. ]*\s+(.+?)\n(?:\n|1\.? )",
    re.DOTALL | re.MULTILINE,
)
_MOST_ABSTRACT_CHARS = 3000
_MOST_CONTEXT_BYTES = 24_000
_LEAST_SECTION_WORDS = 60
_PART_SHARE, _ABSTRACT_SHARE = 0.6, 0.1


@dataclass(frozen=True)
class Part:
    span: Span
    abstract: str
    context: str
    """The macros, definitions, results and tables that it needs from elsewhere."""


def parts_of(layout: Layout, most_words: int, most_bytes: float) -> list[Part]:
    """`most_bytes` is the room for a part with all that goes with it."""
    found = _ABSTRACT.search(layout.text)
    abstract = found[found.lastindex or 0].strip() if found else ""
    abstract = abstract[: int(min(_MOST_ABSTRACT_CHARS, _ABSTRACT_SHARE * most_bytes))]
    definitions, parts = Definitions(layout.outline), []
    for section in _sections(layout):
        outline = copy.copy(layout.outline)
        outline.body = section
        for span in divide(outline, most_words, _PART_SHARE * most_bytes):
            room = min(most_bytes - size_of(span.of(layout.text) + abstract), _MOST_CONTEXT_BYTES)
            is_latex = layout.manuscript.kind == "latex"
            context = definitions.needed_by(span, room) if is_latex else _cited_tables(layout, span, room)
            parts.append(Part(span, abstract, context))
    return [part for part in parts if part.span.of(layout.text).strip()]


def _sections(layout: Layout) -> list[Span]:
    """A very short one goes with the next. A PDF in which no heading is found is divided by pages."""
    body = layout.outline.body
    starts = [start for start, _ in layout.headings[1:]]
    if layout.manuscript.kind == "pdf" and not starts:
        starts = [place.offset for place in layout.manuscript.places]
    edges = [body.start]
    for before, start in itertools.pairwise([body.start, *starts]):
        if len(layout.text[before:start].split()) >= _LEAST_SECTION_WORDS:
            edges.append(start)
    return [Span(*pair) for pair in itertools.pairwise([*edges, body.end])]


def _cited_tables(layout: Layout, part: Span, most_bytes: float) -> str:
    context = ""
    for table in layout.tables:
        if cites(layout, part, table) and not table.span.overlaps(part):
            longer = f"{context}Table {table.names[0]}\n{table.span.of(layout.text)}\n\n"
            context = longer if size_of(longer) <= most_bytes else context
    return context.strip()
