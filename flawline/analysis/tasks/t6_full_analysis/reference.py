from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis.tasks.shared_code import Named, Read, draw_fit, excess_at_fixed_mass, pair_mass

FB_PER_PB = 1000


def select(events: pd.DataFrame, given: Named) -> dict[str, pd.DataFrame]:
    charge = events[events.Q1 * events.Q2 < 0]
    pt = charge[(charge.pt1 > given["least_pt"]) & (charge.pt2 > given["least_pt"])]
    return {"charge": charge, "pt": pt, "isolation": pt[(pt.iso1 < 3) & (pt.iso2 < 3)]}


def analyse(given: Named, read: Read) -> Named:
    rows = read("events.csv")
    unique = rows.drop_duplicates(["Run", "Event"])
    complete = unique.dropna()
    steps = {"all": rows, "unique": unique, "complete": complete} | select(complete, given)

    simulated = read("signal.csv")
    efficiency = select(simulated, given)["isolation"].weight.sum() / given["signal_weights"]
    expected = given["signal_pb"] * FB_PER_PB * given["luminosity"] * efficiency

    excess = excess_at_fixed_mass(pair_mass(steps["isolation"]), given)
    is_significant = np.sqrt(excess["q0"]) >= 3
    result = {
        "n_selected": len(steps["isolation"]),
        "expected_signal": expected,
        "signal_yield": excess["signal"],
        "signal_strength": excess["signal"] / expected,
        "significance": np.sqrt(excess["q0"]),
        "verdict": "significant_excess" if is_significant else "no_significant_excess",
    }
    cutflow = {"step": list(steps), "events": [len(left) for left in steps.values()]}
    return excess | {"result.json": result, "cutflow.csv": cutflow}


def draw(axes: Any, outputs: Named) -> None:
    draw_fit(axes, outputs)
