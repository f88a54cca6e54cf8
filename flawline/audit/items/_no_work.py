"""What answers that take no work earn on a split of one of our own benchmarks."""

from collections.abc import Sequence

from flawline.audit.items._analysis_floor import shortcut_table
from flawline.audit.items._twins_floor import threshold_table
from flawline.audit.items.floors import floor_table
from flawline.audit.verdicts import Ruling
from flawline.report.content import Table


def no_work_table(rulings: Sequence[Ruling]) -> Table | None:
    return floor_table(rulings) or threshold_table(rulings) or shortcut_table(rulings)
