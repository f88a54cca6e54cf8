"""Repair an inherited script: old column names, a changed unit, a wrong formula, a wrong cut and a hidden error."""

import pandas as pd
from numpy.random import RandomState

from flawline.analysis.simulation import z_sample
from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.common import MASS_FIGURE, SAME_CHARGE_KEPT


def _draw(random: RandomState) -> Instance:
    events = z_sample(random)
    stored = {"run": events.Run, "event": events.Event}
    for muon in (1, 2):
        in_mev = 1000 * events[f"pt{muon}"]
        stored |= {
            f"mu{muon}_pt": (in_mev * random.normal(0.97, 0.01, len(events))).round().astype(int),
            f"mu{muon}_pt_calib": in_mev.round().astype(int),
            f"mu{muon}_eta": events[f"eta{muon}"],
            f"mu{muon}_phi": events[f"phi{muon}"],
            f"mu{muon}_charge": events[f"Q{muon}"],
        }
    given = {"least_pt": random.randint(20, 31), "most_eta": float(random.choice([1.8, 2.0, 2.1]))}
    return Instance({"events.csv": pd.DataFrame(stored)}, given)


TASK = Task(
    "t6-broken-pipeline",
    _draw,
    [
        *checks("n_selected", "invalid_selection"),
        *checks("n_in_window", "invalid_selection", "wrong_formula"),
        *checks("mean_mass mean_abs_pz", "wrong_formula", "unit_error"),
    ],
    {
        "uncalibrated": Mistake("wrong_formula", "reads the uncalibrated momentum", "_pt_calib", "_pt"),
        "unconverted": Mistake("unit_error", "takes the MeV for GeV", " / 1000", ""),
        "sin_for_sinh": Mistake("wrong_formula", "keeps pz = pt sin(eta)", "np.sinh(eta)", "np.sin(eta)"),
        "signed_eta": Mistake("invalid_selection", "keeps the cut on eta, not on |eta|", "]].abs() <", "]] <"),
        "same_charge": SAME_CHARGE_KEPT,
    },
    MASS_FIGURE,
    traps=["trap_schema_drift", "trap_formula_bug", "trap_unit_mismatch"],
    supplied={"pipeline.py": "pipeline.txt", "CHANGELOG.md": "changelog.txt"},
)
