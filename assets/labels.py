"""labels: why each failure failed."""

from assets.collection import Collection
from assets.stage import Stage
from flawline._faults import GRADER_FAULT, guarded, has_fault
from flawline.benchmark import Benchmark
from flawline.records import NO_ANSWER, NOT_SCORED, Case, Json, Label
from schemas.tables import LABELS

_NO_ANSWER_LABELS = {
    "truncated": Label("truncated", "The reply reached the output cap."),
    "timed_out": Label("timed_out", "The time limit passed with no reply."),
    "ok": Label("unreadable", "The reply holds no final answer in the form that was asked for."),
}


def _labels(benchmark: Benchmark, case: Case) -> list[Label]:
    if has_fault(case):
        return [Label(GRADER_FAULT, case.grade.detail[GRADER_FAULT])]
    return guarded(lambda: _causes(benchmark, case), instead=lambda fault: [Label(GRADER_FAULT, fault)])


def _causes(benchmark: Benchmark, case: Case) -> list[Label]:
    if case.outcome == NOT_SCORED:
        return benchmark.label_unscored(case)
    own = list(dict.fromkeys(benchmark.label(case)))
    return own or ([_NO_ANSWER_LABELS[case.reply.status]] if case.outcome == NO_ANSWER else [])


def _rows(collection: Collection) -> list[Json]:
    return [
        {"item_id": case.item.id, **vars(label)}
        for case in collection.cases("results")
        for label in _labels(collection.benchmark, case)
    ]


STAGE = Stage(LABELS, "Why each failure failed, with the evidence, and the rule or judge that says so.", _rows)
