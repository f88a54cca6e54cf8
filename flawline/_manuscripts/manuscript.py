"""A manuscript as one text, with the way back from any place in it to the author's own files."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from flawline.papers.latex.outline import Span

Kind = Literal["latex", "markdown", "pdf"]


class Place(NamedTuple):
    """From `offset` in the text to the next place. In a PDF, `line` is the page."""

    offset: int
    file: str
    line: int


@dataclass(frozen=True)
class Manuscript:
    name: str
    """The root file, as the user would name it."""
    kind: Kind
    text: str
    places: list[Place]
    is_whole: bool = True
    """If not, a reference may lead to a part that was not read."""
    citation_keys: list[str] | None = None
    """Of its bibliography files. None if one of them is not there."""
    notes: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """What belongs to the manuscript, and could not be read."""

    def place_at(self, position: int) -> Place:
        return self.places[max(bisect_right(self.places, position, key=lambda place: place.offset) - 1, 0)]

    def where(self, position: int) -> str:
        """For a sentence."""
        place = self.place_at(position)
        return f"page {place.line}" if self.kind == "pdf" else f"{place.file}:{place.line}"

    def altered(self, span: Span, replacement: str) -> "Manuscript":
        """A copy with one change, in which the rest keeps its lines."""
        shift = len(replacement) - (span.end - span.start)
        kept = [place for place in self.places if not span.start < place.offset < span.end]
        places = [each._replace(offset=each.offset + shift) if each.offset > span.start else each for each in kept]
        return replace(self, text=self.text[: span.start] + replacement + self.text[span.end :], places=places)


def places_by_line(text: str, file: str) -> list[Place]:
    starts = [0, *(feed.end() for feed in re.finditer("\n", text))]
    return [Place(offset, file, line) for line, offset in enumerate(starts, 1)]
