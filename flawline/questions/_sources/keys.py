"""Keys and choices in the forms in which public sets are published."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from string import ascii_uppercase as LETTERS
from typing import Any

from flawline._storable import storable
from flawline.errors import RefusedInput
from flawline.questions._answers.passages import last_box
from flawline.questions._items import MAX_KEY_CHARS, Question, squeezed

INDEX_BASES = ("0", "1", "none")
_MOST_LIST_CHARS = 100_000

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_LIST_OF_TEXTS = re.compile(rf"\[\s*(?:(?:{_QUOTED})[,\s]*+)+\]", re.DOTALL)
_LETTER = re.compile(r"(?:(?:option|choice) )?\(?([A-Z])[.)]?", re.IGNORECASE)
_LABELLED = re.compile(r"\(?([A-Za-z])[.):]\s*(.*)", re.DOTALL)
_LABEL_IN_TEXT = re.compile(r"(?:(?<=\s)|\A)\(?([A-Z])[.):] ")


def text_of(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(storable(str(value))).strip()


def answers_of(value: Any) -> tuple[str, ...]:
    """The accepted answers: a list of them, or the end of a worked solution, as in GSM8K and MATH."""
    if isinstance(value, dict):
        return answers_of([value.get("value"), *(value.get("aliases") or ()), *answers_of(value.get("text"))])
    listed = value if isinstance(value, list) else _listed_texts(text_of(value)) or [value]
    finals = [_final_answer(text_of(each)) for each in listed]
    return tuple(dict.fromkeys(filter(None, finals)))


def _final_answer(solution: str) -> str:
    if "####" in solution:
        return solution.rpartition("####")[2].strip()
    return last_box(solution) or solution


def is_short(answers: Sequence[str]) -> bool:
    return all(len(answer) <= MAX_KEY_CHARS and "\n" not in answer for answer in answers)


def choices_in(value: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Their texts, and the labels by which the key names them if the set has its own, as ARC does."""
    if isinstance(value, str):
        value = _unpacked(value)
    labels: list[Any] = []
    if isinstance(value, list) and value and all(isinstance(each, dict) and "text" in each for each in value):
        value = {"text": [each["text"] for each in value], "label": [each.get("label") for each in value]}
    if isinstance(value, dict):
        labels, value = (value.get("label") or [], value["text"]) if "text" in value else ([*value], [*value.values()])
    texts = [text_of(each) for each in (value if isinstance(value, list | tuple) else [value] if value else [])]
    labelled = [found for text in texts if (found := _LABELLED.fullmatch(text)) and found[2]]
    if len(texts) > 1 and "".join(found[1].upper() for found in labelled) == LETTERS[: len(texts)]:
        texts = [found[2] for found in labelled]
    return tuple(texts), tuple(map(text_of, labels))


def _unpacked(cell: str) -> Any:
    """A list in one cell: as JSON, Python or NumPy print it, or parted by line breaks, bars or semicolons."""
    if listed := _listed_texts(cell):
        return listed
    if cell.startswith(("[", "{")) and len(cell) < _MOST_LIST_CHARS:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, TypeError, MemoryError):
                return parse(cell)
    separator = next((sign for sign in "\n|;" if sign in cell), None)
    return [part for part in cell.split(separator) if part.strip()] if separator else cell


def _listed_texts(cell: str) -> list[str]:
    if not _LIST_OF_TEXTS.fullmatch(cell):
        return []
    with suppress(ValueError):
        return list(json.loads(cell))
    with suppress(ValueError, SyntaxError):
        return [ast.literal_eval(text.replace("\n", "\\n")) for text in re.findall(_QUOTED, cell, re.DOTALL)]
    return []


def with_listed_choices(question: Question) -> Question:
    """If its key is a letter and its own text lists choices from A on, as BIG-Bench Hard's do."""
    if question.choices or not question.answers or not all(map(_LETTER.fullmatch, question.answers)):
        return question
    labels: list[re.Match[str]] = []
    for label in _LABEL_IN_TEXT.finditer(question.text):
        if label[1] == "A":
            labels = [label]
        elif labels and label[1] == LETTERS[len(labels) % len(LETTERS)]:
            labels.append(label)
    if len(labels) < 2:
        return question
    ends = [*(label.start() for label in labels[1:]), None]
    choices = [
        question.text[label.end() : end].strip().partition("\n")[0] for label, end in zip(labels, ends, strict=True)
    ]
    return replace(question, choices=tuple(choices), shows_choices=True)


@dataclass(frozen=True)
class ChoiceKeys:
    """How keys name their choices. A number counts from `base`, and a word is first taken as a letter or as a text."""

    base: str
    are_texts: bool = False

    @classmethod
    def of(cls, questions: Sequence[Question], index_base: str | None) -> "ChoiceKeys":
        """The one way that fits all these keys, unless the user has said."""
        if index_base not in (None, *INDEX_BASES):
            raise RefusedInput(f"--index-base is {index_base!r}. It takes 0, 1 or none.")
        keys = [(answer, each) for each in questions if each.choices for answer in each.answers]
        words = [(answer, each) for answer, each in keys if not _is_index(answer)]
        # Among blood groups, the key A may be the text of choice B.
        are_texts = all(_by_text(*key) for key in words) and not all(_by_letter(*key) for key in words)
        numbered = [(answer, each) for answer, each in keys if _is_index(answer)]
        base = index_base or ("none" if are_texts else _settled_base(numbered))
        return cls(base, are_texts or index_base == "none")

    def as_letters(self, question: Question) -> Question:
        if not question.choices:
            return question
        if not 2 <= len(question.choices) <= len(LETTERS):
            raise RefusedInput(
                f"{question.place}: there must be from 2 to 26 choices, and there are {len(question.choices)}. "
                "Write them as a JSON list, or with | between them."
            )
        return replace(question, answers=tuple(self._letter(answer, question) for answer in question.answers))

    def _letter(self, answer: str, question: Question) -> str:
        if _is_index(answer):
            letter = _by_number(answer, question, self.base)
        else:
            ways = (_by_text, _by_letter) if self.are_texts else (_by_letter, _by_text)
            letter = ways[0](answer, question) or ways[1](answer, question)
        if letter is None:
            counted = f", counting from {self.base}" if _is_index(answer) and self.base != "none" else ""
            raise RefusedInput(
                f"{question.place}: the answer {answer[:60]!r} is none of the {len(question.choices)} choices{counted}."
            )
        return letter


def _is_index(answer: str) -> bool:
    return re.fullmatch(r"[0-9]{1,6}(?:\.0)?", answer) is not None


def _settled_base(numbered: Sequence[tuple[str, Question]]) -> str:
    readings = {base: [_by_number(*key, base) for key in numbered] for base in INDEX_BASES}
    possible = [base for base, letters in readings.items() if None not in letters]
    if possible and all(readings[base] == readings[possible[0]] for base in possible):
        return possible[0]
    if not possible:
        # The rows that do not fit the likeliest reading are then refused, each with its line.
        return min(readings, key=lambda base: readings[base].count(None))
    answer, question = numbered[0]
    meanings = {"0": "count from 0", "1": "count from 1", "none": "be the texts of choices"}
    raise RefusedInput(
        f"{question.place}: the answers, such as {answer}, could {' or '.join(meanings[base] for base in possible)}. "
        f"Say which, with {' or '.join(f'--index-base {base}' for base in possible)}."
    )


def _by_number(answer: str, question: Question, base: str) -> str | None:
    if base == "none":
        return _by_text(answer, question) or _by_text(answer.removesuffix(".0"), question)
    index = int(float(answer)) - int(base)
    return LETTERS[index] if 0 <= index < min(len(question.choices), len(LETTERS)) else None


def _by_letter(answer: str, question: Question) -> str | None:
    """Alone, or before its own text."""
    found = _LETTER.fullmatch(answer)
    if not found and (labelled := _LABELLED.fullmatch(answer)):
        found = labelled if _by_text(labelled[2], question) == labelled[1].upper() else None
    return found[1].upper() if found and found[1].upper() in LETTERS[: len(question.choices)] else None


def _by_text(answer: str, question: Question) -> str | None:
    for spelling in (squeezed, lambda text: squeezed(text).casefold()):
        for letter, choice in zip(LETTERS, question.choices, strict=False):
            if spelling(choice) == spelling(answer):
                return letter
    return None
