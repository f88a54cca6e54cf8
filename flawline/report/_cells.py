"""A table's cells. Each is the text that a page shows, and carries its numbers and the way to its items."""

from collections.abc import Iterable, Mapping, Sequence

from flawline.records import Case, Score
from flawline.report._evaluation import Evaluation
from flawline.stats import Trials

Numbers = Mapping[str, float | None]
NOTHING = "–"
"""Stands where there is no number. A CSV leaves it blank."""


class Numeric(str):
    """A cell with the numbers that its text shows. In a CSV each has a column, in place of the text."""

    numbers: Numbers

    def __new__(cls, text: object, **numbers: float | None) -> "Numeric":
        cell = super().__new__(cls, text)
        cell.numbers = numbers or numbers_of(text)
        return cell


class Linked(Numeric):
    """A cell that leads to the items behind it, given as cases or by the ids of items or their groups.

    `text` may be a number or a `Numeric`. For "k of n", `behind` are the n and `counted` the k: the list marks those.
    """

    evaluation: Evaluation
    trials: frozenset[str]
    counted: frozenset[str] | None

    def __new__(
        cls,
        text: object,
        evaluation: Evaluation,
        behind: Iterable[Case | str],
        counted: Iterable[Case | str] | None = None,
    ) -> "Linked":
        cell = str.__new__(cls, text)
        cell.numbers, cell.evaluation, cell.trials = numbers_of(text), evaluation, _names(behind)
        cell.counted = None if counted is None else _names(counted)
        return cell


class Pooled(Numeric):
    """A cell that rests on several lists. It opens to its `parts`, each a name and a link."""

    parts: Sequence[tuple[str, Linked]]

    def __new__(cls, text: object, parts: Iterable[tuple[str, Linked]]) -> "Pooled":
        cell = str.__new__(cls, text)
        cell.numbers, cell.parts = numbers_of(text), [(name, part) for name, part in parts if part.trials]
        return cell


class TaskCount(Numeric):
    """The number of some of an audit's tasks, which leads to them."""

    task_ids: frozenset[str]

    def __new__(cls, task_ids: Iterable[str]) -> "TaskCount":
        ids = frozenset(task_ids)
        cell = str.__new__(cls, len(ids))
        cell.numbers, cell.task_ids = {"value": len(ids)}, ids
        return cell


def numbers_of(cell: object) -> Numbers:
    if isinstance(cell, Numeric):
        return cell.numbers
    return {"value": cell} if isinstance(cell, int | float) and not isinstance(cell, bool) else {}


def _names(behind: Iterable[Case | str]) -> frozenset[str]:
    return frozenset(each if isinstance(each, str) else each.item.id for each in behind)


def with_score(text: str, score: Score) -> Numeric:
    return Numeric(text, successes=score.successes, n=score.n, value=score.value, low=score.low, high=score.high)


def fraction(successes: int, n: int) -> str:
    return Numeric(f"{successes}/{n}", successes=successes, n=n, value=successes / n) if n else NOTHING


def over_trials(text: object, evaluation: Evaluation, trials: Trials) -> Linked:
    """A rate's cell. It leads to the trials that were scored, with the successes marked."""
    scored = {name: result for name, result in trials.items() if result is not None}
    return Linked(text, evaluation, scored, counted=[name for name, result in scored.items() if result])


def pooled_count(found: Iterable[tuple[Evaluation, Case]]) -> str:
    """The number of these replies. Those of several runs open to a link for each."""
    parts = [(each.title, Linked(len(cases), each, cases)) for each, cases in by_run(found)]
    return pooled(sum(len(part.trials) for _, part in parts), parts)


def pooled(text: object, parts: Sequence[tuple[str, Linked]]) -> str:
    """One run's part is the whole, and needs no opening."""
    if len(parts) != 1:
        return Pooled(text, parts)
    ((_, only),) = parts
    return Linked(text, only.evaluation, only.trials, only.counted)


def by_run(found: Iterable[tuple[Evaluation, Case]]) -> list[tuple[Evaluation, list[Case]]]:
    runs: dict[str, tuple[Evaluation, list[Case]]] = {}
    for each, case in found:
        runs.setdefault(each.title, (each, []))[1].append(case)
    return list(runs.values())
