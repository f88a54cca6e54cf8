"""The `samples_TASK_DATE.jsonl` that lm-evaluation-harness writes with `--log_samples`."""

import re
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase as LETTERS
from typing import Any

from flawline.errors import RefusedInput
from flawline.questions._items import Question
from flawline.questions._sources.keys import answers_of, text_of
from flawline.questions._sources.runs import (
    Run,
    Sample,
    chosen_scorer,
    is_full_marks,
    load_json,
    plain_settings,
    their_grade,
)
from flawline.questions._sources.tables import question_in
from flawline.reading.text import read_bytes
from flawline.records import Completion, Json

TOOL = "lm-evaluation-harness"
_NAME = re.compile(r"samples_(?P<task>.+)_(?P<date>\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl")
_FIELDS = ("doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics")
_COMPARING = ("exact_match", "em", "math_verify")
"""The metrics that compare a reply with the target, as Flawline does."""
_LIKELIHOODS = "the answer was chosen by log-likelihood"


def read_samples(path: Path, scorer: str | None, notes: list[str]) -> Run:
    """A question has a line for each filter of its task."""
    by_question: dict[str, list[tuple[str, Json]]] = {}
    for number, line in enumerate(read_bytes(path).split(b"\n"), start=1):
        if line.strip():
            place = f"{path}, line {number}"
            record = load_json(line, place)
            by_question.setdefault(text_of(record["doc_id"]), []).append((place, record))
    scores = {name: _scores([record for _, record in lines]) for name, lines in by_question.items()}
    names = list(dict.fromkeys(name for each in scores.values() for name in each))
    grades = [
        name for name in names if all(is_full_marks(each.get(name, [0])[0]) is not None for each in scores.values())
    ]
    chosen = chosen_scorer(grades, scorer, str(path), notes) or ""
    samples = [
        sample
        for name, lines in by_question.items()
        for sample in _samples(*lines[0], chosen, scores[name].get(chosen))
    ]
    named = _NAME.fullmatch(path.name)
    task, date = (named["task"], named["date"]) if named else (path.stem, "")
    generation = _requests(next(iter(by_question.values()))[0][1])[0][-1]
    settings = {"tool": TOOL, "params": plain_settings(generation) if isinstance(generation, dict) else {}}
    return Run(str(path), _model_of(path, date), samples, task, settings, date)


def _model_of(path: Path, date: str) -> str:
    """The results file beside the samples names it. So does their folder, with `__` for each slash."""
    results = next((each for each in path.parent.iterdir() if date and each.name.endswith(f"_{date}.json")), None)
    name = load_json(read_bytes(results), str(results)).get("model_name") if results else None
    return text_of(name) or path.resolve().parent.name.replace("__", "/").strip("/")


def _scores(records: list[Json]) -> dict[str, tuple[Any, Any]]:
    """By the name that its results have, `metric,filter`. Older releases do not list their metrics."""
    scores = {}
    for record in records:
        metrics = record.get("metrics") or [name for name in record if name not in _FIELDS and "_hash" not in name]
        extracted, filter_name = record["filtered_resps"][0], record.get("filter", "none")
        for metric in metrics:
            name = metric if filter_name == "none" else f"{metric},{filter_name}"
            scores[name] = record[metric], extracted if isinstance(extracted, str) else None
    return scores


def _requests(record: Json) -> list[list[Any]]:
    arguments = record["arguments"]
    if not isinstance(arguments, dict):
        return list(arguments)
    requests = [arguments[f"gen_args_{number}"] for number in range(len(arguments))]
    return [[each[f"arg_{number}"] for number in range(len(each))] for each in requests]


def _samples(place: str, record: Json, scorer: str, score: tuple[Any, Any] | None) -> list[Sample]:
    """A task that repeats its request has a round for each reply, and one grade for them all."""
    requests = _requests(record)
    if len(requests[0]) < 2:
        raise RefusedInput(f"{place}: this task measures perplexity, and has no answer that is right or wrong.")
    question = question_in(place, record["doc"])
    question = replace(question, id=text_of(record["doc_id"]), text=question.text or text_of(requests[0][0]))
    if not isinstance(requests[0][1], dict):
        question, picked = _by_likelihood(question, record, requests, scorer)
        theirs = their_grade(TOOL, scorer, score[0], picked, _LIKELIHOODS) if score else None
        return [Sample(question, Completion("ok", picked), theirs=theirs)]
    question, replies = replace(question, answers=answers_of(record["target"])), record["resps"][0]
    stands = None if scorer.partition(",")[0] in _COMPARING else "the metric is the task's own"
    theirs = their_grade(TOOL, scorer, *score, stands=stands) if score else None
    return [
        Sample(question, Completion("ok", text_of(reply)), str(number), theirs if len(replies) == 1 else None)
        for number, reply in enumerate(replies, start=1)
    ]


def _by_likelihood(question: Question, record: Json, requests: list[list[Any]], scorer: str) -> tuple[Question, str]:
    """The question with its choices and its key, and the letter of the likeliest choice."""
    # For mutual information, each choice is scored a second time with no context.
    requests = [each for each in requests if each[0]] or requests
    contexts, endings = ([text_of(each[side]) for each in requests] for side in (0, 1))
    if len(requests) == 1 or len(requests) > len(LETTERS):
        return replace(question, choices=()), ""
    likelihoods = [float(each[0]) for each in record["filtered_resps"][: len(requests)]]
    if scorer == "acc_norm":
        likelihoods = [each / (len(ending) or 1) for each, ending in zip(likelihoods, endings, strict=True)]
    picked = LETTERS[likelihoods.index(max(likelihoods))]
    if len(set(contexts)) > 1:
        # As in WinoGrande, the choices are in the contexts. The target is their common ending, and no key.
        return replace(question, text=f"{contexts[0]} {endings[0]}", choices=()), picked
    are_letters = [ending.strip("().") for ending in endings] == list(LETTERS[: len(endings)])
    choices = question.choices if are_letters and len(question.choices) == len(endings) else tuple(endings)
    target = text_of(record["target"])
    index = int(target) if target.isdecimal() else endings.index(target) if target in endings else len(endings)
    return replace(question, choices=choices, answers=tuple(LETTERS[: len(endings)][index : index + 1])), picked
