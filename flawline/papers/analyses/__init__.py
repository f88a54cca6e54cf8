"""The failure analysis of one split, as sections of the report."""

from collections.abc import Sequence

from flawline.papers.analyses import accuracy, matching, runs, taxonomy
from flawline.papers.analyses._sound_papers import sound_papers
from flawline.report.content import Evaluation, Section


def sections_of(evaluations: Sequence[Evaluation]) -> list[Section]:
    """Baselines stand beside the scores, as floors. Where no model has been run, the rest is about them."""
    evaluations = sorted(evaluations, key=lambda each: each.is_baseline)
    if not evaluations:
        return []
    models = [each for each in evaluations if not each.is_baseline] or evaluations
    sections = [
        accuracy.published(models),
        accuracy.by_method(evaluations),
        accuracy.by_kind_of_error(evaluations),
        sound_papers(evaluations),
        taxonomy.distribution(models),
        *map(taxonomy.examples, models),
        matching.agreement(models) if any(each.judge for each in models) else None,
        matching.histograms(models),
        matching.thresholds(evaluations),
        runs.costs(models),
        *map(taxonomy.per_paper, models),
        runs.configuration(models),
        runs.logbook(models),
    ]
    return [section for section in sections if section and section.blocks]
