"""Turns a series' significant falls into drops: one for each fall, however long it lasts."""

from dataclasses import dataclass

from flawline.benchmark import Metric
from flawline.report._falls import Comparison, Round, Series
from flawline.report._trials import BAD, GOOD, names_in, unpacked
from flawline.report.content import Evaluation
from flawline.report.standing import LEAST_COVERAGE, night_of
from flawline.stats import ALPHA, Paired

_SHARE_WON_BACK = 2 / 3
_NIGHTS_TO_HOLD = 3
"""A recovery that ends sooner, and with no significant fall, was a lucky night in a lasting drop."""


@dataclass
class Drop:
    metric: Metric
    fall: Comparison
    is_firm: bool
    """Whether it, or a night that it lasted into, is significant after correcting for the whole history."""
    last: Round
    """The newest night that it is known to have lasted into."""
    within: Round | None = None
    """If it fell further while an earlier drop lasted, that one's night."""
    recovered: Round | None = None
    nights_recovered: int = 0

    @property
    def run(self) -> Evaluation:
        return self.fall.night.run

    @property
    def before(self) -> Evaluation:
        return self.fall.before.run

    def covers(self, run: Evaluation) -> bool:
        """Whether the run is one of the nights for which the drop lasted."""
        is_same_series = (run.model, run.variant) == (self.run.model, self.run.variant)
        return is_same_series and bool(night_of(run.round)) and self.run.round <= run.round <= self.last.run.round

    def lost_rows(self) -> list[int]:
        """The places, in the night's list, of the items that changed. Of a pair, only the twin that did."""
        before, night = self.fall.before.packed, self.fall.night.packed
        earlier, names = names_in(before["names"]), names_in(night["names"])
        was = dict(zip(earlier.trials, unpacked(before["marks"][self.metric.name]), strict=True))
        now = zip(names.trials, unpacked(night["marks"][self.metric.name]), strict=True)
        rows: dict[str, list[int]] = {name: [] for name, mark in now if mark == BAD and was.get(name) == GOOD}
        for row, (item_id, group) in enumerate(zip(names.ids, names.groups, strict=True)):
            rows.get(item_id, rows.get(group, [])).append(row)
        item_was, item_is = dict(zip(earlier.ids, unpacked(before["items"]), strict=True)), unpacked(night["items"])
        lost = []
        for of_trial in rows.values():
            lost += [row for row in of_trial if item_was.get(names.ids[row]) != item_is[row]] or of_trial
        return sorted(lost)


def drops_in(series: Series) -> list[Drop]:
    """Oldest first."""
    drops: list[Drop] = []
    for night, comparisons in series.nights.items():
        alike = [drop for drop in drops if drop.fall.night.conditions == night.conditions]
        falls = [each for each in comparisons if each.is_firm] + [each for each in comparisons if each.trips_check]
        for drop in alike:
            _follow(drop, night, falls)
        lasting = [drop for drop in alike if not drop.recovered]
        if lasting:
            falls = [fall for fall in falls if _is_further(fall, lasting[-1])]
        if falls:
            within = lasting[-1].fall.night if lasting else None
            drops.append(Drop(series.metric, falls[0], falls[0].is_firm, night, within))
    return drops


def _follow(drop: Drop, night: Round, falls: list[Comparison]) -> None:
    """Notes what one more night says of an earlier drop."""
    falls = [fall for fall in falls if drop.within is None or _is_since(fall, drop.within)]
    if drop.recovered:
        is_new_fall = any(fall.is_firm and _is_since(fall, drop.recovered) for fall in falls)
        if not falls or is_new_fall or drop.nights_recovered >= _NIGHTS_TO_HOLD:
            drop.nights_recovered = _NIGHTS_TO_HOLD if falls else drop.nights_recovered + 1
            return
        drop.recovered = None
    paired = drop.fall.before.paired_with(night)
    is_still_down = any(not _is_since(fall, drop.fall.night) for fall in falls)
    if not is_still_down and paired.n < LEAST_COVERAGE * drop.fall.paired.n:
        return
    if is_still_down or _is_lower(paired) or _loss(paired) > (1 - _SHARE_WON_BACK) * _loss(drop.fall.paired):
        drop.last = night
        drop.is_firm |= any(fall.is_firm and not _is_since(fall, drop.fall.night) for fall in falls)
    else:
        drop.recovered, drop.nights_recovered = night, 1


def _is_further(fall: Comparison, lasting: Drop) -> bool:
    """Whether it goes below the level of a drop that still lasts, and is not that drop seen again."""
    if not _is_lower(lasting.fall.night.paired_with(fall.night)):
        return False
    is_news_to_the_check = fall.trips_check and not _is_lower(fall.before.paired_with(lasting.fall.night))
    return _is_since(fall, lasting.fall.night) or is_news_to_the_check


def _is_since(fall: Comparison, night: Round) -> bool:
    """Whether it is a fall from that night or a later one."""
    return fall.before.is_night and fall.before.run.round >= night.run.round


def _is_lower(paired: Paired) -> bool:
    return paired.only_first > paired.only_second and paired.p <= ALPHA


def _loss(paired: Paired) -> float:
    return (paired.only_first - paired.only_second) / paired.n
