"""What the analyses' tables have in common."""

from collections.abc import Callable, Iterable, Sequence

from flawline.contrasts.wording import rate
from flawline.records import Case
from flawline.report._cells import fraction, numbers_of
from flawline.report.charts import row_labels
from flawline.report.content import Evaluation, Linked, Numeric
from flawline.twins.problems import tier_of


def labelled(evaluations: Sequence[Evaluation]) -> list[tuple[str, Evaluation]]:
    """Baselines come last."""
    evaluations = sorted(evaluations, key=lambda each: each.is_baseline)
    labels = row_labels(evaluations)
    return [
        (label + " (not a model)" * each.is_baseline, each) for label, each in zip(labels, evaluations, strict=True)
    ]


def by_tier(cases: Sequence[Case]) -> dict[str, list[Case]]:
    """Each part under the words that a row's label gains: ", Tier 1", or none for problems without a tier."""
    parts: dict[str, list[Case]] = {}
    for case in cases:
        parts.setdefault(f", Tier {tier}" if (tier := tier_of(case.item)) else "", []).append(case)
    return dict(sorted(parts.items()))


def rate_of(trials: Iterable[bool | None]) -> str:
    """With its interval, and the number that were not scored."""
    results = list(trials)
    scored = [trial for trial in results if trial is not None]
    cell, not_scored = rate(sum(scored), len(scored)), results.count(None)
    if not not_scored:
        return cell
    return Numeric(f"{cell}, {not_scored} not scored", **numbers_of(cell), not_scored=not_scored)


def counts_by(
    class_of: Callable[[Case], str], classes: Iterable[str], evaluation: Evaluation, cases: Sequence[Case]
) -> list[Linked]:
    members: dict[str, list[Case]] = {name: [] for name in classes}
    for case in cases:
        members.get(class_of(case), []).append(case)
    return [Linked(len(found), evaluation, found) for found in members.values()]


def count_of(trials: Iterable[bool | None]) -> str:
    scored = [trial for trial in trials if trial is not None]
    return fraction(sum(scored), len(scored))
