from typing import Any

import numpy as np

from flawline.analysis.tasks.shared_code import Named, Read


def analyse(given: Named, read: Read) -> Named:
    events = read("events.csv")
    px = events.pt1 * np.cos(events.phi1) + events.pt2 * np.cos(events.phi2)
    py = events.pt1 * np.sin(events.phi1) + events.pt2 * np.sin(events.phi2)
    pz = sum(events[f"pt{muon}"] * np.sinh(events[f"eta{muon}"]) for muon in (1, 2))
    apart = np.abs(events.phi1 - events.phi2)
    delta_phi = np.abs((apart + np.pi) % (2 * np.pi) - np.pi)
    delta_r = np.hypot(events.eta1 - events.eta2, delta_phi)
    derived = {
        "Event": events.Event,
        "pair_pt": np.hypot(px, py),
        "pair_pz": pz,
        "delta_phi": delta_phi,
        "delta_r": delta_r,
    }
    result = {
        "mean_pair_pt": derived["pair_pt"].mean(),
        "mean_abs_pair_pz": np.abs(pz).mean(),
        "mean_delta_phi": delta_phi.mean(),
        "mean_delta_r": delta_r.mean(),
    }
    return {"result.json": result, "derived.csv": derived}


def draw(axes: Any, outputs: Named) -> None:
    axes.hist(outputs["derived.csv"]["delta_phi"], bins=32, histtype="step")
