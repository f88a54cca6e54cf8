"""A list that can be filtered: a run's items, or an audit's tasks. A long one loads a row when it is opened."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flawline.digests import digest_bytes
from flawline.report.addresses import TEXTS

MOST_INLINE_BYTES = 300_000
_FILE_CHARS = 400_000


@dataclass(frozen=True)
class Row:
    """`values` are what each filter finds it by. `texts` are HTML, shown when the row is opened."""

    name: str
    tag: str
    tone: str
    note: str
    values: Mapping[str, Sequence[str]]
    texts: Sequence[str] = ()


@dataclass(frozen=True)
class Choice:
    value: str
    title: str
    count: int
    number: int


@dataclass
class Listing:
    """`titles` names the filters and, in order, the values that they may have. Other values follow those."""

    noun: str
    rows: Sequence[Row]
    titles: Mapping[str, Mapping[str, str]]
    files: dict[str, str] = field(default_factory=dict)
    places: list[list[tuple[str, int]]] = field(default_factory=list)
    """For each row, the file and the position of each of its texts. Empty while the texts are in the page."""

    def __post_init__(self) -> None:
        self.filters: dict[str, dict[str, Choice]] = {}
        number = 0
        for name, titles in self.titles.items():
            counts = Counter(value for row in self.rows for value in row.values.get(name, ()))
            for value in dict.fromkeys([*titles, *(value for value, _ in counts.most_common())]):
                number += 1
                choice = Choice(value, titles.get(value) or value.replace("_", " "), counts[value], number)
                self.filters.setdefault(name, {})[value] = choice

    def numbers(self, row: Row) -> str:
        return " ".join(str(self.filters[name][value].number) for name in row.values for value in row.values[name])

    @property
    def columns(self) -> list[str]:
        return [self.noun, *self.filters]

    @property
    def cells(self) -> list[list[str]]:
        return [[row.name, *(" | ".join(row.values[name]) for name in self.filters)] for row in self.rows]

    @property
    def size(self) -> int:
        return sum(len(text.encode(errors="replace")) for row in self.rows for text in row.texts) + 200 * len(self.rows)

    def set_texts_aside(self) -> None:
        """Files are named by content, and hold one kind of text, so that models share the files of their prompts."""
        self.places = [[] for _ in self.rows]
        for kind in range(max((len(row.texts) for row in self.rows), default=0)):
            batch: list[int] = []
            length = 0
            for index, row in enumerate(self.rows):
                if kind < len(row.texts):
                    batch.append(index)
                    length += len(row.texts[kind])
                if batch and (length > _FILE_CHARS or index == len(self.rows) - 1):
                    self._add_file(batch, kind)
                    batch, length = [], 0

    def _add_file(self, batch: Sequence[int], kind: int) -> None:
        texts = json.dumps([self.rows[index].texts[kind] for index in batch])
        name = digest_bytes(texts.encode())[:20]
        self.files[f"{TEXTS}/{name}.js"] = f'receiveTexts("{name}", {texts});\n'
        for position, index in enumerate(batch):
            self.places[index].append((name, position))
