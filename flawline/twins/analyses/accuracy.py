"""Rates by tier, by family, on worked solutions, and on the type and name of a defect."""

from collections import defaultdict
from collections.abc import Sequence

from flawline.benchmark import Metric
from flawline.records import Case
from flawline.report._cells import NOTHING, over_trials
from flawline.report.content import Block, Evaluation, Table
from flawline.stats import Trials
from flawline.twins.analyses.cells import count_of, labelled, rate_of
from flawline.twins.metrics import BY_TIER, CRITIQUE, DEFECTS, tier_metric
from flawline.twins.problems import TIERS, tier_of
from flawline.twins.scoring import problem_trials, trials_by_metric


def _rates(
    caption: str, name: str, evaluations: Sequence[Evaluation], metrics: Sequence[Metric], tier: int = 0
) -> list[Block]:
    """A metric that no run has a trial of gets no column."""
    runs = [(label, each, trials_by_metric(each.cases)) for label, each in labelled(evaluations)]
    titles = {tier_metric(tier, metric.name) if tier else metric.name: metric.title for metric in metrics}
    measured = {metric: title for metric, title in titles.items() if any(metric in trials for *_, trials in runs)}
    rows = [
        (label, *(_rate_cell(each, trials.get(metric, {})) for metric in measured))
        for label, each, trials in runs
        if trials.keys() & measured
    ]
    return [Table(f"{caption}, with 95% intervals", ("Model", *measured.values()), rows, name=name)] if rows else []


def by_tier(evaluations: Sequence[Evaluation]) -> list[Block]:
    captions = {
        1: "Tier 1: standard problems of one topic",
        2: "Tier 2: problems with several regimes",
        3: "Tier 3: test reports on structures whose regimes interact",
    }
    return [block for tier in TIERS for block in _rates(captions[tier], f"tier {tier}", evaluations, BY_TIER, tier)]


def by_topic(models: Sequence[Evaluation]) -> list[Block]:
    """Of a user's own problems. A topic's models stand together."""
    rates: dict[str, list[tuple[str, Evaluation, dict[str, Trials]]]] = defaultdict(list)
    for label, each in labelled(models):
        cases = defaultdict(list)
        for case in each.cases:
            cases[case.item.key.get("topic", "")].append(case)
        for topic, own in cases.items():
            rates[topic].append((label, each, problem_trials(own)))
    if not any(rates):
        return []
    measured = {name for found in rates.values() for *_, trials in found for name in trials if trials[name]}
    metrics = [metric for metric in BY_TIER if metric.name in measured]
    rows = [
        (topic or "(no topic)", label, *(_rate_cell(each, trials[metric.name]) for metric in metrics))
        for topic in sorted(rates, key=lambda topic: (not topic, topic.casefold()))
        for label, each, trials in rates[topic]
    ]
    return [Table("By topic, with 95% intervals", ("Topic", "Model", *(metric.title for metric in metrics)), rows)]


def _rate_cell(evaluation: Evaluation, trials: Trials) -> str:
    return over_trials(rate_of(trials.values()), evaluation, trials) if trials else NOTHING


def critiques(evaluations: Sequence[Evaluation]) -> list[Block]:
    return _rates("Critique pairs", "critiques", evaluations, CRITIQUE)


def defects(evaluations: Sequence[Evaluation]) -> list[Block]:
    return _rates("The defect's type and name, in the conditions that ask for them", "defects", evaluations, DEFECTS)


def _of_family(evaluation: Evaluation, family: str) -> list[Case]:
    return [case for case in evaluation.cases if case.item.key.get("family") == family]


def by_family(models: Sequence[Evaluation]) -> list[Block]:
    blocks: list[Block] = []
    for tier in TIERS:
        families = sorted({c.item.key["family"] for each in models for c in each.cases if tier_of(c.item) == tier})
        trials = [
            (label, each, [problem_trials(_of_family(each, name)) for name in families])
            for label, each in labelled(models)
        ]
        # Tier 3 comes in pairs.
        solved = ("valid_twin_accuracy", "valid twins solved") if tier == 3 else ("solve_accuracy", "problems solved")
        for metric, counted in (solved, ("rejection", "flawed twins rejected")):
            rows = [
                (label, *(over_trials(count_of(family[metric].values()), each, family[metric]) for family in found))
                for label, each, found in trials
                if any(family[metric] for family in found)
            ]
            if rows:
                name = f"tier {tier} families {counted.split()[-1]}"
                blocks.append(Table(f"Tier {tier} by family: {counted}", ("Model", *families), rows, name=name))
    return blocks
