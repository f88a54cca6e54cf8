"""What the shortcuts earn over a whole split of hard analysis tasks."""

from collections.abc import Mapping, Sequence

from flawline.audit.items._rates import rate_cell
from flawline.audit.verdicts import Ruling
from flawline.report.content import Table

HAS_TRAP = "has a trap"
SHORTCUT = "shortcut: "
"""Opens the name of a measure that says whether a shortcut succeeded."""


def shortcut_table(rulings: Sequence[Ruling]) -> Table | None:
    measured = [ruling.probings[-1].measures for ruling in rulings if ruling.probings]
    measured = [each for each in measured if HAS_TRAP in each]
    if not measured:
        return None
    groups = (
        measured,
        [each for each in measured if each[HAS_TRAP]],
        [each for each in measured if not each[HAS_TRAP]],
    )
    names = dict.fromkeys(name for each in measured for name in each if name.startswith(SHORTCUT))
    rows = [(name.removeprefix(SHORTCUT), *(_rate(group, name) for group in groups)) for name in names]
    caption = "Strict successes of answers that never check the data, with 95% intervals"
    return Table(caption, ("Answer", "All instances", "With a trap", "Without"), rows)


def _rate(measured: Sequence[Mapping[str, float]], name: str) -> str:
    successes, n = int(sum(each.get(name, 0) for each in measured)), len(measured)
    return rate_cell(successes, n) if n else "none"
