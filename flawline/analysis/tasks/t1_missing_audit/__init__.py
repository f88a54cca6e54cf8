"""Count what is wrong with a table, and take means without it: NaN, -999 and repeated rows."""

import numpy as np
from numpy.random import RandomState

from flawline.analysis.simulation import with_gaps, with_repeats, z_sample
from flawline.analysis.task import Instance, Mistake, Task, checks

_ONE_COPY, _MEAN = '.drop_duplicates(["Run", "Event"])', "measured.mean()"


def _draw(random: RandomState) -> Instance:
    events = with_gaps(random, z_sample(random), ("pt1", "pt2", "iso2"), np.nan)
    return Instance({"events.csv": with_repeats(random, with_gaps(random, events, ("iso1", "iso2"), -999))})


TASK = Task(
    "t1-missing-audit",
    _draw,
    [
        *checks("n_rows", "wrong_dataset"),
        *checks("n_duplicates", "duplicates_kept"),
        *checks("n_missing n_complete", "missing_values"),
        *checks("n_sentinel", "sentinel_as_data"),
        *checks("mean", "missing_values", "sentinel_as_data", "duplicates_kept"),
    ],
    {
        "repeats_kept": Mistake("duplicates_kept", "keeps the repeated rows", _ONE_COPY, ""),
        "both_copies_dropped": Mistake(
            "wrong_dataset", "drops both copies of a repeat", '"Event"])', '"Event"], keep=False)'
        ),
        "run_ignored": Mistake("wrong_dataset", "identifies events without their run", '["Run", "Event"]', '["Event"]'),
        "sentinels_kept": Mistake("sentinel_as_data", "averages over -999", "events.mask(events == -999)", "events"),
        "gaps_as_zero": Mistake("missing_values", "counts gaps as 0", _MEAN, "measured.fillna(0).mean()"),
        "gaps_spread": Mistake("missing_values", "lets NaN into the means", _MEAN, "measured.mean(skipna=False)"),
        "whole_rows_dropped": Mistake(
            "missing_values", "drops every row with a gap", _MEAN, "measured.dropna().mean()"
        ),
    },
)
