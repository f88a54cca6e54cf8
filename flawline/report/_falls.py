"""Paired tests of each night against earlier rounds, from the trials that their tallies keep."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field

from flawline.benchmark import Metric
from flawline.records import Json
from flawline.report._trials import BAD, GOOD, names_in, pack_trials, unpacked
from flawline.report.content import Evaluation, SplitReport
from flawline.report.standing import by_way_of_asking, metrics_of, night_of
from flawline.report.tally import Tally
from flawline.stats import ALPHA, Paired, holm

Tallied = tuple[SplitReport, Callable[[Evaluation], Tally]]


@dataclass(frozen=True)
class Watch:
    """What the nightly check looks at. By default: every model's first rate, against its first night."""

    reference: str | None = None
    metrics: Sequence[str] = ()
    series: Collection[tuple[str, str, str]] | None = None
    """Each is a benchmark, a model and a variant."""


@dataclass(frozen=True, eq=False)
class Round:
    """One metric of one run. `good` and `bad` have a bit for each trial, at the same place in all of a series."""

    run: Evaluation
    packed: Json
    conditions: tuple[str, str] | None
    """Rounds are compared only if these are known and equal."""
    good: int
    bad: int

    @property
    def is_night(self) -> bool:
        return night_of(self.run.round) is not None

    def paired_with(self, later: "Round") -> Paired:
        cells = (self.good & later.good, self.good & later.bad, self.bad & later.good, self.bad & later.bad)
        return Paired(*(cell.bit_count() for cell in cells))


@dataclass(eq=False)
class Comparison:
    before: Round
    night: Round
    paired: Paired
    p_of_night: float | None = None
    """If the nightly check makes this test: its p, with Holm's correction for that night's tests."""
    p_of_history: float = 1.0
    """With Holm's correction for every test of every night."""

    @property
    def is_down(self) -> bool:
        return self.paired.only_first > self.paired.only_second

    @property
    def trips_check(self) -> bool:
        return self.is_down and self.p_of_night is not None and self.p_of_night <= ALPHA

    @property
    def is_firm(self) -> bool:
        return self.is_down and self.p_of_history <= ALPHA


@dataclass
class Series:
    """The nights of one model, variant and metric, oldest first, each with its comparisons, nearest first."""

    split: SplitReport
    metric: Metric
    nights: dict[Round, list[Comparison]] = field(default_factory=dict)

    @property
    def comparisons(self) -> list[Comparison]:
        return [each for of_night in self.nights.values() for each in of_night]


def compare_nights(splits: Sequence[Tallied], watch: Watch) -> list[Series]:
    """`splits` are those of one name, since the nightly check corrects all benchmarks' tests together."""
    all_series = []
    checked: dict[str, list[Comparison]] = defaultdict(list)
    for split, tally in splits:
        models = [each for each in split.evaluations if not each.is_baseline]
        for (model, variant), runs in by_way_of_asking(models).items():
            nights = sorted((each for each in runs if night_of(each.round)), key=lambda each: each.round)
            if not nights:
                continue
            is_watched = watch.series is None or (split.benchmark.name, model, variant) in watch.series
            pinned = [each for each in runs if each.round == watch.reference and not night_of(each.round)]
            packed = [(each, tally(each).trials or pack_trials(split.benchmark, each)) for each in (*pinned, *nights)]
            for metric, is_checked in _metrics(split, nights, watch).items():
                series, against_reference = _series(split, metric, _rounds(packed, metric), watch)
                all_series.append(series)
                for each in against_reference if is_watched and is_checked else ():
                    checked[each.night.run.round].append(each)
    for of_night in checked.values():
        for each, p in zip(of_night, holm([each.paired.p for each in of_night]), strict=True):
            each.p_of_night = p
    everything = [each for series in all_series for each in series.comparisons]
    for each, p in zip(everything, holm([each.paired.p for each in everything]), strict=True):
        each.p_of_history = p
    return all_series


def _metrics(split: SplitReport, nights: Sequence[Evaluation], watch: Watch) -> dict[Metric, bool]:
    """The watched rates and the headline, each with whether the nightly check tests it."""
    rates = [m for m in split.benchmark.metrics if m.is_rate and any(m.name in each.scores for each in nights)]
    watched = [metric for metric in rates if metric.name in watch.metrics] or rates[:1]
    headline = metrics_of(split)[0]
    return {metric: metric in watched for metric in rates if metric in watched or metric == headline}


def _rounds(runs: Sequence[tuple[Evaluation, Json]], metric: Metric) -> list[Round]:
    places: dict[str, int] = {}
    moved: dict[str, list[int] | None] = {}
    rounds = []
    for run, packed in runs:
        if packed["names"] not in moved:
            own = [places.setdefault(name, len(places)) for name in names_in(packed["names"]).trials]
            moved[packed["names"]] = None if own == list(range(len(own))) else own
        known, is_measured = packed["conditions"], metric.name in packed["marks"]
        conditions = (known["asking"], known["judging"] if metric.is_judged else "") if known and is_measured else None
        marks = unpacked(packed["marks"][metric.name]) if is_measured else ""
        good, bad = (_bits(marks, mark, moved[packed["names"]]) for mark in (GOOD, BAD))
        rounds.append(Round(run, packed, conditions, good, bad))
    return rounds


def _bits(marks: str, wanted: str, places: Sequence[int] | None) -> int:
    if places is not None:
        return sum(1 << place for place, mark in zip(places, marks, strict=False) if mark == wanted)
    digits = str.maketrans({mark: str(int(mark == wanted)) for mark in set(marks)})
    return int(marks.translate(digits)[::-1] or "0", 2)


def _series(split: SplitReport, metric: Metric, rounds: list[Round], watch: Watch) -> tuple[Series, list[Comparison]]:
    """Also returns those of its comparisons that are with the reference round."""
    series, against_reference = Series(split, metric), []
    nights = [each for each in rounds if each.is_night]
    pinned = next((each for each in rounds if each.run.round == watch.reference), None)
    alike: dict[tuple[str, str] | None, list[Round]] = defaultdict(list)
    for night in nights:
        # Up to a night that was pinned later, the check had the first night for its reference.
        is_before_pin = watch.reference is None or bool(
            night_of(watch.reference) and night.run.round <= watch.reference
        )
        reference = nights[0] if is_before_pin else pinned
        befores = list(_spaced(alike[night.conditions]))
        if reference and reference is not night and reference not in befores:
            befores.append(reference)
        comparable = [each for each in befores if night.conditions and each.conditions == night.conditions]
        series.nights[night] = [Comparison(before, night, before.paired_with(night)) for before in comparable]
        against_reference += [each for each in series.nights[night] if each.before is reference]
        alike[night.conditions].append(night)
    return series, against_reference


def _spaced(earlier: Sequence[Round]) -> Iterator[Round]:
    """Those 1, 2, 4, 8… nights back, which show a sudden fall or a slow one, in few tests."""
    for power in range(len(earlier).bit_length()):
        yield earlier[-(2**power)]
