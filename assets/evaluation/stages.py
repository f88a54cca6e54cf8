"""A benchmark's assets, and the stages of a model on a split, each in order."""

from collections.abc import Sequence

import dagster as dg

from assets.evaluation import grades, items, judgements, labels, replies, results, scores
from assets.evaluation.collection import Collection
from assets.settings import settings_asset
from assets.tables.builder import Stage
from flawline.benchmark import Benchmark
from schemas.names import Partition

STAGES = tuple(module.STAGE for module in (replies, grades, judgements, results, labels, scores))


def stages_of(partition: Partition) -> Sequence[Stage[Collection]]:
    return STAGES if partition.model else [items.STAGE]


def benchmark_assets(benchmark: Benchmark) -> list[dg.AssetsDefinition]:
    return [
        settings_asset(benchmark),
        items.items_asset(benchmark),
        replies.replies_asset(benchmark),
        grades.grades_asset(benchmark),
        judgements.judgements_asset(benchmark),
        results.results_asset(benchmark),
        labels.labels_asset(benchmark),
        scores.scores_asset(benchmark),
    ]
