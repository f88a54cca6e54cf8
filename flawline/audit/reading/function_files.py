"""HumanEval's and MBPP's files: JSON Lines or one JSON array, gzipped or not."""

import ast
import gzip
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from flawline.audit.python.source import called_names, parse
from flawline.audit.tasks import Task, printable
from flawline.errors import RefusedInput
from flawline.reading.text import MAX_FILE_BYTES, json_lines, parse_json, read_text
from flawline.records import Json

PROMPT, SOLUTION, TESTS = "prompt", "reference", "tests"


def read_records(path: Path) -> list[tuple[str, Json]]:
    """Each record, after its place in the file."""
    text = _unzipped(path) if path.suffix.lower() == ".gz" else read_text(path)
    first = text.lstrip().partition("\n")[0].rstrip()
    if not first or (first.startswith("{") and first.endswith("}")):
        return [(f"line {number}", record) for number, record in json_lines(text, path)]
    whole = parse_json(text, path)
    records = whole if isinstance(whole, list) else [whole]
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise RefusedInput(f"{path}, entry {number}: each entry must be a JSON object.")
    return [(f"entry {number}", record) for number, record in enumerate(records, start=1)]


def _unzipped(path: Path) -> str:
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise RefusedInput(f"{path}: this is not a whole gzip file ({error}).") from error
    with tempfile.NamedTemporaryFile() as plain:
        plain.write(content)
        plain.flush()
        try:
            return read_text(Path(plain.name))
        except RefusedInput as error:
            raise RefusedInput(str(error).replace(plain.name, str(path))) from error


def function_tasks(path: Path, records: list[tuple[str, Json]]) -> Iterator[Task]:
    places: dict[str, str] = {}
    is_mbpp = any("test_list" in record for _, record in records)
    for place, record in records:
        written = record.get("task_id")
        written = int(written) if isinstance(written, float) and written.is_integer() else written
        if not isinstance(written, str | int) or not (task_id := printable(str(written)).strip()):
            raise RefusedInput(f"{path}, {place}: task_id is missing.")
        if places.setdefault(task_id, place) != place:
            raise RefusedInput(f"{path}, {place}: the task_id {task_id!r} is already used at {places[task_id]}.")
        yield _mbpp(task_id, record) if is_mbpp else _humaneval(task_id, record)


def _text(record: Json, *names: str) -> str:
    value = next((record[name] for name in names if record.get(name)), "")
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    return printable(value).replace("\r\n", "\n").replace("\r", "\n") if isinstance(value, str) else ""


def _missing(parts: dict[str, str]) -> list[str]:
    return [f"The field {name} is missing, empty or not text." for name, text in parts.items() if not text.strip()]


def _humaneval(task_id: str, record: Json) -> Task:
    parts = {name: _text(record, name) for name in ("prompt", "entry_point", "canonical_solution", "test")}
    name, missing = parts["entry_point"].strip(), _missing(parts)
    if name and not name.isidentifier():
        missing.append(f"The entry_point {name!r} is not a function's name.")
    files = {
        PROMPT: parts["prompt"],
        SOLUTION: parts["prompt"] + parts["canonical_solution"],
        TESTS: f"{parts['test']}\ncheck({name})\n",
    }
    return Task(task_id, "function", files, {"entry_point": name, "preamble": "", "continues_prompt": True}, missing)


def _mbpp(task_id: str, record: Json) -> Task:
    parts = {
        "prompt": _text(record, "prompt", "text"),
        "code": _text(record, "code"),
        "test_list": _text(record, "test_list"),
    }
    setup = _text(record, "test_setup_code")
    tests = f"{setup}\n{parts['test_list']}" if setup else parts["test_list"]
    called, missing = called_names(parts["test_list"]), _missing(parts)
    defined = [node.name for node in parse(parts["code"]).body if isinstance(node, ast.FunctionDef)]
    name = next((name for name in called if name in defined), called[-1] if called else "")
    if not name and not missing:
        missing.append("The field test_list calls no function.")
    settings = {"entry_point": name, "preamble": _text(record, "test_imports"), "continues_prompt": False}
    return Task(
        task_id, "function", {PROMPT: parts["prompt"], SOLUTION: parts["code"], TESTS: tests}, settings, missing
    )
