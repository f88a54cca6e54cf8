"""A text that was put together from several files, and knows where each of its characters was written."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Mark(NamedTuple):
    """From `offset` to the next mark, the text is from this line of this file."""

    offset: int
    path: Path
    line: int


@dataclass(frozen=True)
class Traced:
    text: str
    marks: tuple[Mark, ...] = ()

    def cut(self, start: int, end: int) -> "Traced":
        first = max(bisect_right(self.marks, start, key=lambda mark: mark.offset) - 1, 0)
        kept = [mark for mark in self.marks[first:] if mark.offset < end]
        return Traced(self.text[start:end], tuple(mark._replace(offset=max(mark.offset - start, 0)) for mark in kept))


def joined(pieces: Iterable[Traced]) -> Traced:
    texts: list[str] = []
    marks: list[Mark] = []
    length = 0
    for piece in pieces:
        marks += [Mark(length + offset, path, line) for offset, path, line in piece.marks]
        texts.append(piece.text)
        length += len(piece.text)
    return Traced("".join(texts), tuple(marks))
