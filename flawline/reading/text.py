"""A user's file as text, whatever saved it."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flawline.errors import RefusedInput

MAX_FILE_BYTES = 512 * 2**20
MAX_JSON_DEPTH = 100

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[\]{}]')
# Signs that Windows-1252 has and technical text uses; other encodings turn these bytes into something else.
_WESTERN_SIGNS = set("°±²³µ·×÷½¼¾€£§–—‘’“”…•«»¿¡®™ºª‰\u00a0")


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise RefusedInput(f"{path}: this is a folder, and a file is needed.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RefusedInput(f"{path}: the file is over the limit of {MAX_FILE_BYTES // 2**20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise RefusedInput(f"{path}: cannot be read ({error.strerror}).") from error


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), path)


def decode_text(content: bytes, path: Path) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ending turned into a line feed."""
    text = _decode(content, path)
    if "\0" in text:
        raise RefusedInput(f"{path}: this is not a text file.")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def _decode(content: bytes, path: Path) -> str:
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    if encoding is None and content[:200].count(0) > len(content[:200]) / 4:
        encoding = "utf-16-be" if content[0] == 0 else "utf-16-le"
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        western = content.decode("cp1252", errors="replace")
        if encoding is None and _is_plausibly_western(western):
            return western
        line = content.count(b"\n", 0, error.start) + 1
        raise RefusedInput(f"{path}, line {line}: the text's encoding is unclear. Save the file as UTF-8.") from error


def _is_plausibly_western(text: str) -> bool:
    """A guess at a legacy encoding can garble a problem without a sign, so only the commonest is accepted."""
    runs = re.findall(r"[^\x00-\x7f]+", text)
    has_utf8_inside = re.search("[ÂÃ][\u00a0-¿]|â€", text) is not None
    return not has_utf8_inside and all(
        sum(sign.isalpha() for sign in run) <= 3 and all(sign.isalpha() or sign in _WESTERN_SIGNS for sign in run)
        for run in runs
    )


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    """Strict JSON, or failing that JSON as people type it: comments, trailing commas, single quotes."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_JSON_DEPTH:
            line = first_line + text.count("\n", 0, token.start())
            raise RefusedInput(f"{path}, line {line}: the JSON is nested over the limit of {MAX_JSON_DEPTH} levels.")
    try:
        return json.loads(text, strict=False)
    except ValueError as error:
        import json5

        # The lenient parser is slow, and a large file was not typed.
        if len(text) < 2**18:
            try:
                return json5.loads(text)
            except (ValueError, RecursionError):
                pass
        line = first_line + getattr(error, "lineno", 1) - 1
        raise RefusedInput(f"{path}, line {line}: this is not valid JSON ({getattr(error, 'msg', error)}).") from error


def json_lines(text: str, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Blank lines are skipped."""
    for number, line in enumerate(text.split("\n"), start=1):
        if line := line.strip().lstrip("\ufeff"):
            value = parse_json(line, path, number)
            if not isinstance(value, dict):
                raise RefusedInput(f"{path}, line {number}: each line must hold one JSON object.")
            yield number, value
