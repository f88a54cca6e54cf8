"""An output file as a list of records, which can be changed and written back in the file's own format."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

_LINE_FILES = ("", "txt", "out", "list", "lst")
_DELIMITERS = {"csv": ",", "tsv": "\t"}
_WORD = re.compile(r"\w+(?:[./:@-]\w+)*")
_MOST_CANDIDATES = 2000


@dataclass(frozen=True)
class Listing:
    """`write` gives the whole file, with these records in place of its own."""

    records: list[Any]
    write: Callable[[list[Any]], str]


def shape_of(text: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text))


def _suffix(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""


def _as_json(text: str) -> Any:
    """None unless it is an object or a list."""
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def listing_of(path: str, text: str) -> Listing | None:
    """None for prose, a program or a single value."""
    suffix, lines = _suffix(path), [line for line in text.splitlines() if line.strip()]
    ending = "\n" * text.endswith("\n")
    if suffix in ("jsonl", "ndjson") and None not in (records := list(map(_as_json, lines))):
        return Listing(records, lambda kept: "".join(f"{json.dumps(each)}\n" for each in kept))
    if (value := _as_json(text)) is not None:
        return max(_lists_in(value, json.dumps), key=lambda each: len(each.records), default=None)
    if suffix in _DELIMITERS and len(lines) > 1:
        header, *rows = csv.reader(lines, delimiter=_DELIMITERS[suffix])
        return Listing(rows, lambda kept: _table([header, *kept], _DELIMITERS[suffix]))
    if suffix not in _LINE_FILES:
        return None
    if len(lines) == 1 and (gap := re.search(r", ?", text)):
        words = lines[0].split(gap[0])
        return Listing(words, lambda kept: gap[0].join(kept) + ending) if all(map(_WORD.fullmatch, words)) else None
    # Lines are records if they are made alike: of one word each, or with the same marks between their words.
    layouts = {re.sub(r"[\w./@ -]+", "w", line) for line in lines}
    is_prose = layouts == {"w"} and len({len(line.split()) for line in lines}) > 1
    is_alike = len(lines) > 1 and len(layouts) == 1 and not is_prose
    return Listing(lines, lambda kept: "\n".join(kept) + ending) if is_alike else None


def _table(rows: Sequence[Sequence[str]], delimiter: str) -> str:
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return written.getvalue()


def _lists_in(value: Any, write: Callable[[Any], str]) -> Iterator[Listing]:
    if isinstance(value, list) and value:
        yield Listing(value, write)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists_in(inner, lambda new, key=key: write(value | {key: new}))  # type: ignore[misc]


def name_of(record: Any) -> str:
    """Its first word, which as a rule says what it is about."""
    while isinstance(record, dict | list) and record:
        record = next(iter(record.values() if isinstance(record, dict) else record))
    found = _WORD.search(str(record))
    return found[0] if found else ""


def renamed(record: Any, name: str) -> Any:
    if isinstance(record, dict) and record:
        first = next(iter(record))
        return record | {first: renamed(record[first], name)}
    if isinstance(record, list) and record:
        return [renamed(record[0], name), *record[1:]]
    if isinstance(record, str):
        return _WORD.sub(lambda _: name, record, count=1)
    is_number = type(record) in (int, float) and re.fullmatch(r"\d{1,15}(?:\.\d+)?", name)
    return (float(name) if "." in name else int(name)) if is_number else record


def candidates_like(names: Sequence[str], sources: Sequence[str]) -> list[str]:
    """The words of the task's inputs that look like these names."""
    shapes = Counter(map(shape_of, names))
    words = dict.fromkeys(word for source in sources for word in _WORD.findall(source))
    return [word for word in words if shape_of(word) in shapes][:_MOST_CANDIDATES]


def other_number(text: str) -> str:
    """Far beyond any tolerance."""
    return re.sub(r"(?<![\w.])\d{1,15}(?!\w)", lambda number: str(2 * int(number[0]) + 7), text)


def changed_fields(path: str, text: str) -> Iterator[tuple[str, str]]:
    """Each numeric column or key, and the file with all of that field's values changed."""
    suffix = _suffix(path)
    if (value := _as_json(text)) is not None:
        for key in dict.fromkeys(_numeric_keys(value)):
            yield key, json.dumps(_with_other(value, key)) + "\n"
    elif suffix in _DELIMITERS and text.strip():
        header, *rows = csv.reader(text.strip().splitlines(), delimiter=_DELIMITERS[suffix])
        for place, name in enumerate(header):
            if rows and all(len(row) > place and re.fullmatch(r"-?\d+(?:\.\d+)?", row[place]) for row in rows):
                changed = [[*row[:place], other_number(row[place]), *row[place + 1 :]] for row in rows]
                yield name, _table([header, *changed], _DELIMITERS[suffix])


def _numeric_keys(value: Any) -> Iterator[str]:
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from [key] if type(inner) in (int, float) else _numeric_keys(inner)
    for inner in value if isinstance(value, list) else ():
        yield from _numeric_keys(inner)


def _with_other(value: Any, field: str) -> Any:
    if isinstance(value, list):
        return [_with_other(inner, field) for inner in value]
    if not isinstance(value, dict):
        return value
    return {
        key: 2 * abs(inner) + 7 if key == field and type(inner) in (int, float) else _with_other(inner, field)
        for key, inner in value.items()
    }
