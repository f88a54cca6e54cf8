"""One split as its pages see it: the leaderboard, each run's tally, and the audit."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from flawline.records import NO_ANSWER, NOT_SCORED, Score
from flawline.report import standing
from flawline.report._drops import Drop, drops_in
from flawline.report._falls import Series, Watch, compare_nights
from flawline.report.addresses import run_name
from flawline.report.content import AuditReport, Evaluation, SplitReport
from flawline.report.tally import Tally
from flawline.review.agreement import Agreement, agreement_of


class Board:
    """`tallies` are by run name. `compare` tests the nights together with other splits'; else they stand alone."""

    def __init__(
        self,
        split: SplitReport,
        tallies: Mapping[str, Tally],
        audits: Sequence[AuditReport] = (),
        *,
        is_public: bool = False,
        compare: Callable[[], Sequence[Series]] | None = None,
    ) -> None:
        self.is_public = is_public
        self._compare = compare or (lambda: compare_nights([(split, self.tally)], Watch()))
        self.split, self.benchmark, self._tallies = split, split.benchmark, tallies
        self.title = f"{split.benchmark.title}: {split.split}"
        self.metrics = standing.metrics_of(split)
        self.headline = self.metrics[0]
        self.rows = standing.leaderboard(split)
        self.contenders = standing.contenders(self.rows, self.headline)
        self.floors = {metric.name: standing.floor_of(self.rows, metric) for metric in self.metrics}
        self.nights = [each for each in split.evaluations if standing.night_of(each.round) and not each.is_baseline]
        self.series = standing.by_way_of_asking(self.nights)
        place = (split.benchmark.name, split.split, split.dataset_hash)
        self.audit = next((a for a in audits if (a.benchmark, a.split, a.dataset_hash) == place), None)
        self.outcomes = {outcome.name: outcome.description for outcome in split.benchmark.outcomes} | {
            NO_ANSWER: "Cut off, timed out or unreadable",
            NOT_SCORED: "A provider's error, or not asked; outside every rate",
        }

    def tally(self, each: Evaluation) -> Tally:
        return self._tallies[run_name(self.split, each)]

    def rank(self, each: Evaluation) -> int | None:
        """Equal scores share a place."""
        if not any(each is other for other in self.contenders):
            return None
        own = standing.merit(each, self.headline)
        return 1 + sum(standing.merit(other, self.headline) > own for other in self.contenders)

    def has_low_coverage(self, each: Evaluation) -> bool:
        return standing.has_low_coverage(each, self.headline)

    def name(self, each: Evaluation) -> str:
        """With its variant, if the model stands under more than one."""
        is_alone = sum(other.model == each.model for other in self.rows) <= 1
        return each.model if is_alone else f"{each.model} ({each.variant})"

    def commands(self, runs: Sequence[Evaluation] | None = None) -> list[str]:
        return standing.commands(self.split, [(each, self.tally(each).items) for each in runs or self.rows])

    @property
    def other_rounds(self) -> list[Evaluation]:
        """But for nights, which have a page of their own."""
        shown = set(map(id, self.rows))
        return [each for each in self.split.evaluations if id(each) not in shown and not standing.night_of(each.round)]

    @property
    def models(self) -> list[Evaluation]:
        return [each for each in self.rows if not each.is_baseline]

    @cached_property
    def leading(self) -> list[Evaluation]:
        """Each model's first row: its best variant."""
        first: dict[str, Evaluation] = {}
        for each in self.models:
            first.setdefault(each.model, each)
        return list(first.values())

    def is_leading(self, each: Evaluation) -> bool:
        return any(each is other for other in self.leading or self.rows)

    @property
    def further_variants(self) -> list[Evaluation]:
        return [each for each in self.models if not self.is_leading(each)]

    @property
    def baselines(self) -> list[Evaluation]:
        return [each for each in self.rows if each.is_baseline]

    @cached_property
    def compared(self) -> list[Series]:
        return [series for series in self._compare() if series.split is self.split] if self.nights else []

    @cached_property
    def drops(self) -> list[Drop]:
        """Those beyond chance first, then those that still last, then the newest."""
        drops = [drop for series in self.compared for drop in drops_in(series)]
        return sorted(drops, key=lambda drop: (drop.is_firm, not drop.recovered, drop.run.round), reverse=True)

    def drop_behind(self, each: Evaluation) -> Drop | None:
        """The earliest drop of the headline that lasted into this run."""
        lasting = [drop for drop in self.drops if drop.metric == self.headline and drop.covers(each)]
        return min(lasting, key=lambda drop: drop.run.round, default=None)

    @cached_property
    def failure_labels(self) -> list[str]:
        """Of the models on the leaderboard, commonest first."""
        counts: Counter[str] = Counter()
        for each in self.models:
            counts.update(self.tally(each).failure_labels)
        return [label for label, _ in counts.most_common()]

    @cached_property
    def agreements(self) -> list[Agreement]:
        return agreement_of([review for each in self.split.evaluations for review in self.tally(each).reviews])

    @property
    def has_flawed_items(self) -> bool:
        return bool(self.audit and self.audit.flawed_item_ids)

    @property
    def sound_title(self) -> str:
        return "With corrections" if self.audit and self.audit.corrected else "Without flawed items"

    def corrected_rank(self, each: Evaluation) -> int | None:
        scores = self.audit.corrected if self.audit else {}
        values = {run.title: scores[run.title].value for run in self.contenders if run.title in scores}
        return standing._ranks(values).get(each.title)

    def without_flawed(self, each: Evaluation) -> Score | None:
        """The headline without the confirmed-flawed items, and the rest of their groups: half a pair is no trial."""
        if self.audit and self.audit.corrected:
            return self.audit.corrected.get(each.title)
        flawed = set(self.audit.flawed_item_ids if self.audit else ())
        groups = {case.item.group for case in each.cases if case.item.id in flawed}
        sound = [case for case in each.cases if case.item.group not in groups]
        scores = self.benchmark.score(sound, each.panel) if sound else []
        return next((score for score in scores if score.metric == self.headline.name), None)
