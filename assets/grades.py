"""grades: the deterministic verdict on each reply."""

from assets.collection import Collection
from assets.stage import Stage
from flawline.benchmark import Benchmark
from flawline.digests import canonical_json
from flawline.records import NO_ANSWER, NOT_SCORED, UNSCORED_STATUSES, Case, Grade, Json
from schemas.tables import GRADES


def _grade(benchmark: Benchmark, case: Case) -> Grade:
    if case.reply.status in UNSCORED_STATUSES:
        return Grade(NOT_SCORED)
    # A reply that was cut off may hold a draft of an answer, which is not the model's last word.
    return benchmark.grade(case.item, case.reply) if case.reply.status == "ok" else Grade(NO_ANSWER)


def _rows(collection: Collection) -> list[Json]:
    grades = {case.item.id: _grade(collection.benchmark, case) for case in collection.cases("replies")}
    return [
        {"item_id": item_id, "outcome": grade.outcome, "detail": canonical_json(grade.detail)}
        for item_id, grade in grades.items()
    ]


STAGE = Stage(GRADES, "The deterministic verdict on each reply. No model is called.", _rows)
