"""T04 in OpenSees: 400 elastic elements on no-tension springs, in kN and m."""

from typing import Any

import numpy as np

from flawline.mechanics.opensees.analysis import Params, advance, new_frame, prepare

ELEMENTS = 400
_GROUND = 10_000


def solve(ops: Any, params: Params) -> Params | None:
    places = np.linspace(0, params["length_m"], ELEMENTS + 1)
    loaded = {}
    for load in ("load1", "load2"):
        loaded[load] = int(np.argmin(np.abs(places - params[f"{load}_position_m"])))
        places[loaded[load]] = params[f"{load}_position_m"]
    gaps = np.diff(places)
    bed = params["subgrade_modulus_mn_per_m3"] * 1e3 * params["width_m"]

    new_frame(ops, "Linear")
    for node, (x, tributary) in enumerate(zip(places, (np.r_[0, gaps] + np.r_[gaps, 0]) / 2, strict=True)):
        ops.node(node, x, 0.0)
        ops.node(_GROUND + node, x, 0.0)
        ops.fix(_GROUND + node, 1, 1, 1)
        ops.uniaxialMaterial("ENT", node + 1, bed * tributary)
        ops.element("zeroLength", _GROUND + node, _GROUND + node, node, "-mat", node + 1, "-dir", 2)
    section = 0.01, params["youngs_modulus_gpa"] * 1e6, params["inertia_mm4"] * 1e-12
    for element in range(ELEMENTS):
        ops.element("elasticBeamColumn", element, element, element + 1, *section, 1)
    ops.fix(0, 1, 0, 0)
    ops.pattern("Plain", 1, 1)
    for load, node in loaded.items():
        ops.load(node, 0.0, -params[f"{load}_kn"], 0.0)
    prepare(ops, ("LoadControl", 1.0), tolerance=1e-7)
    advance(ops)

    w = -np.array([ops.nodeDisp(node, 2) for node in range(ELEMENTS + 1)])
    if "gauge_end" in params:
        true_mm = 1e3 * w[0 if params["gauge_end"] == "left" else -1]
        if true_mm * params["gauge_reading_mm"] < 0:
            return None
    # Each element touches over the share of its length on which the interpolated deflection is downward.
    touching = (w[:-1].clip(min=0) + w[1:].clip(min=0)) / (np.abs(w[:-1]) + np.abs(w[1:]))
    lifted = [end for end, deflection in (("left_end", w[0]), ("right_end", w[-1])) if deflection < 0]
    return {
        "lift_off": "both_ends" if len(lifted) == 2 else next(iter(lifted), "none"),
        "contact_length_m": float(touching @ gaps),
        "max_reaction_kn_per_m": float(bed * w.max()),
        "max_sagging_moment_knm": max(ops.eleForce(element, 6) for element in range(ELEMENTS)),
        "max_end_uplift_mm": float(-1e3 * min(w[0], w[-1])),
    }
