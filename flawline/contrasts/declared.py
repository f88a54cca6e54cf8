"""Declared contrasts: which are confirmatory, and their tests."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from flawline.benchmark import Benchmark
from flawline.contrasts.records import Declared, RestrictedMetric, Scored, Side
from flawline.contrasts.timing import NOT_INTERLEAVED, first_reply_at, is_imported, moment, were_interleaved
from flawline.contrasts.wording import PAIRED_COLUMNS, paired_cells, versus
from flawline.report.content import Block, Paragraph, Table
from flawline.stats import Paired, holm, pair_up


@dataclass(frozen=True)
class Tested:
    """`paired` is None while a side lacks a current score. `restricted_to` names a restricted metric."""

    declared: Declared
    is_confirmatory: bool
    paired: Paired | None
    notes: tuple[str, ...]
    restricted_to: str | None = None
    holm_p: float = 1.0
    sides: tuple[Scored, ...] = ()

    @property
    def metric(self) -> str:
        return self.restricted_to or self.declared.contrast.metric


def run_contrasts(benchmark: Benchmark, declarations: Sequence[Declared], scored: Sequence[Scored]) -> list[Tested]:
    """Holm's families are the contrasts of one metric and standing. One that cannot be tested yet counts as p = 1."""
    by_side = {each.side: each for each in scored}
    chosen: dict[object, Tested] = {}
    for declared in declarations:
        tested, contrast = _test(declared, by_side), declared.contrast
        same = (contrast.metric, frozenset((contrast.first, contrast.second)))
        if tested and (same not in chosen or tested.is_confirmatory > chosen[same].is_confirmatory):
            chosen[same] = tested
    restricted = [
        replace(
            tested,
            is_confirmatory=False,
            paired=_pair(tested.declared, metric.name, by_side),
            notes=(),
            restricted_to=metric.name,
        )
        for tested in chosen.values()
        for metric in benchmark.metrics
        if isinstance(metric, RestrictedMetric) and metric.restricts == tested.metric
    ]
    families: dict[object, list[Tested]] = defaultdict(list)
    for tested in (*chosen.values(), *restricted):
        families[tested.is_confirmatory, tested.metric].append(tested)
    return [
        replace(tested, holm_p=adjusted)
        for family in families.values()
        for tested, adjusted in zip(family, holm([t.paired.p if t.paired else 1.0 for t in family]), strict=True)
    ]


def _pair(declared: Declared, metric: str, by_side: Mapping[Side, Scored]) -> Paired | None:
    first, second = (by_side.get(side) for side in (declared.contrast.first, declared.contrast.second))
    if first and second and metric in first.trials and metric in second.trials:
        return pair_up(first.trials[metric], second.trials[metric])
    return None


def _test(declared: Declared, by_side: Mapping[Side, Scored]) -> Tested | None:
    """None for a contrast that was withdrawn in time: one withdrawn after its replies came in is still reported."""
    contrast = declared.contrast
    sides = (contrast.first, contrast.second)
    collected = tuple(by_side[side] for side in sides if side in by_side)
    present = [each.evaluation for each in collected]
    began = min((first_reply_at(each) for each in present if not each.is_baseline), default=None)
    notes = []
    if any(map(is_imported, present)):
        notes.append("imported replies were collected at a time that Flawline cannot vouch for")
    elif began and began < moment(declared.declared_at):
        notes.append("declared after its first reply")
    is_confirmatory = not notes
    if declared.withdrawn_at:
        if not is_confirmatory or began is None or moment(declared.withdrawn_at) <= began:
            return None
        notes.append("removed from the settings after its first reply")
    for side in sides:
        if side not in by_side:
            notes.append(f"{side.model} · {side.variant} · round {side.round} has not been collected")
        elif contrast.metric not in by_side[side].trials:
            notes.append(f"{side.model} has no current score")
    if len(present) == 2 and contrast.first.model == contrast.second.model and not were_interleaved(*present):
        notes.append(NOT_INTERLEAVED)
    if any(each.is_partial for each in present):
        notes.append("part of the split only")
    return Tested(declared, is_confirmatory, _pair(declared, contrast.metric, by_side), tuple(notes), sides=collected)


def declared_blocks(benchmark: Benchmark, tests: Sequence[Tested]) -> list[Block]:
    titles = {metric.name: metric.title for metric in benchmark.metrics}
    kinds = {
        "Confirmatory: declared before their replies were collected": [t for t in tests if t.is_confirmatory],
        "Exploratory: not known to have been declared before their replies were collected": [
            t for t in tests if not t.is_confirmatory and not t.restricted_to
        ],
        "Exploratory: the same contrasts, on the trials where both sides meet the metric's condition": [
            t for t in tests if t.restricted_to
        ],
    }
    blocks: list[Block] = [
        Table(
            caption,
            ("Contrast", "Compares", "Metric", *PAIRED_COLUMNS, "Notes"),
            [
                (
                    tested.declared.name,
                    versus(tested.declared.contrast.first, tested.declared.contrast.second),
                    titles.get(tested.metric, tested.metric),
                    *paired_cells(tested.paired, tested.holm_p, tested.sides, tested.metric),
                    "; ".join(tested.notes),
                )
                for tested in chosen
            ],
        )
        for caption, chosen in kinds.items()
        if chosen
    ]
    method = (
        "Exact two-sided McNemar tests on the n trials that both sides scored. First and Second count each side's "
        "successes. Holm's adjustment runs over the contrasts of one metric in one table."
    )
    return [Paragraph(method), *blocks] if blocks else []
