"""How each collection of a run ended."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from flawline._faults import GRADER_FAULT
from flawline.records import Json
from resources.project import Project
from resources.storage.costs import COLLECTION, TOTAL_COST
from resources.storage.warehouse import reading, records
from schemas.names import BASELINE_PREFIX, CollectionKey

_QUERIES = {
    "scores": "FROM scores",
    "costs": f"SELECT {COLLECTION}, {TOTAL_COST} AS cost_usd FROM calls GROUP BY ALL",
    "unscored": f"""
        SELECT {COLLECTION}, status, count(*) AS items, mode(error) AS error FROM replies
        WHERE status IN ('error', 'too_long', 'not_asked', 'blocked') GROUP BY ALL
        UNION ALL SELECT {COLLECTION}, label, count(*), mode(evidence)
        FROM labels JOIN results USING ({COLLECTION}, item_id)
        WHERE label = '{GRADER_FAULT}' AND outcome = 'not_scored' GROUP BY ALL ORDER BY status""",
    "checks": "FROM checks WHERE status = 'failed' AND name != 'coverage' AND model IS NOT NULL",
}


@dataclass(frozen=True)
class Summary:
    """`scores` are its rows of that table. `problems` say what was not scored, and which checks failed."""

    key: CollectionKey
    scores: Sequence[Json]
    cost_usd: float | None
    problems: Sequence[str]
    is_complete: bool


def summarise(project: Project, keys: Sequence[CollectionKey]) -> list[Summary]:
    found: dict[tuple[str, CollectionKey], list[Json]] = defaultdict(list)
    with reading(project.warehouse) as connection:
        for name, query in _QUERIES.items():
            for row in records(connection, query):
                found[name, CollectionKey.of(row)].append(row)
    return [_summary(key, **{name: found[name, key] for name in _QUERIES}) for key in keys]


def _summary(
    key: CollectionKey, scores: list[Json], costs: list[Json], unscored: list[Json], checks: list[Json]
) -> Summary:
    problems = [f"Not scored: {key}: {row['items']} items, {row['status']}. {row['error'] or ''}" for row in unscored]
    for row in checks:
        # A baseline is meant to answer badly.
        if row["severity"] == "error" or not key.model.startswith(BASELINE_PREFIX):
            problems.append(f"{row['severity'].capitalize()}: {key}: {row['message']}")
    is_complete = bool(scores) and not unscored and all(row["is_current"] for row in scores)
    return Summary(key, scores, costs[0]["cost_usd"] if costs else 0.0, problems, is_complete)
