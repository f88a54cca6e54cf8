"""A log of Inspect AI, as `.eval` or as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from flawline._storable import storable
from flawline.errors import RefusedInput
from flawline.questions._items import TEXT, Question, kind_of
from flawline.questions._sources.eval_archive import read_archive
from flawline.questions._sources.keys import answers_of, text_of
from flawline.questions._sources.runs import Run, Sample, chosen_scorer, load_json, plain_settings, their_grade
from flawline.reading.text import read_bytes
from flawline.records import Completion, Json, Status

TOOL = "Inspect AI"
_COMPARING = ("match", "includes", "pattern", "answer", "exact", "f1", "choice", "math")
"""Its own scorers that compare a reply with the target, as Flawline does."""
_JUDGING = ("model_graded_qa", "model_graded_fact")
_STOPS: dict[str, Status] = {"max_tokens": "truncated", "model_length": "truncated", "content_filter": "blocked"}
_LIMITS: dict[str, Status] = {"time": "timed_out", "working": "timed_out", "token": "truncated"}
_OF_THE_CONNECTION = ("max_connections", "max_retries", "timeout", "attempt_timeout")
_ATTACHMENT = "attachment://"
_MOST_ERROR_CHARS = 500


def read_log(path: Path, scorer: str | None, notes: list[str]) -> Run:
    records = read_archive(path) if path.suffix.lower() == ".eval" else _read_json(path)
    header = next(records)
    spec, plan = header["eval"], header.get("plan") or {}
    is_finished = header.get("status") == "success"
    read = [(_sample(record, path, is_finished), _scores(record)) for record in records]
    names = list(dict.fromkeys(name for _, scores in read for name in scores))
    chosen = chosen_scorer(names, scorer, str(path), notes) or ""
    samples = [_graded(sample, chosen, scores.get(chosen), plan) for sample, scores in read]
    # They are stored in the order in which they ended.
    planned = {text_of(each): place for place, each in enumerate(spec.get("dataset", {}).get("sample_ids") or ())}
    samples.sort(key=lambda sample: (int(sample.round), planned.get(sample.question.id, len(planned))))
    expected = len(planned) * (spec.get("config", {}).get("epochs") or 1)
    is_whole = 0 < expected <= sum(sample.completion is not None for sample in samples)
    config = (spec.get("model_generate_config") or {}) | (plan.get("config") or {})
    settings = {
        "tool": TOOL,
        "params": plain_settings({name: value for name, value in config.items() if name not in _OF_THE_CONNECTION}),
        "solvers": [text_of(step["solver"]) for step in plan.get("steps", ())],
    }
    task, started, attempt = (text_of(spec.get(name)) for name in ("task", "created", "task_id"))
    is_interrupted = not is_finished and not is_whole
    return Run(str(path), text_of(spec["model"]), samples, task, settings, started, attempt, True, is_interrupted)


def _read_json(path: Path) -> Iterator[Json]:
    log = load_json(read_bytes(path), str(path))
    yield log
    yield from log.get("samples") or ()


def _sample(record: Json, path: Path, is_finished: bool) -> Sample:
    metadata, attachments = record.get("metadata") or {}, record.get("attachments") or {}
    topic = next(
        (metadata[name] for name in ("topic", "subject", "category") if isinstance(metadata.get(name), str)), ""
    )
    question = Question(
        place=f"{path}, sample {record['id']}",
        id=text_of(record["id"]),
        text=_input_text(record["input"], attachments),
        answers=answers_of(record.get("target")),
        choices=tuple(map(text_of, record.get("choices") or ())),
        topic=text_of(topic),
    )
    if not question.text:
        raise RefusedInput(f"{question.place}: the input holds no text.")
    error = (record.get("error") or {}).get("message")
    was_cancelled = not is_finished and str(error).startswith("CancelledError")
    return Sample(question, None if was_cancelled else _completion(record, error), str(int(record.get("epoch", 1))))


def _input_text(given: Any, attachments: Json) -> str:
    """Of a conversation, the last message of the user: those before it are instructions and examples."""
    if isinstance(given, list):
        given = next((each["content"] for each in reversed(given) if each["role"] == "user"), "")
    return _text(given, attachments)


def _text(content: Any, attachments: Json, kind: str = "text") -> str:
    if isinstance(content, list):
        return "\n".join(_text(part.get(kind), attachments) for part in content if part.get("type") == kind)
    if isinstance(content, str) and content.startswith(_ATTACHMENT):
        content = attachments.get(content.removeprefix(_ATTACHMENT), content)
    return text_of(content)


def _completion(record: Json, error: str | None) -> Completion:
    output, attachments = record.get("output") or {}, record.get("attachments") or {}
    choice: Json = next(iter(output.get("choices") or ()), {})
    content = choice.get("message", {}).get("content")
    text = _text(output.get("completion") or content, attachments)
    limit = (record.get("limit") or {}).get("type", "")
    status = _STOPS.get(choice.get("stop_reason", "")) or _LIMITS.get(limit, "ok")
    error = error or output.get("error")
    if choice.get("stop_reason") == "model_length" and error:
        status = "too_long"  # The prompt did not fit, and the text is the provider's message.
    elif error and status != "blocked":
        status = "error"
    # The sample's own totals would include a grading model's tokens.
    usage = output.get("usage") or {}
    cached = sum(usage.get(name) or 0 for name in ("input_tokens_cache_read", "input_tokens_cache_write"))
    reasoning = _text(content, attachments, "reasoning") if isinstance(content, list) else ""
    return Completion(
        status,
        text,
        reasoning=reasoning or None,
        error=storable(error[:_MOST_ERROR_CHARS]) if error else None,
        cost_usd=usage.get("total_cost"),
        latency_s=output.get("time"),
        input_tokens=usage["input_tokens"] + cached if "input_tokens" in usage else None,
        output_tokens=usage.get("output_tokens"),
        model_version=text_of(output.get("model")) or None,
    )


def _scores(record: Json) -> dict[str, tuple[Any, Any]]:
    """Each value, with the answer that its scorer extracted. A score of several values gives `scorer/name`."""
    scores: dict[str, tuple[Any, Any]] = {}
    for name, score in (record.get("scores") or {}).items():
        value = score.get("value")
        values = {f"{name}/{part}": each for part, each in value.items()} if isinstance(value, dict) else {name: value}
        scores |= {each: (value, score.get("answer")) for each, value in values.items()}
    return scores


def _graded(sample: Sample, scorer: str, score: tuple[Any, Any] | None, plan: Json) -> Sample:
    question = sample.question
    # Of several targets among choices, its scorer wants all.
    if question.choices and len(question.answers) > 1:
        sample = replace(sample, question=replace(question, answers=()))
    if score is None:
        return sample
    return replace(sample, theirs=their_grade(TOOL, scorer, *score, stands=_why_it_stands(scorer, question, plan)))


def _why_it_stands(scorer: str, question: Question, plan: Json) -> str | None:
    name = scorer if scorer == "f1" else scorer.rstrip("0123456789")  # A second use of a scorer is numbered.
    if any(step.get("params", {}).get("shuffle") for step in plan.get("steps", ())):
        return "its solver shuffled the choices"
    if name in _JUDGING:
        is_text = not question.choices and any(kind_of(answer) == TEXT for answer in question.answers)
        return "a model judged a text" if is_text else None
    return None if name in _COMPARING else "the scorer is the task's own"
