"""The analyses as downloads: a table's plain numbers, and a short name for each file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, zip_longest

from flawline.report._blocks import Block, Figure, Section, Table
from flawline.report._cells import NOTHING, numbers_of

_MOST_NAME_CHARS = 28
_SMALL_WORDS = frozenset(("a", "an", "and", "are", "as", "by", "for", "in", "is", "of", "on", "s", "that", "the", "to"))


def sheet_of(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> tuple[list[str], list[list[object]]]:
    """A column that holds numbers becomes a column for each of them, and one of notes if any cell has only words."""
    headings: list[str] = []
    sheet: list[list[object]] = [[] for _ in rows]
    for title, *cells in zip_longest(columns, *rows, fillvalue=""):
        for heading, values in _columns_for(str(title), cells).items():
            headings.append(heading)
            for line, value in zip(sheet, values, strict=True):
                line.append(value)
    return headings, sheet


def _columns_for(title: str, cells: Sequence[object]) -> dict[str, Sequence[object]]:
    numbers = [numbers_of(cell) for cell in cells]
    words = ["" if found or cell == NOTHING else cell for cell, found in zip(cells, numbers, strict=True)]
    names = list(dict.fromkeys(name for found in numbers for name in found))
    if not names:
        return {title: words}
    columns: dict[str, Sequence[object]] = {
        title if names == ["value"] else f"{title}: {name}": [found.get(name) for found in numbers] for name in names
    }
    if any(words):
        columns[f"{title}: note"] = words
    return columns


def short_name(text: str) -> str:
    """Its first few words that say something, fit for a file's name. What follows its first sentence is left out."""
    sentence = re.split(r"\.\s", text.lower(), maxsplit=1)[0]
    words = [word for word in re.findall(r"[a-z0-9]+", sentence) if word not in _SMALL_WORDS] or ["data"]
    name = words[0][:_MOST_NAME_CHARS]
    for word in words[1:]:
        if len(name) + len(word) >= _MOST_NAME_CHARS:
            break
        name += f"-{word}"
    return name


def with_file_names(sections: Sequence[Section], subject: str) -> list[Section]:
    """Names each table and figure after the page's `subject`, and its own name or else its section's title."""
    prefix = f"{short_name(subject)}-" if subject else ""
    taken: set[tuple[str, str]] = set()

    def unique(kind: str, wanted: str) -> str:
        name = first_choice = prefix + short_name(wanted)
        numbers = count(2)
        while (kind, name) in taken:
            name = f"{first_choice}-{next(numbers)}"
        taken.add((kind, name))
        return name

    def named_table(table: Table, fallback: str) -> Table:
        return replace(table, name=unique(table.kind, table.name or fallback))

    def named(block: Block, title: str) -> Block:
        if isinstance(block, Table):
            return named_table(block, title)
        if isinstance(block, Figure):
            wanted = block.name or title
            behind = block.behind and named_table(block.behind, wanted)
            return replace(block, name=unique(block.kind, wanted), behind=behind)
        return block

    return [replace(each, blocks=[named(block, each.title) for block in each.blocks]) for each in sections]
