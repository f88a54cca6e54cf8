"""A task as it is frozen for the audit, and quotations from it."""

import re
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from flawline.digests import digest
from flawline.records import Json

Layout = Literal["function", "harbor", "terminal-bench", "item"]
_MAX_QUOTED_CHARS = 400


class Quote(BaseModel, frozen=True):
    """A line of one of the task's files, counted from 1. A very long line is quoted in part."""

    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Task:
    """`files` keep their exact bytes, those that are not UTF-8 as surrogates.

    `missing` says what the author has to supply, and `obstacle` why the task cannot be audited as it is.
    """

    id: str
    layout: Layout
    files: dict[str, str] = field(default_factory=dict)
    settings: Json = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    obstacle: str | None = None

    @cached_property
    def hash(self) -> str:
        return digest(asdict(self))

    def content(self, file: str) -> bytes:
        return self.files[file].encode(errors="surrogateescape")

    def text(self, file: str) -> str:
        if file not in self.files:
            return ""
        return self.content(file).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")

    def quote(self, file: str, line: int, column: int = 0) -> Quote:
        start = max(0, column - _MAX_QUOTED_CHARS // 2)
        text = self.text(file).split("\n")[line - 1]
        return Quote(file=file, line=line, text=text[start : start + _MAX_QUOTED_CHARS].strip())

    def find(self, file: str, pattern: str, most: int = 3) -> list[Quote]:
        """The first lines that match."""
        lines = enumerate(self.text(file).split("\n"), start=1)
        found = [(number, match.start()) for number, line in lines if (match := re.search(pattern, line))]
        return [self.quote(file, number, column) for number, column in found[:most]]

    def opening(self, file: str) -> list[Quote]:
        return self.find(file, r"^\s*[^\s#]", most=1)

    def holds(self, quote: Quote) -> bool:
        lines = self.text(quote.file).split("\n")
        return quote.file in self.files and 1 <= quote.line <= len(lines) and quote.text in lines[quote.line - 1]


def printable(text: str) -> str:
    """Without the lone surrogates that JSON allows and no table takes."""
    return text.encode(errors="replace").decode()
