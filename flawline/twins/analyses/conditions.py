"""Each model's prompt conditions against each other: what one gains in rejection, and what it costs in solving."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from flawline.contrasts import Side
from flawline.contrasts.timing import NOT_INTERLEAVED, were_interleaved
from flawline.contrasts.wording import p_value, versus
from flawline.report.content import Block, Evaluation, Paragraph, Table
from flawline.stats import Paired, holm, pair_up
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
    pairs = list(_pairs([each for each in models if not each.stale.keys() & _COMPARED]))
    if not pairs:
        return []
    trials = [(problem_trials(first.cases), problem_trials(second.cases)) for first, second in pairs]
    paired = {title: [pair_up(a[metric], b[metric]) for a, b in trials] for metric, title in _COMPARED.items()}
    columns = {title: _cells(column) for title, column in paired.items() if any(each.n for each in column)}
    rows = [
        (
            versus(*(Side(each.model, each.variant, each.round) for each in pair)),
            *(cells[index] for cells in columns.values()),
            "interleaved" if were_interleaved(*pair) else NOT_INTERLEAVED,
        )
        for index, pair in enumerate(pairs)
    ]
    method = (
        "Each cell goes from the first condition to the second, on the items that both scored. Its p is that of an "
        "exact McNemar test, with Holm's adjustment down the column. These tests are exploratory."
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


def _cells(column: Sequence[Paired]) -> list[str]:
    adjusted = iter(holm([paired.p for paired in column if paired.n]))
    return [
        f"{paired.both + paired.only_first} → {paired.both + paired.only_second} of {paired.n} "
        f"({paired.only_second - paired.only_first:+d}, p = {p_value(next(adjusted))})"
        if paired.n
        else "–"
        for paired in column
    ]
