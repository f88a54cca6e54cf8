"""How far answers that take no work get above the random floor, over a whole split of papers."""

from collections.abc import Sequence
from statistics import fmean

from flawline.audit.verdicts import Ruling
from flawline.report.content import Table
from flawline.stats import wilson

FLOOR = "random passages"
SCORINGS = ("published", "strict")


def measure_name(answer: str, scoring: str) -> str:
    return f"{scoring}: {answer}"


def floor_table(rulings: Sequence[Ruling]) -> Table | None:
    measured = [ruling.probings[-1].measures for ruling in rulings if ruling.probings]
    measured = [each for each in measured if measure_name(FLOOR, "strict") in each]
    if not measured:
        return None
    floor, rows = fmean(each[measure_name(FLOOR, "strict")] for each in measured), []
    for answer in [name.removeprefix("strict: ") for name in measured[0] if name.startswith("strict: ")]:
        hits = [int(sum(each.get(measure_name(answer, scoring), 0) for each in measured)) for scoring in SCORINGS]
        above = "" if answer == FLOOR else f"{100 * (hits[1] / len(measured) - floor):+.0f}"
        rows.append((answer, *(_rate(count, len(measured)) for count in hits), above))
    columns = ("Answer", "Published scoring", "Strict scoring", "Strict, points above the floor")
    return Table("Hits within ten excerpts, by similarity alone, with 95% intervals", columns, rows)


def _rate(successes: int, n: int) -> str:
    low, high = wilson(successes, n)
    return f"{successes}/{n} = {successes / n:.0%} ({low:.0%}–{high:.0%})"
