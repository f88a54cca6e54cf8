"""A user's file as text, whatever saved it."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import chardet
import pyjson5

from flawline.errors import RefusedInput

MAX_FILE_BYTES = 512 * 2**20
MAX_JSON_DEPTH = 100

# What editors and spreadsheets save. With rarer encodings in the list, "µm" in Windows-1252 is taken for Korean.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "mac-roman", "iso8859-7", "cp932", "gb18030"),
)
_STRING_OR_BRACKET = re.compile(r'\\.|"(?:[^"\\]|\\.)*+"?|[\[\]{}]')


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise RefusedInput(f"{path}: this is a folder, and a file is needed.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RefusedInput(f"{path}: the file is over the limit of {MAX_FILE_BYTES // 2**20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise RefusedInput(f"{path}: cannot be read ({error.strerror}).") from error


def _unpacked(content: bytes, path: Path) -> bytes:
    """What a gzipped file holds. Any other content stays as it is."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise RefusedInput(f"{path}: this gzipped file is damaged ({error}).") from error
    if len(unpacked) > MAX_FILE_BYTES:
        raise RefusedInput(f"{path}: unpacked, the file is over the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return unpacked


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), path)


def decode_text(content: bytes, path: Path) -> str:
    """In the encoding that chardet finds, with any line ending turned into a line feed."""
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise RefusedInput(f"{path}, line {line}: this cannot be read as text. Save the file as UTF-8.") from error
    if "\0" in text:
        raise RefusedInput(f"{path}: this is not a text file.")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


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
        with suppress(pyjson5.Json5Exception, ValueError):
            return pyjson5.decode(text, maxdepth=MAX_JSON_DEPTH + 1)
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
