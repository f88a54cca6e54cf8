"""The worked examples in an instruction. One that is not plainly a call and its result is passed over."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from flawline.audit.python.source import UNREADABLE, call_text, literal, literal_arguments, parse

_ARROW = re.compile(r"`?\s*(?:#\s*)?(?:==?>|-+>|➞|→|==?|(?:should )?returns?:?)\s*`?")
_AFTER_RESULT = re.compile(r"`?[.,;]?\s*(?:#.*)?")
_WORDS = {"true": "True", "false": "False"}
_MAX_LINE_CHARS = 2000


@dataclass(frozen=True)
class Example:
    """`expected` is the result's `repr`. `lines` count from 1."""

    arguments: tuple[Any, ...]
    call: str
    expected: str
    lines: tuple[int, ...]


def examples_in(text: str, name: str) -> list[Example]:
    lines = [*text.split("\n"), ""]
    found = [
        example
        for index, line in enumerate(lines[:-1])
        if len(line) < _MAX_LINE_CHARS and not line.lstrip().startswith("def ")
        for example in _on_line(line, lines[index + 1], name, index + 1)
    ]
    return list({(example.call, example.expected): example for example in found}.values())


def _on_line(line: str, following: str, name: str, number: int) -> Iterator[Example]:
    for start in re.finditer(rf"(?<![\w.]){re.escape(name)}\(", line):
        before = line[: start.start()]
        end = _call_end(line, start.start())
        # Within a larger expression, the result is not the call's.
        if end is None or re.search(r"(?:\w\(|[\w)]\s*[-+*/%]|\bnot)\s*$", before):
            continue
        arguments, rest = literal_arguments(line[start.start() : end], name), line[end:]
        is_prompted = before.strip() == ">>>"
        lines: tuple[int, ...] = (number,)
        if arrow := _ARROW.match(rest):
            expected = _result(rest[arrow.end() :])
        elif is_prompted and not rest.partition("#")[0].strip():
            expected, lines = _result(following.strip()), (number, number + 1)
        else:
            continue
        if arguments and expected is not UNREADABLE:
            yield Example(arguments[0], call_text(name, arguments[0]), repr(expected), lines)


def _call_end(line: str, start: int) -> int | None:
    for closing in re.finditer(r"\)", line[start:]):
        body = parse(line[start : start + closing.end()]).body
        if body and isinstance(body[0], ast.Expr) and isinstance(body[0].value, ast.Call):
            return start + closing.end()
    return None


def _result(text: str) -> Any:
    """The literal that `text` is, but for a closing full stop or comment."""
    for end in range(1, len(text) + 1):
        if _AFTER_RESULT.fullmatch(text, end):
            value = literal(_WORDS.get(text[:end], text[:end]))
            if value is not UNREADABLE and value is not Ellipsis:
                return value
    return UNREADABLE
