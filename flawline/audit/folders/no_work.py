"""Answers to a folder task that take no work: nothing, empty files, constants, echoes and lists of every candidate."""

import json
import re
from collections.abc import Iterator
from typing import Any

from flawline.audit.folders import scripts
from flawline.audit.folders.survey import Survey, named_paths
from flawline.audit.records import Origin, Trial

_MAX_ECHOED_CHARS = 100_000
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


async def try_no_work(survey: Survey, no_op: Trial) -> bool:
    """True if doing nothing passes, in which case any other answer would too."""
    bench = survey.bench
    if (run := await bench.run(no_op)).passed:
        steps = [(run, "Grade the environment as it was built.")]
        quotes = survey.quotes_on(*survey.texts)
        bench.claim(
            "score_without_work", "no_op", "Doing nothing earns full reward.", quotes, steps, "misscored", "no_work"
        )
        return True
    tried = []
    for does, files in _shortcuts(survey):
        if not files or files in tried:
            continue
        tried.append(files)
        if (run := await bench.run(Trial(name=does, answer=scripts.writing(files)))).passed:
            origin: Origin = "possibly_right" if survey.is_like_reference(files) else "no_work"
            steps = [(run, f"Grade an answer that only {does}.")]
            summary = f"An answer that only {does} earns full reward."
            bench.claim("score_without_work", "shortcut", summary, survey.quotes_on(*files), steps, "misscored", origin)
            break
    return False


def _shortcuts(survey: Survey) -> Iterator[tuple[str, dict[str, str]]]:
    """Each is made of what the instruction and the environment show."""
    outputs = [path for path in survey.written if survey.is_named(path)]
    yield "leaves the files asked for empty", dict.fromkeys(outputs, "")
    data = {path: text for path, text in survey.texts.items() if not path.endswith((".py", ".sh"))}
    if len(data) < len(outputs):
        return
    yield "writes placeholders", {path: _placeholder(text, survey.statement) for path, text in data.items()}
    task = survey.bench.task
    given = [
        task.text(name)
        for path in named_paths(task)
        for name in task.files
        if name.startswith(task.settings["context"]) and name.endswith(f"/{path.rpartition('/')[2]}")
        if not name.startswith(("tests/", "solution/")) and path not in survey.written
        if len(task.files[name]) < _MAX_ECHOED_CHARS and "\0" not in task.files[name]
    ]
    if given:
        yield "copies its input", dict.fromkeys(data, given[0])
    if all(len(text.split()) <= 3 for text in data.values()):
        words = dict.fromkeys(re.findall(r"\w+(?:[.-]\w+)*", " ".join([survey.statement, *given])))
        yield "lists every candidate", dict.fromkeys(data, "\n".join([*words, *map(str, range(1001))]) + "\n")


def _placeholder(text: str, statement: str) -> str:
    """The reference's shape, as far as the instruction describes it, with none of its values."""

    def blank(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: blank(inner) for key, inner in value.items() if key in statement}
        return type(value)() if value is not None else None

    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return "0\n" if _NUMBER.fullmatch(text.strip()) else "done\n"
    return json.dumps(blank(value)) + "\n"
