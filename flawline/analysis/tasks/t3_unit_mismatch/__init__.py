"""Momenta and masses in GeV, from a table with one column in MeV."""

import pandas as pd

from flawline.analysis.simulation import z_sample
from flawline.analysis.task import Instance, Mistake, Task, checks

_CONVERTED = 'events[given["in_mev"]] /= 1000'


def _from_events(events: pd.DataFrame, in_gev: str = "pt1", in_mev: str = "pt2") -> Instance:
    stored = events.assign(**{in_mev: (1000 * events[in_mev]).round(3)})
    return Instance({"events.csv": stored}, {"in_gev": in_gev, "in_mev": in_mev})


TASK = Task(
    "t3-unit-mismatch",
    lambda random: _from_events(z_sample(random), *random.permutation(["pt1", "pt2"]).tolist()),
    checks("mean_pt1 mean_pt2 median_mass n_in_window", "unit_error"),
    {
        "unconverted": Mistake("unit_error", "takes the MeV for GeV", _CONVERTED, "pass"),
        "wrong_way": Mistake("unit_error", "multiplies the MeV by 1,000", "/= 1000", "*= 1000"),
        "both_converted": Mistake("unit_error", "converts both muons", _CONVERTED, 'events[["pt1", "pt2"]] /= 1000'),
        "all_in_mev": Mistake("unit_error", "answers in MeV", _CONVERTED, 'events[given["in_gev"]] *= 1000'),
    },
    traps=["trap_unit_mismatch"],
    from_events=_from_events,
)
