"""Each model's prompt conditions against each other: what one gains in rejection, and what it costs in solving."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from flawline.contrasts import Side
from flawline.contrasts.timing import NOT_INTERLEAVED, were_interleaved
from flawline.contrasts.wording import p_value, versus
from flawline.report._cells import NOTHING, fraction, over_trials
from flawline.report.content import Block, Evaluation, Linked, Numeric, Paragraph, Pooled, Table
from flawline.stats import Paired, Trials, holm, pair_up, won_alone
from flawline.twins.analyses.cells import by_tier
from flawline.twins.asking import CONDITIONS
from flawline.twins.scoring import problem_trials

_COMPARED = {
    "rejection": "Flawed problems rejected",
    "valid_twin_accuracy": "Valid twins solved",
    "solve_accuracy": "Other problems solved",
    "false_alarms": "False alarms",
    "joint": "Joint",
}


def against_each_other(models: Sequence[Evaluation]) -> list[Block]:
    labels, collected, trials, runs = [], [], [], []
    for first, second in _pairs([each for each in models if not each.stale.keys() & _COMPARED]):
        name = versus(*(Side(each.model, each.variant, each.round) for each in (first, second)))
        one, other = by_tier(first.cases), by_tier(second.cases)
        for of_tier in sorted(one.keys() & other.keys()):
            labels.append(name + of_tier)
            collected.append("interleaved" if were_interleaved(first, second) else NOT_INTERLEAVED)
            runs.append((first, second))
            trials.append((problem_trials(one[of_tier]), problem_trials(other[of_tier])))
    if not trials:
        return []
    columns = {}
    for metric, title in _COMPARED.items():
        paired = [pair_up(a[metric], b[metric]) for a, b in trials]
        if any(each.n for each in paired):
            parts = [_parts(*pair, a[metric], b[metric]) for pair, (a, b) in zip(runs, trials, strict=True)]
            columns[title] = list(map(Pooled, _cells(paired), parts))
    rows = list(zip(labels, *columns.values(), collected, strict=True))
    method = (
        "Each cell goes from the first condition to the second, on the items that both scored. Its p is that of an "
        "exact McNemar test, with Holm's adjustment down the column. These tests are exploratory. A cell opens to "
        "each condition's items, and to those that changed."
    )
    return [Paragraph(method), Table("Conditions against each other", ("Compares", *columns, "Collected"), rows)]


def _pairs(models: Sequence[Evaluation]) -> Iterator[tuple[Evaluation, Evaluation]]:
    """Within each round that two conditions share. If they share none, their first rounds."""
    order = {condition.name: place for place, condition in enumerate(CONDITIONS)}
    by_model: dict[str, dict[str, list[Evaluation]]] = {}
    for each in sorted(models, key=lambda each: (each.model, order.get(each.variant, len(order)), each.round)):
        by_model.setdefault(each.model, {}).setdefault(each.variant, []).append(each)
    for variants in by_model.values():
        for one, other in combinations(variants.values(), 2):
            yield from [(a, b) for a in one for b in other if a.round == b.round] or [(one[0], other[0])]


def _parts(first: Evaluation, second: Evaluation, one: Trials, other: Trials) -> list[tuple[str, Linked]]:
    shared = [name for name, result in one.items() if result is not None and other.get(name) is not None]
    parts = []
    for each, trials in ((first, one), (second, other)):
        own = {name: trials[name] for name in shared}
        parts.append((each.variant, over_trials(fraction(sum(map(bool, own.values())), len(own)), each, own)))
    for each, alone in ((first, won_alone(one, other)), (second, won_alone(other, one))):
        parts.append((f"only under {each.variant}", Linked(len(alone), each, alone)))
    return parts


def _cells(column: Sequence[Paired]) -> list[str]:
    adjusted = iter(holm([paired.p for paired in column if paired.n]))
    return [_change(paired, next(adjusted)) if paired.n else NOTHING for paired in column]


def _change(paired: Paired, p: float) -> Numeric:
    first, second = paired.both + paired.only_first, paired.both + paired.only_second
    text = f"{first} → {second} of {paired.n} ({second - first:+d}, p = {p_value(p)})"
    return Numeric(text, first=first, second=second, n=paired.n, change=second - first, p=p)
