"""A user's own problems: a table with a row for each problem, or for each of a problem's answers."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from flawline.errors import RefusedInput, name_some
from flawline.reading._faults import Faults
from flawline.reading.numbers import DecimalMark
from flawline.reading.tables import Columns, Row, read_table
from flawline.records import Dataset, Item
from flawline.twins._own.answers import MOST_ANSWERS, Answer, is_number, read_answer, rows_of_answers
from flawline.twins._own.cells import decimal_mark, is_flawed, optional
from flawline.twins.problems import Flaw, Key, Problem, link_twins, make_item

_REQUIRED = ("id", "problem", "answer")
_GUARDED = ("unit", "tolerance", "pair", "flawed", "abs_tolerance", "defect")
_OF_THE_PROBLEM = ("problem", "pair", "defect", "topic")
_UNDESCRIBED = "The problem's author marks it as impossible as stated, and does not say why."


class _ProblemColumns(Columns):
    def missing_from(self, header: Iterable[Any]) -> list[str]:
        found = set(self.match(header))
        if found & {"answers", "formula"}:
            found.add("answer")
        return [name for name in self.required if name not in found]

    def refuse_lookalikes(self, header: Sequence[Any], place: str) -> None:
        """A table may have a `subtopic`. A misspelt `choices` or `formula` shows itself by the rows that it breaks."""
        Columns(_REQUIRED, _GUARDED).refuse_lookalikes(header, place)
        found = [name for name in self.match(header) if name]
        if twice := [name for name in found if found.count(name) > 1]:
            raise RefusedInput(f"{place}: the column {twice[0]!r} appears twice.")


COLUMNS: Columns = _ProblemColumns(
    _REQUIRED, (*_GUARDED, "answer_name", "choices", "formula", "variables", "answers", "topic")
)


@dataclass
class _Written:
    """A problem's first row, and a row for each of its answers."""

    row: Row
    answers: list[Row] = field(default_factory=list)

    @property
    def is_flawed(self) -> bool:
        return is_flawed(self.row)


def read_own_problems(path: Path) -> Dataset:
    faults = Faults()
    table = read_table(path, COLUMNS, faults)
    problems = _gathered(table.rows, faults)
    _drop_working_notes(problems)
    numbers = [row for problem in problems for row in problem.answers if is_number(row)]
    mark = decimal_mark(numbers, table.separator)
    if noted := [row.place for row in numbers if optional(row, "formula") and optional(row, "answer")]:
        faults.notes.append(f"Where there is an answer, the formula is not read: {name_some(noted, 3)}.")
    pairs = _pairs(problems, faults)
    items, topics = [], dict[str, str]()
    for problem in problems:
        twins = pairs.get(optional(problem.row, "pair"), [problem])
        topic = _topic(twins)
        with faults.gathering():
            items.append(_item(problem, twins, topics.setdefault(topic.casefold(), topic), mark, faults))
    faults.refuse_any()
    return Dataset(link_twins(items), source=path.name, notes=tuple(faults.notes))


def _gathered(rows: list[Row], faults: Faults) -> list[_Written]:
    """The problems of which it is clear what they ask, and whether they are flawed."""
    problems, by_id = list[_Written](), dict[str, _Written]()
    above: _Written | None = None
    for row in rows:
        earlier = by_id.get(row.text("id")) if row.text("id") else above
        if above and not row.text("problem") and optional(row, "id") == optional(above.row, "id"):
            earlier = above  # Its accents may be encoded another way.
        if earlier and row.text("answer_name"):
            above = earlier
            with faults.gathering():
                _check_continues(earlier.row, row)
                earlier.answers += rows_of_answers(row)
            continue
        for column in ("id", "problem"):
            if not row.text(column):
                faults.add(f"{row.place}: {column} is empty.")
        if earlier and row.text("id"):
            faults.add(f"{row.place}: the id {row.text('id')!r} is already used at {earlier.row.place}.")
        if above and not row.text("problem") and (earlier or row.text("answer_name")):
            faults.add(f"{row.place}: a further answer needs an answer_name, and its problem's id or none.")
        above = _Written(row)
        by_id.setdefault(row.text("id"), above)
        with faults.gathering():
            is_flawed(row)
            above.answers += rows_of_answers(row)
            problems.append(above)
    return problems


def _check_continues(first: Row, row: Row) -> None:
    differing = [name for name in _OF_THE_PROBLEM if optional(row, name) not in ("", optional(first, name))]
    if optional(row, "flawed") and is_flawed(row) != is_flawed(first):
        differing.append("flawed")
    if differing:
        raise RefusedInput(
            f"{row.place}: this is a further answer to {first.text('id')!r} ({first.place}), with another "
            f"{differing[0]}. Give that on the problem's first row, or give this row an id of its own."
        )


def _drop_working_notes(problems: list[_Written]) -> None:
    """Where every valid problem has only numbers, a flawed one's `formula` is a note too, and asks for no formula."""
    if all(is_number(row) for problem in problems if not problem.is_flawed for row in problem.answers):
        for problem in (problem for problem in problems if problem.is_flawed):
            problem.answers = [
                row if row.text("answer_name") else Row(row.place, row.cells | {"formula": None})
                for row in problem.answers
            ]


def _pairs(problems: list[_Written], faults: Faults) -> dict[str, list[_Written]]:
    pairs: dict[str, list[_Written]] = defaultdict(list)
    for problem in problems:
        if pair := optional(problem.row, "pair"):
            pairs[pair].append(problem)
    for pair, twins in pairs.items():
        flawed = sum(twin.is_flawed for twin in twins)
        if (len(twins), flawed) != (2, 1):
            faults.add(
                f"{twins[-1].row.place}: the pair {pair!r} needs one valid and one flawed problem, "
                f"but has {len(twins)} in all and {flawed} flawed."
            )
    return pairs


def _topic(twins: list[_Written]) -> str:
    """A pair is scored as one, and so has one topic: the valid twin's, if that has any."""
    written = (optional(twin.row, "topic") for twin in sorted(twins, key=lambda twin: twin.is_flawed))
    return " ".join(next(filter(None, written), "").split())


def _item(problem: _Written, twins: list[_Written], topic: str, mark: DecimalMark | None, faults: Faults) -> Item:
    row = problem.row
    valid = next((twin for twin in (problem, *twins) if not twin.is_flawed), None)
    answers = _answers(valid or problem, mark, faults)
    values = {each.quantity.name: each.value for each in answers if each.value is not None}
    tolerances = {each.quantity.name: each.tolerance for each in answers} if valid else {}
    if problem is valid:
        key = Key(answers=values, tolerances=tolerances, topic=topic or None)
    else:
        flaw = Flaw(description=row.text("defect") or _UNDESCRIBED, repaired=(values,) if valid else ())
        key = Key(flaw=flaw, tolerances=tolerances, topic=topic or None)
        answers = _as_its_twin_asks(problem, answers) if valid else answers
    asked = Problem(statement=row.text("problem"), quantities=tuple(each.quantity for each in answers))
    return make_item(row.text("id"), asked, key, optional(row, "pair") or None)


def _answers(problem: _Written, mark: DecimalMark | None, faults: Faults) -> list[Answer]:
    if len(problem.answers) > MOST_ANSWERS:
        raise RefusedInput(f"{problem.row.place}: the problem is over the limit of {MOST_ANSWERS} answers.")
    answers: dict[str, Answer] = {}
    for row in problem.answers:
        name = unicodedata.normalize("NFC", row.text("answer_name"))
        if name in answers:
            faults.add(f"{row.place}: the problem already has an answer named {name!r}.")
        if not name and len(problem.answers) > 1:
            faults.add(f"{row.place}: the problem has several answers, so this one needs an answer_name too.")
        with faults.gathering():
            answers[name] = read_answer(row, mark, has_value=not problem.is_flawed)
    return list(answers.values())


def _as_its_twin_asks(flawed: _Written, answers: list[Answer]) -> list[Answer]:
    """What is asked must not give the flawed twin away. Only the unit of a lone number may be its own."""
    names = {row.text("answer_name") for row in flawed.answers} - {""}
    twins_names = [each.quantity.name for each in answers]
    if answers and (others := sorted(names - set(twins_names))):
        raise RefusedInput(
            f"{flawed.row.place}: a flawed twin is asked what its valid twin is ({name_some(twins_names)}), "
            f"and not {others[0]!r}. Leave its answers empty."
        )
    unit = optional(flawed.answers[0], "unit")
    if unit and len(answers) == 1 and not isinstance(answers[0].value, str):
        return [replace(answers[0], quantity=answers[0].quantity.model_copy(update={"unit": unit}))]
    return answers
