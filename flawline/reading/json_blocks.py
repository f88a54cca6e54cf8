"""The final JSON object in a model's reply, found in a time that grows no faster than the reply."""

import json
import re
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import pyjson5

from flawline._storable import storable
from flawline.reading._thinking import outside_thinking
from flawline.records import Json

MAX_OBJECT_CHARS = 200_000
MAX_DEPTH = 20
_MOST_WORK = 2 * MAX_OBJECT_CHARS
"""In characters gone through. Only a model that loops gets past it, and then the end of its reply is read alone."""
_WORK_FOR_AN_OBJECT = 40
_END_CHARS = (20_000, 2_000)

_COMMENTS = r"(?:(?://[^\n{]*+|/\*[^*{]*+\*/)\s*+)*+"
_OBJECT_START = re.compile(
    rf"""\{{\s*+{_COMMENTS}(?:"[^"\n]{{1,80}}+"|'[^'\n]{{1,80}}+'|[A-Za-z_]\w{{0,80}}+)\s{{0,80}}+:"""
)
# An escape is a token too, so that the quotation mark of `\"` never opens a string that runs to the end.
_STRING = r"""\\.|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(rf"{_STRING}|//[^\n]*|[\[\]{{}}]|```", re.S)
_FENCE_BEFORE = re.compile(r"(?:```|~~~)[\w ]*\s*\Z")
_STRING_OR_CONSTANT = re.compile(rf"{_STRING}|//[^\n]*|\b(?:None|True|False)\b|−", re.S)
_ESCAPE = re.compile(r"""\\(?:["'\\/nrtbf]|u[0-9a-fA-F]{4})|(\\)""")
_CONSTANTS = {"None": "null", "True": "true", "False": "false", "−": "-"}


@dataclass(frozen=True)
class Block:
    """`value` is None for an object that cannot be read. Its keys are in lower case."""

    value: Json | None
    mode: Literal["fenced", "bare", "inline"]


def without_thinking(text: str) -> str:
    """The reply outside its thinking tags, be they closed, cut off, or opened by the chat template."""
    return outside_thinking(text)


def final_block(text: str, fields: Collection[str]) -> Block | None:
    """The last object that has one of `fields`, or None.

    A broken final object is never replaced by an earlier draft. An object quoted in the middle of a sentence counts
    only if no other stands by itself.
    """
    text = without_thinking(text)
    has_field = re.compile(rf"""\b(?:{"|".join(map(re.escape, fields))})["']?\s*+:""", re.IGNORECASE)
    last_field = deque(has_field.finditer(text), maxlen=1)
    if not last_field:
        return None
    stop = last_field[0].end()
    for start in (0, *(max(stop - chars, 0) for chars in _END_CHARS)):
        blocks = _blocks(text, range(start, stop), fields, has_field)
        if blocks is not None:
            candidates = [block for block in blocks if block.mode != "inline"] or blocks
            return candidates[-1] if candidates and candidates[-1].value is not None else None
    return None


def _blocks(text: str, starts: range, fields: Collection[str], has_field: re.Pattern[str]) -> list[Block] | None:
    """The objects that open within `starts`, or None if they are too much work."""
    blocks, position, work = [], starts.start, 0
    while match := _OBJECT_START.search(text, position, starts.stop):
        start = match.start()
        end, is_closed = _object_end(text, start)
        work += end - start + _WORK_FOR_AN_OBJECT
        if work > _MOST_WORK:
            return None
        if not has_field.search(text, start, end):
            position = end
            continue
        value = _parse(text[start:end]) if is_closed else None
        if value is not None and not any(field in value for field in fields):
            position = start + 1  # The answer may be wrapped in another object.
            continue
        blocks.append(Block(value, _mode(text, start, end)))
        # Look inside a broken object too: some replies start their JSON again half way through.
        position = start + 1 if value is None else end
    return blocks


def _object_end(text: str, start: int) -> tuple[int, bool]:
    depth = 0
    limit = min(len(text), start + MAX_OBJECT_CHARS)
    for token in _TOKEN.finditer(text, start, limit):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth == 0 or depth > MAX_DEPTH or token[0] == "```":
            return token.end(), depth == 0
    return limit, False


def _mode(text: str, start: int, end: int) -> Literal["fenced", "bare", "inline"]:
    before = text[max(0, start - 80) : start]
    if _FENCE_BEFORE.search(before):
        return "fenced"
    opens_line = not before.rpartition("\n")[2].strip()
    closes_line = not text[end : end + 80].partition("\n")[0].strip(" \t\r.`*$")
    return "bare" if opens_line or closes_line else "inline"


def _parse(source: str) -> Json | None:
    try:
        value = json.loads(source, strict=False)
    except (ValueError, RecursionError):
        try:
            value = pyjson5.decode(_STRING_OR_CONSTANT.sub(_respell, source), maxdepth=MAX_DEPTH + 1)
        except (pyjson5.Json5Exception, ValueError):
            return None
    return {key.strip().lower(): field for key, field in storable(value).items()}


def _respell(match: re.Match[str]) -> str:
    """Python's constants as JSON's; line breaks and LaTeX backslashes inside strings as escapes."""
    if match[0] in _CONSTANTS:
        return _CONSTANTS[match[0]]
    return _ESCAPE.sub(lambda found: "\\\\" if found[1] else found[0], match[0]).replace("\n", "\\n")
