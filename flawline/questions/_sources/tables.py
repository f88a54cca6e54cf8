"""A table of questions, of replies, or of both."""

import datetime
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase as LETTERS
from typing import Any

from flawline.errors import RefusedInput, suggest
from flawline.questions._items import MAX_KEY_CHARS, Question
from flawline.questions._sources.keys import answers_of, choices_in, is_short, text_of
from flawline.questions._sources.runs import Run, Sample, their_grade
from flawline.reading._faults import Faults
from flawline.reading.numbers import DecimalMark, could_be_grouped, decimal_marks, split_number, with_decimal_point
from flawline.reading.replies import _optional, _round_of
from flawline.reading.tables import Columns, Row, Table, read_table
from flawline.records import STATUSES, Completion

_CHOICE_COLUMNS = {
    letter: (f"choice {letter}", f"option {letter}", f"choice {number}", f"option {number}")
    for number, letter in enumerate(LETTERS[:10], start=1)
}
_OF_QUESTIONS = ("question", "answer", "id", "choices", "topic", "context", "tolerance", *_CHOICE_COLUMNS)
_OF_REPLIES = ("text", "model", "round", "status", "is_correct", "input_tokens", "output_tokens", "cost_usd")
_ALIASES = {
    "question": ("problem", "input", "prompt", "query", "question_stem", "ctx"),
    "answer": (
        "target",
        "answer_key",
        "final_answer",
        "correct_answer",
        "gold",
        "ground_truth",
        "answers",
        "key",
        "answer_index",
        "label",
        "solution",
    ),
    "id": ("item_id", "question_id", "unique_id", "task_id", "sample_id"),
    "choices": ("options", "endings"),
    "topic": ("subject", "category"),
    "context": ("passage", "article"),
    "text": ("reply", "response", "completion", "output", "prediction", "replies"),
    "round": ("epoch",),
    "is_correct": ("correct", "score", "grade"),
    **_CHOICE_COLUMNS,
}
_MMLU = ("question", "A", "B", "C", "D", "answer")
_NO_VALUE = re.compile(r"NaN|nan|<NA>|#?N/A|n/a|#[A-Z/0]+[!?]")
_NUMERIC = re.compile(r"[-−$€£\s]*[\d., ]+%?")

QUESTIONS = Columns(
    ("question", "answer"), (*_OF_QUESTIONS[2:], *_OF_REPLIES), _ALIASES, ("choices", "tolerance"), _MMLU
)
REPLIES = Columns(("text",), (*_OF_QUESTIONS, *_OF_REPLIES[1:]), _ALIASES, ("choices", "model", "round", "status"))


def read_runs(path: Path, has_replies: bool, faults: Faults) -> list[Run]:
    """One for each model. Where no column names it, the file does."""
    table = read_table(path, REPLIES if has_replies else QUESTIONS, faults)
    mark, name = _decimal_mark(table), Path(path.name.removesuffix(".gz")).stem
    names_models = any(row.text("model") for row in table.rows)
    samples: dict[str, list[Sample]] = defaultdict(list)
    for row in table.rows:
        with faults.gathering():
            question = _question(row, mark, needs_key=not has_replies and not names_models)
            if names_models and not row.text("model"):
                raise RefusedInput(f"{row.place}: model is empty.")
            for model, cells in _by_model(row, row.text("model") or name).items():
                reply = Row(row.place, cells)
                samples[model].append(
                    _sample(question, reply) if has_replies else Sample(question, None, _round_of(row))
                )
    return [Run(str(path), model, own, task=name, is_log=False) for model, own in samples.items()]


def question_in(place: str, record: dict[str, Any]) -> Question:
    """What a log's copy of a dataset's record says, but for its key."""
    named = {name: value for name, value in zip(QUESTIONS.match(record), record.values(), strict=True) if name}
    texts = {name: value for name, value in named.items() if name == "choices" or not isinstance(value, dict | list)}
    return _unkeyed(Row(place, texts))[0]


def _unkeyed(row: Row) -> tuple[Question, tuple[str, ...]]:
    """With the set's own labels for its choices."""
    choices, labels = choices_in(row.cells.get("choices"))
    if not choices:
        columns = [row.text(letter) for letter in _CHOICE_COLUMNS]
        choices = tuple(columns[: max((at + 1 for at, text in enumerate(columns) if text), default=0)])
    parts = [row.text("context").strip(), row.text("question").strip()]
    text = "\n\n".join(filter(None, parts)) if parts[1] else ""
    return Question(row.place, row.text("id"), text, choices=choices, topic=_optional(row, "topic")), labels


def _question(row: Row, mark: DecimalMark | None, needs_key: bool) -> Question:
    question, labels = _unkeyed(row)
    if not question.text and (needs_key or not question.id):
        raise RefusedInput(f"{row.place}: the question is empty{'' if needs_key else ', and so is the id'}.")
    answers = _answers(row, mark)
    if needs_key and not answers:
        raise RefusedInput(f"{row.place}: the answer is empty.")
    if needs_key and not question.choices and not is_short(answers):
        raise RefusedInput(
            f"{row.place}: the answer is not one line of at most {MAX_KEY_CHARS} characters. A worked solution must "
            "end in #### and the answer, or put it in \\boxed{}."
        )
    lettered = tuple(LETTERS[labels.index(each)] if each in labels[: len(LETTERS)] else each for each in answers)
    return replace(question, answers=lettered, tolerance=_tolerance(row))


def _answers(row: Row, mark: DecimalMark | None) -> tuple[str, ...]:
    cell, text = row.cells.get("answer"), row.text("answer")
    if isinstance(cell, datetime.date | datetime.time):
        raise RefusedInput(f"{row.place}: the spreadsheet has made a date or a time of the answer. Format it as text.")
    if isinstance(cell, str) and _NO_VALUE.fullmatch(text):
        raise RefusedInput(
            f'{row.place}: the answer {text} stands for a missing one. If it is meant, write ["{text}"].'
        )
    if isinstance(cell, str) and _NUMERIC.fullmatch(text):
        if mark is None and could_be_grouped(text):
            raise RefusedInput(
                f"{row.place}: the answer {text!r} could have decimals or thousands, and the file's other numbers do "
                "not settle it. Write it without grouping, or with a further decimal."
            )
        text = with_decimal_point(text, mark or ".")
    return answers_of(cell if isinstance(cell, list | dict) else text)


def _decimal_mark(table: Table) -> DecimalMark | None:
    """Only a spreadsheet that parts its cells by semicolons or tabs writes decimal commas. Elsewhere 1,2 is a list."""
    if table.separator not in (";", "\t"):
        return "."
    marks = decimal_marks(row.text("answer") for row in table.rows if _NUMERIC.fullmatch(row.text("answer")))
    if len(marks) == 1:
        return marks.pop()
    return None if table.separator == ";" else "."


def _tolerance(row: Row) -> float | None:
    written = _optional(row, "tolerance")
    if not written:
        return None
    number, rest = split_number(written.replace(",", ".")) or (-1, "")
    tolerance = number / 100 if rest == "%" else number
    if rest not in ("", "%") or not 0 <= tolerance < 1:
        raise RefusedInput(f"{row.place}: tolerance is {written}. It is relative, from 0 to below 1: write 0.05 or 5%.")
    return tolerance


def _by_model(row: Row, model: str) -> dict[str, dict[str, Any]]:
    """A record may hold every model's reply, by name: each a text, or an object like a row."""
    replies = row.cells.get("text")
    if not isinstance(replies, dict) or row.text("model"):
        return {model: row.cells}
    return {text_of(name): _as_cells(reply) for name, reply in replies.items()}


def _as_cells(reply: Any) -> dict[str, Any]:
    if not isinstance(reply, dict):
        return {"text": reply}
    return {name: value for name, value in zip(REPLIES.match(reply), reply.values(), strict=True) if name}


def _sample(question: Question, row: Row) -> Sample:
    if "text" not in row.cells:
        raise RefusedInput(f"{row.place}: the reply has no text field.")
    written = _optional(row, "status").lower() or "ok"
    status = next((known for known in STATUSES if known == written), None)
    if status is None:
        raise RefusedInput(f"{row.place}: {written!r} is not the status of a call.{suggest(written, STATUSES)}")
    tokens = [_amount(row, column) for column in ("input_tokens", "output_tokens")]
    read, wrote = (None if count is None else round(count) for count in tokens)
    completion = Completion(
        status, row.text("text"), cost_usd=_amount(row, "cost_usd"), input_tokens=read, output_tokens=wrote
    )
    grade = _optional(row, "is_correct")
    theirs = their_grade("The table", "is_correct", grade) if grade else None
    if grade and theirs is None:
        raise RefusedInput(f"{row.place}: the grade {grade!r} is not true or false, C or I, or a number from 0 to 1.")
    return Sample(question, completion, _round_of(row), theirs)


def _amount(row: Row, column: str) -> float | None:
    written = _optional(row, column)
    if not written:
        return None
    if column.endswith("_tokens") and could_be_grouped(written):
        written = re.sub("[.,]", "", written)
    number = split_number(with_decimal_point(written, next(iter(decimal_marks([written])), ".")))
    if number is None or number[1] or number[0] < 0:
        raise RefusedInput(f"{row.place}: {column} is {written!r}, which is not an amount.")
    return number[0]
