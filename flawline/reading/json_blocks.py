"""The final JSON object in a model's reply."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from flawline.records import Json

MAX_OBJECT_CHARS = 200_000
MAX_DEPTH = 20
_MAX_LENIENT_CHARS = 20_000
_MAX_BROKEN_OBJECTS = 200

_THINKING_TAG = re.compile(r"<(/?)(?:think|thinking)>", re.IGNORECASE)
_OBJECT_START = re.compile(r"""\{\s*(?://[^\n]*\s*)?(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|[A-Za-z_]\w{0,80})\s*:""")
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//[^\n]*|[\[\]{}]|```""", re.S)
_FENCE_BEFORE = re.compile(r"(?:```|~~~)[\w ]*\s*\Z")
_STRING_OR_CONSTANT = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\b(?:None|True|False)\b|−""", re.S)
_CONSTANTS = {"None": "null", "True": "true", "False": "false", "−": "-"}


@dataclass(frozen=True)
class Block:
    """`value` is None for an object that cannot be read. Its keys are in lower case."""

    value: Json | None
    mode: Literal["fenced", "bare", "inline"]


def without_thinking(text: str) -> str:
    """The reply outside its thinking tags, be they closed, cut off, or opened by the chat template."""
    kept: list[str] = []
    position, is_thinking = 0, False
    for tag in _THINKING_TAG.finditer(text):
        is_closing = bool(tag[1])
        if not is_thinking:
            kept = [] if is_closing else [*kept, text[position : tag.start()]]
        position, is_thinking = tag.end(), not is_closing
    return "".join(kept if is_thinking else [*kept, text[position:]])


def final_block(text: str, fields: Collection[str]) -> Block | None:
    """The last object that has one of `fields`, or None.

    A broken final object is never replaced by an earlier draft. An object quoted in the middle of a sentence counts
    only if no other stands by itself.
    """
    blocks = list(_blocks(without_thinking(text), fields))
    candidates = [block for block in blocks if block.mode != "inline"] or blocks
    return candidates[-1] if candidates and candidates[-1].value is not None else None


def _blocks(text: str, fields: Collection[str]) -> Iterator[Block]:
    has_field = re.compile(rf"""\b(?:{"|".join(map(re.escape, fields))})["']?\s*:""", re.IGNORECASE)
    position = broken = 0
    while match := _OBJECT_START.search(text, position):
        start = match.start()
        end, is_closed = _object_end(text, start)
        if not has_field.search(text, start, end):
            position = end
            continue
        value = _parse(text[start:end]) if is_closed else None
        if value is not None and not any(field in value for field in fields):
            position = start + 1  # The answer may be wrapped in another object.
            continue
        yield Block(value, _mode(text, start, end))
        # Look inside a broken object too: some replies start their JSON again half way through.
        position = start + 1 if value is None else end
        broken += value is None
        if broken > _MAX_BROKEN_OBJECTS:
            yield Block(None, "bare")
            return


def _object_end(text: str, start: int) -> tuple[int, bool]:
    depth = 0
    limit = min(len(text), start + MAX_OBJECT_CHARS)
    for token in _TOKEN.finditer(text, start, limit):
        depth += (token[0] in "[{") - (token[0] in "]}")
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
    except ValueError:
        if len(source) > _MAX_LENIENT_CHARS:
            return None
        import json5

        try:
            value = json5.loads(_STRING_OR_CONSTANT.sub(_respell, source))
        except (ValueError, RecursionError):
            return None
    return {key.strip().lower(): field for key, field in value.items()}


def _respell(match: re.Match[str]) -> str:
    """Python's constants as JSON's; line breaks and LaTeX backslashes inside strings as escapes."""
    if match[0] in _CONSTANTS:
        return _CONSTANTS[match[0]]
    escape = re.compile(r"""\\(?:["'\\/nrtbf]|u[0-9a-fA-F]{4})|(\\)""")
    return escape.sub(lambda found: "\\\\" if found[1] else found[0], match[0]).replace("\n", "\\n")
