"""grades: the deterministic verdict on each reply."""

from assets.collection import Collection
from assets.stage import Stage
from flawline._faults import GRADER_FAULT, guarded
from flawline._storable import storable
from flawline.benchmark import Benchmark
from flawline.digests import canonical_json
from flawline.records import NO_ANSWER, NOT_SCORED, UNSCORED_STATUSES, Case, Grade, Json
from schemas.tables import GRADES


def _grade(benchmark: Benchmark, case: Case) -> Grade:
    if case.reply.status in UNSCORED_STATUSES:
        return Grade(NOT_SCORED)
    # A reply that was cut off may hold a draft of an answer, which is not the model's last word.
    return benchmark.grade(case.item, case.reply) if case.reply.status == "ok" else Grade(NO_ANSWER)


def _row(case: Case, grade: Grade) -> Json:
    return {"item_id": case.item.id, "outcome": grade.outcome, "detail": canonical_json(storable(grade.detail))}


def _graded(benchmark: Benchmark, case: Case) -> Json:
    """A fault of the grader's is ours, so the reply is not scored."""
    return guarded(
        lambda: _row(case, _grade(benchmark, case)),
        instead=lambda fault: _row(case, Grade(NOT_SCORED, {GRADER_FAULT: fault})),
    )


def _rows(collection: Collection) -> list[Json]:
    return [_graded(collection.benchmark, case) for case in collection.cases("replies")]


STAGE = Stage(GRADES, "The deterministic verdict on each reply. No model is called.", _rows)
