"""What nobody declared: all models at once, every pair of them, and each model against its own repeats."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from flawline.benchmark import Benchmark, Metric
from flawline.contrasts.records import PartMetric, Scored
from flawline.contrasts.wording import PAIRED_COLUMNS, p_value, paired_cells, rate
from flawline.report._cells import fraction
from flawline.report.content import Block, Linked, Numeric, Paragraph, Pooled, Table
from flawline.stats import ALPHA, Paired, cochran_q, holm, over_repeats, pair_up, shared_trials

MAX_LISTED_ROWS = 100


def _rates(benchmark: Benchmark, group: Sequence[Scored]) -> Iterator[Metric]:
    """A part that is the whole split would only repeat another rate."""
    shown = []
    for metric in benchmark.metrics:
        is_part = isinstance(metric, PartMetric)
        if metric.is_rate and (metric.is_summarised or is_part):
            trials = [dict(each.trials.get(metric.name, {})) for each in group]
            if not (is_part and trials in shown):
                shown.append(trials)
                yield metric


def _grouped(scored: Sequence[Scored], *fields: str) -> dict[tuple[str, ...], list[Scored]]:
    """The groups that hold two collections or more. A baseline is in none."""
    groups = defaultdict(list)
    for each in scored:
        if not each.evaluation.is_baseline:
            groups[tuple(getattr(each.side, field) for field in fields)].append(each)
    return {key: group for key, group in groups.items() if len(group) > 1}


def _all_pairs(models: Sequence[Scored], metric: str) -> list[tuple[tuple[Scored, Scored], Paired, float]]:
    """With Holm's p over all of them, the smallest first."""
    pairs = [
        ((first, second), paired)
        for first, second in combinations(models, 2)
        if (paired := pair_up(first.trials[metric], second.trials[metric])).n
    ]
    adjusted = holm([paired.p for _, paired in pairs])
    return sorted(((*pair, p) for pair, p in zip(pairs, adjusted, strict=True)), key=lambda row: row[2])


def _pair_row(metric: Metric, sides: Sequence[Scored], paired: Paired, p: float) -> tuple[str, ...]:
    names = " against ".join(each.side.model for each in sides)
    return metric.title, names, *paired_cells(paired, p, sides, metric.name)


def _scored_by_all(group: Sequence[Scored], metric: str) -> dict[str, list[bool]]:
    """By trial, each collection's result."""
    results = {name: [each.trials[metric].get(name) for each in group] for name in group[0].trials[metric]}
    return {name: list(map(bool, found)) for name, found in results.items() if None not in found}


def _repeat_cells(repeats: Sequence[Scored], metric: str) -> list[str]:
    """Successes by round, pass@k, all-of-k and flips. The last three lead to the first round's replies."""
    results = _scored_by_all(repeats, metric)
    by_round = {}
    for place, each in enumerate(repeats):
        won = [name for name, found in results.items() if found[place]]
        by_round[f"round {each.side.round}"] = Linked(fraction(len(won), len(results)), each.evaluation, results, won)
    successes = {name: len(part.counted or ()) for name, part in by_round.items()}
    cells: list[str] = [Pooled(Numeric(", ".join(map(str, successes.values())), **successes), by_round.items())]
    for holds in (any, all, _is_mixed):
        counted = [name for name, found in results.items() if holds(found)]
        cells.append(Linked(rate(len(counted), len(results)), repeats[0].evaluation, results, counted))
    return cells


def _is_mixed(results: Sequence[bool]) -> bool:
    return any(results) and not all(results)


def panel_blocks(benchmark: Benchmark, scored: Sequence[Scored]) -> list[Block]:
    """Models are compared within one variant and round. Baselines are left out."""
    overall, tables = [], []
    for (variant, round), group in _grouped(scored, "variant", "round").items():
        listed: list[tuple[Metric, Sequence[Scored], Paired, float]] = []
        for metric in _rates(benchmark, group):
            models = [each for each in group if metric.name in each.trials]
            pairs = _all_pairs(models, metric.name)
            if not pairs:
                continue
            differing = [pair for pair in pairs if pair[2] < ALPHA]
            shown = differing if listed else pairs
            listed += [(metric, *pair) for pair in shown]
            if len(models) > 2 and (rows := shared_trials([each.trials[metric.name] for each in models])):
                q, freedom, p = cochran_q(rows)
                shared = Linked(len(rows), models[0].evaluation, _scored_by_all(models, metric.name))
                test = (Numeric(f"{q:.2f}", value=q), Numeric(freedom), p_value(p))
                differ = Numeric(f"{len(differing)} of {len(pairs)}", count=len(differing), of=len(pairs))
                overall.append((f"{variant}, round {round}", metric.title, Numeric(len(models)), shared, *test, differ))
        if listed:
            caption = (
                f"Exploratory: pairs of models under {variant}, round {round}, with Holm's adjustment over all pairs. "
                f"After the first metric, only pairs with Holm p < {ALPHA} are listed"
            )
            caption += f" (the first {MAX_LISTED_ROWS} of {len(listed)} rows)" * (len(listed) > MAX_LISTED_ROWS)
            cells = [_pair_row(*pair) for pair in listed[:MAX_LISTED_ROWS]]
            tables.append(
                Table(caption, ("Metric", "Compares", *PAIRED_COLUMNS), cells, name=f"pairs {variant} {round}")
            )
    columns = ("Asked", "Metric", "Models", "n", "Q", "Degrees of freedom", "p", "Pairs that differ")
    caption = "Exploratory: do the models differ at all? Cochran's Q on the trials that every model scored"
    return [*([Table(caption, columns, overall, name="all models")] if overall else []), *tables]


def repeat_blocks(benchmark: Benchmark, scored: Sequence[Scored]) -> tuple[list[Block], list[Block]]:
    """The rates, and apart from them the trials that flipped, which name items."""
    rows, flips = [], []
    for (model, variant), group in _grouped(scored, "model", "variant").items():
        for metric in _rates(benchmark, group):
            rounds = {each.side.round: each.trials[metric.name] for each in group if metric.name in each.trials}
            if len(rounds) < 2 or not (found := over_repeats(list(rounds.values()))).n:
                continue
            repeats = [each for each in group if metric.name in each.trials]
            rows.append((f"{model} · {variant}", metric.title, Numeric(found.k), *_repeat_cells(repeats, metric.name)))
            for name in next(iter(rounds.values())):
                if {trials.get(name) for trials in rounds.values()} == {True, False}:
                    history = ", ".join(f"{r}: {'yes' if trials[name] else 'no'}" for r, trials in rounds.items())
                    trial = Linked(name, group[0].evaluation, [name])
                    flips.append((f"{model} · {variant}", metric.title, trial, history))
    if not rows:
        return [], []
    method = (
        "Over the trials that all k rounds scored, with 95% Wilson intervals. pass@k counts a success in any round, "
        "all-of-k a success in each, and a flip is a trial whose result differs between rounds. These three lead "
        "to the first round's replies."
    )
    columns = ("Model", "Metric", "k", "Successes by round", "pass@k", "all-of-k", "Flips")
    blocks: list[Block] = [Paragraph(method), Table("Consistency over rounds", columns, rows)]
    caption = f"The first {MAX_LISTED_ROWS} of {len(flips)}" if len(flips) > MAX_LISTED_ROWS else "Each round's result"
    return blocks, [Table(caption, ("Model", "Metric", "Trial", "By round"), flips[:MAX_LISTED_ROWS])] if flips else []
