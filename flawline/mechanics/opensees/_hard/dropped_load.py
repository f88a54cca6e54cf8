"""H08, in kN, t, m and s: corotational trusses whose material has a gap."""

import math
from typing import Any

from flawline.mechanics.opensees._hard.transient import (
    anchored_bar,
    distance,
    new_model,
    record,
    sine_pattern,
    steady_pattern,
)
from flawline.mechanics.opensees.analysis import Params

_HOIST, _TAG, _LOAD = range(1, 4)
_STEP_S = 5e-4


def respond(ops: Any, p: Params) -> dict[str, float]:
    new_model(ops, 2)
    start, mass = (float(p["start_x_m"]), float(p["start_y_m"])), float(p["mass_t"])
    ops.node(_LOAD, *start, "-mass", mass, mass)
    for rope, anchor in ((_HOIST, (0, 0)), (_TAG, (p["anchor_x_m"], p["anchor_y_m"]))):
        chord = math.dist(start, anchor)
        modulus, gap = p[f"stiffness{rope}_kn_per_m"] * chord, p[f"length{rope}_m"] / chord - 1
        ops.uniaxialMaterial("ElasticPPGap", rope, modulus, float(p[f"strength{rope}_kn"]), gap, 0.0, "damage")
        anchored_bar(ops, rope, anchor, _LOAD)
    ops.rayleigh(p["drag_kn_s_per_m"] / mass, 0.0, 0.0, 0.0)
    steady_pattern(ops, 1)
    ops.load(_LOAD, 0.0, 9.81 * mass)
    ops.setNodeAccel(_LOAD, 2, 9.81, "-commit")
    sine_pattern(ops, 2, 2.5, p["duration_s"])
    ops.load(_LOAD, float(p["push_kn"]), 0.0)
    reaches = [p["length2_m"] + p["strength2_kn"] / p["stiffness2_kn_per_m"]]

    def look() -> float:
        reaches.append(distance(ops, _TAG, _LOAD))
        return float(start[0] + ops.nodeDisp(_LOAD, 1))

    xs = record(ops, 2.5, _STEP_S, look)
    found = {"leftmost1_m": xs.min(), "x1_m": xs[-1], "stretch1_mm": 1e3 * (max(reaches) - reaches[0])}
    found["hoist"] = ops.basicForce(_HOIST)[0] - 1e-6
    found["final_x_m"] = record(ops, 4, _STEP_S, look)[-1]
    return found | {
        "final_y_m": start[1] + ops.nodeDisp(_LOAD, 2),
        "final_stretch_mm": 1e3 * (max(reaches) - reaches[0]),
    }
