"""The figure that the UI shows for `scores`."""

from collections.abc import Mapping

from assets.evaluation.collection import score_of
from assets.tables.presentation import Presentation
from flawline.records import Json
from flawline.registry import find_benchmark
from flawline.report.wording import percent, score_counts, score_interval, score_value
from resources.project import Project
from schemas.names import BASELINE_PREFIX, CollectionKey, Partition

_MOST_LISTED = 10
Summaries = Mapping[CollectionKey, Json]


def headline_metadata(shown: Presentation) -> Json:
    """An asset's overview shows its latest run, which is often a baseline's. So that gives the models' figures too."""
    partition, own = shown.state.partition, _headlines(shown.summaries())
    if not partition.model.startswith(BASELINE_PREFIX):
        return {"headline": own}
    of_models = _headlines(_latest_of_each_model(shown.state.project, partition))
    return {"headline": of_models or "No model has been run on this split.", "floor (not a model)": own}


def _latest_of_each_model(project: Project, beside: Partition) -> Summaries:
    keys = [key for key in project.manifests.collections() if key.partition.without_model == beside.without_model]
    latest = {key.model: key for key in keys if not key.model.startswith(BASELINE_PREFIX)}
    summaries = {}
    for key in latest.values():
        entry = project.tables.entries("scores", key.partition).get(key)
        if entry and entry.file:
            summaries[key] = entry.file.summary
    return summaries


def _headlines(summaries: Summaries) -> str:
    rows = {key: summary["headline_score"] for key, summary in summaries.items() if "headline_score" in summary}
    return " ".join(_headline(key, row) for key, row in list(rows.items())[-_MOST_LISTED:])


def _headline(key: CollectionKey, row: Json) -> str:
    score, metric = score_of(row), find_benchmark(key.benchmark).metric(row["metric"])
    opening = f"{key.model} ({key.variant}, round {key.round}): {metric.title} {score_value(score, metric)}"
    if score.value is None:
        return f"{opening}."
    coverage = "" if score.coverage is None else f", coverage {percent(score.coverage)}"
    return f"{opening} ({score_counts(score)}), 95% interval {score_interval(score, metric)}{coverage}."
