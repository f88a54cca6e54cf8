"""How far answers that take no work get above the random floor, over a whole split of papers."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from flawline.audit.items._rates import rate_cell
from flawline.audit.verdicts import Ruling
from flawline.report.content import Numeric, Table
from flawline.stats import ALPHA, holm, pair_up

FLOOR = "random passages"
SCORINGS = ("published", "strict")
_FIRST = "first excerpt"


def measure_name(answer: str, scoring: str) -> str:
    return f"{scoring}: {answer}"


def floor_table(rulings: Sequence[Ruling]) -> Table | None:
    measured = [ruling.probings[-1].measures for ruling in rulings if ruling.probings]
    measured = [each for each in measured if measure_name(FLOOR, "strict") in each]
    if not measured:
        return None
    answers = [name.removeprefix("strict: ") for name in measured[0] if name.startswith("strict: ")]
    strict = {answer: _hits(measured, answer, "strict") for answer in answers}
    floor, rows = fmean(strict[FLOOR].values()), []
    for answer in answers:
        published, first = (_hits(measured, answer, scoring) for scoring in ("published", _FIRST))
        points = 100 * (fmean(strict[answer].values()) - floor)
        above = "" if answer == FLOOR else Numeric(f"{points:+.0f}", value=points)
        rows.append((answer, _rate(published), _rate(strict[answer]), above, _rate(first)))
    columns = ("Answer", "Published scoring", "Strict scoring", "Strict, points above the floor", "Strict, k = 1")
    caption = "Hits within ten excerpts, by similarity alone, with 95% intervals"
    return Table(f"{caption}. {_conclusion(strict)}", columns, rows)


def _hits(measured: Sequence[Mapping[str, float]], answer: str, scoring: str) -> dict[str, bool]:
    """By task. One that an earlier version probed may lack a measure."""
    name = measure_name(answer, scoring)
    return {str(task): bool(measures[name]) for task, measures in enumerate(measured) if name in measures}


def _conclusion(strict: Mapping[str, Mapping[str, bool]]) -> str:
    """One lucky hit is no flaw of an item, and many are a flaw of the split."""
    paired = {answer: pair_up(hits, strict[FLOOR]) for answer, hits in strict.items() if answer != FLOOR}
    adjusted = dict(zip(paired, holm([each.p for each in paired.values()]), strict=True))
    ahead = [name for name, each in paired.items() if adjusted[name] < ALPHA and each.only_first > each.only_second]
    if not ahead:
        return "No answer beats the floor by more than chance would."
    return f"This split rewards not reading. Above the floor by more than chance: {'; '.join(ahead)}."


def _rate(hits: Mapping[str, bool]) -> str:
    return rate_cell(sum(hits.values()), len(hits)) if hits else "not tried"
