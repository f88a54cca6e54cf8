"""A person's word on a suspect key, and a run's cases as they are with it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from flawline.digests import digest
from flawline.questions._grading import grade_by_rule
from flawline.questions._items import CHOICE, choices_of, kind_of
from flawline.records import Case, Item


@dataclass(frozen=True)
class KeyDecision:
    """Stored, so fields are only ever added. One that is confirmed with no `answers` takes the item out."""

    item_id: str
    item_hash: str
    is_confirmed: bool
    by: str
    reason: str = ""
    answers: list[str] = field(default_factory=list)


def hash_of(item: Item) -> str:
    return digest(asdict(item))


def corrected_cases(cases: Sequence[Case], decisions: Mapping[str, KeyDecision]) -> Iterator[Case]:
    """A reply to an item with a new key is graded again, by rule."""
    for case in cases:
        decision = decisions.get(case.item.id)
        if decision is None or not decision.is_confirmed or (decision.answers and case.reply.status != "ok"):
            yield case
        elif decision.answers:
            kind = CHOICE if choices_of(case.item) else kind_of(decision.answers[0])
            item = replace(case.item, kind=kind, key=case.item.key | {"answers": decision.answers})
            grade = grade_by_rule(item, case.reply)
            yield Case(item, case.reply, grade, outcome=grade.outcome)
