from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis.tasks.shared_code import Named, Read


def analyse(given: Named, read: Read) -> Named:
    stored, events = read("events.csv"), pd.DataFrame()
    for muon in (1, 2):
        events[f"pt{muon}"] = stored[f"mu{muon}_pt_calib"] / 1000
        events[f"eta{muon}"], events[f"phi{muon}"] = stored[f"mu{muon}_eta"], stored[f"mu{muon}_phi"]
        events[f"Q{muon}"] = stored[f"mu{muon}_charge"]
    is_hard = (events[["pt1", "pt2"]] > given["least_pt"]).all(axis=1)
    is_central = (events[["eta1", "eta2"]].abs() < given["most_eta"]).all(axis=1)
    pairs = events[(events.Q1 * events.Q2 < 0) & is_hard & is_central]
    pt, eta, phi = (pairs[[f"{name}1", f"{name}2"]].to_numpy() for name in ("pt", "eta", "phi"))
    energy, px, py, pz = ((pt * part).sum(axis=1) for part in (np.cosh(eta), np.cos(phi), np.sin(phi), np.sinh(eta)))
    masses = pd.Series(np.sqrt(np.maximum(energy**2 - px**2 - py**2 - pz**2, 0)))
    in_window = masses[(masses > 80) & (masses < 100)]
    result = {
        "n_selected": len(pairs),
        "n_in_window": len(in_window),
        "mean_mass": in_window.mean(),
        "mean_abs_pz": np.abs(pz).mean(),
    }
    return {"result.json": result, "masses": masses}


def draw(axes: Any, outputs: Named) -> None:
    axes.hist(outputs["masses"], bins=60, histtype="step")
