"""Where a model's quotation stands in the manuscript, if it does.

Its spacing, its markup and a word or two may differ. A digit or a sign may not: the remark may rest on it.
"""

import re
import unicodedata
from bisect import bisect_left

from flawline.papers.latex.outline import Span

_PIECE = re.compile(
    r"(?P<markup>\\(?:label|cite[a-z]*|begin|end)\*?\{[^{}]*\}|\\(?:emph|text[a-z]*|math[a-z]*|left|right)(?![a-z])"
    r"|(?<=[^\W\d_]{2})-\s*(?=[^\W\d_]{2})|-{2,}|\\.(?<![A-Za-z]))"
    r"|[^\W_]|[-+<>=−≤≥]|(?<=\d)\.(?=\d)"
)
_SPELLINGS = {"−": "-", "≤": "leq", "≥": "geq"}
_FORMAL = re.compile(r"[-+<>=\d.]|[lg]eq")
_ELLIPSIS = re.compile(r"\[\s*(?:\.{3}|…)\s*\]|\s(?:\.{3}|…)\s")
_LEAST_CHARS, _LEAST_FUZZY_CHARS, _MOST_CHARS, _MOST_LEFT_OUT = 3, 40, 5000, 3000
_LEAST_LIKENESS = 92


def _reduced(text: str) -> tuple[str, list[int]]:
    """The letters, digits and signs, and the position of each."""
    kept, positions = [], []
    for piece in _PIECE.finditer(text):
        if not piece["markup"]:
            spelt = _SPELLINGS.get(piece[0]) or unicodedata.normalize("NFKC", piece[0]).lower()
            kept.append(spelt)
            positions += [piece.start()] * len(spelt)
    return "".join(kept), positions


class Quotations:
    def __init__(self, text: str) -> None:
        self._text = text
        self._reduced, self._positions = _reduced(text)

    def find(self, quotation: str, within: Span) -> Span | None:
        """One that leaves words out must have all its pieces, in order."""
        quotation = quotation[:_MOST_CHARS]
        if whole := self._find_whole(quotation, within):
            return whole
        found: list[Span] = []
        for piece in filter(str.strip, _ELLIPSIS.split(quotation)):
            rest = Span(found[-1].end, min(found[-1].end + _MOST_LEFT_OUT, within.end)) if found else within
            span = self._find_whole(piece.strip(), rest)
            if span is None:
                return None
            found.append(span)
        return Span(found[0].start, found[-1].end) if found else None

    def _find_whole(self, quotation: str, within: Span) -> Span | None:
        from rapidfuzz import fuzz

        wanted, _ = _reduced(quotation)
        if len(wanted) < _LEAST_CHARS:
            return None
        if exact := re.compile(r"\s+".join(map(re.escape, quotation.split()))).search(self._text, *within):
            return Span(*exact.span())
        first, last = (bisect_left(self._positions, edge) for edge in within)
        start = self._reduced.find(wanted, first, last)
        end = start + len(wanted)
        if start < 0:
            searched = self._reduced[first:last]
            near = fuzz.partial_ratio_alignment(wanted, searched, score_cutoff=_LEAST_LIKENESS)
            if near is None or not _LEAST_FUZZY_CHARS <= len(wanted) <= len(searched):
                return None
            start, end = first + near.dest_start, first + near.dest_end
            if _FORMAL.findall(wanted) != _FORMAL.findall(self._reduced, start, end):
                return None
        return Span(self._positions[start], self._positions[end - 1] + 1)
