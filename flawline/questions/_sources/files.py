"""Finds the logs and tables at some paths, and reads each by its kind."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from flawline.errors import RefusedInput, name_some
from flawline.questions._items import Question
from flawline.questions._sources import inspect_logs, lm_eval_samples, tables
from flawline.questions._sources.keys import ChoiceKeys, is_short, with_listed_choices
from flawline.questions._sources.runs import Run
from flawline.reading._faults import Faults

_LogReader = Callable[[Path, str | None, list[str]], Run]
_TABLES = (".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".ndjson")
_OPENING_BYTES = 1_000_000
_INSPECT_JSON = re.compile(rb'[^\w\[{]*\{\s*(?:"\w+"\s*:.*?)??"eval"\s*:\s*\{', re.DOTALL)
"""Not its list of logs, `logs.json`, whose first key is a file's name."""


def read_paths(
    paths: Sequence[Path], has_replies: bool, index_base: str | None, scorer: str | None
) -> tuple[list[Run], list[str]]:
    """The runs, oldest first, with their keys settled, and notes for the user."""
    faults = Faults()
    files = {file.resolve(): file for path in paths for file in _files_at(path, faults.notes)}
    runs: list[Run] = []
    for path in files.values():
        with faults.gathering():
            reader = _log_reader(path)
            runs += [_read_log(reader, path, scorer, faults)] if reader else tables.read_runs(path, has_replies, faults)
    faults.refuse_any()
    faults.notes += [f"{run.source} holds no sample, and is passed over." for run in runs if not run.samples]
    runs = sorted((run for run in runs if run.samples), key=lambda run: run.started_at)
    if not runs:
        raise RefusedInput(f"{name_some(paths)}: there is no sample to read.")
    _settle_keys(runs, index_base, faults)
    faults.refuse_any()
    return runs, list(dict.fromkeys(faults.notes))


def _files_at(path: Path, notes: list[str]) -> list[Path]:
    """A folder's logs, or if it has none, its tables."""
    if not path.is_dir():
        return [path]
    below = [each for each in sorted(path.rglob("*")) if each.is_file()]
    files = [
        each for each in below if not re.search(r"(?:^|/)(?:[.~]|flawline-data/)", each.relative_to(path).as_posix())
    ]
    logs = [each for each in files if _log_reader(each)]
    others = [each for each in files if each.name.lower().removesuffix(".gz").endswith(_TABLES) and each not in logs]
    if not logs and not others:
        raise RefusedInput(
            f"{path}: the folder holds no log of Inspect AI, no samples of lm-evaluation-harness, and no table."
        )
    # Both tools keep summaries in JSON beside their logs.
    if logs and (passed := [each.name for each in others if each.suffix != ".json"]):
        notes.append(f"{path}: only its logs are read. To read {name_some(passed)} too, name each as a path.")
    return logs or others


def _log_reader(path: Path) -> _LogReader | None:
    suffix = path.suffix.lower()
    if not path.is_file() or suffix not in (".eval", ".json", ".jsonl"):
        return None
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if suffix == ".eval" or (suffix == ".json" and _INSPECT_JSON.match(opening)):
        return inspect_logs.read_log
    has_fields = all(field in opening.partition(b"\n")[0] for field in (b'"doc_id"', b'"doc"', b'"arguments"'))
    return lm_eval_samples.read_samples if has_fields else None


def _read_log(reader: _LogReader, path: Path, scorer: str | None, faults: Faults) -> Run:
    try:
        return reader(path, scorer, faults.notes)
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
        cause = f"the field {error} is missing" if isinstance(error, KeyError) else str(error)
        raise RefusedInput(f"{path}: this log is not in the form that its tool writes: {cause}.") from error


def _settle_keys(runs: list[Run], index_base: str | None, faults: Faults) -> None:
    """A table's bad key is refused. A log cannot be mended, so its question is kept with no key."""
    listed = {sample.question: with_listed_choices(sample.question) for run in runs for sample in run.samples}
    keys = ChoiceKeys.of(list(listed.values()), index_base)
    settled: dict[Question, Question] = {}
    for run in runs:
        for question in (sample.question for sample in run.samples if sample.question not in settled):
            try:
                lettered = keys.as_letters(listed[question])
                settled[question] = lettered if is_short(lettered.answers) else replace(lettered, answers=())
            except RefusedInput as error:
                settled[question] = replace(question, answers=(), choices=())
                if not run.is_log:
                    faults.add(str(error))
        run.samples = [replace(sample, question=settled[sample.question]) for sample in run.samples]
