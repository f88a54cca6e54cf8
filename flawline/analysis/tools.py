"""The three tools, as a model asks for them: by native calls, or in fenced blocks of its text."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from flawline.reading.json_blocks import without_thinking
from flawline.records import Completion, Json

RUN_PYTHON, WRITE_FILE, SUBMIT, SCRIPT = "run_python", "write_file", "submit", "python"
_PYTHON = ("python", "python3", "py")
_OPENING = re.compile(r"(?P<before>.*?)(?P<fence>`{3,}|~{3,})[ \t]*(?P<kind>[\w-]*)[ \t:]*(?P<argument>[^`]*)")
_LOOKS_LIKE_PYTHON = re.compile(r"^(?:import \w|from [\w.]+ import )", re.MULTILINE)


@dataclass(frozen=True)
class Request:
    """`tool` is `python` for a plain block of code, which each architecture treats in its own way."""

    tool: str
    path: str | None = None
    text: str = ""
    call_id: str | None = None
    problem: str | None = None


def native_requests(completion: Completion) -> list[Request]:
    return [_native(call) for call in completion.message_fields.get("tool_calls", ())]


def _native(call: Json) -> Request:
    tool, call_id = call["function"].get("name") or "", call.get("id") or ""
    try:
        arguments = json.loads(call["function"].get("arguments") or "{}", strict=False)
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict) or not all(isinstance(value, str | None) for value in arguments.values()):
        return Request(tool, call_id=call_id, problem="the arguments must be a JSON object of texts")
    if tool not in (RUN_PYTHON, WRITE_FILE, SUBMIT):
        return Request(tool, call_id=call_id, problem=f"the tools are {RUN_PYTHON}, {WRITE_FILE} and {SUBMIT}")
    text = arguments.get({RUN_PYTHON: "code", WRITE_FILE: "content", SUBMIT: "summary"}[tool])
    if text is None and tool == WRITE_FILE:
        return Request(tool, call_id=call_id, problem="content is missing")
    return Request(tool, storable(arguments.get("path") or "") or None, storable(text or ""), call_id)


def text_requests(text: str) -> list[Request]:
    requests = []
    for kind, argument, body in _blocks(without_thinking(text)):
        if kind in (RUN_PYTHON, WRITE_FILE):
            requests.append(Request(kind, argument.removeprefix("path=").strip("\"'") or None, body))
        elif kind == SUBMIT:
            requests.append(Request(kind, text=f"{argument}\n{body}".strip()))
        elif kind in _PYTHON or (not kind and _LOOKS_LIKE_PYTHON.search(body)):
            requests.append(Request(SCRIPT, text=body))
    return requests


def _blocks(text: str) -> Iterator[tuple[str, str, str]]:
    """A block that is never closed runs to the end, as in Markdown."""
    lines = iter(text.replace("\r\n", "\n").split("\n"))
    for line in lines:
        opening = _OPENING.fullmatch(line) if len(line) < 1000 else None
        # After other text, a fence opens a block only if it is named, and is not itself being talked about.
        if not opening or (opening["before"].strip() and not _is_named_last(opening)):
            continue
        fence, body = opening["fence"], []
        for inner in lines:
            if inner.strip().startswith(fence) and not inner.strip().strip(fence[0]):
                break
            body.append(inner)
        yield opening["kind"].lower(), opening["argument"].strip(), textwrap.dedent("\n".join(body)) + "\n"


def _is_named_last(opening: re.Match[str]) -> bool:
    most_words = 1 if opening["kind"] in (RUN_PYTHON, WRITE_FILE) else 0
    return bool(opening["kind"]) and "`" not in opening["before"] and len(opening["argument"].split()) <= most_words


def storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    return text.encode(errors="replace").decode()
