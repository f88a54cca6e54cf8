"""A list that can be filtered: a run's items, or an audit's tasks. A long one loads a row when it is opened."""

import base64
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from flawline._long_texts import LONG_CHARS, pieces_of
from flawline.digests import digest_bytes
from flawline.report.addresses import TEXTS
from flawline.report.wording import spoken

Write = Callable[[str, str | bytes], None]
"""Takes a file's path in the site, and its content."""

_MOST_INLINE_CHARS = 300_000
_FILE_CHARS = 400_000
_HEADING_CHARS = 200


@dataclass
class Row:
    """`values` are what each filter finds it by. `texts` are HTML, shown when the row is opened."""

    name: str
    tag: str
    tone: str
    note: str
    values: Mapping[str, Sequence[str]]
    texts: Sequence[str] = ()
    places: list[tuple[str, int]] = field(default_factory=list)
    """The file and the position of each text, once the texts have been set aside."""
    link: str | None = None
    """The address of its own page."""


@dataclass(frozen=True)
class Choice:
    value: str
    title: str
    count: int
    number: str


class Listing:
    """`titles` names the filters and, in order, the values that they may have. Other values follow those.

    With `write`, the texts of a long list go to files as they come, so that they are never all in memory.
    If it `is_shared`, so do those of a short one, and `file` names one more file, by which another page finds them.
    """

    def __init__(
        self,
        noun: str,
        rows: Iterable[Row],
        titles: Mapping[str, Mapping[str, str]],
        write: Write | None = None,
        is_shared: bool = False,
    ) -> None:
        self.noun, self.size = noun, 0
        self.rows: list[Row] = []
        files, filed = write and _TextFiles(write), 0
        for row in rows:
            self.rows.append(row)
            self.size += _HEADING_CHARS + sum(map(len, row.texts))
            while files and (is_shared or self.size > _MOST_INLINE_CHARS) and filed < len(self.rows):
                files.take(self.rows[filed])
                filed += 1
        if files:
            files.close()
        self.file: str | None = None
        if files and is_shared:
            self.file = files.put([[row.name, row.tag, row.tone, row.note, row.places] for row in self.rows])
        self.filters: dict[str, dict[str, Choice]] = {}
        for name, known in titles.items():
            counts = Counter(value for row in self.rows for value in row.values[name])
            for value in dict.fromkeys([*known, *(value for value, _ in counts.most_common())]):
                number = str(sum(map(len, self.filters.values())))
                choice = Choice(value, known.get(value) or spoken(value), counts[value], number)
                self.filters.setdefault(name, {})[value] = choice
        self.selections: Mapping[str, str] = {}
        """By name, the rows behind the numbers that other pages show."""

    def numbers(self, row: Row) -> str:
        return " ".join(self.filters[name][value].number for name, values in row.values.items() for value in values)

    @property
    def columns(self) -> list[str]:
        return [self.noun, *self.filters]

    @property
    def cells(self) -> list[list[str]]:
        return [[row.name, *(" | ".join(row.values[name]) for name in self.filters)] for row in self.rows]


class _TextFiles:
    """A file is named by its content and holds one kind of text, so that models share the files of their prompts.

    A long text is a list of pieces, each in a compressed file of its own that all prompts on that paper share.
    """

    def __init__(self, write: Write) -> None:
        self._write = write
        self._waiting: dict[int, list[tuple[Row, str | list[str]]]] = defaultdict(list)
        self._chars: Counter[int] = Counter()
        self._pieces: set[str] = set()

    def take(self, row: Row) -> None:
        texts, row.texts = row.texts, ()
        for kind, text in enumerate(texts):
            held = list(map(self._piece, pieces_of(text))) if len(text) >= LONG_CHARS else text
            self._waiting[kind].append((row, held))
            self._chars[kind] += len(text)
            if self._chars[kind] > _FILE_CHARS:
                self._flush(kind)

    def close(self) -> None:
        for kind in list(self._waiting):
            self._flush(kind)

    def put(self, entries: Sequence[object]) -> str:
        """Returns the name of their file."""
        content = json.dumps(entries)
        name = digest_bytes(content.encode())[:20]
        self._write(f"{TEXTS}/{name}.js", f'receiveTexts("{name}", {content});\n')
        return name

    def _piece(self, text: str) -> str:
        """Returns the name of its file."""
        content = text.encode(errors="replace")
        name = digest_bytes(content)[:20]
        if name not in self._pieces:
            self._pieces.add(name)
            packed = base64.b64encode(gzip.compress(content, mtime=0)).decode()
            self._write(f"{TEXTS}/{name}.js", f'receiveTexts("{name}", "{packed}");\n')
        return name

    def _flush(self, kind: int) -> None:
        batch = self._waiting.pop(kind)
        del self._chars[kind]
        name = self.put([text for _, text in batch])
        for position, (row, _) in enumerate(batch):
            row.places.append((name, position))
