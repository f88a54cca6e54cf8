"""The structure of a flattened paper: its body, sections, environments and sentences."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Region = Literal["main_text", "appendix", "table"]

TABLES = frozenset({"table", "tabular", "tabularx", "longtable", "wraptable", "sidewaystable", "deluxetable"})
DISPLAYS = frozenset({"equation", "align", "gather", "multline", "eqnarray", "flalign", "alignat", "displaymath"})
THEOREMS = frozenset({"theorem", "lemma", "proposition", "corollary", "claim", "thm", "lem", "prop", "cor"})
DEFINITIONS = frozenset({"definition", "assumption", "defn", "dfn", "asm", "notation", "condition"})
CODE = frozenset({"verbatim", "Verbatim", "lstlisting", "minted", "alltt"})

_HEADING = re.compile(r"\\(?:chapter|section|subsection)\*?\s*(?:\[[^\]\n]{0,200}\])?\{((?:[^{}]|\{[^{}]*\}){0,300})\}")
_APPENDIX = re.compile(r"\\(?:appendix\b|begin\{appendi(?:x|ces)\}|section\*?\{(?:Appendi|Supplementary))")
_ABSTRACT = re.compile(r"^\\(?:begin\{abstract\}|abstract\{)", re.MULTILINE)
_EDGE = re.compile(r"\\(begin|end)\s*\{([A-Za-z]+)\*?\}")
_SENTENCE_BREAK = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<! al\.)(?<!Eq\.)(?<!Fig\.)\s+(?=[A-Z]|\\(?!end))|\n[ \t]*\n\s*"
)


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def holds(self, position: int) -> bool:
        return self.start <= position < self.end

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True)
class Heading:
    """A section or subsection, up to the next one."""

    title: str
    span: Span


class Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        opening, closing = text.find("\\begin{document}"), text.rfind("\\end{document}")
        start = opening + len("\\begin{document}") if opening >= 0 else 0
        # Some journals' classes want the abstract in the preamble.
        if abstract := _ABSTRACT.search(text, 0, start):
            start = abstract.start()
        self.body = Span(start, closing if closing > start else len(text))

    @cached_property
    def headings(self) -> list[Heading]:
        found = [(match.start(), " ".join(match[1].split())) for match in _HEADING.finditer(self.text, *self.body)]
        found.insert(0, (self.body.start, "Front matter"))
        ends = [start for start, _ in found[1:]] + [self.body.end]
        return [Heading(title, Span(start, end)) for (start, title), end in zip(found, ends, strict=True)]

    @cached_property
    def _environments(self) -> list[tuple[Span, str]]:
        opened: dict[str, list[int]] = defaultdict(list)
        found = []
        for edge in _EDGE.finditer(self.text, *self.body):
            if edge[1] == "begin":
                opened[edge[2]].append(edge.start())
            elif opened[edge[2]]:
                found.append((Span(opened[edge[2]].pop(), edge.end()), edge[2]))
        return sorted(found)

    def environments(self, names: frozenset[str] | set[str]) -> list[Span]:
        """Starred or not, in the order of their starts."""
        return [span for span, name in self._environments if name in names]

    @cached_property
    def sentence_starts(self) -> list[int]:
        return [self.body.start, *(match.end() for match in _SENTENCE_BREAK.finditer(self.text, *self.body))]

    def sentence_at(self, position: int) -> Span:
        index = bisect_right(self.sentence_starts, position)
        end = self.sentence_starts[index] if index < len(self.sentence_starts) else self.body.end
        return Span(self.sentence_starts[max(index - 1, 0)], end)

    def heading_at(self, position: int) -> Heading:
        return self.headings[max(bisect_right(self.headings, position, key=lambda each: each.span.start) - 1, 0)]

    def region_of(self, span: Span) -> Region:
        middle = (span.start + span.end) // 2
        if any(table.holds(middle) for table in self.environments(TABLES)):
            return "table"
        return "appendix" if _APPENDIX.search(self.text, self.body.start, middle) else "main_text"
