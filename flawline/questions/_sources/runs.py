"""What any file comes to: questions, with one model's replies to them if it holds any."""

import json
from dataclasses import dataclass, field
from typing import Any

from flawline._storable import storable
from flawline.errors import RefusedInput, suggest
from flawline.questions._items import Question
from flawline.records import Completion, Json

_MOST_ANSWER_CHARS = 200
_GRADES = {
    **dict.fromkeys(("c", "true", "yes", "y", "correct", "right", "pass", "passed", "wahr", "vrai"), True),
    **dict.fromkeys(("i", "p", "n", "false", "no", "incorrect", "wrong", "fail", "failed", "falsch", "faux"), False),
}


@dataclass(frozen=True)
class Sample:
    """With no completion, the question was not answered. In a table of replies alone, it has an id and no text."""

    question: Question
    completion: Completion | None = None
    round: str = "1"
    theirs: Json | None = None


@dataclass
class Run:
    """Logs with one `attempt_id` are tries at one evaluation. A table is not `is_log`: it should cover its split."""

    source: str
    model: str
    samples: list[Sample]
    task: str = ""
    settings: Json = field(default_factory=dict)
    started_at: str = ""
    attempt_id: str = ""
    is_log: bool = True
    is_interrupted: bool = False


def is_full_marks(value: object) -> bool | None:
    """Partial credit is not right. None for what is no grade, such as a perplexity."""
    word = str(value).strip().lower()
    if word in _GRADES:
        return _GRADES[word]
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        return None
    return number == 1 if 0 <= number <= 1 else None


def their_grade(tool: str, scorer: str, value: object, answer: object = None, stands: str | None = None) -> Json | None:
    """`stands` is why Flawline cannot grade the reply, if it cannot."""
    is_correct = is_full_marks(value)
    if is_correct is None:
        return None
    extracted = None if answer is None else str(answer)[-_MOST_ANSWER_CHARS:]
    grade = {"tool": tool, "scorer": scorer, "value": str(value), "is_correct": is_correct, "answer": extracted}
    return dict(storable(grade | {"stands": stands}))


def chosen_scorer(names: list[str], wanted: str | None, source: str, notes: list[str]) -> str | None:
    """The first, unless the user names another."""
    if wanted is not None and wanted not in names:
        raise RefusedInput(f"{source}: no scorer is named {wanted!r}.{suggest(wanted, names)}")
    if wanted is None and len(names) > 1:
        notes.append(f"Their grade is that of {names[0]}. --scorer takes another: {', '.join(names[1:])}.")
    return wanted or next(iter(names), None)


def plain_settings(settings: Json) -> Json:
    """Only single values, and lists of them. Headers and other mappings may hold keys."""
    kept = {name: value for name, value in settings.items() if value is not None and not isinstance(value, dict)}
    return dict(storable(json.loads(json.dumps(kept), parse_constant=str)))


def load_json(content: bytes | str, place: str) -> Any:
    """As a program wrote it, and so without the allowances that are made for people."""
    try:
        return json.loads(content)
    except RecursionError:
        raise RefusedInput(f"{place}: the JSON is nested too deeply.") from None
    except ValueError as error:
        raise RefusedInput(f"{place}: this is not valid JSON ({error}). Was it cut off?") from error
