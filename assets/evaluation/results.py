"""results: the final outcome of each reply."""

from assets.evaluation.collection import Collection
from assets.tables.builder import Stage
from flawline.records import NOT_SCORED, Case, Json
from schemas.tables import RESULTS


def _rows(collection: Collection) -> list[Json]:
    def row(case: Case) -> Json:
        if case.grade.outcome == NOT_SCORED:
            return {"item_id": case.item.id, "outcome": NOT_SCORED, "is_correct": None}
        outcome = collection.benchmark.conclude(case)
        return {"item_id": case.item.id, "outcome": outcome, "is_correct": collection.benchmark.is_correct(outcome)}

    return [row(case) for case in collection.cases("judgements")]


STAGE = Stage(RESULTS, "The final outcome of each reply. A judge that fails moves none.", _rows)
