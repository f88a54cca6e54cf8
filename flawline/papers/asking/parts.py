"""A paper in parts that lose nothing, and the definitions that each part needs from the others."""

import itertools
import re
from collections.abc import Iterator

from flawline.papers.asking.window import size_of
from flawline.papers.latex.outline import DEFINITIONS, DISPLAYS, TABLES, THEOREMS, Outline, Span

_BREAKS = tuple(map(re.compile, (r"\\(?:chapter|section|subsection)\b", r"(?<=\n\n)", r"(?<=\n)", r"(?<= )")))
_MACRO = re.compile(r"\\(?:(?:new|renew|provide)command|DeclareMathOperator|def)\*?\s*\{?(\\[A-Za-z]+)")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_LABEL = re.compile(r"\\label\{([^{}]+)\}")
_REFERENCE = re.compile(r"\\(?:[a-zA-Z]*ref)\*?\{([^{}]+)\}")
_MOST_MACRO_CHARS = 600


def divide(outline: Outline, most_words: int, most_bytes: float) -> list[Span]:
    """Consecutive spans that make up the body. They break at a heading if they can, else at a paragraph or a line."""

    def fits(span: Span) -> bool:
        text = span.of(outline.text)
        return size_of(text) <= most_bytes and len(text.split()) <= most_words

    def split(span: Span, level: int) -> list[Span]:
        if fits(span) or span.end - span.start < 2:
            return [span]
        if level < len(_BREAKS):
            cuts = [match.start() for match in _BREAKS[level].finditer(outline.text, *span)]
        else:
            cuts = [(span.start + span.end) // 2]
        edges = sorted({*span, *cuts})
        packed: list[Span] = []
        for piece in (part for pair in itertools.pairwise(edges) for part in split(Span(*pair), level + 1)):
            if packed and fits(joined := Span(packed[-1].start, piece.end)):
                packed[-1] = joined
            else:
                packed.append(piece)
        return packed

    return split(outline.body, 0)


class Definitions:
    def __init__(self, outline: Outline) -> None:
        self._text = text = outline.text
        self._macros = {match[1]: _macro_span(text, match) for match in _MACRO.finditer(text)}
        self._stated = outline.environments(DEFINITIONS)
        # An inner environment starts later, and so takes the label from the one around it.
        self._labelled = {
            label: span
            for span in outline.environments(DEFINITIONS | THEOREMS | DISPLAYS | TABLES)
            for label in _LABEL.findall(text, *span)
        }

    def needed_by(self, part: Span, most_bytes: float) -> str:
        """Its macros, what it refers to, then the paper's definitions and assumptions, as far as there is room."""
        kept: list[Span] = []
        for span in self._wanted(part):
            size = size_of(span.of(self._text)) + 1
            if size <= most_bytes and not any(map(span.overlaps, [part, *kept])):
                kept.append(span)
                most_bytes -= size
        return "\n".join(span.of(self._text) for span in sorted(kept))

    def _wanted(self, part: Span) -> Iterator[Span]:
        labels = [label.strip() for group in _REFERENCE.findall(self._text, *part) for label in group.split(",")]
        referred = [self._labelled[label] for label in labels if label in self._labelled]
        for span in [part, *referred, *self._stated]:
            yield span
            yield from (self._macros[name] for name in _COMMAND.findall(self._text, *span) if name in self._macros)


def _macro_span(text: str, match: re.Match[str]) -> Span:
    """To the end of the first line on which its braces are closed, or to the next definition on that line."""
    following = _MACRO.search(text, match.end(), match.start() + _MOST_MACRO_CHARS)
    limit = following.start() if following else min(match.start() + _MOST_MACRO_CHARS, len(text))
    end = match.end()
    while (end := text.find("\n", end + 1, limit)) >= 0:
        if text.count("{", match.start(), end) <= text.count("}", match.start(), end):
            return Span(match.start(), end)
    return Span(match.start(), limit)
