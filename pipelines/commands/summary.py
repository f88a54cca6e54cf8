"""The table and the warnings that end a run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields

from flawline._faults import GRADER_FAULT
from flawline.records import Json, Score
from flawline.registry import find_benchmark
from flawline.report.wording import dollars, percent, score_counts, score_interval, score_value
from pipelines.terminal import print_table, say
from resources.costs import TOTAL_COST
from resources.project import Project
from resources.warehouse import reading, records
from schemas.names import BASELINE_PREFIX, CollectionKey

_KEY = ", ".join(CollectionKey._fields)
_QUERIES = {
    "scores": "FROM scores",
    "costs": f"SELECT {_KEY}, {TOTAL_COST} AS cost_usd FROM calls GROUP BY ALL",
    "unscored": f"""
        SELECT {_KEY}, status, count(*) AS items, mode(error) AS error FROM replies
        WHERE status IN ('error', 'too_long', 'not_asked', 'blocked') GROUP BY ALL
        UNION ALL SELECT {_KEY}, label, count(*), mode(evidence) FROM labels JOIN results USING ({_KEY}, item_id)
        WHERE label = '{GRADER_FAULT}' AND outcome = 'not_scored' GROUP BY ALL ORDER BY status""",
    "checks": "FROM checks WHERE status = 'failed' AND name != 'coverage' AND model IS NOT NULL",
}


def summarise(project: Project, keys: Sequence[CollectionKey]) -> bool:
    """Whether everything was scored, is current, and passed the error-level checks."""
    found: dict[str, dict[CollectionKey, list[Json]]] = {name: defaultdict(list) for name in _QUERIES}
    with reading(project.warehouse) as connection:
        for name, query in _QUERIES.items():
            for row in records(connection, query):
                found[name][CollectionKey(*(row[field] for field in CollectionKey._fields))].append(row)
    for key in keys:
        for row in found["unscored"][key]:
            say(f"Not scored: {key}: {row['items']} items, {row['status']}. {row['error'] or ''}")
        for row in found["checks"][key]:
            if row["severity"] == "error" or not key.model.startswith(BASELINE_PREFIX):
                say(f"{row['severity'].capitalize()}: {key}: {row['message']}")
    for benchmark, split in dict.fromkeys(key[:2] for key in keys):
        rows = [row for key in keys if key[:2] == (benchmark, split) for row in _rows(key, found)]
        columns = ["Model", "Metric", "Score", "95% interval", "Count", "Coverage"]
        print_table(columns, rows, f"{find_benchmark(benchmark).title}: {split}")
    return all(
        found["scores"][key] and not found["unscored"][key] and all(row["is_current"] for row in found["scores"][key])
        for key in keys
    )


def _rows(key: CollectionKey, found: dict[str, dict[CollectionKey, list[Json]]]) -> list[list[str]]:
    benchmark, is_baseline = find_benchmark(key.benchmark), key.model.startswith(BASELINE_PREFIX)
    scores = found["scores"][key]
    cost = found["costs"][key][0]["cost_usd"] if found["costs"][key] else 0.0
    captions = [
        key.model,
        "not a model" if is_baseline else f"cost {dollars(cost)}",
        f"{key.variant}, round {key.round}",
    ]
    # A baseline is the floor of the headline, and the report has the rest.
    shown = scores[:1] if is_baseline else [row for row in scores if benchmark.metric(row["metric"]).is_summarised]
    rows = []
    for row in shown:
        metric = benchmark.metric(row["metric"])
        score = Score(**{field.name: row[field.name] for field in fields(Score) if field.name in row})
        value = score_value(score, metric) + ("" if row["is_current"] else " (stale)")
        coverage = "" if score.coverage is None else percent(score.coverage)
        rows.append(["", metric.title, value, score_interval(score, metric), score_counts(score), coverage])
    rows += [[""] * 6 for _ in range(len(captions) - len(rows))]
    for row_cells, caption in zip(rows, captions, strict=False):
        row_cells[0] = caption if caption == key.model else f"  {caption}"
    return rows
