"""Where in a paper a quotation lies, although its spacing, markup or a few words may differ."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from flawline.papers.latex.outline import Span

_PIECE = 12
_ANCHOR = 32
_MOST_PIECES = 24
_MOST_OCCURRENCES = 20
_LEAST_SHARE = 0.4


@dataclass(frozen=True)
class Place:
    span: Span
    letters: int
    """About how many of the quotation's letters and digits are there."""


def _letters(text: str) -> tuple[str, Any]:
    """The letters and digits alone, and the position of each."""
    import numpy as np

    codes = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
    lowered = codes | 32
    is_sign = (codes >= 0x2000) & (codes < 0x2C00)  # Dashes, quotation marks and operators, as a PDF has them.
    is_kept = ((lowered >= 97) & (lowered <= 122)) | ((codes >= 48) & (codes <= 57)) | ((codes >= 0xC0) & ~is_sign)
    positions = np.flatnonzero(is_kept)
    return np.where(codes < 128, lowered, codes)[positions].astype("<u4").tobytes().decode("utf-32-le"), positions


class Locator:
    def __init__(self, paper: str) -> None:
        self._paper = paper
        self._letters, self._positions = _letters(paper)

    def find(self, quotation: str) -> Place | None:
        letters, _ = _letters(quotation)
        if quotation and (start := self._paper.find(quotation)) >= 0:
            return Place(Span(start, start + len(quotation)), len(letters))
        if not letters:
            return None
        if (start := self._letters.find(letters)) >= 0:
            return self._place(start, start + len(letters), len(letters))
        # A search of the whole paper for every piece is slow, and an end that stands only once shows where to look.
        for end in (letters[:_ANCHOR], letters[-_ANCHOR:]):
            if (start := self._letters.find(end)) >= 0 and self._letters.find(end, start + 1) < 0:
                near = Span(max(start - 2 * len(letters), 0), start + 2 * len(letters))
                if place := self._find_pieces(letters, near):
                    return place
        return self._find_pieces(letters, Span(0, len(self._letters)))

    def _find_pieces(self, letters: str, within: Span) -> Place | None:
        """The stretch of the paper that holds the most pieces of the quotation, if it holds enough."""
        offsets = range(0, len(letters) - _PIECE + 1, max(_PIECE, len(letters) // _MOST_PIECES))
        found = []
        for offset in offsets:
            piece, position = letters[offset : offset + _PIECE], within.start - 1
            for _ in range(_MOST_OCCURRENCES):
                if (position := self._letters.find(piece, position + 1, within.end)) < 0:
                    break
                found.append((position - offset, offset, position))
        found.sort()
        slack = len(letters) // 2 + 40
        groups = (found[index : bisect_left(found, (shift + slack,))] for index, (shift, _, _) in enumerate(found))
        best = max(groups, key=lambda group: len({offset for _, offset, _ in group}), default=[])
        pieces = len({offset for _, offset, _ in best})
        if pieces < max(2, _LEAST_SHARE * len(offsets)):
            return None
        positions = [position for _, _, position in best]
        return self._place(min(positions), max(positions) + _PIECE, len(letters) * pieces // len(offsets))

    def _place(self, start: int, end: int, letters: int) -> Place:
        return Place(Span(int(self._positions[start]), int(self._positions[end - 1]) + 1), letters)
