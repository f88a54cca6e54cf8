"""A question as a file gives it, and as a frozen item."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase as LETTERS

from flawline.questions._answers.numbers import number_key
from flawline.reading._expressions import is_expression, tidied
from flawline.records import Item, Json

NUMBER, EXPRESSION, CHOICE, TEXT = "number", "expression", "choice", "text"
UNKEYED = "unkeyed"
"""The kind of a log's item that has no short answer. Only the other tool can grade it."""
MAX_KEY_CHARS = 200
NO_TOPIC = "all"


@dataclass(frozen=True)
class Question:
    """`answers` are all accepted. Once the keys of a file are settled, those of choices are letters."""

    place: str
    id: str
    text: str
    answers: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    topic: str = ""
    tolerance: float | None = None
    shows_choices: bool = False
    """Whether the text itself lists the choices."""


def kind_of(answer: str) -> str:
    if number_key(answer):
        return NUMBER
    return EXPRESSION if is_expression(tidied(answer)) else TEXT


def make_items(questions: Sequence[Question]) -> list[Item]:
    """A baseline is handed no split, so each key also holds the commonest key of its kind, for the grader to use."""
    kinds = [UNKEYED if not q.answers else CHOICE if q.choices else kind_of(q.answers[0]) for q in questions]
    counts = Counter((kind, each.answers[0]) for kind, each in zip(kinds, questions, strict=True) if each.answers)
    commonest = {kind: answer for (kind, answer), _ in reversed(counts.most_common())}
    items = []
    for kind, question in zip(kinds, questions, strict=True):
        inputs: Json = {"question": question.text}
        if question.choices:
            inputs |= {"choices": list(question.choices), "shows_choices": question.shows_choices}
        key: Json = {"answers": list(question.answers), "commonest": commonest.get(kind)}
        if question.tolerance is not None:
            key["tolerance"] = question.tolerance
        items.append(Item(question.id, kind, question.id, question.topic or NO_TOPIC, inputs, key))
    return items


def choices_of(item: Item) -> list[str]:
    return list(item.inputs.get("choices", ()))


def statement_of(inputs: Json) -> str:
    """The question with its choices, as it is asked."""
    if "choices" not in inputs or inputs["shows_choices"]:
        return str(inputs["question"])
    listed = "\n".join(f"{letter}. {choice}" for letter, choice in zip(LETTERS, inputs["choices"], strict=False))
    return f"{inputs['question']}\n\n{listed}"


def spelt_out(item: Item, answer: str) -> str:
    """A letter with the text of its choice."""
    by_letter = dict(zip(LETTERS, choices_of(item), strict=False))
    return f"{answer} ({by_letter[answer]})" if answer in by_letter else answer


def squeezed(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip()
